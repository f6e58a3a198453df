import { z } from "zod";
import { overlap, type Span } from "./language.js";
import type { LocatedQuote } from "./locate.js";
import { commasToBars, withoutLinks } from "./quotes/markup.js";
import { type Table, type TableRow, tableAt } from "./table.js";

const NEAR_ROWS = 3;
/** How much of a CSV file is read on each side of a quote. */
const CSV_CHARS = 8000;

const cellSchema = z.object({
  text: z.string(),
  quoted: z.boolean(),
  used: z.boolean().describe("It holds a figure that the report took"),
});

/** The rows of a table around a quote, as a reader is shown them. */
export const tableExcerptSchema = z.object({
  unit: z.string().optional(),
  headings: z.array(z.string()),
  rows: z.array(z.array(cellSchema)),
  isCut: z.boolean().describe("The table has more rows than these"),
  holdsQuote: z.boolean().describe("No part of the quote lies outside the table"),
});

export type ExcerptCell = z.infer<typeof cellSchema>;
export type TableExcerpt = z.infer<typeof tableExcerptSchema>;

/** The table that a quote lies in, or ends in. `figures` are offsets in the source. */
export function tableExcerptOf(located: LocatedQuote, figures: Span[]): TableExcerpt | undefined {
  const { source, span } = located;
  const { text } = located.text;
  // A program may draw bars around lines that have no header.
  const mayBeMarkdown = source.kind !== "computed" || /^\| ?:?-+/m.test(text);
  const around = (mayBeMarkdown ? tableAt(text, span) : undefined) ?? csvTable(located);
  const table = around ?? (mayBeMarkdown ? tableAt(text, { start: span.end - 1, end: span.end }) : undefined);
  if (!table) return undefined;
  const isQuoted = (part: Span): boolean => overlap(part, span);
  const [first, last] = [table.rows.findIndex(isQuoted), table.rows.findLastIndex(isQuoted)];
  if (first < 0) return undefined;
  const near = table.rows.slice(Math.max(0, first - NEAR_ROWS), last + 1 + NEAR_ROWS);
  const width = near.reduce((most, { cells }) => Math.max(most, cells.length), table.headings.length);
  const columns = [...Array(width).keys()];
  const shown = (cell = { start: -1, end: -1, text: "" }): ExcerptCell => ({
    text: plain(cell.text),
    quoted: isQuoted(cell),
    used: figures.some((figure) => overlap(figure, cell)),
  });
  return {
    unit: table.unit && plain(table.unit),
    headings: columns.map((at) => plain(table.headings[at] ?? "")),
    rows: near.map(({ cells }) => columns.map((at) => shown(cells[at]))),
    isCut: near.length < table.rows.length,
    holdsQuote: table === around && span.end <= (table.rows[last]?.end ?? 0) + 1,
  };
}

/** Only if each line that is read has the header's number of cells, so that none stands under a wrong heading. */
function csvTable({ source, text: { text }, span }: LocatedQuote): Table | undefined {
  if (!/\.[ct]sv$/i.test(source.origin)) return undefined;
  const firstEnd = text.indexOf("\n");
  const from = Math.max(firstEnd, text.lastIndexOf("\n", span.start - CSV_CHARS));
  const to = text.indexOf("\n", span.end + CSV_CHARS);
  const hasTabs = text.slice(0, firstEnd).includes("\t");
  const rowOf = (line: string, start: number): TableRow => {
    const barred = hasTabs ? line.replaceAll("\t", "|") : commasToBars(line);
    const cells = [...barred.matchAll(/(?<=^|\|)[^|]*/g)].map(({ index, 0: cell }) => {
      const words = cell.trim().replace(/^"(.*)"$/, (_, inside) => inside.replaceAll('""', '"'));
      return { start: start + index, end: start + index + cell.length, text: words };
    });
    return { start, end: start + line.length, cells };
  };
  const headings = rowOf(text.slice(0, firstEnd), 0).cells.map((cell) => cell.text);
  const lines = [...text.slice(from, to < 0 ? undefined : to).matchAll(/.+/g)];
  const rows = lines.map(({ index, 0: line }) => rowOf(line, from + index));
  const isRegular = headings.length > 1 && rows.every(({ cells }) => cells.length === headings.length);
  return firstEnd > 0 && isRegular ? { headings, rows } : undefined;
}

function plain(cell: string): string {
  return withoutLinks(cell)
    .replace(/\0|\\(?=\|)/g, "")
    .replace(/<br\s?\/?>/g, "\n");
}
