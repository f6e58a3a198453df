import { type Range, read, set_cptable, type WorkBook } from "@e965/xlsx";
import * as codePages from "@e965/xlsx/dist/cpexcel.full.mjs";
import type { SheetCell, WorkbookTraits } from "./cells.js";
import { streamsOf } from "./compound.js";
import { Archive } from "./excel/archive.js";
import { markExcelCells } from "./excel/fonts.js";
import { loadBuiltInFormats, useKnownFormat, withKnownFormats } from "./excel/formats.js";
import { isStruckOrRaised, XLS, XLSB, xlsbRecords, xlsRecords } from "./excel/records.js";
import { markOpenCells } from "./open/cells.js";
import { relationsOf } from "./relations.js";
import { attribute, elements, unescaped, withoutElements, wordsOf } from "./xml.js";

set_cptable(codePages);

const OPTIONS = { dense: true, cellNF: true, cellText: false, cellHTML: false, sheetStubs: true, raw: true };
const FONTS_LOST =
  "It may have struck or raised text, which this format shows as plain: 10⁶ reads as 106. Saved as .xlsx, both are marked.";

export interface Sheet {
  name: string;
  hidden: boolean;
  damaged: boolean;
  cells: (SheetCell | undefined)[][];
  merges: Range[];
  traits: WorkbookTraits;
  /** The texts of its page headers and footers. */
  margins: string[];
}

export interface Workbook {
  sheets: Sheet[];
  /** What may make its cells mislead. */
  doubts: string[];
}

/** Excel in all its forms, and OpenDocument spreadsheets. */
export function readWorkbook(bytes: Buffer): Workbook {
  if (bytes.toString("latin1", 0, 2) !== "PK") return readOld(bytes);
  const archive = new Archive(bytes);
  if (archive.bytes("content.xml").length) return readOpen(archive);
  return archive.bytes("xl/workbook.bin").length ? readBinary(archive) : readXml(archive);
}

function readXml(archive: Archive): Workbook {
  const book = archive.get("xl/workbook.xml");
  const relations = relationsOf(archive, "xl/workbook.xml");
  const pathOf = (wanted: string) =>
    [...relations.values()].find(({ type }) => type === wanted)?.path ?? `xl/${wanted}.xml`;
  const paths = elements(book, "(?:\\w+:)?sheet").map(
    (sheet) => relations.get(attribute(sheet, "\\w+:id"))?.path ?? "",
  );
  archive.edit(pathOf("styles"), withKnownFormats);
  const sheets = sheetsOf(archive.read(OPTIONS));
  const [styles, strings] = [archive.get(pathOf("styles")), archive.get(pathOf("sharedStrings"))];
  for (const [at, sheet] of sheets.entries()) {
    const xml = archive.get(paths[at] ?? "");
    // The library makes cells of a chart's numbers, without their labels.
    if (paths[at]?.includes("chartsheets/")) sheet.cells = [];
    markExcelCells(sheet.cells, xml, styles, strings);
    const afterCells = xml.slice(xml.lastIndexOf("sheetData>"));
    sheet.margins = wordsOf(afterCells, "(?:\\w+:)?(?:odd|even|first)(?:Header|Footer)").map(withoutCodes);
  }
  if (/fullCalcOnLoad="(1|true)"/.test(book)) dropUnworkedResults(sheets);
  return { sheets, doubts: [] };
}

/** A page header without its codes for fonts, page numbers and the like. */
function withoutCodes(header: string): string {
  return header
    .replace(/&(&|"[^"]*"|K[\w+-]{6}|\d{1,2}|[A-Z])/g, (_, code: string) => (code === "&" ? "&" : " "))
    .trim();
}

/** Programs that cannot calculate save 0 for every formula, and ask Excel to work them out. */
function dropUnworkedResults(sheets: Sheet[]): void {
  const formulas = sheets.flatMap(({ cells }) => cells.flatMap((row) => row.flatMap((cell) => (cell?.f ? cell : []))));
  if (formulas.every(({ v }) => v === 0)) for (const cell of formulas) cell.v = undefined;
}

function readOpen(archive: Archive): Workbook {
  // The library would add the text of a shape to the cell that it is anchored in.
  archive.edit("content.xml", (xml) => withoutElements(xml, "table:shapes|draw:[\\w-]+"));
  const sheets = sheetsOf(archive.read(OPTIONS));
  const grids = sheets.map(({ cells }) => cells);
  markOpenCells(grids, archive.get("content.xml"), archive.get("styles.xml"));
  return { sheets, doubts: [] };
}

function readBinary(archive: Archive): Workbook {
  const styles = archive.bytes("xl/styles.bin");
  for (const style of xlsbRecords(styles, XLSB.style)) useKnownFormat(style);
  const isInDoubt = xlsbRecords(styles, XLSB.font).some((font) => isStruckOrRaised(font, 6));
  return { sheets: sheetsOf(archive.read(OPTIONS)), doubts: isInDoubt ? [FONTS_LOST] : [] };
}

function readOld(bytes: Buffer): Workbook {
  loadBuiltInFormats();
  const sheets = sheetsOf(read(bytes, { ...OPTIONS }));
  const streams = bytes.toString("hex", 0, 4) === "d0cf11e0" ? streamsOf(bytes) : undefined;
  const fonts = xlsRecords(streams?.get("Workbook") ?? streams?.get("Book") ?? Buffer.alloc(0), XLS.font);
  return { sheets, doubts: fonts.some((font) => isStruckOrRaised(font, 8)) ? [FONTS_LOST] : [] };
}

function sheetsOf(book: WorkBook): Sheet[] {
  // In OpenDocument files the library leaves names escaped, and drops "in thousands" from a format but keeps its "k".
  const isOpen = book.bookType === "ods";
  const traits = { from1904: Boolean(book.Workbook?.WBProps?.date1904), units: !isOpen };
  return book.SheetNames.map((name, at) => ({
    name: isOpen ? unescaped(name) : name,
    hidden: Boolean(book.Workbook?.Sheets?.[at]?.Hidden),
    damaged: !book.Sheets[name],
    cells: book.Sheets[name]?.["!data"] ?? [],
    merges: book.Sheets[name]?.["!merges"] ?? [],
    traits,
    margins: [],
  }));
}
