import { shorten } from "../run/output.js";
import { type Evidence, OWN_WORK } from "../run/result.js";
import { clip, clipEach, endOf, sizeOf, takeWhole } from "./token-budget.js";
import type { StepReport } from "./types.js";

const TASK_TOKENS = 80;
/** The room of a grid in a model's notes, however many rows it has. */
const GRID_TOKENS = 8000;
/** About what a finding's line takes besides its quote and context. */
const LINE_CHARACTERS = 100;

/** What a model is shown about some steps. */
export interface Notes {
  blocks: string[];
  /** The blocks are the steps' own notes, which list their files and evidence. */
  whole: boolean;
  files: string[];
  evidence: Evidence[];
}

/** One step's report as text. The result comes first, so that it is the last to go if the text must be cut. */
export function noteOf(step: StepReport): string {
  const { id, status, summary, expect, task, files } = step;
  return [
    `## ${id}${status === "done" ? "" : ` (${status === "todo" || status === "running" ? "unfinished" : status})`}`,
    summary && `Result: ${summary}`,
    expect && `Expected: ${expect}`,
    `Task: ${clipMiddle(task)}`,
    files.length > 0 && `Files: ${files.join(", ")}`,
    ...quotedIn(step).map(quoteLine),
    ...rowLines(step),
  ]
    .filter(Boolean)
    .join("\n");
}

/** The findings whose quotes a step's note lists: all, unless it is a grid too large for that. */
export function quotedIn({ evidence, leading }: StepReport): Evidence[] {
  if (!leading) return evidence;
  const size = evidence.reduce((sum, { quote, context = "" }) => sum + quote.length + context.length, 0);
  return size + evidence.length * LINE_CHARACTERS <= GRID_TOKENS * 3 ? evidence : [];
}

/** For a large grid: a line a row, each value with the id that cites it, for as many rows as there is room for. */
function rowLines(step: StepReport): string[] {
  const { evidence, leading = [] } = step;
  if (quotedIn(step).length === evidence.length) return [];
  const rows = new Map<string, string[]>(leading.map((item) => [item, []]));
  for (const { id, item, column, value = "" } of evidence) {
    if (item !== undefined) rows.set(item, [...(rows.get(item) ?? []), `${column}: ${shorten(value, 200)} [${id}]`]);
  }
  const lines = [...rows].flatMap(([item, cells]) => (cells.length ? `- ${item} | ${cells.join(" | ")}` : []));
  const shown = takeWhole(lines, GRID_TOKENS);
  return shown.length < lines.length
    ? [...shown, `- and ${lines.length - shown.length} more rows in its files`]
    : shown;
}

export function quoteLine({ id, claim, quote, kind, origin, context, ownWork, item, column, value }: Evidence): string {
  const source = kind === "computed" ? kind : kind === "web" && URL.canParse(origin) ? new URL(origin).host : origin;
  const about = [source, context, ownWork && OWN_WORK[ownWork]].filter(Boolean).join("; ");
  const line = `- [${id}] ${column ? `${item}, ${column}: ${value}` : claim} | Quote (${about}): "${quote}"`;
  return line.replace(/\s+/g, " ");
}

/** Notes as text within that many tokens. The quotes that `topic` cites or is about come before the others. */
export function showNotes({ blocks, whole, files, evidence }: Notes, tokens: number, topic = ""): string {
  const text = blocks.join("\n\n");
  if (whole && sizeOf(blocks) <= tokens) return text;
  const paths = takeWhole(files, tokens / 10 - 3);
  const fileLine = paths.length > 0 ? `Files: ${paths.join("\n")}` : "";
  const quotes = sortByRelevance(evidence, topic, text).map(quoteLine);
  const left = tokens - sizeOf(fileLine);
  const shown = clipEach(blocks, left - Math.min(sizeOf(quotes), left * (topic ? 0.6 : 0.3))).join("\n\n");
  return [shown, fileLine, takeWhole(quotes, left - sizeOf(shown)).join("\n")].filter(Boolean).join("\n\n");
}

/** Everything in a text that has the form of an evidence id. What stands before a colon may be a run's id, or a word. */
export function idsIn(text: string): Set<string> {
  const ids = text.match(/(?:[\w-]{1,100}:)?[^\s[\](),;:]{1,200}\.\d+/g) ?? [];
  return new Set(ids.flatMap((id) => [id, id.replace(/^.*:/, "")]));
}

/** The notes that share words with a task, those with the rarest first. A word that most notes have does not count. */
export function nearest(notes: string[], task: string): string[] {
  const termsOf = (text: string): Set<string> => new Set(text.toLowerCase().match(/\p{sc=Han}|[\p{L}\d]+/gu));
  const scored = notes.map((note) => ({ note, terms: termsOf(note), score: 0 }));
  for (const term of termsOf(task)) {
    const having = scored.filter(({ terms }) => terms.has(term));
    if (having.length <= notes.length / 2) for (const one of having) one.score += 1 / having.length;
  }
  return scored
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ note }) => note);
}

function sortByRelevance(evidence: Evidence[], topic: string, notes: string): Evidence[] {
  const [asked, noted, wanted] = [idsIn(topic), idsIn(notes), wordsOf(topic)];
  const relevance = ({ id, claim }: Evidence): number =>
    asked.has(id) ? 1000 : Number(noted.has(id)) + [...wordsOf(claim)].filter((word) => wanted.has(word)).length;
  return evidence
    .map((entry) => ({ entry, relevance: relevance(entry) }))
    .sort((a, b) => b.relevance - a.relevance)
    .map(({ entry }) => entry);
}

function wordsOf(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/\p{Script=Han}|\p{L}{4,}/gu));
}

/** Keeps both ends, since a task that was made from a list usually names its item at one of them. */
function clipMiddle(task: string): string {
  return sizeOf(task) <= TASK_TOKENS ? task : `${clip(task, TASK_TOKENS * 0.7)} ${endOf(task, TASK_TOKENS * 0.3)}`;
}
