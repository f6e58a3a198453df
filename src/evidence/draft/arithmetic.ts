import { type Day, readDates, sameDay } from "../figures/dates.js";
import { roundsTo } from "../figures/match.js";
import type { Claim, FigureClaim } from "./claims.js";
import { directionOf, type Movement } from "./movement.js";
import { wordsBetween } from "./periods.js";

/** With more operands than this, some result would fit by chance. */
const MOST_OPERANDS = 6;
const DAY_MS = 86_400_000;

/** A verified figure. `values` are what it may stand for: as the report has it, and as its source does. */
export interface Operand {
  values: number[];
  percent: boolean;
  figure?: FigureClaim;
}

export interface Derivation {
  /** The figure is right, but this direction is said of it, and it goes the other way. */
  against?: string;
}

interface Result {
  value: number;
  /** Which way it goes, where the order of its operands is known. */
  sign?: number;
}

/** Whether a figure is a sum, difference, ratio, share or change of verified ones, and which way that goes. */
export function derive(
  claim: Claim,
  figure: FigureClaim,
  known: Operand[],
  movements: Movement[],
): Derivation | undefined {
  const distance = (one: Operand): number => Math.abs((one.figure?.span.start ?? 0) - figure.span.start);
  const operands = known.toSorted((a, b) => distance(a) - distance(b)).slice(0, MOST_OPERANDS);
  const direction = directionOf(claim, figure);
  const results = operands.flatMap((a) =>
    operands.flatMap((b) => {
      const isMove = (from: Operand, to: Operand): boolean =>
        movements.some((one) => one.from === from.figure && one.to === to.figure);
      // A change is measured from where it began.
      if (a === b || (isMove(b, a) && (direction || figure.figure.percent))) return [];
      return resultsOf(claim, figure, a, b, isMove(a, b), Boolean(direction));
    }),
  );
  const totals = [true, false].flatMap((percent) =>
    totalsOf(known.filter((one) => one.percent === percent && percent === figure.figure.percent)),
  );
  return verdictOn(claim, figure, [...results, ...totals]);
}

/** The same for a change from one operand to the other, in any of these pairs. */
export function deriveChange(claim: Claim, figure: FigureClaim, pairs: [Operand, Operand][]): Derivation | undefined {
  const results = pairs.flatMap(([from, to]) => resultsOf(claim, figure, from, to, true, true));
  return verdictOn(claim, figure, results);
}

function verdictOn(claim: Claim, figure: FigureClaim, results: Result[]): Derivation | undefined {
  const fitting = results.filter(({ value }) =>
    figure.figure.readings.some((reading) => roundsTo(Math.abs(value), reading, figure.hedge)),
  );
  const direction = directionOf(claim, figure);
  const isAgainst = direction && fitting.every(({ sign }) => sign === -direction.sign);
  return fitting.length ? { against: isAgainst ? direction.word : undefined } : undefined;
}

/** What `figure` could be, from `a` to `b`. */
function resultsOf(
  claim: Claim,
  { figure, span, currency }: FigureClaim,
  a: Operand,
  b: Operand,
  isOrdered: boolean,
  isChange: boolean,
): Result[] {
  const after = wordsBetween(claim, span.end, span.end + 24);
  const isPoints =
    /^[ -]?(?:percentage[ -])?(?:points?|pts?)\b/.test(after) ||
    /bp|basis/.test(wordsBetween(claim, span.start, span.end));
  const isMultiple = /^ ?(?:times|x|×|-?fold)\b/.test(after) || /x$/.test(wordsBetween(claim, span.start, span.end));
  return a.values.flatMap((from) =>
    b.values.flatMap((to): Result[] => {
      const sign = isOrdered ? Math.sign(to - from) : undefined;
      const [change, share] = [{ value: (100 * (to - from)) / from, sign }, { value: (100 * to) / from }];
      const [difference, total] = [{ value: to - from, sign }, { value: to + from }];
      if (a.percent !== b.percent) return b.percent && !figure.percent ? [{ value: (from * to) / 100 }] : [];
      if (a.percent)
        return figure.percent || isPoints ? [difference, ...(isChange ? [change] : [total])] : [{ value: to / from }];
      if (figure.percent) return isChange ? [change] : [change, share];
      if (isMultiple) return [{ value: to / from }];
      const ratio = isChange || (currency && !/^ (?:per|an?|each)\b/.test(after)) ? [] : [{ value: to / from }];
      return [difference, total, ...ratio];
    }),
  );
}

function totalsOf(operands: Operand[]): Result[] {
  const ways = operands.length > 2 ? [0, -1] : [];
  return ways.map((at) => ({ value: operands.reduce((sum, { values }) => sum + (values.at(at) ?? 0), 0) }));
}

/** Whether a date lies so many days, weeks, months or years before or after one that these words give. */
export function isDateFrom(date: Day[], words: string): boolean {
  const known = readDates(words).flatMap(({ readings }) => readings);
  const spans = [...words.matchAll(/(\d+)\)?[ -](?:calendar )?(day|week|month|year)s?\b/gi)];
  return known.some(({ year, month, day }) =>
    spans.some(([, count, unit = ""]) =>
      [1, -1].some((way) => {
        if (!year || !month) return false;
        const by = way * Number(count);
        const months = { m: by, y: 12 * by }[unit.charAt(0).toLowerCase()] ?? 0;
        const days = { d: by, w: 7 * by }[unit.charAt(0).toLowerCase()] ?? 0;
        const exact = Date.UTC(year, month - 1 + months, day + days);
        // A term may end on the day before its anniversary.
        return [exact, exact - DAY_MS]
          .map((time) => new Date(time))
          .some((one) =>
            date.some((shown) =>
              sameDay(shown, { year: one.getUTCFullYear(), month: one.getUTCMonth() + 1, day: one.getUTCDate() }),
            ),
          );
      }),
    ),
  );
}
