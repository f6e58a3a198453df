import { anyWord, type Span, spanOf } from "../language.js";

export interface Day {
  year?: number;
  /** Absent if the month's name is in an unknown language. */
  month?: number;
  day: number;
}

interface WrittenDate extends Span {
  /** Two for `03/04/2025`. */
  readings: Day[];
}

const MONTHS = [
  "jan(?:uary|uari?|vier|v|eiro)?|jänner|enero|gennaio|январ[ья]",
  "feb(?:ruary|ruari?|rero|braio)?|févr(?:ier)?|fevereiro|феврал[ья]",
  "mar(?:ch|s|zo|ço)?|märz|maart|марта?",
  "apr(?:ile?)?|avr(?:il)?|abril|апрел[ья]",
  "may|maio?|mayo|maggio|mei|ма[йя]",
  "jun(?:e|io?|ho)?|juin|giugno|июн[ья]",
  "jul(?:y|io?|ho)?|juil(?:let)?|luglio|июл[ья]",
  "aug(?:ust(?:us)?)?|août|agosto|августа?",
  "sep(?:t|tember|tembre|tiembre)?|settembre|setembro|сентябр[ья]",
  "o[ck]t(?:ober|obre|ubre)?|ottobre|outubro|октябр[ья]",
  "nov(?:ember|embre|iembre|embro)?|ноябр[ья]",
  "de[cz](?:ember|embro)?|déc(?:embre)?|dici?embre|декабр[ья]",
];
const MONTH = MONTHS.join("|");
const WHICH_MONTH = new RegExp(`^(?:${MONTHS.map((names) => `(${names})`).join("|")})$`, "iu");
const BEFORE_YEAR = /(\p{L}+)\.?(?: de| of)? $/u;

const YEAR = String.raw`(?<year>[12]\d{3})(?!\d)`;
const DAY = String.raw`(?<day>[0-3]?\d)(?:st|nd|rd|th|er|º)?`;
const FORMS = [
  String.raw`${YEAR}[-/.](?<month>[01]?\d)[-/.](?<day>[0-3]?\d)(?!\d)`,
  String.raw`(?<day>[0-3]?\d)(?<either>[-/.])(?<month>[0-3]?\d)\k<either>${YEAR}`,
  String.raw`(?:${YEAR}\s?[年년]\s?)?(?<month>[01]?\d)\s?[月월]\s?(?<day>[0-3]?\d)\s?[日号일]`,
  String.raw`${DAY}\.?[\s-](?:of |de )?(?<month>${MONTH})(?!\p{L})(?:\.?,?[\s-](?:de )?${YEAR})?`,
  String.raw`(?<!\p{L})(?<month>${MONTH})\.?\s${DAY}(?![\d%\p{L}]|[.,]\d)(?:,?\s${YEAR})?`,
  String.raw`${DAY}\.?\s(?!${MONTH})[\p{L}\p{M}]{4,}\s${YEAR}`,
].map((form) => new RegExp(String.raw`(?<!\d[.,]?)${form}`, "giu"));

/** The dates in a text that name a day. A year alone is read as a figure. */
export function readDates(text: string): WrittenDate[] {
  return FORMS.flatMap((form) => [...text.matchAll(form)]).flatMap((match) => {
    const { year, month, day, either } = match.groups ?? {};
    const read = { year: year ? Number(year) : undefined, month: month ? monthOf(month) : undefined, day: Number(day) };
    const readings = [read, ...(either ? [{ ...read, month: read.day, day: Number(month) }] : [])];
    const possible = readings.filter((date) => date.day >= 1 && date.day <= 31 && (date.month ?? 1) <= 12);
    return possible.length ? [{ ...spanOf(match), readings: possible }] : [];
  });
}

/** Whether two dates agree in all that both of them give. */
export function sameDay(a: Day, b: Day): boolean {
  return a.day === b.day && (a.month ?? b.month) === (b.month ?? a.month) && (a.year ?? b.year) === (b.year ?? a.year);
}

/** The month whose name ends a text: number 6 and the words "June " for the "in June " of "in June 2021". */
export function trailingMonth(text: string): { number: number; words: string } | undefined {
  const [words = "", name = ""] = BEFORE_YEAR.exec(text) ?? [];
  const number = monthOf(name);
  return number ? { number, words } : undefined;
}

/** Whether a text gives a month, by name or in the digits of a date. */
export function namesMonth(text: string, month: number): boolean {
  const digits = String.raw`\d[-/.]0?${month}(?!\d)|(?<!\d)0?${month}(?:[-/.]\d\d?)?[-/.]\d{4}`;
  return new RegExp(`${anyWord(MONTHS[month - 1] ?? "")}|${digits}`, "iu").test(text);
}

function monthOf(name: string): number {
  return WHICH_MONTH.exec(name)?.findIndex((group, at) => at > 0 && group) ?? Number(name);
}
