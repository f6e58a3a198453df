/** For use inside a character class: scripts that put no spaces between words. */
export const SPACELESS = String.raw`\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}\p{sc=Tibt}`;

/** A pattern for one letter of a script that puts spaces between words. */
export const LETTER = String.raw`(?:(?![${SPACELESS}])[\p{L}\p{M}])`;

export const DASH = String.raw`[\p{Pd}−]`;

/** A pattern for any of these space-separated patterns as a whole word. `_` stands for white space within one. */
export function anyWord(words: string): string {
  const choices = words.trim().split(/\s+/).join("|").replaceAll("_", String.raw`\s+`);
  return `(?<!${LETTER})(?:${choices})(?!${LETTER})`;
}

/** A pattern for a word that negates what follows it. */
export const NEGATION = `(?:${anyWord(`not no never neither nor without cannot hardly [a-z]+n['’]t
  nicht kein(?:e[mnrs]?)? nie niemals ohne pas jamais sans aucune? non nunca não niet geen nie inte ikke
  не нет ни без नहीं لا لم لن ليس`)}|不|没有?|沒有?|未|无法|無法|并非|並非|ไม่)`;

const NUMBER_SIGNS: Record<string, string> = {
  "٫": ".",
  "٬": ",",
  "٪": "%",
  "％": "%",
  "．": ".",
  "，": ",",
  "·": ".",
};

/** The same text, offset for offset, with every script's digits and number signs in ASCII. */
export function plainDigits(text: string): string {
  return text
    .replace(/(?<=[０-９])[．，](?=[０-９])|(?<=\d)·(?=\d)|[٫٬٪％]/g, (sign) => NUMBER_SIGNS[sign] ?? sign)
    .replace(/[\u0660-\uff19]+/g, (run) => run.replace(/\p{Nd}/gu, asciiDigit));
}

/** Unicode lays each script's digits out in a row, from a zero at 0 or 6 in a block of sixteen. */
function asciiDigit(digit: string): string {
  if (digit.length > 1) return digit;
  const code = digit.charCodeAt(0);
  const startsAtZero = /\p{Nd}/u.test(String.fromCharCode(code & ~15));
  return String((code & 15) - (startsAtZero ? 0 : 6));
}

/** White space of the same length, so that offsets do not shift. */
export function blank(text: string): string {
  return " ".repeat(text.length);
}

export interface Span {
  start: number;
  end: number;
}

export function spanOf(match: RegExpExecArray): Span {
  return { start: match.index, end: match.index + match[0].length };
}

/** Tries a sticky pattern at one offset. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

export function overlap(a: Span, b: Span): boolean {
  return a.start < b.end && b.start < a.end;
}

export function blankSpans(text: string, spans: Span[], filler = " "): string {
  const chars = text.split("");
  for (const { start, end } of spans) chars.fill(filler, start, end);
  return chars.join("");
}

/** Those of these spans, which are in order and do not nest, that overlap one. */
export function spansWithin<T extends Span>(spans: T[], { start, end }: Span): T[] {
  const first = firstIndex(spans, (span) => span.end > start);
  const after = firstIndex(spans, (span) => span.start >= end);
  return spans.slice(first, after);
}

/** The first place in a sorted list from which a test holds. */
export function firstIndex<T>(sorted: T[], holds: (item: T) => boolean): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    const item = sorted[middle];
    if (item === undefined || holds(item)) high = middle;
    else low = middle + 1;
  }
  return low;
}

const ENGLISH = new RegExp(
  anyWord("the and with that from were this which by of to it its been than rose grew"),
  "giu",
);

export function isEnglish(text: string): boolean {
  const sample = text.slice(0, 20_000);
  return (sample.match(ENGLISH)?.length ?? 0) * 250 > sample.replace(/\P{L}/gu, "").length;
}
