import { shorten } from "../../run/output.js";
import type { Warning } from "../../run/result.js";
import { blankSpans, type Span, spansWithin } from "../language.js";
import { normalizedUrlsOf, normalizeUrl } from "../url.js";
import { inventedAuthors, inventedQuotations } from "./attributions.js";
import { type Citation, type CitationStyle, inventedListTitles, readCitations, superscriptMarks } from "./citations.js";
import { type Claim, readClaims, UNVERIFIED } from "./claims.js";
import type { CheckContext } from "./figure-checker.js";
import { type CheckedFigures, checkFigures } from "./figures.js";
import { type Formula, type Link, markOffset, type Prose, readProse } from "./prose.js";

export interface Fault extends Warning {
  /** The offset at which `[unverified]` is inserted. */
  at: number;
  /** What is wrong, without the words around it. */
  reason: string;
  /** The number as written, if the checker may class it as the writer's own or as following from the evidence. */
  mayBeOwn?: string;
}

export interface Inspection {
  citations: Citation[];
  formulas: Formula[];
  claims: Claim[];
  faults: Fault[];
  used: CheckedFigures["used"];
}

/** Every check of a writer's Markdown. The repair round, the finished report and `verify` all go through here. */
export async function inspect(markdown: string, context: CheckContext, style: CitationStyle): Promise<Inspection> {
  const prose = await readProse(markdown);
  const citations = readCitations(prose, style);
  const claims = await readClaims(prose, citations, context);
  const { faults: wrong, used } = await checkFigures(claims, context);
  const fault = (span: Span, code: string, message: string): Fault => ({
    code,
    message,
    reason: message,
    at: markOffset(prose, span),
  });
  const shown = ({ start, end }: Span): string => shorten(markdown.slice(start, end), 120);
  const faults = [
    ...citations.flatMap(({ end, faults }) =>
      faults.map((message) => ({ code: "unknown-citation", message, reason: message, at: end })),
    ),
    ...inventedListTitles(prose, citations).map((title) =>
      fault(title, "unknown-citation", "The writer added a reference list of its own, which code cannot check."),
    ),
    ...[...superscriptMarks(prose), ...inventedAuthors(prose, context)].map((span) =>
      fault(span, "unknown-citation", `${shown(span)} is a citation of the writer's own, not the id of any evidence.`),
    ),
    ...inventedQuotations(prose, citations, context).map((span) =>
      fault(span, "unverified-quote", `${shown(span)} is set as a quotation, but no source has those words.`),
    ),
    ...unopenedLinks(prose, citations, context).map((link) =>
      fault(link, "unvisited-link", `${shorten(link.url, 200)} was never opened in this run.`),
    ),
    ...wrong.map(({ figure: { span, formula, month }, reason, isWhole, mayBeOwn }) => {
      // The source may have the year, and lack only its month.
      const name = (month?.words ?? "") + shown(span);
      const said = isWhole ? reason : `${name} ${reason}`;
      const message = `${said}: “${excerpt(markdown, span, citations)}”`;
      return {
        ...fault(formula ?? span, "unsupported-number", message),
        reason: `${said}.`,
        mayBeOwn: mayBeOwn ? name : undefined,
      };
    }),
  ];
  return { citations, formulas: prose.formulas, claims, used, faults: faults.sort((a, b) => a.at - b.at) };
}

/** Drops duplicates, and every field but the code and the message. */
export function warningsOf(faults: Warning[]): Warning[] {
  return [...new Map(faults.map(({ code, message }) => [message, { code, message }])).values()];
}

/** The words around a span, without citations and marks, since those differ between a draft and its report. */
export function excerpt(markdown: string, span: Span, citations: Span[]): string {
  const side = (start: number, end: number): string => {
    const near = spansWithin(citations, { start, end }).map((one) => ({
      start: Math.max(0, one.start - start),
      end: one.end - start,
    }));
    const kept = blankSpans(markdown.slice(start, end), near, "\0").replaceAll("\0", "");
    return kept.replaceAll(UNVERIFIED, "").replace(/[ \t]+/g, " ");
  };
  const before =
    side(Math.max(0, span.start - 200), span.start)
      .split(/\n|(?<=[.!?。])\s/)
      .at(-1) ?? "";
  const after = side(span.end, span.end + 200).split(/\n|[.!?](?=\s|$)|。/)[0] ?? "";
  const words = `${before.replace(/^.+?(?=\s.{0,50}$)(?<=^.{20,})|^.+(?=.{70}$)/, "…")}${markdown.slice(span.start, span.end)}${after}`;
  return shorten(words.replace(/^[#>*\s|-]+(?=\S)(?<=\s)|\*\*/g, ""), 130);
}

/** Links to pages that the run never opened. A URL from the goal or from a quote is allowed. */
function unopenedLinks({ links }: Prose, citations: Span[], { sourceLog, goal, evidence }: CheckContext): Link[] {
  const remote = links.filter(
    (link) => /^(?:https?|ftp):|^\/\//i.test(link.url) && !citations.some(({ start }) => start === link.start),
  );
  if (!remote.length) return [];
  const stated =
    [goal, ...evidence.map(({ quote }) => quote)]
      .join("\n")
      .match(/(?<!\]\()(?:https?:\/\/|(?<!\/)www\.)[^\s<>"]*[^\s<>".,;:!?)]/g) ?? [];
  const known = new Set([...sourceLog.sources.flatMap(normalizedUrlsOf), ...stated.map(normalizeUrl)]);
  return remote.filter(({ url }) => !known.has(normalizeUrl(url)));
}
