import { sum } from "../../model/tokens.js";
import { restates, roundsTo } from "../figures/match.js";
import { scaleBy } from "../figures/read.js";
import { cellAt } from "../table.js";
import { type Claim, type FigureClaim, usesAsName } from "./claims.js";
import type { FigureChecker, Match } from "./figure-checker.js";

/** Says what is wrong with a figure whose digits are plainly there. */
export function whyMissing(claimed: FigureClaim, claim: Claim, checker: FigureChecker): string {
  const { figure, cited, currency } = claimed;
  const same = (match: Match): boolean => match.quoted.digits === figure.digits && figure.digits !== "";
  const near = checker.figuresOf(cited.length ? cited : checker.evidenceNear(figure.digits, []));
  const { quoted, table } = near.find(same) ?? near.find((match) => differsInScale(claimed, match)) ?? {};
  if (!quoted || claimed.years || claimed.date) {
    if (!cited.length) return "is in no evidence";
    return checker.figuresOf(claim.cited).some(same)
      ? "is not in the quote that is cited for it, but in another of this sentence"
      : "is not in the quotes cited with it";
  }
  if (currency && quoted.currency && currency !== quoted.currency) return `is in ${quoted.currency} in the source`;
  if (figure.percent !== quoted.percent && !figure.scaled)
    return `is ${quoted.percent ? "a" : "no"} percentage in the source`;
  if (restates(figure, quoted, claimed.hedge)) return "has the opposite sign in the source";
  if (table?.unit && !quoted.scaled)
    return `has the wrong scale, since the table says “${table.unit.replace(/^\(|\)$/g, "")}”`;
  return quoted.scaled ? "has another scale in the source" : "has a scale that the source does not give it";
}

function differsInScale({ figure, hedge }: FigureClaim, { quoted }: Match): boolean {
  const scaled = { ...quoted, readings: scaleBy(quoted.readings, [1e-6, 1e-3, 1, 1e3, 1e6, 1e9]) };
  return (
    figure.scaled && !quoted.percent && figure.digits.replace(/\D/g, "").length > 1 && restates(figure, scaled, hedge)
  );
}

/**
 * Whether a figure that is in no quote may be right all the same, which only the checker can tell: it is a quoted one in
 * a scale that the report gives elsewhere, the sum of a column of quoted rows, a name in its source, or the count of "the
 * only" thing.
 */
export function mayFollow(claimed: FigureClaim, checker: FigureChecker, scales: number[]): boolean {
  const { figure, cited, hedge, currency } = claimed;
  const bare = figure.percent || figure.scaled || currency ? "" : figure.digits;
  if (bare === "1" && cited.some(({ quote }) => /\b(?:only|single|sole)\b/i.test(quote))) return true;
  if (checker.sourcesOf(cited).some((text) => usesAsName(text, bare))) return true;
  const matches = figure.percent ? [] : checker.figuresOf(cited).filter(({ quoted }) => !quoted.percent);
  const inScale = { ...figure, scaled: true, readings: figure.scaled ? [] : scaleBy(figure.readings, scales) };
  if (matches.some(({ quoted }) => restates(inScale, quoted, hedge))) return true;
  const columns = new Map<string, number[]>();
  for (const { quoted, table, evidence } of matches) {
    const cell = table && cellAt(table, quoted);
    const key = `${evidence.id} ${cell?.column}`;
    if (cell) columns.set(key, [...(columns.get(key) ?? []), quoted.readings[0]?.value ?? 0]);
  }
  return [...columns.values()].some(
    (values) => values.length > 1 && figure.readings.some((reading) => roundsTo(sum(values), reading, hedge)),
  );
}
