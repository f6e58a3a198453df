import { existsSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { codeOf, messageOf, UsageError } from "./errors.js";
import { readIfPresent } from "./files.js";
import { packageFile } from "./package.js";

/** Its single file loads in half the time of its forty, and every run waits for that. */
export const Handlebars: typeof import("handlebars") = createRequire(import.meta.url)("handlebars/dist/handlebars.js");

const PART_MARK = /^<!-- part: ([\w-]+) -->[ \t]*(?:\r?\n|$)/m;
const HELPERS = /^(if|unless|each|with|this|\.|@\w+)$/;
/** What the prompt of every sub planner is given, whether or not the built-in one uses it. */
const KIND_VARIABLES = ["offline", "referenceOnly", "shell"];
const SMALL = "small";

/** Parts and variables that no built-in prompt uses, but that a folder written for an earlier release may. */
const FORMER: Record<string, string[]> = {
  "plan#goal": ["small", "onlyProse"],
  "report#brief": ["small", "ending"],
  "report#data-brief": ["reply"],
  "report#whole": ["small"],
  "step#first-turn": ["small"],
  "step#next-hop": [],
  "step#written": ["count"],
};

export function formerValues(subfolder: string | undefined): object {
  return { small: subfolder === SMALL, onlyProse: false, ending: "" };
}

/** The templates of one prompt file, by part. The text before the first mark is the part called "". */
export function partsOf(folder: string, file: string): Map<string, string> {
  const [main = "", ...rest] = (readIfPresent(join(folder, `${file}.md`)) ?? "").trimStart().split(PART_MARK);
  const pairs = ["", main, ...rest];
  return new Map(pairs.flatMap((part, at) => (at % 2 ? [] : [[part, pairs[at + 1]?.trim() ?? ""]])));
}

/** The prompt files in a folder, without their extension. */
export function promptFiles(folder: string): string[] {
  return readdirSync(folder).flatMap((name) => /^(?!readme\.md$|\.)(.+)\.md$/i.exec(name)?.[1] ?? []);
}

/** Refuses a user's folder of prompts that would fail in the middle of a run, or whose parts would never be used. */
export function checkOverrides(folder: string): void {
  checkFolder(folder);
  if (existsSync(join(folder, SMALL))) checkFolder(join(folder, SMALL));
}

function checkFolder(folder: string): void {
  const builtIn = packageFile("prompts");
  for (const file of filesIn(folder)) {
    const originals = new Map([...partsOf(join(builtIn, SMALL), file), ...partsOf(builtIn, file)]);
    const isKind = originals.has("description") || !promptFiles(builtIn).includes(file);
    for (const [part, source] of partsOf(folder, file)) {
      const where = `The prompt ${join(folder, `${file}.md`)}${part && `, part ${part},`}`;
      const [original, former] = [originals.get(part), FORMER[`${file}#${part}`]];
      if (source && !former && (original === undefined || (!original && !isKind))) {
        const known = [...originals.keys()].filter(Boolean).join(", ") || "none";
        throw new UsageError(`${where} overrides nothing. The parts of that file are: ${known}.`);
      }
      const given = new Set([...variablesOf(original ?? "", where), ...(isKind && !part ? KIND_VARIABLES : [])]);
      const unknown = variablesOf(source, where).find((name) => !given.has(name) && !former?.includes(name));
      if (unknown)
        throw new UsageError(`${where} uses {{${unknown}}}. It may use: ${[...given].join(", ") || "none"}.`);
    }
  }
}

function filesIn(folder: string): string[] {
  try {
    return promptFiles(folder);
  } catch (error) {
    throw new UsageError(`--prompts ${folder} is no folder that can be read (${codeOf(error)}).`);
  }
}

function variablesOf(source: string, where: string): string[] {
  const names: string[] = [];
  const visitor = new Handlebars.Visitor();
  visitor.PathExpression = ({ original }) => {
    if (!HELPERS.test(original)) names.push(original);
  };
  try {
    Handlebars.precompile(source);
    visitor.accept(Handlebars.parse(source));
  } catch (error) {
    throw new UsageError(`${where} is a broken template. ${messageOf(error)}`);
  }
  return names;
}
