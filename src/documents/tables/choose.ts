import { ToolError } from "../../run/errors.js";
import { counted } from "../../run/text.js";
import { type Cell, filled, lastFilled, type Row } from "./grid.js";

/** The sheet that is wanted, by name or number, or else the first visible one that holds a table. */
export function chooseTable<Sheet extends { name: string; hidden: boolean }>(
  given: Sheet[],
  wanted: string | undefined,
  cellsOf: (sheet: Sheet) => Cell[][],
): { chosen: Sheet; rows: Row[]; warnings: string[] } {
  const sheets = given.map((sheet) => ({ ...sheet, rows: filledRows(cellsOf(sheet)) }));
  const list = (some: typeof sheets): string =>
    some
      .map(({ name, rows, hidden }) => `${name} (${counted(rows.length, "row")}${hidden ? ", hidden" : ""})`)
      .join(", ");
  const key = wanted?.trim().toLowerCase();
  const used = sheets.filter(({ rows }) => rows.length > 0);
  const chosen = key
    ? (sheets.find(({ name }) => name.trim().toLowerCase() === key) ?? sheets[Number(key) - 1])
    : (used.find(({ rows, hidden }) => !hidden && isTable(rows)) ?? used[0] ?? sheets[0]);
  if (!chosen) throw new ToolError(`it has no sheet ${wanted}. Its sheets are ${list(sheets)}.`);
  const others = list(key ? [] : used.filter((sheet) => sheet !== chosen));
  const warnings = others ? [`Only sheet ${chosen.name} was read, not ${others}. Name another with #sheet=NAME.`] : [];
  return { chosen, rows: chosen.rows, warnings };
}

function isTable(rows: Row[]): boolean {
  return rows.filter((row) => filled(row) > 1).length > 1;
}

/** The rows that hold something, all of one width. */
function filledRows(grid: Cell[][]): Row[] {
  const rows = grid.flatMap((cells, at) => (cells.some((cell) => cell !== "") ? [{ line: at + 1, cells }] : []));
  const width = rows.reduce((most, row) => Math.max(most, lastFilled(row)), 0);
  return rows.map(({ line, cells }) => ({ line, cells: Array.from({ length: width }, (_, at) => cells[at] ?? "") }));
}
