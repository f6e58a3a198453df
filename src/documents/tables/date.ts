import type { Value } from "./value.js";

const SHORT_YEAR = "two-digit years were read as 1969 to 2068";
/** Spreadsheets put these years in the last century, and most programming languages in this one. */
export const EITHER_CENTURY =
  "the years 30 to 68 were read as 2030 to 2068. If they lie in the past, subtract INTERVAL 100 YEAR from those dates";
const IN_UTC = "times with an offset were converted to UTC";

const TIME =
  /(?:T|,? +(?:at )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)? ?([ap]m)? ?(Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?$/i;
const YEAR_FIRST = /^(\d{4})(?:[-/.]|[年년] ?)(\d\d?)(?:[-/.]|[月월] ?)(\d\d?)[日일]?$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/;
const WEEKDAY = /^(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?,? /i;
const DAY_MONTH =
  /^(?<day>\d\d?)(?:st|nd|rd|th|er|\.)?[- /]?(?:de )?(?<month>\p{L}{3,})\.?,?[- /]?(?:de )?(?<year>\d{4}|\d\d)$/u;
const MONTH_DAY = /^(?<month>\p{L}{3,})\.?[- ](?<day>\d\d?)(?:st|nd|rd|th)?,?[- ](?<year>\d{4})$/u;
/** In English, German, French, Spanish, Italian, Portuguese and Dutch. A name may be cut to three letters or more. */
const MONTHS = [
  "january januar jänner janvier enero gennaio janeiro januari",
  "february februar février febrero febbraio fevereiro februari",
  "march märz mrz mars marzo março maart mrt",
  "april avril abril aprile",
  "may mai mayo maggio maio mei",
  "june juni juin junio giugno junho",
  "july juli juillet julio luglio julho",
  "august août agosto augustus",
  "september septembre septiembre settembre setembro",
  "october oktober octobre octubre ottobre outubro",
  "november novembre noviembre novembro",
  "december dezember décembre diciembre dicembre dezembro",
].map((names) => ` ${names}`);

export function parseDate(text: string): Value | undefined {
  if (text.length < 6 || /^\d+$/.test(text)) return undefined;
  const time = text.includes(":") ? TIME.exec(text) : null;
  const day = time ? text.slice(0, time.index) : text;
  const parts = splitDay(day);
  if (!parts) return undefined;
  const year = parts.year.length === 4 ? parts.year : `${Number(parts.year) < 69 ? 20 : 19}${parts.year}`;
  const first = toSql(year, parts.month, parts.day, time);
  const second = parts.mayBeSwapped ? toSql(year, parts.day, parts.month, time) : first;
  if (!first && !second) return undefined;
  const century = year === parts.year ? undefined : year >= "2030" ? EITHER_CENTURY : SHORT_YEAR;
  return { kind: "date", first, second, mark: time?.[6] ? IN_UTC : century };
}

function splitDay(text: string): { year: string; month: number; day: number; mayBeSwapped?: boolean } | undefined {
  const iso = YEAR_FIRST.exec(text);
  if (iso?.[1]) return { year: iso[1], month: Number(iso[2]), day: Number(iso[3]) };
  const [, left, mark, right, year] = YEAR_LAST.exec(text) ?? [];
  if (year) {
    const isVersion = mark !== "/" && year.length === 2 && text.length < 8;
    // No country writes the month first between dots.
    return isVersion ? undefined : { year, month: Number(right), day: Number(left), mayBeSwapped: mark !== "." };
  }
  const words = text.replace(WEEKDAY, "");
  const named = (DAY_MONTH.exec(words) ?? MONTH_DAY.exec(words))?.groups;
  if (!named?.year) return undefined;
  const month = MONTHS.findIndex((names) => names.includes(` ${named.month?.toLowerCase()}`)) + 1;
  return { year: named.year, month, day: Number(named.day) };
}

function toSql(year: string, month: number, day: number, time: RegExpExecArray | null): string | undefined {
  if (month < 1 || month > 12 || day < 1) return undefined;
  if (day > 28 && day > new Date(Date.UTC(Number(year), month, 0)).getUTCDate()) return undefined;
  const date = `${year}-${two(month)}-${two(day)}`;
  if (!time) return date;
  const [, hours, minutes = "", seconds = "00", fraction, half, zone = ""] = time;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === "pm" ? 12 : 0) : Number(hours);
  if (hour > 23 || Number(minutes) > 59 || Number(seconds) > 59) return undefined;
  const local = `${date}T${two(hour)}:${minutes}:${seconds}`;
  const offset = /^[-+]/.test(zone) && `${zone.slice(0, 3)}:${zone.slice(3).replace(":", "") || "00"}`;
  const moment = offset ? new Date(local + offset).toJSON()?.slice(0, 19) : local;
  return moment && moment.replace("T", " ") + (fraction ? `.${fraction}` : "");
}

function two(number: number): string {
  return number < 10 ? `0${number}` : String(number);
}
