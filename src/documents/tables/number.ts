import type { Value } from "./value.js";

const CURRENCY = String.raw`(?:US|[ACR]|NZ|HK)?\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|CZK|BRL|kr\.?|zł|Kč|円|元`;
const MEASURE = "[mk]?g|t|lbs?|[kcm]?m|m[²³]|mi|ms|s|min|h|m?[lL]|[kM]?Wh?|V|k?Hz|[kKMGT]B|°[CF]";
const WITH_SIGN_AND_UNIT = new RegExp(
  String.raw`^(?<before>[-+(]? ?(?:(?<lead>${CURRENCY}) ?)?[-+(]?) ?(?<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?)` +
    String.raw`(?<exponent>[eE][-+]?\d{1,3})?(?<closing>[-)]?)(?: ?(?<trail>%|${CURRENCY})| (?<measure>${MEASURE}))?(?<after>[-)]?)$`,
  "u",
);
/** Groups of three, or of two before the last as in India. */
const WITH_POINT = /^(0|[1-9]\d*|[1-9]\d{0,2}(?:[,' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})?(?:\.(\d*))?$/;
const WITH_COMMA = /^(0|[1-9]\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)?(?:,(\d+))?$/;

/** Digits with a leading zero, a phone number and a code such as 12E3 are identifiers, not numbers. */
export function parseNumber(text: string): Value | undefined {
  // The commonest spellings come first, since a large file has a hundred million cells.
  if (/^-?(?:0|[1-9]\d*)$/.test(text)) return { kind: "number", first: text, second: text };
  if (/^-?(?:0|[1-9]\d*)\.(?:\d\d?|\d{4,})$/.test(text)) return { kind: "number", first: text };
  if (/^-?(?:0|[1-9]\d*|[1-9]\d{0,2}(?:\.\d{3})+),\d\d?$/.test(text)) {
    return { kind: "number", second: text.replaceAll(".", "").replace(",", ".") };
  }
  if (/^(?:0\d|[A-Za-z]{4}|\d+[-/]\d)/.test(text)) return undefined;
  const parts = WITH_SIGN_AND_UNIT.exec(text.replace(/[−–]/, "-").replaceAll("’", "'"))?.groups;
  if (!parts || /^\+[\d ]{9,}$|^\d+E\d+$/.test(text)) return undefined;
  const { before = "", digits = "", exponent, closing = "", after = "", lead, trail, measure } = parts;
  const signs = (before + closing + after).replace(/[^-+()]/g, "");
  if (!["", "+", "-", "()"].includes(signs)) return undefined;
  const toSql = (convention: RegExp): string | undefined => {
    const [matched, whole = "0", fraction] = convention.exec(digits) ?? [];
    if (!matched) return undefined;
    const plain = `${signs === "" || signs === "+" ? "" : "-"}${whole.replace(/\D/g, "")}${fraction ? `.${fraction}` : ""}`;
    return exponent ? String(Number(plain + exponent)) : plain;
  };
  const first = toSql(WITH_POINT);
  const second = exponent && digits.includes(".") ? undefined : toSql(WITH_COMMA);
  if (!first && !second) return undefined;
  const mark = lead ?? trail ?? measure;
  return { kind: "number", first: exponent && digits.includes(",") ? undefined : first, second, mark };
}
