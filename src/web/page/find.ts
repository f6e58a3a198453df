import { splitPassages } from "../../documents/search/passages.js";
import { stemOf, termsOf } from "../../documents/search/terms.js";
import { placeAt } from "../../documents/types.js";
import { shorten } from "../../run/output.js";
import type { WebPage } from "./cache.js";
import { headingOf, PART_SIZE } from "./paging.js";

const MOST_PASSAGES = 5;
/** No further passage is shown once those before it have this many characters. */
const ENOUGH = 4000;
/** A passage that scores less than this share of the best one matches only the common words. */
const LEAST_SHARE = 0.4;

type Passage = ReturnType<typeof splitPassages>[number];

/** The passages that best match some words. Each is a slice of the stored text, so it can be quoted. */
export function showMatches(page: WebPage, words: string): string {
  const matches = bestFirst(page, words);
  const shown: string[] = [];
  for (const passage of matches.slice(0, MOST_PASSAGES)) {
    if (shown.join("").length < ENOUGH) shown.push(showPassage(page, passage));
  }
  const whole = `${page.text.length} characters`;
  const footer = shown.length
    ? `[The best ${shown.length} of ${matches.length} matching passages in ${whole}. To read on from one, call browser_open with its offset.]`
    : `No results for "${shorten(words, 200)}" in this page's ${whole}. Try other words, or read it without find.`;
  return [headingOf(page), ...shown, footer].join("\n\n");
}

/** Rare words weigh most. The exact word counts beside its stem, and so do two words in the order given. */
function bestFirst(page: WebPage, words: string): Passage[] {
  const wanted = [...keysOf(words)];
  const passages = splitPassages(page).flatMap((passage) => {
    const text = page.text.slice(passage.start, passage.end).replace(/\]\([^()\s]*\)/g, "");
    if (/^#+ .*\s*$/.test(text) && passage.end < page.text.length) return [];
    const keys = keysOf(`${passage.heading}\n${text}`);
    return [{ passage, has: wanted.map((key) => keys.has(key)) }];
  });
  const rarities = wanted.map((_, at) => Math.log(1 + passages.length / passages.filter(({ has }) => has[at]).length));
  const scoreOf = (has: boolean[]): number => rarities.reduce((sum, rarity, at) => sum + (has[at] ? rarity : 0), 0);
  const scored = passages.map(({ passage, has }) => ({ passage, score: scoreOf(has) }));
  scored.sort((a, b) => b.score - a.score);
  const least = LEAST_SHARE * (scored[0]?.score ?? 0);
  return scored.filter(({ score }) => score > least).map(({ passage }) => passage);
}

function keysOf(text: string): Set<string> {
  const terms = termsOf(text);
  return new Set(
    terms.flatMap((term, at) => [term, `${stemOf(term)}*`, ...(at > 0 ? [`${terms[at - 1]} ${term}`] : [])]),
  );
}

function showPassage(page: WebPage, { start, end, heading }: Passage): string {
  const where = [`offset ${start}`, page.places.length > 0 && placeAt(page, start), heading && `under "${heading}"`];
  const text = page.text.slice(start, Math.min(end, start + PART_SIZE / 2)).trimEnd();
  return [`[${where.filter(Boolean).join(", ")}]`, tableHeadAbove(page.text, start), text].filter(Boolean).join("\n");
}

/** The headings of the table within which a passage begins. */
function tableHeadAbove(text: string, start: number): string | undefined {
  const block = text.slice(0, start).split("\n\n").at(-1) ?? "";
  const head = /^\|.{0,2000}\n\|[ |:-]+$/m.exec(block)?.[0];
  return head && text[start] === "|" ? `${head}\n[…]` : undefined;
}
