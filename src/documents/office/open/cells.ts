import type { SheetCell } from "../cells.js";
import { markCell, type TextRun } from "../fonts.js";
import { attribute, elements, withoutElements, type XmlElement } from "../xml.js";
import { readStyles, replaceRuns } from "./styles.js";

const COLUMNS = 16_384;

/** Records on the cells of an OpenDocument spreadsheet, sheet by sheet, what their fonts mean. */
export function markOpenCells(sheets: (SheetCell | undefined)[][][], content: string, stylesPart: string): void {
  if (!/text-position="[^0]|line-through-(style|type)="[^n]/.test(stylesPart + content)) return;
  const styles = readStyles(stylesPart + content);
  for (const [at, { inner }] of elements(content, "table:table").entries()) {
    const columns = spread(elements(inner, "table:table-column"), "columns", COLUMNS);
    const grid = sheets[at] ?? [];
    for (const [r, row] of spread(elements(inner, "table:table-row"), "rows", grid.length).entries()) {
      const cells = grid[r] ?? [];
      const written = elements(row.inner, "table:(?:covered-)?table-cell");
      for (const [c, cell] of spread(written, "columns", cells.length).entries()) {
        const style =
          attribute(cell, "table:style-name") ?? attribute(row.tag + columns[c]?.tag, "table:default-cell-style-name");
        const text = withoutElements(cell.inner, "office:annotation")
          .replace(/<text:(s|tab|line-break)\b[^>]*>/g, " ")
          .replace(/(?<=<\/text:p>)\s*(?=<text:p)/g, "\n");
        const runs: TextRun[] = [];
        replaceRuns(text, styles, (run) => (runs.push(run) ? run.text : ""), styles(style));
        markCell(cells[c], runs);
      }
    }
  }
}

/** Rows or columns, each as often as it is repeated, up to a limit. */
function spread(list: XmlElement[], kind: "rows" | "columns", limit: number): XmlElement[] {
  const all: XmlElement[] = [];
  for (const element of list) {
    const end = Math.min(limit, all.length + Number(attribute(element, `table:number-${kind}-repeated`) ?? 1));
    while (all.length < end) all.push(element);
  }
  return all;
}
