import { dataRows } from "./body.js";
import { ColumnStats } from "./column-stats.js";
import { decideRules, type Remarks, type Rule } from "./columns.js";
import { filled, type Grid, type Row, showRow } from "./grid.js";
import { findLayout, type Layout } from "./layout.js";
import type { ReadingOptions } from "./options.js";
import { Sums } from "./sums.js";
import { cleanText } from "./value.js";

const SAMPLE = 1_000;
/** Beyond this many decimals a column holds measurements, not money, and binary floats serve it better. */
const MAX_SCALE = 8;

export interface Column {
  /** "" for one that has neither a name nor a value, and is no part of the table. */
  name: string;
  /** A DuckDB type. */
  type: string;
  gaps: number;
}

/** How a file was read. */
export interface TableInfo extends Remarks {
  format: string;
  rows: number;
  columns: Column[];
  /** The line of its header, if it has one. */
  header?: number;
}

/** Takes rows of values as SQL writes them, with "" for NULL. */
interface Sink {
  /** Called before the first row, and again if the rows so far must be discarded. */
  start(): void;
  add(values: string[]): void;
}

/**
 * Reads a grid as a typed table. Rules are drawn from the first rows and checked against every cell on the way; the
 * file is read again only if a later cell changes them. `columns` has one entry for each value given to the sink.
 */
export function scanGrid(grid: Grid, options: ReadingOptions, sink: Sink, limit = Infinity): TableInfo {
  const sample: Row[] = [];
  for (const row of grid.rows()) if (filled(row) > 0 && sample.push(row) === SAMPLE) break;
  const layout: Layout = grid.names
    ? { names: grid.names, above: 0, notes: [], warnings: [] }
    : findLayout(sample, options.header);
  const names = distinctNames(layout.names);

  function pass(rows: Iterable<Row>, rules: Rule[] | undefined): { info: TableInfo; rules: Rule[] } {
    const allStats = names.map((name) => new ColumnStats(name, options.missing));
    const shapes = names.map(() => ({ gaps: 0, whole: 0, scale: 0, float: false }));
    const sums = new Sums(rules ?? []);
    const remarks: Remarks = { notes: [], warnings: [] };
    // Until there are rules nothing can be added up, and every row that is labelled as a total counts as one.
    const isSumOfRowsAbove = (row: Row): boolean => !rules || sums.takeAsTotal(row);
    let [total, last, garbled]: [number, Row?, Row?] = [0];
    sink.start();
    for (const row of grid.names ? rows : dataRows(rows, layout, options, isSumOfRowsAbove, remarks)) {
      const values = allStats.map((stats, at) => {
        const cell = row.cells[at] ?? "";
        const value = stats.see(cell, row.line);
        const [rule, shape] = [rules?.[at], shapes[at]];
        if (!rule || !shape) return "";
        const isText = rule.kind === "text" && value.kind !== "empty";
        const sqlValue = isText ? cleanText(`${cell}`) : value.kind === rule.kind ? (value[rule.convention] ?? "") : "";
        if (sqlValue === "") shape.gaps++;
        else if (!isText) measure(shape, sqlValue, rule);
        else if (sqlValue.includes("\ufffd")) garbled ??= row;
        return sqlValue;
      });
      sums.add(values);
      sink.add(values);
      last = row;
      if (++total === limit) break;
    }
    if (last && sums.isLastASummary(last)) {
      remarks.warnings.push(
        `${showRow(last)} was kept, but it is the sum or mean of the rows above. To leave it out, add #last=${last.line - 1}.`,
      );
    }
    if (garbled)
      remarks.warnings.push(`${showRow(garbled)} has characters that could not be decoded. State #encoding=NAME.`);
    const decided = decideRules(allStats, grid, options);
    const columns = shapes.map((shape, at) => ({
      name: layout.names[at] || shape.gaps < total ? (names[at] ?? "") : "",
      type: typeOf(decided.rules[at]?.kind, shape),
      gaps: shape.gaps,
    }));
    const all = [layout, remarks, decided];
    const notes = all.flatMap((part) => part.notes);
    const warnings = [...grid.warnings, ...all.flatMap((part) => part.warnings), ...sideBySide(columns)];
    const info = { format: grid.format, rows: total, columns, header: layout.header?.line, notes, warnings };
    return { info, rules: decided.rules };
  }

  let { rules } = pass(sample, undefined);
  // Rules decide which totals rows are left out, and those rows affect the rules, so this may never converge.
  for (let round = 0; round < 3; round++) {
    const result = pass(grid.rows(), rules);
    if (JSON.stringify(result.rules) === JSON.stringify(rules)) return result.info;
    rules = result.rules;
  }
  return scanGrid(grid, { ...options, totals: "keep" }, sink, limit);
}

/** Warns of a second table beside the first: an empty column between two that are not equally full. */
function sideBySide(columns: Column[]): string[] {
  const named = columns.flatMap((column, at) => (column.name ? { ...column, at } : []));
  return named.flatMap((right, index) => {
    const left = named[index - 1];
    const isSeparate =
      left && right.at > left.at + 1 && left.gaps !== right.gaps && index > 1 && index < named.length - 1;
    return isSeparate
      ? `A second table may start at ${right.name}, beside the first. Their rows were read as one.`
      : [];
  });
}

interface Shape {
  /** The most characters before the decimal point, or of a date. */
  whole: number;
  scale: number;
  float: boolean;
}

function measure(shape: Shape, sqlValue: string, { kind }: Rule): void {
  const point = sqlValue.indexOf(".");
  shape.whole = Math.max(shape.whole, point < 0 ? sqlValue.length : point);
  if (point >= 0) shape.scale = Math.max(shape.scale, sqlValue.length - point - 1);
  if (kind === "number" && (sqlValue.includes("e") || sqlValue.includes("n"))) shape.float = true;
}

function typeOf(kind: Rule["kind"] | undefined, { whole, scale, float }: Shape): string {
  if (kind === "boolean") return "BOOLEAN";
  if (kind === "date") return whole > 10 ? "TIMESTAMP" : "DATE";
  if (kind !== "number") return "VARCHAR";
  if (float || scale > MAX_SCALE) return "DOUBLE";
  if (whole + scale > 38) return "VARCHAR";
  return scale > 0 ? `DECIMAL(${whole + scale > 18 ? 38 : 18},${scale})` : whole > 18 ? "DECIMAL(38,0)" : "BIGINT";
}

function distinctNames(given: string[]): string[] {
  const taken = new Set<string>();
  return given.map((name, at) => {
    const base = name || `column${at + 1}`;
    let unique = base;
    for (let copy = 2; taken.has(unique.toLowerCase()); copy++) unique = `${base}_${copy}`;
    taken.add(unique.toLowerCase());
    return unique;
  });
}
