import type { Claim, FigureClaim } from "./claims.js";
import { amountsOf, wordsBetween } from "./periods.js";

const UP = String.raw`r[io]se[ns]?|rising|gr[eo]w(?:s|n|ing|th)?|increas\w+|climb\w*|jump\w*|gain(?:ed|ing)?|surg(?:e[ds]?|ing)|soar\w*|advanced|strengthened|expand\w+|widen\w*|doubled|tripled|up|higher`;
const DOWN = String.raw`f[ae]ll(?:s|en|ing)?|declin\w+|decreas\w+|drop(?:s|ped|ping)?|shr[aiu]nk\w*|slip(?:ped)?|slid|dip(?:ped)?|plung\w+|sank|weakened|cut|contracted|eased|narrow(?:ed|ing)|reduc(?:ed|tion)|halved|tumbled|down|lower`;
const DIRECTION = new RegExp(
  String.raw`(?<!\b(?:not|n['’]t|no|ma[dk]es?|set|broken?|written|wrote|paid) )\b(?:(${UP})|${DOWN})\b(?!-)`,
  "gi",
);
const SIGN = String.raw`(?:about |around |roughly |nearly |just )?\W{0,3}[A-Z]{0,3}\W{0,2}$`;
const [FROM, TO] = [
  new RegExp(String.raw`\bfrom ${SIGN}`, "i"),
  new RegExp(String.raw`\b(?:to|reach(?:ed|ing)?) ${SIGN}`, "i"),
];
const COMPARED = new RegExp(String.raw`\b(?:from|than|on|over|against|versus) (?:the )?${SIGN}`, "i");

const NEW_CLAUSE = /[;|]|\b(?:while|but|whereas|although|though)\b|,(?= (?!from|to|by|in|at)\p{L}+ \p{L}+ )/u;
/** As in "lower costs", which says nothing of the amounts that follow. */
const ADJECTIVE =
  /\b(?:higher|lower|rising|falling|growing|declining) (?!from|to|by|than|in|at|on|\p{L}+ly\b)(?=\p{L})/giu;

export interface Direction {
  word: string;
  sign: 1 | -1;
}

/** Two amounts that a claim says one thing moved between. */
export interface Movement {
  from: FigureClaim;
  to: FigureClaim;
  direction?: Direction;
}

/** The one direction that these words give. */
export function directionIn(words: string): Direction | undefined {
  const found = [...words.replace(ADJECTIVE, "").matchAll(DIRECTION)].map(
    ([word, up]): Direction => ({ word, sign: up ? 1 : -1 }),
  );
  return found.every(({ sign }) => sign === found[0]?.sign) ? found.at(-1) : undefined;
}

/** The direction that stands next to an amount, as in "fell by 5%" or "a 5% rise". */
export function directionOf(claim: Claim, { span, figure }: FigureClaim): Direction | undefined {
  if (figure.sign) return { word: figure.sign, sign: figure.sign === "+" ? 1 : -1 };
  const before = /\p{L}+(?: (?:by|of|about|around|roughly|nearly|some|an?|another)\b)* ?\W{0,3}$/u.exec(
    wordsBetween(claim, span.start - 50, span.start),
  );
  const after =
    /^(?: points?)? (?:rise|fall|increase|decrease|decline|drop|gain|growth|higher|lower|above|below)\b/.exec(
      wordsBetween(claim, span.end, span.end + 30),
    );
  return directionIn(after?.[0].replace("above", "higher").replace("below", "lower") ?? before?.[0] ?? "");
}

/** "From 10 to 12", "to 12 from 10", "12, up from 10", or one direction and two amounts of different years. */
export function movementsOf(claim: Claim, periods: Map<FigureClaim, number>, amounts: FigureClaim[]): Movement[] {
  const leadOf = (at: number): string =>
    wordsBetween(claim, amounts[at - 1]?.span.end ?? claim.start, amounts[at]?.span.start ?? 0);
  return amounts.flatMap((second, at): Movement[] => {
    const first = amounts[at - 1];
    if (
      !first ||
      first.figure.percent !== second.figure.percent ||
      first.currency !== (second.currency ?? first.currency)
    )
      return [];
    const [lead, link] = [
      leadOf(at - 1)
        .split(NEW_CLAUSE)
        .at(-1) ?? "",
      leadOf(at),
    ];
    if (link.length > 70 || /[;|]|\b(?:and|while|but|whereas)\b/.test(link)) return [];
    const tail = amounts[at + 1] ? "" : wordsBetween(claim, second.span.end, claim.end);
    const near = (words: string): Direction | undefined => directionIn(words.slice(-60));
    if (FROM.test(lead) && TO.test(link)) {
      const direction =
        near(lead) ??
        (/^\W*from\b/i.test(lead) ? undefined : directionIn(/^\W*(?:in \d+\W*)?an? \w+/.exec(tail)?.[0] ?? ""));
      return [{ from: first, to: second, direction: direction ?? leadingDirection(claim, first) }];
    }
    if (COMPARED.test(link) && (TO.test(lead) || directionIn(link))) {
      return [
        { from: second, to: first, direction: directionIn(link) ?? near(lead) ?? leadingDirection(claim, first) },
      ];
    }
    const [one = 0, other = 0] = [periods.get(first), periods.get(second)];
    if (!one || !other || one === other) return [];
    const direction = amounts.length === 2 ? directionIn(`${lead} ${link} ${tail.split(NEW_CLAUSE)[0]}`) : undefined;
    // "Lower in 2023 than in 2022" speaks of the first amount, whichever year that is.
    const isThan = /\bthan\b/.test(link) && direction && /^(?:higher|lower)$/.test(direction.word);
    if (isThan) return [{ from: second, to: first, direction }];
    const isComparison = direction && /^(?:higher|lower|up|down)$/.test(direction.word);
    const [from, to] = one < other ? [first, second] : [second, first];
    return [{ from, to, direction: isComparison ? undefined : direction }];
  });
}

/** In "fell 5%, from 10 to 12", another amount stands between the verb and the movement. */
function leadingDirection(claim: Claim, first: FigureClaim): Direction | undefined {
  const all = amountsOf(claim);
  const change = all[all.indexOf(first) - 1];
  const link = change && wordsBetween(claim, change.span.end, first.span.start);
  return change && link && link.length < 40 && !/[;|]|\b(?:and|while|but|as)\b/.test(link)
    ? directionOf(claim, change)
    : undefined;
}

/** Why a movement goes against its own verb. Losses, ranks and signed figures can be said to move either way. */
export function wrongDirection(claim: Claim, { from, to, direction }: Movement): string | undefined {
  const isSigned = ({ figure, span }: FigureClaim): boolean =>
    figure.sign === "-" || /\(\W?$/.test(wordsBetween(claim, span.start - 2, span.start));
  const isOrdinal = /\d(?:st|nd|rd|th)\b|\b(?:rank\w*|place|position|negative|minus)\b/i.test(claim.words);
  // In "growth slowed from 13% to 1%", the percentages are the growth.
  const isRate =
    from.figure.percent && /^(?:growth|(?:in|de)creases?|declines?|reduction)$/i.test(direction?.word ?? "");
  if (!direction || isOrdinal || isRate || isSigned(from) || isSigned(to)) return undefined;
  // In "from 900 to 1.2 million" the first figure may or may not share the second's scale.
  const signs = from.figure.readings.flatMap((a) => to.figure.readings.map((b) => Math.sign(b.value - a.value)));
  if (signs.some((sign) => sign !== -direction.sign)) return undefined;
  return `“${direction.word}” does not fit a ${direction.sign > 0 ? "fall" : "rise"} from ${from.figure.digits} to ${to.figure.digits}`;
}
