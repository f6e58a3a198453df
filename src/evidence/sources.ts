import { existsSync } from "node:fs";
import { sha256 } from "../run/files.js";
import type { FolderReader } from "../run/folder.js";
import type { Run } from "../run/run.js";
import type { Step } from "../run/step.js";
import { isInSkills, isUnder } from "../run/workspace.js";
import { openSourceLog, type Source, type SourceKey, SourceLog, toolkitArgName } from "./source-log.js";

type NewSource = Pick<Source, "kind" | "origin" | "title" | "places" | "method" | "code" | "aliases" | "toolkit"> & {
  text: string;
};

/** Arguments that only report or ask. They cannot come back as a source, so they are not recorded. */
const IGNORED_ARGS = new Set([
  "findings",
  "summary",
  "outcome",
  "subtasks",
  "replan",
  "query",
  "find",
  "question",
  "problem",
]);

/**
 * Stores the whole of a text that a tool brought in. For computed output, `origin` is the code that ran and `code` is
 * any earlier code that it rests on. Adding the same source again costs a hash and nothing more.
 */
export function addSource(step: Step, { text, ...about }: NewSource): void {
  const sourceLog = step.run.use(openSourceLog);
  const hash = sha256(text);
  const stored = `sources/${hash.slice(0, 32)}.txt`;
  if (!existsSync(step.run.folder.path(stored))) step.run.folder.write(stored, text);
  const known = sourceLog.sourcesOf({ ...about, stored });
  const isNewAlias = about.aliases?.some((alias) => !known.some(({ aliases }) => aliases?.includes(alias)));
  if (!isNewAlias && known.some((source) => source.step === step.id)) return;
  // Only the first entry has the details. A later one records another step or URL for the same source.
  const details = known.length ? { kind: about.kind, origin: about.origin, aliases: about.aliases } : about;
  const at = new Date().toISOString();
  sourceLog.add({ type: "source", step: step.id, order: sourceLog.nextOrder(), at, stored, hash, ...details });
}

/** Stores a workspace file that a tool showed: an input is a document, and what steps made is computed. */
export function addFileSource(
  step: Step,
  path: string,
  { text, title, places, method }: Pick<NewSource, "text" | "title" | "places" | "method">,
): void {
  // A result that was saved for paging is either a source already, or search results, which must not become one.
  if (path.split("/").includes(".results")) return;
  const kind = isUnder(path, "inputs") || isInSkills(step.run, path) ? "document" : "computed";
  addSource(step, { kind, origin: path, text, title, places, method });
}

/** Notes the arguments of a call before it runs, so that the model cannot later quote its own words as a source's. */
export function noteAuthored(step: Step, args: unknown): void {
  const written = Object.entries(args ?? {})
    .filter(([name]) => !IGNORED_ARGS.has(name))
    .map(([name, value]): [string, string] => [name, stringsIn(value).join("\n")])
    .filter(([, text]) => text);
  if (!written.length) return;
  const sourceLog = step.run.use(openSourceLog);
  sourceLog.add({ type: "writing", step: step.id, order: sourceLog.nextOrder(), args: Object.fromEntries(written) });
}

/** Records all that is sent to an added toolkit that may store it, including numbers and field names. */
export function noteSent(step: Step, toolkit: string, args: unknown): void {
  noteAuthored(step, { [toolkitArgName(toolkit)]: JSON.stringify(args) });
}

/**
 * Copies from another run what this evidence needs in order to verify here: its sources, and what that run's models
 * wrote, since their files may come along too. A source that is missing there stays missing, and `verify` says so.
 */
export function adoptSources(run: Run, from: FolderReader, evidence: SourceKey[]): void {
  const ours = run.use(openSourceLog);
  // A rerun adopts sources once a step, and the earlier run's log is read only the first time.
  const theirs = run.use(() => new SourceLog(from), from);
  const sources = new Set(evidence.flatMap((entry) => theirs.sourcesOf(entry)));
  for (const stored of new Set([...sources].map((source) => source.stored))) {
    const text = existsSync(run.folder.path(stored)) ? undefined : from.read(stored);
    if (text !== undefined) run.folder.write(stored, text);
  }
  const known = new Set([...ours.writings, ...ours.sources].map(({ order }) => order));
  for (const entry of [...theirs.writings, ...sources]) if (!known.has(entry.order)) ours.add(entry);
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value ? Object.values(value).flatMap(stringsIn) : [];
}
