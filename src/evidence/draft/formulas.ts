import { evaluate } from "../figures/formula.js";
import { roundsTo } from "../figures/match.js";
import { valuesOf } from "../figures/read.js";
import { yearsIn } from "../table.js";
import type { Claim, FigureClaim } from "./claims.js";
import type { FigureChecker } from "./figure-checker.js";
import { directionOf } from "./movement.js";

/** What a formula may use besides its evidence, as well as whole numbers up to 12 and powers of ten. */
const CONSTANTS = [0.5, 24, 30, 52, 60, 360, 365, 365.25, 366];
const SCALES = [1, 1e3, 1e6, 1e9];

/** Why a figure's formula does not prove it. `stated` has the report's earlier results, by their digits. */
export function formulaFault(
  claimed: FigureClaim,
  claim: Claim,
  checker: FigureChecker,
  stated: Map<string, FigureClaim[]>,
): string | undefined {
  const { figure, hedge, formula } = claimed;
  const result = evaluate(formula?.expression ?? "");
  if (!result) return "has a formula that is not plain arithmetic";
  const scales = new Set<number>();
  let hasEvidence = false;
  for (const { digits, value } of result.operands) {
    const inScales = SCALES.map((scale) => value * scale);
    const cited = claim.cited.length ? claim.cited : checker.evidenceNear(digits, inScales);
    const sources = [
      ...checker.figuresOf(cited).map((one) => one.quoted),
      ...checker.goalFigures,
      ...(stated.get(digits) ?? []).map((one) => one.figure),
    ];
    const unit = 10 ** -(digits.split(".")[1]?.length ?? 0);
    const slack = Math.min(unit / 2, value / 200);
    const spelledAlike = valuesOf(sources.filter((source) => source.digits.replaceAll(",", "") === `${value}`));
    // An operand may be written in another scale than its source, and rounded.
    const isIn = (scale: number): boolean =>
      valuesOf(sources).some((one) => Math.abs(one / scale - value) <= slack) || spelledAlike.includes(value * scale);
    const found = SCALES.filter(isIn);
    const shares = valuesOf(sources.filter(({ percent }) => percent)).map((one) => one / 100);
    const isRate = shares.some((share) => [share, 1 + share, 1 - share].some((rate) => Math.abs(rate - value) < 1e-9));
    const isConstant =
      (Number.isInteger(value) && value <= 12) || Number.isInteger(Math.log10(value)) || CONSTANTS.includes(value);
    const isYear = cited.some(({ quote }) => yearsIn(quote).includes(value)) && digits.length === 4;
    if (!found.length && !isRate && !isYear && !isConstant)
      return `has a formula with ${digits}, which is ${claim.cited.length ? "in no quote cited with it" : "in no evidence"}`;
    for (const scale of found) scales.add(scale);
    hasEvidence ||= found.length > 0 || isRate || isYear;
  }
  if (!hasEvidence) return "has a formula with no figure of the evidence";
  // A result in the figure's own scale is right if the formula converts it, or if its operands have no scale.
  const bare = Number(figure.digits.replaceAll(",", ""));
  const converts = result.operands.some(({ value }) => value >= 1000 && Number.isInteger(Math.log10(value)));
  const own = converts || Math.max(1, ...scales) === 1 ? figure.readings.map(({ value }) => value / bare) : [];
  const factors = figure.percent || /bp|basis/.test(claim.words) ? [1, 100, ...own] : [1, ...scales, ...own];
  const isRight = factors.some((by) =>
    figure.readings.some((reading) => roundsTo(Math.abs(result.value * by), reading, hedge)),
  );
  if (!isRight) return `does not follow from its formula, which gives ${Number(result.value.toPrecision(6))}`;
  // A fall is often worked out as a positive amount, and a rise never as a negative one.
  const direction = directionOf(claim, claimed);
  return direction?.sign === 1 && result.value < 0
    ? `is a change the other way than “${direction.word}” says`
    : undefined;
}
