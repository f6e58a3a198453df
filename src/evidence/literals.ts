import { readFigures, valuesOf } from "./figures/read.js";
import { readNumberWords } from "./figures/words.js";
import { plainDigits } from "./language.js";

/** A number as code has it. */
export interface Literal {
  written: string;
  value: number;
  /** Half of what its last significant digit is worth. */
  slack: number;
}

const SETTING = String.raw`seed|random_state|rng|dpi|\w{0,20}size|(?:line)?width|height|alpha|bins|pad\w{0,20}|rotation|timeout|port|\w{0,20}tol|eps\w{0,20}|lr|learning_rate|n_\w{1,20}|num_\w{1,20}|max_\w{1,20}|n?rows|skiprows|iter\w{0,20}|epochs|trials|offset|limit|threshold|xy\w{0,20}|bbox\w{0,20}|[xy]lim|[vxy]m(?:in|ax)|colou?r`;
const SETTING_CALL = String.raw`seed|default_rng|Random\w{0,20}|\w{0,20}range|linspace|head|tail|sample|sleep|round|quantile|percentile|ppf|chr|\w{0,20}[xy](?:lim|ticks)|\w{0,20}adjust|resize|add_axes|set_size_inches`;
/** Where a number is no data. */
const NO_DATA = new RegExp(
  [
    // Comments, colours, the lines of tests, and the places of labels.
    String.raw`(?:^|\s)(?:#|-- |//(?= *[a-z]+ [a-z])).*|#[\da-f]{3,8}\b|\b(?:assert\w*|expect)\b[^;\n]*|\.(?:text|annotate)\([^;\n]*`,
    // Addresses, file names, dates, times, versions, formats and escapes.
    String.raw`\bhttps?:\S+|(?<![\w-])[\w-]+\.[a-z]{2,7}\b(?!\()|\b\d{4}-\d\d\b(?:-\d\d)?|\b\d+(?:[.:]\d+){2,}|\b\d\d?/\d\d?/\d{4}|:[<>^,_]*\d*\.?\d+[a-z%]?\}|\\\d+`,
    // Indexes, slices, thresholds, remainders and the options of commands.
    String.raw`(?<=[\w\])])\[[-\d:, ]+\]|(?:[=!<>]=|[<>%]|\b(?:limit|offset|seq(?: \d+)?|sleep|chmod|between [\d.]+ and)) *-?[\d._]+|(?<=\s)--?[a-z][\w-]*[ =]?["']?\d[\d,.]*|\b(?:head|tail) -\d+`,
    String.raw`(?:\b|_)(?:${SETTING})["']? ?[=:] ?(?:[([][^)\]\n]*|[-\d._e]+)|\b(?:${SETTING_CALL})\([-\d._e, ([\]]*`,
  ].join("|"),
  "gim",
);
const LITERAL = /(?<![\w.])(?:\d+(?:_\d+)*(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?(?![\w]|\.\d)/gi;
/** A number with thousands' commas, as only text has it. In a list, the same is several numbers. */
const GROUPED = /(?<=["'$€£]|[a-z:] )\d{1,3}(?:,\d{3})+(?![\d,])/gi;
/** Years, compact dates, round steps, runs such as 12345 and 999, and the web's codes and ports. */
const PLAIN =
  /^(?:(?:19|20)\d\d(?:[01]\d(?:[0-3]\d)?)?|\d\.\d5|0?\.\d[27]5|1\.0\d|\d[27]5|\d+01|123(?:4(?:56?7?8?9?)?)?|(\d)\1+|[09]*\.9+5?|20[24]|30[24]|40[345]|429|50[234]|443|8080)$/;
/** Constants of the calendar, of mathematics and of science, and factors between units. */
const CONSTANTS =
  `365 366 365.25 365.2425 252 168 1440 8760 8784 86400 604800 525600 31536000 30.4375 52.1775 4.345 255 65535
  3.14159265358979 6.28318530717959 2.71828182845905 1.41421356237310 1.61803398874989 0.693147180559945 57.2957795
  1.2815516 1.6448536 1.959964 2.3263479 2.5758293 0.6744898 1.4826 9.80665 299792458 6.02214076e23 6.6743e-11
  6.62607015e-34 1.380649e-23 1.602176634e-19 8.314462618 101325 6371.0088 6378.137 3958.8 273.15 459.67 2.54 25.4 30.48
  0.3048 0.9144 1.609344 0.62137119 1.852 3.2808399 39.370079 5280 0.45359237 2.20462262 28.349523 31.1034768 907.18474
  3.785411784 4.54609 0.26417205 158.987295 0.40468564 2.4710538 43560 10.7639104 0.09290304 2.58998811 4.184 745.69987
  3412.14163 1055.05585 6894.757 14.6959 14.5038`
    .split(/\s+/)
    .map(Number);
/** A value may be typed in thousands or millions, in cents, or as a share and not a percentage. */
const SCALES = [1, 1e2, 1e3, 1e6, 1e9, 1e12].flatMap((scale) => [scale, 1 / scale]);

/** The numbers in code that look like data: they have three significant digits or more, and are no known constant. */
export function dataLiterals(code: string): Literal[] {
  const bare = code.replace(NO_DATA, " ").replace(GROUPED, (digits) => digits.replaceAll(",", "_"));
  return [...new Set(bare.match(LITERAL))].flatMap((typed) => {
    const written = typed.replaceAll("_", "");
    const value = Number(written);
    const [mantissa = "", exponent] = value.toExponential().split("e");
    const digits = mantissa.replace(".", "").length;
    const literal = { written, value, slack: 0.5 * 10 ** (Number(exponent) - digits + 1) };
    const isPowerOfTwo = Number.isInteger(Math.log2(value));
    const isConstant = CONSTANTS.some((constant) => [1, 1e3, 1e-3].some((by) => rounds(constant * by, literal, true)));
    return digits < 3 || PLAIN.test(written) || isPowerOfTwo || isConstant ? [] : literal;
  });
}

/** Every value that a text's numbers may have, with any separators, and with and without their scale words. */
export function valuesIn(text: string): number[] {
  const plain = plainDigits(text);
  const figures = [
    ...readFigures(plain, undefined),
    ...readFigures((plain.match(/\d[\d.,]*/g) ?? []).join(";"), undefined),
    ...readNumberWords(plain),
  ];
  const cells = plain.replace(/(?<=\d)_(?=\d)/g, "").match(/\d+(?:\.\d+)?/g) ?? [];
  return [...new Set([...valuesOf(figures), ...cells.map(Number)])];
}

/** Whether a literal is one of these values, perhaps rounded or at another scale, or is 1 plus or minus such a rate. */
export function isAmong(literal: Literal, values: number[]): boolean {
  const rate = { ...literal, value: Math.abs(literal.value - 1) };
  const isRate = (value: number): boolean => literal.value < 2 && (rounds(value, rate) || rounds(value / 100, rate));
  return values.some((value) => isRate(value) || SCALES.some((scale) => rounds(value * scale, literal)));
}

/** Where `strictly` is set, the zeros that end a whole number count as digits. */
function rounds(exact: number, { value, slack }: Literal, strictly = false): boolean {
  return Math.abs(exact - value) <= (strictly && value < 1e6 ? Math.min(slack, 0.5) : slack) * (1 + 1e-9);
}
