import { shorten } from "../../run/output.js";
import { currenciesIn } from "../figures/money.js";
import { type CellPlace, cellAt, groupOf, hasFigures, type Table, type TableRow, yearsIn } from "../table.js";
import type { Claim, FigureClaim } from "./claims.js";
import type { Match } from "./figure-checker.js";
import { amountsOf, FISCAL, mayNameYear, quarterIn, wordsBetween } from "./periods.js";

const SMALL_WORDS = new Set("a an and at by for from in less of on the to".split(" "));
/** A row that is named after one of these is what a figure is compared with or part of. */
const NOT_THE_SUBJECT =
  /\b(?:of|in|within|than|to|from|with|excluding|including|before|after|less|minus|plus|net|against|versus|times)(?: the| its| their)? $/i;
const REPORTS = /\b(?:reported|recorded|booked|posted|showed|had|held|carried|generated|earned|spent|paid) \W{0,2}$/;

/** Why a figure that stands in a cited table is not the one that its claim says it is. One fitting cell clears it. */
export function misplacement(
  claim: Claim,
  figure: FigureClaim,
  year: number | undefined,
  matches: Match[],
): string | undefined {
  const faults = matches.map(({ quoted, table }) => {
    const cell = table && cellAt(table, quoted);
    if (!cell) return undefined;
    return (
      wrongYear(claim, year, cell) ??
      wrongQuarter(claim, cell) ??
      wrongRow(claim, figure, cell) ??
      wrongColumn(claim, figure, cell) ??
      wrongCurrency(figure, cell) ??
      wrongSign(claim, figure, cell)
    );
  });
  return faults.every(Boolean) ? faults[0] : undefined;
}

/** The one year of a cell's heading or label. */
export function yearOfCell({ headings }: Table, { cells }: TableRow, column: number): number | undefined {
  const [year, ...more] = yearsIn(headings[column] ?? "");
  const [inLabel, ...others] = /^\D{0,24}\d{0,2}\D{0,3}\d{4}\W*$/.test(cells[0]?.text ?? "")
    ? yearsIn(cells[0]?.text ?? "")
    : [];
  return more.length || others.length || (year && inLabel) ? undefined : (year ?? inLabel);
}

function wrongYear(claim: Claim, year: number | undefined, { table, row, column }: CellPlace): string | undefined {
  const own = yearOfCell(table, row, column);
  if (!year || !own || own === year) return undefined;
  const said = claim.words + (claim.header ?? "");
  if (mayNameYear(said, table.headings[column] ?? "", year - own)) return undefined;
  const others = row.cells.filter((_, at) => at > 0 && yearOfCell(table, row, at) === year);
  const isInTable = others.length || table.rows.some((one) => yearOfCell(table, one, column) === year);
  if (!isInTable && Math.abs(own - year) === 1 && FISCAL.test(said)) return undefined;
  const right = others.length === 1 && others[0]?.text;
  return `is the table's figure for ${own}, not ${year}${right ? `, which has ${right}` : ""}`;
}

function wrongQuarter(claim: Claim, { table: { headings }, column }: CellPlace): string | undefined {
  const [said, own] = [quarterIn(claim.words), quarterIn(headings[column] ?? "")];
  const isPlain =
    amountsOf(claim).length === 1 && !/\b(?:from|than|before|earlier|prior|previous|next)\b/.test(claim.words);
  const isOther = said && own && said !== own && headings.some((heading) => quarterIn(heading) === said);
  return isPlain && isOther ? `is the table's figure for Q${own}, not Q${said}` : undefined;
}

/** Where the rows are years, the claim gives another column's heading as the figure's subject, and not its own. */
function wrongColumn(claim: Claim, figure: FigureClaim, { table, row, column }: CellPlace): string | undefined {
  if (claim.header !== undefined || !yearOfCell(table, row, column) || yearsIn(table.headings.join(" ")).length)
    return undefined;
  const said = new Set(termsOf(claim.words));
  const isNamed = subjectsOf(wordsBetween(claim, claim.start, figure.span.start));
  const other = table.headings.findIndex((heading, at) => at > 0 && isNamed(termsOf(heading)));
  const isOwn = amountsOf(claim).length > 1 || termsOf(table.headings[column] ?? "").some((term) => said.has(term));
  return other < 0 || isOwn || row.cells[other]?.text === row.cells[column]?.text
    ? undefined
    : `is in the table's column “${table.headings[column]}”, while “${table.headings[other]}” has ${row.cells[other]?.text}`;
}

/** Most cells leave their currency to the heading, or to the first row. */
function wrongCurrency({ currency }: FigureClaim, { table, row, column }: CellPlace): string | undefined {
  const own = [
    row.cells[column]?.text,
    row.cells[0]?.text,
    table.headings[column],
    table.unit,
    table.rows[0]?.cells[column]?.text,
  ]
    .map((text) => currenciesIn(text ?? ""))
    .find((signs) => signs.length);
  return currency && own && !own.includes(currency) ? `is in ${own[0]} in the source` : undefined;
}

/** In a row such as "Net income (loss)", parentheses make a loss. */
function wrongSign(claim: Claim, { span, mayBeNegative }: FigureClaim, { row, column }: CellPlace): string | undefined {
  if (!/\(loss(?:es)?\)/i.test(row.cells[0]?.text ?? "")) return undefined;
  if (/^\W*\(/.test(row.cells[column]?.text ?? ""))
    return mayBeNegative || /[(−-]\W?$/.test(wordsBetween(claim, span.start - 2, span.start))
      ? undefined
      : "is a loss in the source";
  return /\bloss (?:of|was) \W{0,2}$/.test(wordsBetween(claim, claim.start, span.start))
    ? "is no loss in the source"
    : undefined;
}

/** The claim gives another row's label as the figure's subject, and not its own. */
function wrongRow(claim: Claim, figure: FigureClaim, { table, row, column }: CellPlace): string | undefined {
  if (/\brespectively\b/.test(claim.words)) return undefined;
  const own = termsOf(row.cells[0]?.text ?? "");
  const said = new Set(termsOf(claim.words + (claim.header ?? "")));
  const amounts = amountsOf(claim);
  // Of "Sales were 5 and costs 3", only the words since the last amount are about this one, if they name a row.
  const start =
    claim.header === undefined ? (amounts[amounts.indexOf(figure) - 1]?.span.end ?? claim.start) : claim.start;
  const lead = wordsBetween(claim, start, figure.span.start);
  const tail = wordsBetween(claim, figure.span.end, amounts[amounts.indexOf(figure) + 1]?.span.start ?? claim.end);
  const near = termsOf(`${lead} ${tail.replace(/[,;.(].*/, "")}`);
  // "It reported 5 of other assets" names its subject last.
  const object = REPORTS.test(lead)
    ? /^ (?:of|in|on) (.*?)(?: (?:in|for|at|during) |[,;.]|$)/.exec(
        wordsBetween(claim, figure.span.end, claim.end),
      )?.[1]
    : undefined;
  const isNamed = subjectsOf(object ?? lead);
  const named = table.rows
    .map((other) => ({ other, terms: termsOf(other.cells[0]?.text ?? "") }))
    .filter(({ other, terms }) => isNamed(terms) && hasFigures(other))
    .sort((a, b) => b.terms.length - a.terms.length)[0];
  if (!named || !own.length || named.other.cells[column]?.text === row.cells[column]?.text) return undefined;
  // A segment's row under "Adjusted EBIT" is adjusted EBIT too, and its paragraph may have named the segment.
  const group = termsOf(groupOf(table, row) ?? "");
  if (named.terms.every((term) => group.includes(term))) return undefined;
  const isShorterName = named.terms.every((term) => own.includes(term));
  const distinct = own.filter((term) => !named.terms.includes(term));
  const namesOwn =
    distinct.length > 0 &&
    distinct.filter((term) => (start === claim.start ? said.has(term) : near.includes(term))).length >=
      distinct.length / 2;
  if ((isShorterName && (!distinct.length || own[0] === named.terms[0])) || namesOwn) return undefined;
  const [label, wanted] = [row, named.other].map(({ cells }) => shorten(cells[0]?.text ?? "", 80));
  return `is in the table's row “${label}”, while “${wanted}” has ${named.other.cells[column]?.text || "none"}`;
}

/** Tells whether a row's label is what these words, which lead up to a figure, are about. */
function subjectsOf(lead: string): (label: string[]) => boolean {
  const words = [...lead.matchAll(/[\p{L}\d]+/gu)].filter(([word]) => termsOf(word).length);
  const terms = words.map(([word]) => termsOf(word)[0]);
  return (label) => {
    const at = terms.findLastIndex((_, start) => label.every((term, index) => terms[start + index] === term));
    return isSubject(label, lead, words, at);
  };
}

function isSubject(label: string[], lead: string, words: RegExpExecArray[], at: number): boolean {
  if (at < 0 || !label.length || /^\d+$/.test(label.join(""))) return false;
  const [first, last] = [words[at], words[at + label.length - 1]];
  const [before, after] = [lead.slice(0, first?.index), lead.slice((last?.index ?? 0) + (last?.[0].length ?? 0))];
  const isPart = NOT_THE_SUBJECT.test(before) && !/\b(?:figure|amount|value|line|balance) (?:of|for) $/i.test(before);
  const isLoneWord =
    label.length === 1 &&
    /^(?:other|total|net)$/.test(label[0] ?? "") &&
    !/^\W*(?:was|were|came|stood|\||$)/.test(after);
  return (
    !isPart &&
    !isLoneWord &&
    words.length - at - label.length <= 7 &&
    !/\b(?:of which|includ|exclud|with|after|despite|driven|led|less|minus|plus|lift|push|boost|took|drove|brought|helped)|, and |\b(?:but|so)\b/i.test(
      after,
    )
  );
}

export function termsOf(text: string): string[] {
  const words =
    text
      .replace(/\((?:[^)]{0,3}|loss(?:es)?|expenses?|benefit|deficit)\)|[⁰¹²³⁴-⁹]/gi, " ")
      .toLowerCase()
      .match(/[\p{L}\d]+/gu) ?? [];
  return words.filter((word) => !SMALL_WORDS.has(word)).map((word) => word.replace(/(?<=..[^s])s$/, ""));
}
