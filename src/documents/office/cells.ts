import { type CellObject, SSF, utils } from "@e965/xlsx";

const DAY_SECONDS = 86_400;
const DAYS_FROM_1900_TO_1970 = 25_569;
const DAYS_FROM_1900_TO_1904 = 1462;

/** Facts about a workbook that affect how each of its cells is read. */
export interface WorkbookTraits {
  /** Its dates count from 1904, and not from 1900. */
  from1904: boolean;
  /** The words in its number formats can be trusted. */
  units: boolean;
}

/** A cell, with what its fonts mean. */
export interface SheetCell extends CellObject {
  /** Its text with ~~struck~~, raised and lowered parts marked, where it has some. */
  marked?: string;
  struck?: "whole" | "part";
}

/** A cell's value with all its digits, and what its format adds to the meaning: a date, a percentage, a unit. */
export function cellText(cell: SheetCell, traits: WorkbookTraits): string {
  const text = valueText(cell, traits);
  return text && cell.struck === "whole" ? `~~${text}~~` : text;
}

function valueText(cell: SheetCell, traits: WorkbookTraits): string {
  const { t: type, v: value, z: format = "" } = cell;
  if (isUncalculated(cell)) return `=${cell.f}`;
  if (type === "z" || value === undefined) return "";
  if (value instanceof Date) return value.toISOString().replace(/(T00:00:00)?\.\d+Z$/, "");
  if (type === "e") return utils.format_cell(cell) || "#ERROR";
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  return typeof value === "number" ? numberText(value, String(format), traits) : (cell.marked ?? value).trim();
}

export function isUncalculated({ t: type, v: value, f: formula }: CellObject): boolean {
  return Boolean(formula) && (type === "z" || value === undefined);
}

/** Like `cellText`, but an amount stays a number, and a cell that is struck whole is not marked. */
export function cellValue(cell: SheetCell, traits: WorkbookTraits): string | number {
  if (isUncalculated(cell)) return "";
  if (cell.t !== "n" || typeof cell.v !== "number") return valueText(cell, traits);
  return nonAmountText(cell.v, String(cell.z ?? ""), traits) ?? Number(digits(cell.v));
}

export function currencyOf({ t: type, z: format = "" }: CellObject): string {
  return type === "n" && format !== "General" ? unitOf(String(format), false) : "";
}

function numberText(value: number, format: string, traits: WorkbookTraits): string {
  const codes = codesOf(format);
  if (codes.includes("%")) return `${digits(value * 100)}%`;
  const unit = unitOf(format, traits.units && !/[0#],+(?![0#,])/.test(codes));
  return nonAmountText(value, format, traits) ?? `${digits(value)} ${unit}`.trim();
}

/** The date, time or padded code that a format makes of a number. */
function nonAmountText(value: number, format: string, { from1904 }: WorkbookTraits): string | undefined {
  if (format === "General") return undefined;
  const codes = codesOf(format);
  if (/\[[hms]+\]/i.test(codes)) return duration(value, codes);
  if (/[ymdhs]|ge/i.test(codes) && value >= 0 && value < 2_958_466) return dateText(value, codes, from1904);
  const isPadded = /^00[0\\ -]*$/.test(format) && Number.isInteger(value) && value >= 0;
  return isPadded ? SSF.format(format, value) : undefined;
}

/** A number format without its literal text, padding and colours. */
function codesOf(format: string): string {
  return format.replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|General/gi, "");
}

/** The currency or unit that a format prints. Where it also divides by thousands, its words do not fit the value. */
function unitOf(format: string, withWords: boolean): string {
  const [printed = ""] = format.replace(/[_*].|\[(?!\$)[^\]]*\]|\[\$-[^\]]*\]/g, "").split(";");
  const currency = /\[\$([^\]-]+)/.exec(printed)?.[1] ?? /[A-Z]*\p{Sc}/u.exec(printed)?.[0];
  if (!withWords) return currency ?? "";
  const words = (printed.match(/"[^"]*"|\\./g) ?? []).join("").replace(/["\\]/g, "").trim();
  return /[\p{L}%°]/u.test(words) && !currency?.includes(words) ? words : (currency ?? "");
}

/** Spreadsheets keep 15 digits; any further ones are floating-point noise. */
function digits(value: number): string {
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(15)));
}

function dateText(serial: number, codes: string, from1904: boolean): string {
  if (serial < 1 && !/[yd]/i.test(codes)) return duration(serial, codes);
  // Excel counts a 29 February 1900, so its first 60 days lie one day later than the count says.
  const days = serial + (from1904 ? DAYS_FROM_1900_TO_1904 : Number(serial < 60)) - DAYS_FROM_1900_TO_1970;
  return new Date(milliseconds(days, codes)).toISOString().replace(/((T00:00:00)?\.000)?Z$/, "");
}

function duration(days: number, codes: string): string {
  const time = milliseconds(Math.abs(days), codes);
  const hours = String(Math.floor(time / 3_600_000)).padStart(2, "0");
  const minutesAndSeconds = new Date(time % 3_600_000).toISOString().slice(13);
  return (days < 0 ? "-" : "") + hours + minutesAndSeconds.replace(/(\.000)?Z$/, "");
}

/** Parts of a second count only where the format shows them, as for a race. */
function milliseconds(days: number, codes: string): number {
  return /s\]?[.,]0/i.test(codes) ? Math.round(days * DAY_SECONDS * 1000) : Math.round(days * DAY_SECONDS) * 1000;
}
