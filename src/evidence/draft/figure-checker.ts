import type { Evidence } from "../../run/result.js";
import { type Day, namesMonth, readDates, sameDay } from "../figures/dates.js";
import { NEGATIVE_WORDS, restates } from "../figures/match.js";
import { type Figure, scaleBy } from "../figures/read.js";
import { headingScales } from "../figures/scales.js";
import { firstIndex, overlap, type Span } from "../language.js";
import { figuresAt, locateQuote, type QuotedFigure } from "../locate.js";
import { SourceText } from "../quotes/text.js";
import type { SourceLog } from "../source-log.js";
import { type Table, tableAt } from "../table.js";
import type { FigureClaim } from "./claims.js";

/** How far above a quote a table's heading may stand. */
const HEADING_DISTANCE = 1500;
/** How many quoted values on each side of an uncited figure are compared with it. */
const NEIGHBOURS = 40;

/** What a report is checked against. */
export interface CheckContext {
  sourceLog: SourceLog;
  evidence: Evidence[];
  goal: string;
  /** When the run began, as an ISO time. */
  started: string;
  /** A report of an earlier release was checked for its digits alone, and is verified in the same way. */
  digitsOnly?: boolean;
}

/** The figures and the context of one quote, or of the goal. */
interface QuoteFacts {
  figures: QuotedFigure[];
  /** Figures that the output only repeats from its code, as a calculator does. They are the model's own. */
  echoed: QuotedFigure[];
  /** Whether the words may give a figure its minus sign. */
  mayBeNegative: boolean;
  /** It is English prose, so its month names can be recognized. */
  isEnglish: boolean;
  /** Where a date or a name may stand: the whole source, its title and its origin. */
  sourceTexts: string[];
  table?: Table;
}

/** A figure of a quote, and the table that it stands in. */
export interface Match {
  quoted: QuotedFigure;
  table?: Table;
  evidence: Evidence;
}

/** Checks a report's figures against the evidence. */
export class FigureChecker {
  readonly #facts = new Map<Evidence, QuoteFacts>();
  readonly #dates = new Map<string, Day[]>();
  readonly #goal: QuoteFacts;
  readonly #byDigits = new Map<string, Evidence[]>();
  readonly #bySource = new Map<string, Evidence>();
  readonly #byValue: { value: number; evidence: Evidence }[] = [];

  constructor(private readonly context: CheckContext) {
    this.#goal = factsOfText(context.goal);
  }

  /** Call this first. A figure that cites nothing may rest on any evidence, and is looked up here. */
  async indexEvidence(pause: () => Promise<void>): Promise<void> {
    for (const evidence of this.context.evidence) {
      await pause();
      this.#bySource.set(evidence.stored + evidence.origin, evidence);
      for (const { digits, readings } of this.#factsOf(evidence).figures) {
        const same = this.#byDigits.get(digits) ?? [];
        if (same.length < NEIGHBOURS) this.#byDigits.set(digits, [...same, evidence]);
        this.#byValue.push(...readings.map(({ value }) => ({ value, evidence })));
      }
    }
    this.#byValue.sort((a, b) => a.value - b.value);
  }

  /** The evidence that has these digits, or a figure close to one of these values, also as a percentage or a rate. */
  evidenceNear(digits: string, values: number[]): Evidence[] {
    const near = values
      .flatMap((value) => [value, value * 100, value / 100, Math.abs(value - 1) * 100])
      .map((value) => firstIndex(this.#byValue, (one) => one.value >= value))
      .flatMap((at) => this.#byValue.slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS));
    return [...new Set([...(this.#byDigits.get(digits) ?? []), ...near.map(({ evidence }) => evidence)])];
  }

  isSupported(claim: FigureClaim): boolean {
    const { cited, figure } = claim;
    const today = this.context.started.slice(0, 10);
    const isNow = claim.month ? claim.month.number === Number(today.slice(5, 7)) : !cited.length;
    const isToday = claim.date ? this.#hasDate(today, claim.date) : isNow && claim.years?.test(today);
    if (isToday || this.#isIn(this.#goal, claim, cited.length > 0)) return true;
    const candidates = cited.length ? cited : this.#candidatesFor(claim);
    if (candidates.some((entry) => this.#isIn(this.#factsOf(entry), claim, false))) return true;
    const isOperand = cited.some((entry) =>
      this.#factsOf(entry).echoed.some((quoted) => restates(figure, quoted, claim.hedge)),
    );
    if (isOperand && this.isSupported({ ...claim, cited: [] })) return true;
    return figure.parts?.every((part) => this.isSupported({ ...claim, figure: part, years: undefined })) ?? false;
  }

  /** The figures of these quotes. */
  figuresOf(cited: Evidence[]): Match[] {
    return cited.flatMap((evidence) => {
      const { figures, table } = this.#factsOf(evidence);
      return figures.flatMap((quoted) => (quoted.inDate ? [] : { quoted, table, evidence }));
    });
  }

  /** The whole texts that these quotes are from. */
  sourcesOf(cited: Evidence[]): string[] {
    return cited.flatMap((evidence) => this.#factsOf(evidence).sourceTexts);
  }

  /** Where a figure stands in the quotes that are cited with it. */
  matchesOf(claim: FigureClaim): Match[] {
    return this.figuresOf(claim.cited).filter(
      ({ quoted }) => kindsAgree(claim, quoted) && restates(claim.figure, quoted, claim.hedge),
    );
  }

  get goalFigures(): QuotedFigure[] {
    return this.#goal.figures;
  }

  #candidatesFor({ figure, date, years, label }: FigureClaim): Evidence[] {
    const values = figure.readings.map(({ value }) => value);
    return [...this.evidenceNear(figure.digits, values), ...(date || years || label ? this.#bySource.values() : [])];
  }

  #isIn(facts: QuoteFacts, claim: FigureClaim, namesOnly: boolean): boolean {
    const { date, years, month, label, hedge } = claim;
    const has = (pattern: RegExp): boolean => facts.sourceTexts.some((text) => pattern.test(text));
    if (label && has(label)) return true;
    if (claim.isName && facts.table?.headings.some((heading) => heading.trim() === claim.figure.digits)) return true;
    if (namesOnly) return false;
    if (month && facts.isEnglish && !facts.sourceTexts.some((text) => namesMonth(text, month.number))) return false;
    if (years ? has(years) : date && facts.sourceTexts.some((text) => this.#hasDate(text, date))) return true;
    // Years and dates are never rounded, and a date's digits do not support an amount.
    const isExact = !hedge && (years || date);
    return facts.figures.some((quoted) => {
      if (quoted.inDate || !signsAgree(claim, quoted, facts)) return false;
      if (date?.[0]?.month && claim.figure.digits.length < 3 && !quoted.mayBeDay) return false;
      if (isExact) return quoted.readings.some(({ value }) => value === Number(claim.figure.digits));
      return kindsAgree(claim, quoted) && restates(claim.figure, quoted, hedge);
    });
  }

  #hasDate(text: string, readings: Day[]): boolean {
    const dates = this.#dates.get(text) ?? readDates(text).flatMap((date) => date.readings);
    this.#dates.set(text, dates);
    return dates.some((quoted) => readings.some((shown) => sameDay(shown, quoted)));
  }

  #factsOf(entry: Evidence): QuoteFacts {
    const facts = this.#facts.get(entry) ?? factsOfQuote(this.context.sourceLog, entry);
    this.#facts.set(entry, facts);
    return facts;
  }
}

function factsOfQuote(sourceLog: SourceLog, entry: Evidence): QuoteFacts {
  const located = locateQuote(sourceLog, entry);
  // `verify` reports a lost source once, so its figures are not reported as well.
  if (!located) return factsOfText(entry.quote);
  const { source, text, span } = located;
  const isComputed = source.kind === "computed";
  const code = source.origin.trim();
  const echo: Span = { start: 0, end: isComputed && text.text.startsWith(code) ? code.length : 0 };
  const table = tableAt(text.text, span);
  const above = text.plain.slice(Math.max(0, span.start - HEADING_DISTANCE), span.end);
  const units = [above, `${table?.unit} | ${table?.headings.join(" | ")}`, entry.context ?? ""];
  const scales = [...new Set([1, ...units.flatMap(headingScales)])];
  const figures = figuresAt(text, span, isComputed).map((figure) =>
    figure.scaled || figure.percent ? figure : { ...figure, readings: scaleBy(figure.readings, scales) },
  );
  const words = text.plain.slice(span.start, span.end);
  return {
    figures: figures.filter((figure) => !overlap(figure, echo)),
    echoed: figures.filter((figure) => overlap(figure, echo)),
    mayBeNegative:
      NEGATIVE_WORDS.test(words) || /\(\p{Sc}?[\d.,]+%?\)?|[▲△▼]/u.test(words) || !(isComputed || text.isEnglish),
    isEnglish: !isComputed && text.isEnglish,
    sourceTexts: [text.plain, source.title ?? "", source.origin],
    table,
  };
}

function factsOfText(words: string): QuoteFacts {
  const text = new SourceText(words);
  const figures = figuresAt(text, { start: 0, end: words.length }, false);
  return { figures, echoed: [], mayBeNegative: true, isEnglish: text.isEnglish, sourceTexts: [text.plain] };
}

/** Neither $14 nor 14 berths is 14%, and €14 is not $14. */
function kindsAgree({ figure, currency, isCount }: FigureClaim, quoted: QuotedFigure): boolean {
  if (figure.percent) return !quoted.currency && !quoted.isCount;
  if (quoted.percent) return !currency && !isCount;
  return !currency || currency === (quoted.currency ?? currency);
}

/** "Fell by 4%" and "-4%" agree. "Rose by 4%" and "-4%" do not, whichever of the two is the quote. */
function signsAgree({ figure, mayBeNegative }: FigureClaim, quoted: Figure, facts: QuoteFacts): boolean {
  if (figure.sign && quoted.sign) return figure.sign === quoted.sign;
  if (figure.sign === "-") return facts.mayBeNegative;
  return quoted.sign !== "-" || mayBeNegative;
}
