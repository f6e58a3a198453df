import { existsSync } from "node:fs";
import { methodAt } from "../documents/types.js";
import { type Evidence, OWN_WORK } from "../run/result.js";
import { type TableExcerpt, tableExcerptOf } from "./excerpt.js";
import type { Span } from "./language.js";
import { codeUsedFor } from "./lineage.js";
import { locateQuote } from "./locate.js";
import { withoutLinks } from "./quotes/markup.js";
import type { Source, SourceLog } from "./source-log.js";

const CONTEXT = 260;
const LINES_BEFORE = 7;

export interface Passage extends Pick<Source, "title" | "method" | "at"> {
  before: string;
  /** As the source has it. */
  quote: string;
  after: string;
  /** The code behind computed output, with the earlier statements and files that it rests on. */
  code?: string;
  /** What kind of a step's own work it is, in words. */
  ownWork?: string;
  /** Its document and section and, in a table, its unit. */
  caption?: string;
  table?: TableExcerpt;
  /** Its page in a PDF that can be opened: at `path` in the workspace, or else at the evidence's URL. */
  pdf?: { page: number; path?: string };
}

/**
 * An evidence entry's quote with the text around it, unless the stored source no longer has it. `figures` are the
 * offsets in the source of the figures that a report took.
 */
export function passageOf(sourceLog: SourceLog, evidence: Evidence, figures: Span[] = []): Passage | undefined {
  const located = locateQuote(sourceLog, evidence);
  if (!located) return undefined;
  const { source, span } = located;
  const from = Math.max(0, span.start - 4 * CONTEXT);
  const raw = located.text.text.slice(from, span.end + 4 * CONTEXT);
  const isComputed = source.kind === "computed";
  const text = isComputed ? raw : withoutLinks(raw).replace(/^#{1,6} /gm, (marks) => "\0".repeat(marks.length));
  const part = (start: number, end?: number): string => text.slice(start, end).replaceAll("\0", "");
  const [before, after] = [part(0, span.start - from), part(span.end - from)];
  const table = tableExcerptOf(located, figures);
  return {
    before: shortenBefore(before),
    quote: part(span.start - from, span.end - from),
    after: after.length > CONTEXT ? `${after.slice(0, CONTEXT).replace(/\s\S{0,30}$/, "")} …` : after,
    title: source.title,
    method: methodAt(source, span.start, span.end),
    at: source.at,
    code: isComputed ? codeUsedFor(sourceLog, source).join("\n") : undefined,
    ownWork: evidence.ownWork && OWN_WORK[evidence.ownWork],
    caption: table ? captionOf(evidence, table) : evidence.context,
    table,
    pdf: pdfPageOf(sourceLog, evidence),
  };
}

/** The evidence's context without the headings, which the table shows, and with the unit. */
function captionOf({ context = "" }: Evidence, { unit = "" }: TableExcerpt): string | undefined {
  const above = context.replace(/(?:^|; )columns: .*$/s, "");
  return [above, above.includes(unit) ? "" : unit].filter(Boolean).join("; ") || undefined;
}

function pdfPageOf({ folder }: SourceLog, { kind, origin, place = "" }: Evidence): Passage["pdf"] {
  const page = Number(/^page (\d+)$/.exec(place)?.[1]);
  if (page && kind === "web" && /^https?:/.test(origin)) return { page };
  return page && /\.pdf$/i.test(origin) && existsSync(folder.path(`workspace/${origin}`))
    ? { page, path: origin }
    : undefined;
}

/** Keeps so little text that the quote shows on a phone without scrolling. */
function shortenBefore(before: string): string {
  const near = before.length > CONTEXT ? before.slice(-CONTEXT).replace(/^\S{0,30}\s/, "") : before;
  const kept = near.split("\n").slice(-LINES_BEFORE).join("\n");
  return kept === before ? before : `…${before.at(-kept.length - 1) === "\n" ? "\n" : " "}${kept}`;
}
