import type { IndexedFile, Passage } from "../documents/search/file-index.js";
import { termsOf } from "../documents/search/terms.js";
import { methodAt, placeAt } from "../documents/types.js";
import { isUnder } from "../run/workspace.js";
import { abridged } from "./abridge.js";

/** The characters that an answer has for each hit, on average. */
const ROOM = 1_100;
/** A page can be read whole, so a further passage of it must rank so many times higher than one of a new page. */
const SAME_PAGE = 3;
/** A passage is a copy if this share of its runs of three words stand in or near a passage of an input. */
const COPIED = 0.8;
const NEAR = 2_000;

export interface Hit {
  file: IndexedFile;
  shown: string;
}

export interface Showing {
  most: number;
  /** The results that the model can see. */
  inView?: string[];
  /** The characters for all the hits. */
  room?: number;
  /** If given, long tables keep only the rows that these words ask for. */
  words?: string;
}

/** The best of some ranked passages that fit an answer. One that is in a result in view is only pointed to. */
export function chooseHits(ranked: Passage[], { most, inView = [], room = most * ROOM, words }: Showing): Hit[] {
  const chosen: Hit[] = [];
  for (const passage of spread(withoutCopies(ranked.filter((one) => !isPageNumber(one))))) {
    const shown = show(passage, inView, words);
    if (chosen.length > 0 && shown.length > room) continue;
    room -= shown.length;
    if (chosen.push({ file: passage.file, shown }) === most) break;
  }
  return chosen;
}

/** It ranks by the heading that it stands under. */
function isPageNumber({ page, text }: Passage): boolean {
  return page?.label.startsWith("page ") === true && /^\d{1,4}\s*$/.test(text);
}

function spread(passages: Passage[]): Passage[] {
  const isRepeat = ({ page }: Passage, at: number): boolean =>
    Boolean(page?.label.startsWith("page ")) && passages.findIndex((other) => other.page === page) < at;
  return passages
    .map((passage, at) => ({ passage, rank: isRepeat(passage, at) ? at * SAME_PAGE : at }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ passage }) => passage);
}

function show({ file: { path, doc }, start, lead, text }: Passage, inView: string[], words?: string): string {
  const method = doc && methodAt(doc, start);
  const label = `[${path}, ${doc ? placeAt(doc, start) : ""}, offset ${start}${method ? `, by ${method}` : ""}]`;
  const under = (body: string): string => `${label}\n${lead ? `${lead}\n[…]\n` : ""}${body}`;
  const shown = under(words ? abridged(text, words) : text);
  const wasRead = (result: string): boolean => result.startsWith(`[${path}: `) && result.includes(text);
  const isSeen = inView.some((result) => result.includes(shown) || result.includes(under(text)) || wasRead(result));
  return isSeen ? `${label} was shown above.` : shown;
}

/** A step may convert an input, or extract its text. Only the input's own words are evidence, and have a page. */
function withoutCopies(passages: Passage[]): Passage[] {
  const isInput = ({ file }: Passage): boolean => isUnder(file.path, "inputs");
  if (passages.every(isInput)) return passages;
  const around = ({ file, start, text }: Passage): string =>
    file.doc?.text.slice(Math.max(0, start - NEAR), start + text.length + NEAR) ?? "";
  const original = new Set(passages.filter(isInput).flatMap((passage) => runsOf(around(passage))));
  return passages.filter((passage) => {
    const runs = isInput(passage) ? [] : runsOf(passage.text);
    return runs.length === 0 || runs.filter((run) => original.has(run)).length < COPIED * runs.length;
  });
}

function runsOf(text: string): string[] {
  const terms = termsOf(text);
  return terms.slice(2).map((_, at) => terms.slice(at, at + 3).join(" "));
}
