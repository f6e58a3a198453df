import { counted } from "../../run/text.js";
import type { Remarks } from "./columns.js";
import { type Cell, filled, lastFilled, type Row, showRow } from "./grid.js";
import type { Layout } from "./layout.js";
import type { ReadingOptions } from "./options.js";
import { parseValue } from "./value.js";

const WORD =
  "(?:(?:grand|sub)[ -]?)?(?:totals?|totale|totaal|sum|suma|somme|(?:zwischen|gesamt)?summe|(?:ins)?gesamt|gesamtergebnis|razem|итого|всего|合计|总计|小计|合計|総計|小計|합계)";
const TOTAL = new RegExp(String.raw`^${WORD}(?!\p{L})|\stotal$`, "iu");
const TOTAL_WORD = new RegExp(String.raw`^${WORD}:?$|\stotal$`, "iu");
const FOOTNOTE = /^(?:[#*©(]|```|(?:source|note|quelle|fuente|stand)s? ?\d*:|(?:generated|exported|printed|end of)\b)/i;
const RULE = /^(?::?[-=]{3,}:?)?$/;
/** DOS programs end a file with Ctrl-Z, and so does `copy` when it joins files. */
const END_OF_FILE = "\x1a";
/** The most rows that a footer may have. */
const FOOTER = 50;

const REASONS = {
  total: ["notes", "totals row", "To keep them, add #totals=keep."],
  repeat: ["notes", "repeated header", ""],
  remark: ["notes", "comment or footer row", ""],
  long: ["warnings", "unreadable row", "They have more cells than the header, so results lack them."],
} as const;

const DROP_TOTALS = "To leave such rows out, add #totals=drop.";

/** The first row that was kept despite each kind of doubt. */
type Doubts = Partial<Record<"total" | "category" | "heading" | "short", Row>>;

/** Says whether a row's numbers are the sums of those above it. */
type IsSumOfRowsAbove = (row: Row) => boolean;

/** The rows of data under a header. After the last, `remarks` gets the rows that were left out or are doubtful. */
export function* dataRows(
  rows: Iterable<Row>,
  layout: Layout,
  options: ReadingOptions,
  isSumOfRowsAbove: IsSumOfRowsAbove,
  remarks: Remarks,
): Generator<Row> {
  const { header, names, above, measures = [] } = layout;
  const named = names.filter(Boolean).length || names.length;
  const left = new Map<keyof typeof REASONS, { first: Row; times: number }>();
  const leave = (reason: keyof typeof REASONS, row: Row): void => {
    left.set(reason, { first: left.get(reason)?.first ?? row, times: (left.get(reason)?.times ?? 0) + 1 });
  };
  const isRepeat = ({ cells }: Row): boolean => header?.cells.every((cell, at) => cell === (cells[at] ?? "")) ?? false;
  const isLabels = ({ cells }: Row): boolean =>
    measures.length > 0 && measures.every((at) => parseValue(cells[at] ?? "").kind === "text");
  const held: Row[] = [];
  const doubts: Doubts = {};
  let [afterGap, previous] = [false, above];

  for (const row of rows) {
    if (row.line > (options.last ?? Infinity)) break;
    const size = filled(row);
    if (row.line <= above || size === 0 || row.cells[0] === END_OF_FILE) continue;
    if (row.line === above + 1 && row.cells.every((cell) => RULE.test(`${cell}`))) continue;
    afterGap = row.line > previous + 1 || (afterGap && held.length > 0);
    previous = row.line;
    const label = `${row.cells.find((cell) => cell !== "")}`;
    const isTotal = options.totals !== "keep" && size > 1 && TOTAL.test(label);
    // Past the first cell, "Total" may be one of a column's categories, which a query would ask for.
    const mayBeTotal = options.totals !== "keep" && !isTotal && size > 1 && row.cells.some(isTotalWord);
    const isShort = row.cells.length < named;
    const isProse = size === 1 && named > 1 && /\p{L}|```/u.test(label);
    const isLong = isProse && label.length > 40;
    const mayBeFooter = isProse && (isShort || afterGap || FOOTNOTE.test(label) || (isLong && label.endsWith(".")));
    if (isRepeat(row)) leave("repeat", row);
    else if (isShort && (size === 1 ? /^#/ : /^#[#\s]/).test(label)) leave("remark", row);
    else if (isTotal && (options.totals === "drop" || isSumOfRowsAbove(row))) leave("total", row);
    else if (mayBeTotal && options.totals === "drop") leave("total", row);
    else if (mayBeFooter && held.length < FOOTER) held.push(row);
    else if (row.cells.length > names.length && lastFilled(row) > names.length) leave("long", row);
    else if (isShort && FOOTNOTE.test(label) && held.length < FOOTER) held.push(row);
    else {
      if (isTotal) doubts.total ??= row;
      if (mayBeTotal) doubts.category ??= row;
      if (afterGap && size > 1 && isLabels(row)) doubts.heading ??= row;
      if (isShort || isLong || held[0]) doubts.short ??= held[0] ?? row;
      if (held.length > 0) yield* held.splice(0);
      yield row;
    }
  }

  for (const row of held) leave("remark", row);
  for (const [reason, { first, times }] of left) {
    const [level, noun, advice] = REASONS[reason];
    const which = `${counted(times, noun)}${times > 1 ? ", the first" : ":"} ${showRow(first)}`;
    remarks[level].push(`Left out ${which}. ${advice}`.trim());
  }
  remarks.warnings.push(...warningsOf(doubts));
}

function warningsOf({ total, category, heading, short }: Doubts): string[] {
  return [
    total &&
      `${showRow(total)} looks like a total but is not the sum of the rows above, so it was kept. ${DROP_TOTALS}`,
    category && `${showRow(category)} may be a total of other rows, and was kept. ${DROP_TOTALS}`,
    heading &&
      `${showRow(heading)} may head a second table. For the first add #last=${heading.line - 1}, and for the second #header=${heading.line}.`,
    short &&
      `Rows with cells missing, such as ${showRow(short)}, were filled with NULL. If the table ends there, add #last=${short.line - 1}.`,
  ].filter((warning) => warning !== undefined);
}

function isTotalWord(cell: Cell): boolean {
  return typeof cell === "string" && cell.length < 16 && cell > "9" && TOTAL_WORD.test(cell);
}
