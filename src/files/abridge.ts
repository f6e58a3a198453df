import { stemOf, termsOf } from "../documents/search/terms.js";

const TABLE = /^(\|.*\n\|[ :|-]+\n)((?:\|.*(?:\n|$))+)/gm;
const YEAR_CELL = /^\|[^|]*\|.*\b(?:19|20)\d\d\b/;
const FILLER = /^(?:an?|and|as|at|by|for|from|in|is|of|on|or|the|to)$/;
/** A table of up to so many rows is shown whole, since its rows are often wanted side by side. */
const WHOLE_ROWS = 12;
/** A word picks out rows only if no more than this share of them have it. */
const TELLING_SHARE = 0.25;
/** How many rows stay with a wanted label, such as "Earnings per share:". */
const UNDER_A_LABEL = 4;

/** A passage whose long tables keep only the rows that have one of these words. Each gap says how many it left out. */
export function abridged(passage: string, words: string): string {
  const stems = new Set(stemsOf(words));
  return passage.replace(TABLE, (whole, header: string, body: string) => {
    const rows = body.trimEnd().split("\n");
    const kept = rows.length > WHOLE_ROWS ? wantedRows(rows, stems) : [];
    if (!kept.length) return whole;
    const gap = (count: number): string[] => (count > 0 ? [`[… ${count} more]`] : []);
    const lines = [...kept, rows.length].flatMap((at, index) => [
      ...gap(at - (kept[index - 1] ?? -1) - 1),
      ...rows.slice(at, at + 1),
    ]);
    return header + lines.join("\n") + body.slice(body.trimEnd().length);
  });
}

/** The places of the rows that have a telling word, with the labels that they stand under. */
function wantedRows(rows: string[], stems: Set<string>): number[] {
  const own = rows.map(stemsOf);
  const telling = [...stems].filter(
    (stem) => own.filter((row) => row.includes(stem)).length <= rows.length * TELLING_SHARE,
  );
  const isLabel = (row: string): boolean => /^\|[^|]+[ |]+$/.test(row);
  const kept = new Set<number>();
  let label = -1;
  let isWanted = false;
  for (const [at, row] of rows.entries()) {
    const matches = telling.some((stem) => own[at]?.includes(stem));
    if (isLabel(row)) [label, isWanted] = [at, matches];
    // A row without words is a sum of those above it, or the rest of one.
    const follows = (isWanted && at - label <= UNDER_A_LABEL) || (!/\p{L}/u.test(row) && kept.has(at - 1));
    if (matches || follows) kept.add(label).add(at);
  }
  // A header may have a second row, and a table may begin anew under other years.
  return kept.size
    ? [...rows.entries()].flatMap(([at, row]) => (kept.has(at) || at === 0 || YEAR_CELL.test(row) ? at : []))
    : [];
}

function stemsOf(text: string): string[] {
  return termsOf(text).flatMap((term) => (FILLER.test(term) ? [] : stemOf(term)));
}
