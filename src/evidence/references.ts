import { methodAt } from "../documents/types.js";
import { escapeMarkdown } from "../markdown/parse.js";
import { shorten } from "../run/output.js";
import { type Evidence, OWN_WORK, stepOf } from "../run/result.js";
import { locateQuote } from "./locate.js";
import { withoutLinks } from "./quotes/markup.js";
import type { SourceLog } from "./source-log.js";

/** Labels for the ways of reading a text that may introduce errors. */
export const METHODS = { ocr: "read by OCR", transcript: "from a transcript" };
/** Longer code is unreadable on one line. The page and the evidence entry hold all of it. */
const CODE_SHOWN = 160;

/** One entry of the reference list, on one line: the origin, the place and the quote, all as plain text. */
export function referenceLine(sourceLog: SourceLog, evidence: Evidence, number: number): string {
  const { kind, origin, place, context } = evidence;
  const [source] = sourceLog.sourcesOf(evidence);
  const title = source?.title && `${escapeMarkdown(shorten(source.title, 150))}, `;
  const names = {
    web: `${title ?? ""}${/^https?:\/\//.test(origin) ? `<${origin.replace(/[\s<>]/g, encodeURIComponent)}>` : asCode(origin)}`,
    document: asCode(origin),
    computed: `Computed in step ${escapeMarkdown(stepOf(evidence))}${origin.length > CODE_SHOWN ? "" : `, ${asCode(origin)}`}`,
  };
  const span = source?.places?.some(({ method }) => method) ? locateQuote(sourceLog, evidence)?.span : undefined;
  const method = source && span ? methodAt(source, span.start, span.end) : source?.method;
  const details = [
    kind !== "computed" && place && escapeMarkdown(place),
    context && escapeMarkdown(`(${context})`),
    method && METHODS[method],
    evidence.ownWork && OWN_WORK[evidence.ownWork],
  ];
  return `${number}. ${[names[kind], ...details].filter(Boolean).join(", ")}: “${escapeMarkdown(quoteText(evidence))}”`;
}

/** A quote as a reference shows it: without the syntax of links, and without the outer bars of a table's row. */
export function quoteText({ kind, quote }: Evidence): string {
  const words = kind === "computed" ? quote : withoutLinks(quote).replaceAll("\0", "");
  return words.replace(/^\|\s+|\s\|$/g, "");
}

function asCode(text: string): string {
  const fence = "`".repeat(1 + Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)));
  const pad = fence.length > 1 ? " " : "";
  return `${fence}${pad}${text.replace(/\s+/g, " ")}${pad}${fence}`;
}
