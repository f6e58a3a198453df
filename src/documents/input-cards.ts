import { posix } from "node:path";
import PQueue from "p-queue";
import { cached } from "../run/cached.js";
import type { Run } from "../run/run.js";
import { ifInTime } from "../run/timeout.js";
import { type Card, cardOf, showCard } from "./card.js";
import { PARSERS, runParser } from "./parser/pool.js";
import { knownDocument, readDocument, readSettings } from "./read.js";
import { Unreadable } from "./types.js";
import type { FoundFile } from "./workspace/find.js";

/** How many files get a card, in how many characters together, and how long the planner waits for them. */
const CARDS = 80;
const CHARACTERS = 12_000;
const SECONDS = 10;
/** Where not all can have a card, those that the goal does not name only show what the rest are like. */
const SAMPLED = 4;
/** Any format but PDF is read whole for its card, and so is a short scan. */
const WHOLE_BYTES = 5_000_000;
const SCANNED_PAGES = 3;
const PDF = /\.pdf$/i;
const DOCUMENT = /\.(docx?|odt|rtf|pptx?|odp|epub|eml|msg|x?html?|md|txt)$/i;

/** A line on each of some documents, which starts with its path. Those whose names share most words with the goal are chosen. */
export async function inputCards(run: Run, files: FoundFile[]): Promise<string[]> {
  const goal = run.goal.toLowerCase();
  const startsWord = (word: string): boolean =>
    goal.includes(word) && (/\d/.test(word) || new RegExp(`(?<![a-z])${word}`).test(goal));
  const named = ({ path }: FoundFile): number =>
    (posix.parse(path.toLowerCase()).name.match(/\p{L}{3,}|\d{3,}/gu) ?? []).filter(startsWord).length;
  const documents = files.filter(isDocument).sort((a, b) => named(b) - named(a));
  const chosen = documents
    .slice(0, CARDS)
    .filter((file, at) => documents.length <= CARDS || at < SAMPLED || named(file) > 0);
  const lines: string[] = [];
  const describe = async (file: FoundFile): Promise<void> => {
    const room = CHARACTERS / chosen.length - file.path.length;
    const line = await cached(run, ["card", file.path, file.stamp], () => cardOfFile(run, file)).then(
      (card) => (card.title || card.kind || card.date || PDF.test(file.path) ? showCard(card, room) : undefined),
      (error) => {
        if (error instanceof Unreadable) return `cannot be read: ${error.fact}`;
        throw error;
      },
    );
    if (line) lines.push(`${file.path}: ${line}`);
  };
  const queue = new PQueue({ concurrency: PARSERS });
  const jobs = chosen.map((file) => () => describe(file));
  await ifInTime(run, SECONDS, () => queue.addAll(jobs)).finally(() => queue.clear());
  return lines.sort();
}

/** Whether a file is prose that is quick to read, as a table, a picture or a recording is not. */
export function isDocument({ path, size }: FoundFile): boolean {
  return PDF.test(path) || (DOCUMENT.test(path) && size < WHOLE_BYTES);
}

async function cardOfFile(run: Run, { real, path }: FoundFile): Promise<Card> {
  const whole = async (): Promise<Card> => cardOf(await readDocument(run, real, path));
  if (!PDF.test(path)) return whole();
  const known = await knownDocument(run, real, path);
  if (known) return cardOf(known);
  const settings = readSettings(run.settings);
  const opening = await runParser(
    run.shared,
    { path: real, name: path, settings, opening: true },
    run.toolSignal,
  ).catch((error) => {
    // The reader knows the true cause, and a file may be something else than its name says.
    if (!(error instanceof Unreadable)) throw error;
  });
  if (!opening || (!opening.text.trim() && opening.pages <= SCANNED_PAGES)) return whole();
  return cardOf({ text: opening.text, places: [] }, opening.pages);
}
