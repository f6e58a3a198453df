import { headingScales } from "./figures/scales.js";
import { overlap, type Span } from "./language.js";

/** How many rows of a table are read on each side of a quote, and how many characters around it for its unit. */
const [ROWS_READ, UNIT_DISTANCE] = [150, 1500];
const [HEADER_ROWS, LONGEST_HEADING] = [4, 120];
const RULE = /^\|(?=.*-)[\s:|-]+\|$/;
const YEAR = /(?<![\d,.])(?:19|20)\d\d(?![\d%]|[.,]\d)|(?<=\bFY ?['’]?)\d\d\b/g;
const FIGURE = /^\W*(?:[A-Z]{0,3}\p{Sc}\W*)?\d[\d.,' ]*(?:\W|[⁰¹²³⁴-⁹]|\p{Ll}{1,3}\b)*$/u;

export interface Cell extends Span {
  text: string;
}

export interface TableRow extends Span {
  cells: Cell[];
}

/** The part of a Markdown table that gives a quoted row its meaning. Offsets are those of the source. */
export interface Table {
  /** One for each column. */
  headings: string[];
  /** The words that give the figures' scale, such as "in millions". */
  unit?: string;
  /** The rows under those headings, as far as they were read. */
  rows: TableRow[];
}

/** Where a cell stands. */
export interface CellPlace {
  table: Table;
  row: TableRow;
  column: number;
}

/** The table that a passage lies in, if it does. */
export function tableAt(text: string, span: Span): Table | undefined {
  const line = lineAt(text, span.start + Number(text[span.start] === "\n"));
  if (text[line.start] !== "|") return undefined;
  const isRow = ({ start }: Span): boolean => text[start] === "|";
  const lines = [line];
  for (let last = line; lines.length < ROWS_READ || last.end < span.end; ) {
    last = lineAt(text, last.end + 1);
    if (!isRow(last)) break;
    lines.push(last);
  }
  const above: Span[] = [];
  for (let first = line; first.start > 0 && above.length < ROWS_READ; ) {
    first = lineAt(text, first.start - 1);
    if (!isRow(first)) break;
    above.unshift(first);
  }
  // A table longer than that has its header after the last blank line.
  const top = above.length < ROWS_READ ? [] : [lineAt(text, text.lastIndexOf("\n\n|", line.start) + 2)];
  const rows = [...top.filter(isRow), ...above, ...lines]
    .filter((one) => !RULE.test(text.slice(one.start, one.end).trim()))
    .map((one) => rowOf(text, one));
  const quoted = rows.findIndex((row) => row.end > span.start);
  return headedRows(text, rows, Math.max(0, quoted));
}

/** Years that a heading or a label names. */
export function yearsIn(text: string): number[] {
  return [...new Set((text.match(YEAR) ?? []).map((year) => Number(year.padStart(4, "20"))))];
}

export function hasFigures({ cells }: TableRow): boolean {
  return cells.slice(1).some(({ text }) => FIGURE.test(text) && !/^\D*(19|20)\d\d\b(?![.,]\d)/.test(text));
}

/** The label without figures that a row stands under, such as "Current assets:". */
export function groupOf({ rows }: Table, span: Span): string | undefined {
  const isLabel = ({ cells: [label, ...rest] }: TableRow): boolean => !!label?.text && rest.every(({ text }) => !text);
  const above = rows.filter((row) => row.end <= span.start);
  const at = above.findLastIndex(isLabel);
  const isClosed = above.slice(at + 1).some(({ cells }) => /^total\b/i.test(cells[0]?.text ?? ""));
  return isClosed ? undefined : above[at]?.cells[0]?.text;
}

export function cellAt(table: Table, span: Span): CellPlace | undefined {
  const row = table.rows.find((one) => overlap(one, span));
  const column = row?.cells.findIndex((cell) => overlap(cell, span)) ?? -1;
  return row && column > 0 ? { table, row, column } : undefined;
}

/** A header may take several rows, and a table may begin anew under other years. */
function headedRows(text: string, rows: TableRow[], quoted: number): Table {
  const hasYears = (row: TableRow): boolean =>
    !hasFigures(row) && row.cells.slice(1).some(({ text }) => text.length < LONGEST_HEADING && yearsIn(text).length);
  // As in a table of the years in which patents end.
  const yearsAreData = rows.filter(hasYears).length > Math.max(HEADER_ROWS, rows.filter(hasFigures).length);
  const namesYears = (row: TableRow): boolean => !yearsAreData && hasYears(row);
  const firstFigures = rows.findIndex(hasFigures);
  const isAgain = (row: TableRow, at: number): boolean =>
    firstFigures >= 0 &&
    at > firstFigures &&
    namesYears(row) &&
    row.cells.slice(1).every((cell) => cell.text.length < 40);
  const lastHeader = rows.findLastIndex((row, at) => at < quoted && isAgain(row, at));
  const next = rows.findIndex((row, at) => at > quoted && isAgain(row, at));
  const part = rows.slice(Math.max(0, lastHeader), next < 0 ? undefined : next);
  const lead = part.slice(0, Math.max(0, Math.min(HEADER_ROWS, part.findIndex(hasFigures))));
  const isHeading = (row: TableRow): boolean => namesYears(row) || unitIn(text.slice(row.start, row.end)) !== undefined;
  const header = part.slice(0, Math.max(1, lead.findLastIndex(isHeading) + 1));
  const headings = (part[0]?.cells ?? []).map((_, at) =>
    header.flatMap(({ cells }) => cells[at]?.text || []).join(" "),
  );
  const [from = 0, to = 0] = [rows[0]?.start, rows.at(-1)?.end];
  const around = [
    headings.join(" | "),
    text.slice(from, part[0]?.start).slice(0, 600),
    text.slice(Math.max(0, from - UNIT_DISTANCE), from),
    text.slice(to, to + 200),
  ];
  return { headings, unit: around.map(unitIn).find(Boolean), rows: part.slice(header.length) };
}

/** The last short phrase that gives a scale, and is neither about one amount nor a footnote's letter. */
function unitIn(text: string): string | undefined {
  const phrases = text.match(/\([^()|\n]{1,90}\)|[^.:;()|\n]{1,90}/g) ?? [];
  const isUnit = (phrase: string): boolean =>
    headingScales(phrase).some((scale) => scale > 1) && !/\d\s*[mb]illion\b|^\([bkt]\)$/.test(phrase);
  const phrase = phrases.findLast(isUnit)?.trim();
  return phrase && phrase.length > 50 && !phrase.startsWith("(")
    ? (/\S*\s?\bin (?:thousands|millions|billions)\b.*/i.exec(phrase)?.[0] ?? phrase)
    : phrase;
}

function lineAt(text: string, at: number): Span {
  const end = text.indexOf("\n", at);
  return { start: at > 0 ? text.lastIndexOf("\n", at - 1) + 1 : 0, end: end < 0 ? text.length : end };
}

function rowOf(text: string, line: Span): TableRow {
  const words = text.slice(line.start, line.end).trimEnd();
  const cells = [...words.matchAll(/\|((?:\\.|[^|\\])+|(?=\|))/g)].map((match) => {
    const [start, inside = ""] = [line.start + match.index + 1, match[1]];
    return { start, end: start + inside.length, text: inside.trim() };
  });
  return { ...line, cells };
}
