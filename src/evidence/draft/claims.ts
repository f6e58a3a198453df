import { openPauses } from "../../run/pauses.js";
import type { Evidence } from "../../run/result.js";
import { type Day, readDates, trailingMonth } from "../figures/dates.js";
import { type Hedge, hedgeOf, NEGATIVE_WORDS, PLURAL_NOUN } from "../figures/match.js";
import { currencyOf } from "../figures/money.js";
import { decimalMarkOf, type Figure, readFigures, scaleBy } from "../figures/read.js";
import { headingScales } from "../figures/scales.js";
import { readCounts } from "../figures/words.js";
import { anyWord, blank, blankSpans, isEnglish, overlap, type Span, spanOf, spansWithin } from "../language.js";
import { isInName } from "../locate.js";
import type { Citation } from "./citations.js";
import type { CheckContext } from "./figure-checker.js";
import { compoundPattern, namePattern, wholeWord, yearPattern } from "./mentions.js";
import type { Block, Formula, Prose } from "./prose.js";
import { citedWith, sentencesOf, withoutFalseEnds } from "./sentences.js";

/** A figure in a report, with the context that is needed to check it against the evidence. */
export interface FigureClaim {
  figure: Figure;
  /** What to mark and name: the figure, or the date or time that it is part of. */
  span: Span;
  cited: Evidence[];
  hedge: Hedge;
  /** False where English prose gives no sign of a figure being negative. */
  mayBeNegative: boolean;
  currency?: string;
  /** It counts things, as in "14 berths". */
  isCount: boolean;
  date?: Day[];
  /** The years that it may name: one, or a decade. */
  years?: RegExp;
  /** The month named before that year. */
  month?: { number: number; words: string };
  /** The name, version or time that it is part of, such as `Apollo 11`. */
  label?: RegExp;
  /** It stands as a name, as in "the 737" or "ten 787s". */
  isName: boolean;
  formula?: Formula;
}

/** A sentence, or a row of a table. */
export interface Claim extends Span {
  block: Block;
  /** Its words at their offsets from `start`, with white space in place of citations, code and formulas. */
  words: string;
  /** For a row: its table's header, in the same form. */
  header?: string;
  cited: Evidence[];
  figures: FigureClaim[];
}

export const UNVERIFIED = "[unverified]";

/** Digits that state nothing about the world. */
const NO_CLAIM = new RegExp(
  [
    String.raw`(?:https?://|www\.)\S+|\S{1,64}@[\w-]+\.\w+`,
    String.raw`(?<![\w/.-])(?:(?:\.{1,2}|inputs|out|workspace)/[\w./-]+|[\w./-]{1,200}\.(?:[a-z]{2,7}\d?|[A-Z]{3,4})(?![\w-]))`,
    String.raw`${anyWord(String.raw`tables? fig(?:ure|\.) charts? steps? sections? appendix pages? pp?\. lines? rows? slides? sheets?
      columns? parts? chapters? phase option findings? tabelle abbildung schritt abschnitt seite tableau étape tabla figura paso`)}\s?\d{1,3}(?:[.–-]\d+)*(?![\d%]|[.,]\d|\s(?:%|per|[mb]illion))`,
    String.raw`(?<=^[ \t>#*_-]*${anyWord("reason risk recommendation priority point insight note question scenario action")} )\d\d?(?=[*_]*[:.)]\D)`,
    String.raw`(?<!\b(?:in|among|into) the )\btop[ -]\d\d?(?= \p{L})(?! per)`,
    String.raw`(?<![\d.,])\b\d(?= ${anyWord("key main reasons options criteria findings takeaways caveats recommendations")}|つの理由|つ目)`,
    // The conventions of statistics.
    String.raw`(?<![\d.,])(?:95 ?%(?= (?:CIs?|confidence interval)\b)|(?:5 ?%|0\.05)(?= significance)|0\.05(?= (?:level|threshold)))`,
    String.raw`(?<=\bat the )5%(?= level\b(?! of))|(?<=(?:α|alpha) ?= ?)0\.05\b|(?<=\p{L}\^)\d\b`,
    String.raw`[表图図§]\s?\d+(?:\.\d+)*|第\s?\d+\s?[步章节節页頁行に]|\b(?:[234]D|[345]G|2FA|24/7|10-[KQ]|8-K|20-F)\b`,
    String.raw`^[ \t>#*_]*(?:\d{1,3}(?:\.\d{1,2})*\\?[.)](?=\s)|\d{1,2}[、．])|(?<=^|[:;,.] |and |or )\(?\d\)(?=\s)`,
  ].join("|"),
  "gimu",
);
/** The words around a number, which is written `#`, that make it a name. */
const AS_NAME =
  /#s\b|\b[Tt]he #(?:['’]s|[,;.]| (?:ha[ds]|was|is|fell|rose|and|from|to|in|will|would|MAX|program|line|family|model|fleet|series))(?![\p{L}\d])/u;
/** A heading's section number, and its months in digits. */
const HEADING_DIGITS =
  /^[#\s*]*(?:1[0-2]|\d)(?:\.\d{1,2})*(?=\s+(?![MB]illi|Per ?cent|Prozent)\p{Lu})|\b[01]?\d[/.](?=(?:19|20)\d\d\b)/gu;

export async function readClaims(prose: Prose, citations: Citation[], context: CheckContext): Promise<Claim[]> {
  const ids = new Set(context.evidence.map(({ id }) => id));
  const readable = blankSpans(prose.text, citations)
    .replace(/(?<![\w:-])[\w:-]+\.\d+\b/g, (id) => (ids.has(id) && /[a-z]/i.test(id) ? blank(id) : id))
    .replaceAll(UNVERIFIED, blank);
  const text = readable.replace(NO_CLAIM, blank);
  const punctuated = context.digitsOnly ? readable : withoutFalseEnds(readable);
  const marks = [...prose.text.matchAll(/\[unverified\]/g)].map(spanOf);
  const [mark, english] = [decimalMarkOf(text), isEnglish(text)];
  const claimsIn = (block: Block): Claim[] => {
    const isHeading = block.kind === "heading";
    const whole = text.slice(block.start, block.end);
    const words = isHeading ? whole.replace(HEADING_DIGITS, blank) : whole;
    const header = block.head && readable.slice(block.head.start, block.head.end);
    const own = <T extends Span>(spans: T[]): T[] => spansWithin(spans, block).map((span) => shift(span, -block.start));
    const [cites, above] = [own(citations), block.head ? spansWithin(citations, block.head) : []];
    const scales = header ? headingScales(header + words) : [];
    const figures = [...readFigures(words, mark), ...readCounts(words).filter((one) => isDefinite(one, english))];
    const found = claimsAmong(figures, words, english)
      .filter((claim) => !(isHeading && (claim.years || claim.date?.[0]?.month)))
      .sort((a, b) => a.figure.start - b.figure.start);
    const placed = found.map((claim) => ({ ...claim, start: claim.figure.start, end: claim.figure.end }));
    const formulas = own(prose.formulas);
    // Where sentences end must not depend on which figures are no claims, or on the marks of an earlier check.
    const sentences = sentencesOf(block, punctuated.slice(block.start, block.end), [...cites, ...own(marks)]);
    return sentences.map((sentence): Claim => {
      const [inSentence, here] = [spansWithin(placed, sentence), spansWithin(cites, sentence)];
      const amounts = inSentence
        .filter(({ years, date, isName }) => !years && !date && !isName)
        .map(({ figure }) => figure);
      const wording = words.slice(sentence.start, sentence.end) + (header ?? "");
      const workings = spansWithin(formulas, sentence);
      const claims = inSentence.map(({ start, end, ...claim }): FigureClaim => {
        const beside = citedWith(claim.figure, words, sentence, here, amounts.includes(claim.figure) ? amounts : []);
        const cited = [...beside, ...citedAbove(text, block, start, above)].flatMap((citation) => citation.evidence);
        const readings = scaleBy(claim.figure.readings, claim.figure.scaled ? [1] : [1, ...scales]);
        const mayBeNegative = !english || NEGATIVE_WORDS.test(wording) || wording.includes(`(${claim.figure.digits})`);
        const formula = workings.find((one) => amounts.findLast((amount) => amount.end <= one.start) === claim.figure);
        const figure = { ...claim.figure, readings };
        return {
          ...claim,
          figure,
          span: shift(claim.span, block.start),
          cited,
          mayBeNegative,
          formula: formula && shift(formula, block.start),
        };
      });
      const span = shift(sentence, block.start);
      const cited = [...new Set([...here, ...above].flatMap((citation) => citation.evidence))];
      return { ...span, block, words: readable.slice(span.start, span.end), header, cited, figures: claims };
    });
  };
  const claims: Claim[] = [];
  const pause = openPauses();
  for (const block of prose.blocks) {
    await pause();
    claims.push(...claimsIn(block));
  }
  return claims;
}

/** Whether a number in words is a real figure: "forty-seven" is, "two reasons" and "a few hundred" are not. */
function isDefinite({ percent, scaled, readings }: Figure, english: boolean): boolean {
  return percent || scaled || (english && readings.some(({ value }) => value > 12 && value % 100 !== 0));
}

function claimsAmong(
  figures: Figure[],
  words: string,
  english: boolean,
): Omit<FigureClaim, "cited" | "mayBeNegative">[] {
  const dates = readDates(words);
  const compounds = [...words.matchAll(/\d+(?:\.\d+){2,}|\b\d\d?:\d\d(?::\d\d)?\b/g)].map(spanOf);
  return figures.flatMap((figure) => {
    const before = words.slice(Math.max(0, figure.start - 40), figure.start);
    const after = words.slice(figure.end, figure.end + 24);
    const currency = currencyOf(words, figure);
    const isPlain = !figure.percent && !figure.scaled && !currency;
    const date = dates.find((one) => overlap(one, figure));
    const endsName = /(?:\p{Lu}\p{L}*|[a-z](?<!\b(?:top|mid|pre|post|sub|under|over|to)))[-‑]$/u.test(before);
    // 3M is a company, unless it counts something.
    const mayBeName = !currency && /^\d\d?[A-Z]$/.test(words.slice(figure.start, figure.end));
    if (mayBeName && /^(?:['’]s\b| \p{Lu})/u.test(after)) return [];
    if (isInName(words, figure) || (isPlain && endsName && !date)) return [];
    const compound = compounds.find((one) => overlap(one, figure));
    const named = isPlain && figure.digits ? namePattern(figure.digits, before) : undefined;
    // The 03 of 2021-03-15 is a month, where that of 2002-03 is a year.
    const years =
      isPlain && !(date && figure.digits.length < 3) ? yearPattern(figure.digits, before, after) : undefined;
    const isName = isPlain && !years && /^\d{3,4}$/.test(figure.digits) && AS_NAME.test(`${before}#${after}`);
    const plain = isName ? wholeWord(`the ${figure.digits}|${figure.digits}s`) : named;
    const name = mayBeName ? wholeWord(words.slice(figure.start, figure.end)) : plain;
    const suffix = /^(?:\p{sc=Latn}+|\p{Sc}(?!\d))/u.exec(after.slice(0, 12))?.[0] ?? "";
    return {
      figure,
      span: (date?.readings[0]?.month && date) || compound || { start: figure.start, end: figure.end + suffix.length },
      hedge: after.startsWith("+") ? "over" : hedgeOf(before),
      currency,
      date: date?.readings,
      isCount: english && isPlain && PLURAL_NOUN.test(after),
      isName,
      years,
      month: years && !date ? trailingMonth(before) : undefined,
      label: compound ? compoundPattern(words.slice(compound.start, compound.end), words.slice(compound.end)) : name,
    };
  });
}

/** Whether a text has these digits as a name, as in "the 737 program". */
export function usesAsName(text: string, digits: string): boolean {
  if (!/^\d{3,4}$/.test(digits)) return false;
  const places = [...text.matchAll(new RegExp(`(?<=\\b[Tt]he )${digits}(?= )`, "g"))];
  return places.some(({ index }) => AS_NAME.test(`the #${text.slice(index + digits.length, index + 24)}`));
}

/** For an offset into a table's row: the citations in that column's heading. */
function citedAbove(text: string, { start, head }: Block, at: number, citations: Citation[]): Citation[] {
  if (!head) return [];
  const column = (from: number, to: number): number => text.slice(from + 1, to).split(/(?<!\\)\|/).length;
  return citations.filter((one) => overlap(one, head) && column(head.start, one.start) === column(start, start + at));
}

function shift<T extends Span>(span: T, by: number): T {
  return { ...span, start: span.start + by, end: span.end + by };
}
