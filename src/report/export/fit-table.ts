import type { Nodes, Table } from "mdast";
import { textOf } from "../../markdown/parse.js";
import { sum } from "../../model/tokens.js";

/** A number with its sign, its currency and its groups of digits. A date is one too. */
export const NUMBER = /[(]?[-−+]?\p{Sc}?\(?\d(?:[.,'’/:-]?\d|\s\d{3}(?!\d)){0,30}%?\)?/gu;
/** A4 less its margins, in points. */
export const PAPER_WIDTH = 481;
/** In points: the sizes of type that are tried, and the padding on each side of a cell. */
const SIZES = [9.5, 8.5, 7.5];
export const PADDING = 4;
/** In ems: what is kept for a word that has to be broken, and the most that a column asks for. */
const BROKEN_WORD = 7;
const WIDEST = 28;
const SHORT = { rows: 25, characters: 2500 };

export interface FittedTable {
  table: Table;
  /** Of its type and of each column, in points. */
  size: number;
  widths: number[];
  /** It is to stay on one page. */
  isShort: boolean;
}

interface Column {
  at: number;
  /** In ems: its widest number, its widest word or number, and its widest cell. */
  number: number;
  word: number;
  whole: number;
}

/**
 * Lays a table out for a page of this width, in points. The type shrinks first, and then long words may break. A number
 * never does: a table that is still too wide goes on in further ones, each of which repeats the first column.
 */
export function fitTable(table: Table, width: number): FittedTable[] {
  const count = table.children.reduce((most, row) => Math.max(most, row.children.length), 0);
  const columns = Array.from({ length: count }, (_, at) => measure(table, at));
  const fits = (some: Column[], size: number, least: (column: Column) => number): boolean =>
    sum(some.map((column) => least(column) * size + 2 * PADDING)) <= width;
  const upTo = (cap: number) => (column: Column) => Math.max(column.number, Math.min(column.word, cap));
  const [whole, broken] = [upTo(Infinity), upTo(BROKEN_WORD)];
  const smallest = Math.min(...SIZES);
  const groups: Column[][] = [columns.slice(0, 2)];
  for (const column of columns.slice(2)) {
    const group = groups.at(-1) ?? [];
    if (fits([...group, column], smallest, broken)) group.push(column);
    else groups.push([...columns.slice(0, 1), column]);
  }
  const size = SIZES.find((one) => groups.every((group) => fits(group, one, whole))) ?? smallest;
  return groups.map((group) => {
    // Only the longest words are broken.
    const caps = Array.from({ length: 2 * WIDEST }, (_, at) => upTo(2 * WIDEST - at));
    const least = [whole, ...caps].find((one) => fits(group, size, one)) ?? broken;
    const narrowest = group.map((column) => least(column) * size + 2 * PADDING);
    const wishes = group.map((column) => (column.whole - least(column)) * size);
    const spare = width - sum(narrowest);
    const granted = Math.min(Math.max(spare, 0), sum(wishes));
    const rest = (spare - granted) / group.length;
    const children = table.children.map((row) => ({
      ...row,
      children: group.map(({ at }) => row.children[at] ?? { type: "tableCell" as const, children: [] }),
    }));
    return {
      table: { ...table, children, align: group.map(({ at }) => table.align?.[at] ?? null) },
      size,
      widths: narrowest.map((one, at) => one + (granted * (wishes[at] ?? 0)) / (sum(wishes) || 1) + rest),
      isShort: children.length <= SHORT.rows && sum(children.map((row) => textOf(row).length)) <= SHORT.characters,
    };
  });
}

function measure(table: Table, at: number): Column {
  const texts = table.children.map((row) => shownText(row.children[at]));
  const widest = (pattern: RegExp): number =>
    texts.flatMap((text) => text.match(pattern) ?? []).reduce((most, part) => Math.max(most, emsOf(part)), 1);
  const number = widest(NUMBER);
  const word = Math.max(number, widest(/[^\s\u2E80-\uD7FF]+/g));
  return { at, number, word, whole: Math.max(word, Math.min(WIDEST, widest(/.+/g))) };
}

/** A citation is set small, and stays with the word before it. */
function shownText(cell?: Nodes): string {
  return cell ? textOf(cell).replace(/ ?\[\d+\]/g, "x") : "";
}

/** Errs on the wide side, since the reader's font is not known. */
function emsOf(text: string): number {
  const widthOf = (sign: string): number =>
    /[\u2E80-\uD7FFmwMW%]/.test(sign) ? 1 : /[\sijlft.,:;'()-]/.test(sign) ? 0.42 : /\p{Lu}/u.test(sign) ? 0.78 : 0.7;
  return sum([...text].map(widthOf));
}
