import { openPauses } from "../../run/pauses.js";
import { evaluate } from "../figures/formula.js";
import { restates } from "../figures/match.js";
import { type Figure, valuesOf } from "../figures/read.js";
import { headingScales } from "../figures/scales.js";
import type { Span } from "../language.js";
import { yearsIn } from "../table.js";
import { derive, isDateFrom, type Operand } from "./arithmetic.js";
import type { Claim, FigureClaim } from "./claims.js";
import { type CheckContext, FigureChecker, type Match } from "./figure-checker.js";
import { formulaFault } from "./formulas.js";
import { mayFollow, whyMissing } from "./missing.js";
import { directionOf, movementsOf, wrongDirection } from "./movement.js";
import { amountsOf, periodsOf, wordsBetween } from "./periods.js";
import { misplacement } from "./placement.js";
import { deriveInSeries, namedCells, wrongWay } from "./series.js";

/** Among more results than this, a rounded figure would match one by chance. */
const MOST_REPEATED = 60;

export interface FigureFault {
  claim: Claim;
  figure: FigureClaim;
  /** It completes a sentence that begins with the figure, unless `isWhole`. */
  reason: string;
  isWhole?: boolean;
  /** Code knows only that no quote has it. It may be the writer's own proposal, or a date or count that follows. */
  mayBeOwn: boolean;
}

/** A figure that holds, with the way that its sentence says it went. */
type Stated = FigureClaim & { sign?: number };

export interface CheckedFigures {
  faults: FigureFault[];
  /** By evidence id: where the figures that the report took stand in the source. */
  used: Map<string, Span[]>;
}

/** Checks that each figure is in its evidence, as its sentence places it, or follows from figures that are. */
export async function checkFigures(claims: Claim[], context: CheckContext): Promise<CheckedFigures> {
  const checker = new FigureChecker(context);
  const checked: CheckedFigures = { faults: [], used: new Map() };
  /** By their digits: the figures that were worked out or written with a scale. The report may repeat these. */
  const stated = new Map<string, Stated[]>();
  const missing: FigureFault[] = [];
  const pause = openPauses();
  await checker.indexEvidence(pause);
  for (const claim of claims) {
    await pause();
    const { faults, unfound, repeatable, matches } = checkClaim(withAmounts(claim, checker), checker, context, stated);
    checked.faults.push(...faults);
    missing.push(...unfound);
    for (const one of repeatable) {
      const latest = (stated.get(one.figure.digits) ?? []).slice(-9);
      stated.set(one.figure.digits, [...latest, { ...one, sign: directionOf(claim, one)?.sign }]);
    }
    for (const { evidence, quoted } of matches) {
      const used = checked.used.get(evidence.id) ?? [];
      checked.used.set(evidence.id, [...used, { start: quoted.start, end: quoted.end }]);
    }
  }
  const worked = [...stated.values()]
    .flat()
    .filter(({ figure }) => !figure.scaled)
    .slice(0, MOST_REPEATED);
  const scales = missing.length
    ? headingScales(claims.map(({ words }) => words).join("\n")).filter((by) => by > 1)
    : [];
  for (const fault of missing) {
    const { digits } = fault.figure.figure;
    const earlier = context.digitsOnly
      ? []
      : [...(stated.get(digits) ?? []), ...(/\d\D?\d/.test(digits) ? worked : [])];
    const mayBeOwn = fault.mayBeOwn || (!context.digitsOnly && mayFollow(fault.figure, checker, scales));
    checked.faults.push(...unlessRepeat({ ...fault, mayBeOwn }, earlier));
  }
  return checked;
}

/** 1722 is no year where its quote has 1,722. */
function withAmounts(claim: Claim, checker: FigureChecker): Claim {
  const isAmount = ({ figure, cited }: FigureClaim): boolean =>
    checker
      .figuresOf(cited)
      .some(({ quoted: { digits } }) => digits.replace(/[, ]/, "_") === figure.digits.replace(/^\d/, "$&_"));
  const figures = claim.figures.map((one) => (one.years && isAmount(one) ? { ...one, years: undefined } : one));
  return { ...claim, figures };
}

/** A figure may be repeated with no citation or the same one. Beside another, only the checker can tell what it means. */
function unlessRepeat(fault: FigureFault, earlier: Stated[]): FigureFault[] {
  const { figure, hedge, cited, currency } = fault.figure;
  const sign = directionOf(fault.claim, fault.figure)?.sign;
  const same = earlier.filter(
    ({ figure: one, sign: own, currency: ownCurrency }) =>
      (!sign || !own || sign === own) &&
      (!currency || !ownCurrency || currency === ownCurrency) &&
      (one.digits === figure.digits && !figure.scaled
        ? one.percent === figure.percent || (one.percent && !cited.length && !currency)
        : one.percent === figure.percent && restates(figure, one, hedge)),
  );
  if (same.some((one) => !cited.length || one.cited.some((entry) => cited.includes(entry)))) return [];
  return [{ ...fault, mayBeOwn: fault.mayBeOwn || same.length > 0 }];
}

function checkClaim(claim: Claim, checker: FigureChecker, context: CheckContext, stated: Map<string, FigureClaim[]>) {
  const faults: FigureFault[] = [];
  const fault = (figure: FigureClaim, reason: string, isWhole = false): number =>
    faults.push({ claim, figure, reason, isWhole, mayBeOwn: false });
  const [periods, amounts] = [periodsOf(claim), amountsOf(claim)];
  const [operands, matches, repeatable]: [Operand[], Match[], FigureClaim[]] = [[], [], []];
  const verify = (figure: FigureClaim, exact: Figure[] = []): void => {
    const values = valuesOf([figure.figure, ...exact]);
    const written = valuesOf([figure.figure]);
    const near = values.filter((value) => written.some((one) => Math.abs(value - one) <= 0.2 * one));
    if (amounts.includes(figure)) operands.push({ values: [...new Set(near)], percent: figure.figure.percent, figure });
    if (!exact.length || figure.figure.scaled) repeatable.push(figure);
  };

  const inSeries = (figure: FigureClaim) =>
    deriveInSeries(claim, figure, checker.figuresOf(figure.cited), periods.get(figure));
  const otherWay = (word: string): string => `is a change the other way than “${word}” says`;

  let open: FigureClaim[] = [];
  for (const figure of claim.figures) {
    const typed = figure.formula && evaluate(figure.formula.expression)?.operands.map(({ value }) => value);
    // A formula of one figure works nothing out.
    if (figure.formula && typed?.length !== 1 && !context.digitsOnly) {
      const { against } = inSeries(figure) ?? {};
      const wrong = formulaFault(figure, claim, checker, stated) ?? (against && otherWay(against));
      if (wrong) fault(figure, wrong);
      else verify(figure);
      const isOperand = ({ quoted }: Match) => typed?.includes(Number(quoted.digits.replaceAll(",", "")));
      matches.push(...checker.figuresOf(claim.cited).filter(isOperand));
    } else if (checker.isSupported(figure)) {
      const found = amounts.includes(figure) ? checker.matchesOf(figure) : [];
      const wrong = !context.digitsOnly && misplacement(claim, figure, periods.get(figure), found);
      // A difference or a share may happen to stand elsewhere in the row.
      if (wrong) open.push(figure);
      else verify(figure, found.length ? found.map(({ quoted }) => quoted) : [figure.figure]);
      matches.push(...found);
    } else open.push(figure);
  }

  const isLevel = (figure: FigureClaim): boolean =>
    operands.some((one) => one.figure === figure) || checker.matchesOf(figure).length > 0;
  const levels = amounts.filter((figure) => isLevel(figure) && !figure.formula);
  const movements = movementsOf(claim, periods, levels);
  for (const movement of context.digitsOnly ? [] : movements) {
    const wrong = wrongDirection(claim, movement);
    if (wrong) fault(movement.to, wrong, true);
  }
  for (const { figure } of context.digitsOnly || movements.length ? [] : operands) {
    const wrong = figure && wrongWay(claim, figure, checker.matchesOf(figure));
    if (wrong) fault(figure, wrong, true);
  }
  // One result may rest on another.
  for (let pass = 0; pass < 2 && !context.digitsOnly; pass++) {
    open = open.filter((figure) => {
      if (!amounts.includes(figure))
        return !follows(figure, claim, checker) && !(figure.years && derive(claim, figure, operands, movements));
      const ofRows = () => [...operands, ...namedCells(claim, checker.figuresOf(figure.cited), periods)];
      const found =
        derive(claim, figure, operands, movements) ??
        inSeries(figure) ??
        (figure.figure.percent && !directionOf(claim, figure) ? derive(claim, figure, ofRows(), []) : undefined);
      if (!found) return checker.isSupported(figure) || !follows(figure, claim, checker);
      if (found.against && !faults.length) fault(figure, otherWay(found.against));
      verify(figure);
      return false;
    });
  }
  const unfound = open.flatMap((figure): FigureFault[] => {
    const wrong =
      checker.isSupported(figure) && misplacement(claim, figure, periods.get(figure), checker.matchesOf(figure));
    if (wrong) {
      fault(figure, wrong);
      return [];
    }
    const isOrdinal = /^\d+(?:st|nd|rd|th)\b/.test(wordsBetween(claim, figure.span.start, figure.span.end));
    const isCount = (figure.isCount || isOrdinal) && figure.figure.digits.length < 3;
    const isSoft = Boolean(figure.years || figure.date) || isCount;
    return [{ claim, figure, reason: whyMissing(figure, claim, checker), mayBeOwn: !figure.cited.length || isSoft }];
  });
  return { faults, unfound, repeatable, matches };
}

/** The goal's own numbers, a date or a span of years that the evidence implies, and a count of what is cited. */
function follows(claimed: FigureClaim, claim: Claim, checker: FigureChecker): boolean {
  const { figure, date, cited, hedge } = claimed;
  const quotes = cited.map(({ quote }) => quote).join("\n");
  if (date) return isDateFrom(date, quotes);
  // A figure that the goal asks about is not proved by its being there.
  const isAsserted =
    directionOf(claim, claimed) ||
    /\b(?:was|were|is|are|reached|totall?ed) \W?$/.test(wordsBetween(claim, claim.start, claimed.span.start));
  if (
    !isAsserted &&
    checker.goalFigures.some(
      (own) => own.percent === figure.percent && own.digits === figure.digits && restates(figure, own, hedge),
    )
  )
    return true;
  const value =
    /^\d{1,3}$/.test(figure.digits) && !figure.scaled && !figure.percent && !claimed.currency
      ? Number(figure.digits)
      : Number.NaN;
  const years = yearsIn(`${claim.words} ${quotes}`).slice(0, 8);
  const isYears = /^[ -]years?\b/.test(claim.words.slice(claimed.span.end - claim.start));
  if (isYears) return years.some((from) => years.some((to) => to > from && [to - from, to - from + 1].includes(value)));
  const counts = [
    cited.length,
    quotes.split("\n").length,
    ...quotes.split(/[.:] |\n/).map((part) => part.split(/,? and |[,;] /).length),
  ];
  return claimed.isCount && value > 1 && counts.includes(value);
}
