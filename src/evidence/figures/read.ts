import { anyWord, DASH, isEnglish, LETTER, matchAt, type Span, spanOf } from "../language.js";
import { CHARACTER_SCALES, scaleAt } from "./scales.js";

export interface Reading {
  /** Without its sign. */
  value: number;
  /** What the last digit written is worth: 0.1 for `12.5`, 10,000 for `1.28 million`. */
  unit: number;
}

export interface Figure extends Span {
  /** The digits and separators as written. */
  digits: string;
  /** More than one where the writing is ambiguous. */
  readings: Reading[];
  scaled: boolean;
  percent: boolean;
  sign?: "+" | "-";
  /** The separate numbers that `12 345` or `[120,135]` may also be. */
  parts?: Figure[];
}

type DecimalMark = "." | "," | undefined;

const NUMBER =
  /(?:(?<![\d.,])\d{1,3}(?:[ \u00a0\u2009\u202f'’]\d{3})+(?!\d|s\b)(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<=^|[\s(=<>$−-])\.\d+)(?:[eE][-+]?\d{1,3}\b)?/g;
const IS_NUMBER = /^(?:\d*[.,]?\d+|[1-9]\d{0,2}(?:(?:,\d\d)*(?:,\d{3})+(?:\.\d+)?|(?:\.\d{3})+(?:,\d+)?))$/;
const POWER = /\s?[×x*]\s?10(?:\^\{?([-−]?\d+)\}?|([⁻]?[⁰¹²³⁴-⁹]+))/y;
const CHARACTER_TAIL =
  /(?: ?[十百千万萬亿億兆십백천만억조]+(?![米克瓦卡帕]))(?:(?:\d,)?\d+[十百千万萬亿億兆십백천만억조]+| (?:\d,)?\d+[천만억]+)*(?:(?:\d,\d{3}|\d{1,4})(?![\d年]|[.,]\d))?/y;
const PERCENT = new RegExp(
  String.raw`[\s*_\\-]{0,3}(?:%|${anyWord(String.raw`per(?:_)?cent\p{L}* pct pp pro[czs]ent\p{L}* pour_cent por_c(?:iento|ento) процент\p{L}* प्रतिशत`)}|パーセント|퍼센트|个百分点)`,
  "iuy",
);
const SIGN = new RegExp(String.raw`(?<!(?:${LETTER}|[\d%)\]°.]|${DASH})[*_]{0,3})([-‐‑−–+])[*_]{0,3}\p{Sc}?$`, "u");
const RANGE = new RegExp(String.raw`^\s*(?:${DASH}|~|to|and|or|bis|und|à|et|a|y|e|до|到|至)\s*\p{Sc}?$`, "u");

/** The numbers that a text writes in digits. The digits must be ASCII: see `plainDigits`. */
export function readFigures(text: string, mark: DecimalMark): Figure[] {
  const figures: Figure[] = [];
  for (const match of text.matchAll(NUMBER)) {
    if (match.index < (figures.at(-1)?.end ?? 0)) continue;
    const isOne = IS_NUMBER.test(match[0].replace(/[\s'’]|e.*/gi, ""));
    const split = (pattern: RegExp): Figure[] =>
      [...match[0].matchAll(pattern)].map((part) => figureAt(text, match.index + part.index, part[0], mark));
    if (!isOne) figures.push(...split(match[0].includes(",") ? /\d+(?:\.\d+)?/g : /\d+/g));
    else {
      const isList = text[match.index - 1] === "[" && text[spanOf(match).end] === "]" && match[0].includes(",");
      const parts = match[0].includes(" ") ? split(/[\d.,]+/g) : isList ? split(/[\d.]+/g) : undefined;
      figures.push({ ...figureAt(text, match.index, match[0], mark), parts });
    }
  }
  return figures.map((figure, at) => asRangeStart(figure, figures[at + 1], text));
}

/** A text's decimal mark, if it can be told. Otherwise `1,234` and `1.234` each have two readings. */
export function decimalMarkOf(text: string): DecimalMark {
  const sample = text.slice(0, 50_000);
  const comma = /(?<![\d,])\d+,(?:\d\d?|\d{4,})(?![\d,])|\d\.\d{3},\d|(?<![\d.])\d{1,3}(?:\.\d{3}){2}(?!\.?\d)/.test(
    sample,
  );
  const point = /(?<![\d.])\d+\.(?:\d\d?|\d{4,})(?![\d.])|\d,\d{3}[.,]\d/.test(sample);
  // A page of tables may have too few words to show its language.
  const groupsByComma = /\$ ?\d{1,3},\d{3}|\d,\d{3}[.,]\d/.test(sample) && !/\d\.\d{3}\b/.test(sample);
  const usesPoint = groupsByComma || isEnglish(sample) || /\p{sc=Han}/u.test(sample);
  if (usesPoint) return comma ? undefined : ".";
  return comma && !point ? "," : undefined;
}

/** The value of digits and scale characters, such as `1億2345万` or `3千5百万`. */
export function characterValue(text: string): Reading {
  let [total, section, pending, unit, largest] = [0, 0, 0, 1, 0];
  for (const [token] of text.matchAll(/[\d.]+|\S/g)) {
    const scale = CHARACTER_SCALES[token];
    if (!scale) [pending, unit] = [Number(token), 10 ** -(token.split(".")[1]?.length ?? 0)];
    else if (scale < 1e4) [section, pending, unit] = [section + (pending || 1) * scale, 0, unit * scale];
    else {
      total = scale > largest ? (total + section + pending || 1) * scale : total + (section + pending) * scale;
      [section, pending, unit, largest] = [0, 0, unit * scale, Math.max(largest, scale)];
    }
  }
  return { value: total + section + pending, unit };
}

export function scaleBy(readings: Reading[], factors: number[]): Reading[] {
  return readings.flatMap(({ value, unit }) => factors.map((by) => ({ value: value * by, unit: unit * by })));
}

/** Every value that these figures may have. */
export function valuesOf(figures: Figure[]): number[] {
  return figures.flatMap(({ readings }) => readings.map(({ value }) => value));
}

export function isYearLike({ digits, scaled, percent }: Figure): boolean {
  return !scaled && !percent && /^(?:19|20)\d\d$/.test(digits);
}

export function percentAt(text: string, at: number): Span | undefined {
  const match = matchAt(PERCENT, text, at);
  return match ? spanOf(match) : undefined;
}

function figureAt(text: string, start: number, digits: string, mark: DecimalMark): Figure {
  const after = start + digits.length;
  const before = text.slice(Math.max(0, start - 12), start);
  const scaled = withScale(text, after, readingsOf(digits, mark));
  const percent = percentAt(text, after);
  const sign = SIGN.exec(before)?.[1];
  return {
    start,
    end: percent?.end ?? scaled?.end ?? after,
    digits,
    readings: scaled?.readings ?? readingsOf(digits, mark),
    scaled: Boolean(scaled),
    percent: Boolean(percent) || /(?:百分之|(?<![\d\s])%|\s%)$/.test(before),
    sign: sign === "+" ? sign : sign ? "-" : undefined,
  };
}

function readingsOf(written: string, mark: DecimalMark): Reading[] {
  const [digits = "", exponent = "0"] = written.replace(/[\s'’]/g, "").split(/e/i);
  const decimals = /[.,](\d+)$/.exec(digits)?.[1]?.length ?? 0;
  const [separator, ...others] = digits.match(/[.,]/g) ?? [];
  const whole = { value: Number(digits.replace(/\D/g, "")), unit: 1 };
  const fraction = { value: whole.value / 10 ** decimals, unit: 10 ** -decimals };
  const isAmbiguous = /^[1-9]\d{0,2}[.,]\d{3}$/.test(written);
  const isWhole = isAmbiguous ? separator !== mark : others.at(-1) === separator;
  const readings = isAmbiguous && !mark ? [whole, fraction] : [isWhole ? whole : fraction];
  return scaleBy(readings, [10 ** Number(exponent)]);
}

function withScale(text: string, at: number, readings: Reading[]): { readings: Reading[]; end: number } | undefined {
  const power = matchAt(POWER, text, at);
  if (power) {
    const exponent = Number((power[1] ?? power[2] ?? "").normalize("NFKC").replace("−", "-"));
    return { readings: scaleBy(readings, [10 ** exponent]), end: spanOf(power).end };
  }
  const tail = matchAt(CHARACTER_TAIL, text, at);
  if (tail) {
    const written = readings.map(({ value, unit }) => value.toFixed(Math.max(0, Math.round(-Math.log10(unit)))));
    return {
      readings: written.map((head) => characterValue(head + tail[0].replaceAll(",", ""))),
      end: spanOf(tail).end,
    };
  }
  const scale = scaleAt(text, at + (matchAt(/[\s*_-]{0,4}/y, text, at)?.[0].length ?? 0));
  return scale && { readings: scaleBy(readings, scale.factors), end: scale.end };
}

/** In "3 to 5 million" and "10–20%", the first number may share the second's scale. */
function asRangeStart(figure: Figure, next: Figure | undefined, text: string): Figure {
  if (!next || figure.scaled || figure.percent || !RANGE.test(text.slice(figure.end, next.start))) return figure;
  if (isYearLike(figure)) return figure;
  const bare = readingsOf(next.digits, undefined).at(-1)?.value;
  const factors = next.scaled && bare ? next.readings.map(({ value }) => value / bare) : [];
  return { ...figure, readings: scaleBy(figure.readings, [1, ...factors]), percent: next.percent };
}
