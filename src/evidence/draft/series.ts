import { type CellPlace, cellAt, yearsIn } from "../table.js";
import { type Derivation, deriveChange, type Operand } from "./arithmetic.js";
import type { Claim, FigureClaim } from "./claims.js";
import type { Match } from "./figure-checker.js";
import { directionIn, directionOf } from "./movement.js";
import { amountsOf, FISCAL, quarterIn, wordsBetween } from "./periods.js";
import { termsOf, yearOfCell } from "./placement.js";

const MOVES_TO = /(\p{L}+)(?: \p{L}+ly)? to (?:about |around )?\W{0,2}$/u;

/** A table's figure in its series, which is its row or, where the rows are years, its column. */
interface Point {
  terms: string[];
  year: number;
  /** The year, with its quarter as a fraction. */
  time: number;
}

type Quoted = Point & { operand: Operand };

/** Whether a figure is a change between two periods of a cited series. `year` is the later, if the claim gives it. */
export function deriveInSeries(
  claim: Claim,
  figure: FigureClaim,
  cells: Match[],
  year?: number,
): Derivation | undefined {
  if (!directionOf(claim, figure)) return undefined;
  const all = pointsOf(cells);
  const amounts = amountsOf(claim);
  const lead = wordsBetween(claim, amounts[amounts.indexOf(figure) - 1]?.span.end ?? claim.start, figure.span.start);
  const isNewSubject = /\b(?:while|but|whereas|and) (?!by |then )\S+ \S+ /.test(lead);
  // Among many rows, some change would fit by chance.
  const said = new Set(termsOf(isNewSubject ? lead : claim.words));
  const named = all.filter(({ terms }) => terms.some((term) => said.has(term)));
  const points = named.length ? named : all;
  const years = yearsIn(claim.words);
  const ends = year && FISCAL.test(claim.words) ? [year, year + 1] : [year];
  const pairs = points
    .filter((to) => !year || ends.includes(to.year))
    .flatMap((to) => {
      const earlier = points.filter((from) => from.time < to.time && `${from.terms}` === `${to.terms}`);
      const last = Math.max(...earlier.map((from) => from.year));
      const isMeant = (from: Point): boolean =>
        !years.length ||
        years.includes(from.year) ||
        from.year >= Math.min(last, to.year - 1) ||
        /\byears\b/.test(claim.words);
      return earlier.filter(isMeant).map((from): [Operand, Operand] => [from.operand, to.operand]);
    });
  return deriveChange(claim, figure, pairs);
}

/** The cited figures of the rows that a claim names in full, for its one year. A share may be of these. */
export function namedCells(claim: Claim, cells: Match[], periods: Map<FigureClaim, number>): Operand[] {
  const said = new Set(termsOf(claim.words));
  const years = new Set([...periods.values(), ...yearsIn(claim.words)]);
  return pointsOf(cells)
    .filter(({ terms, year }) => years.size === 1 && years.has(year) && terms.every((term) => said.has(term)))
    .map(({ operand }) => operand);
}

/** Why "fell to" a table's figure is wrong: every earlier figure of its series lies the other way. */
export function wrongWay(claim: Claim, figure: FigureClaim, matches: Match[]): string | undefined {
  const direction = directionIn(MOVES_TO.exec(wordsBetween(claim, claim.start, figure.span.start))?.[1] ?? "");
  if (!direction || /\b(?:from|peak|forecast|guidance|expected|plan|budget)/.test(claim.words)) return undefined;
  const faults = matches.map(({ quoted, table }) => {
    const cell = table && cellAt(table, quoted);
    const own = cell && pointAt(cell);
    if (!cell || !own) return undefined;
    const earlier = cell.row.cells.filter(
      (_, at) => at > 0 && (pointAt({ ...cell, column: at })?.time ?? Infinity) < own.time,
    );
    const value = plainValue(cell.row.cells[cell.column]?.text);
    const isAgainst =
      earlier.length && earlier.every(({ text }) => Math.sign(value - plainValue(text)) === -direction.sign);
    return isAgainst
      ? `“${direction.word}” does not fit the table, which has ${earlier[0]?.text} before ${quoted.digits}`
      : undefined;
  });
  return faults.every(Boolean) ? faults[0] : undefined;
}

/** NaN for a negative figure, which can be said to move either way. */
function plainValue(cell = ""): number {
  return Number(/^\p{Sc}? ?(\d{1,3}(?:,\d{3})*(?:\.\d{1,2})?) ?%?$/u.exec(cell)?.[1]?.replaceAll(",", ""));
}

function pointsOf(cells: Match[]): Quoted[] {
  return cells.flatMap(({ quoted, table }) => {
    const cell = table && cellAt(table, quoted);
    const point = cell && pointAt(cell);
    const operand = { values: quoted.readings.map(({ value }) => value), percent: quoted.percent };
    return point ? { ...point, operand } : [];
  });
}

function pointAt({ table, row, column }: CellPlace): Point | undefined {
  const year = yearOfCell(table, row, column);
  const [heading = "", label = ""] = [table.headings[column], row.cells[0]?.text];
  const [period, name] = yearsIn(heading).length ? [heading, label] : [label, heading];
  return year ? { terms: termsOf(name), year, time: year + (quarterIn(period) ?? 4) / 5 } : undefined;
}
