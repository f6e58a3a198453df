import { utils } from "@e965/xlsx";
import { joinSections, listUnder, markdownTable, paragraphs, type Section } from "../compose.js";
import { cellText, isUncalculated, type SheetCell } from "../office/cells.js";
import { OfficePackage } from "../office/package.js";
import { readWorkbook, type Sheet } from "../office/workbook.js";
import { elements, wordsOf } from "../office/xml.js";
import type { Content, Reader } from "../reader.js";

/** The parts of a zipped workbook that tell what lies over its cells. */
const OVERLAY = /^xl\/(\w+\/_rels\/.*\.rels|(drawings|charts|diagrams)\/.*\.xml)$|^(?!xl\/).*(content|styles)\.xml$/;

export const read: Reader = async (input, context) => {
  const file = input.bytes.toString("latin1", 0, 2) === "PK" && (await OfficePackage.open(input, context, OVERLAY));
  const { sheets, doubts } = readWorkbook(input.bytes);
  const sections = [...sheets.map(sheetSection), { label: "workbook", text: "", notes: doubts }];
  return file ? withOverlay(sections, file) : joinSections(sections);
};

/** The sheets, followed by their charts, their embedded files, and the text boxes where authors put their caveats. */
async function withOverlay(sheets: Section[], file: OfficePackage): Promise<Content> {
  const { embedded } = file;
  for (const path of file.paths(/^xl\/(drawings|worksheets)\/[^/]+$|^content\.xml$/)) await embedded.read(path);
  const charts = embedded.placed("");
  const boxes = [
    ...wordsOf(file.xml(/^xl\/(drawings\/[^/]+|diagrams\/data\d*)\.xml$/), "xdr:txBody|dgm:t"),
    ...elements(file.xml(/^content\.xml$/), "draw:[\\w-]+").flatMap(
      ({ inner }) => wordsOf(inner, "text:p").join(" ") || [],
    ),
  ];
  const notes = file.paths(/^(xl\/media|Pictures)\//).length ? ["Text within its pictures was not read."] : [];
  const overlay = [
    { label: "charts and objects", text: charts && `## Charts and objects\n\n${charts}` },
    { label: "text boxes", text: listUnder("## Text boxes", boxes), notes },
  ];
  return embedded.withFiles(joinSections([...sheets, ...overlay]));
}

function sheetSection(sheet: Sheet): Section {
  const { name, hidden, traits, cells: grid } = sheet;
  if (sheet.damaged) return { label: name, text: "", notes: [`The sheet ${name} is damaged, and was left out.`] };
  const rows = grid.map((row) => row?.map((cell) => (cell ? cellText(cell, traits) : "")));
  spreadMerged(sheet, rows);
  const byAddress = (textsOf: (cell: SheetCell) => string[]): string[] =>
    grid.flatMap((row, r) =>
      (row ?? []).flatMap((cell, c) =>
        (cell ? textsOf(cell) : []).map((text) => `${utils.encode_cell({ r, c })}: ${text}`),
      ),
    );
  const comments = byAddress(({ c = [] }) => c.map(({ t }) => t));
  const links = byAddress(({ l, v }) => (l && /^https?:/.test(l.Target) && l.Target !== v ? [l.Target] : []));
  const margins = [...new Set(sheet.margins)].filter((text) => /\p{L}/u.test(text) && !/^Page( +of)?$/.test(text));
  const body = paragraphs(
    tablesIn(rows),
    listUnder("Comments:", comments),
    listUnder("Links:", links),
    listUnder("Page headers and footers:", margins),
  );
  const notes = body ? [] : [`The sheet ${name} has no cells with content.`];
  if (grid.some((row) => row?.some((cell) => cell && isUncalculated(cell)))) {
    notes.push(`The sheet ${name} was saved without the results of its formulas, so the formulas are shown.`);
  }
  return { label: `sheet ${name}`, text: body && `## Sheet ${name}${hidden ? " (hidden)" : ""}\n\n${body}`, notes };
}

/** A merged label holds for every cell that it covers. A number stays single, or sums would count it twice. */
function spreadMerged({ cells: grid, merges }: Sheet, rows: string[][]): void {
  for (const { s: first, e: last } of merges) {
    const label = rows[first.r]?.[first.c];
    const isTitle = first.r === last.r && rows[first.r]?.filter(Boolean).length === 1;
    if (!label || isTitle || grid[first.r]?.[first.c]?.t === "n") continue;
    for (const row of rows.slice(first.r, last.r + 1)) {
      for (let column = first.c; row && column <= last.c; column++) row[column] = label;
    }
  }
}

/** The filled rows and columns as a table. Lone cells above a wider table's first column are its title. */
function tablesIn(rows: string[][]): string {
  const filled = rows.filter((row) => row?.some(Boolean));
  const used = new Set<number>();
  for (const row of filled) for (const [column, text] of row.entries()) if (text) used.add(column);
  const columns = [...used].sort((a, b) => a - b);
  const table = filled.map((row) => columns.map((column) => row[column] ?? ""));
  const firstWide = table.findIndex((row) => row.slice(1).some(Boolean));
  const titles = table.splice(0, firstWide);
  return paragraphs(titles.map(([title]) => title).join("\n"), markdownTable(table));
}
