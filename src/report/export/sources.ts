import { cardOf } from "../../documents/card.js";
import { METHODS } from "../../evidence/references.js";
import { SourceLog } from "../../evidence/source-log.js";
import type { Headings } from "../../markdown/headings.js";
import type { FolderReader } from "../../run/folder.js";
import type { ReportParts } from "./parts.js";
import { type Reference, referencesOf } from "./references.js";

const QUOTE_LENGTH = 220;

/** A cited source as a document to send names it. */
export interface CitedSource {
  name: string;
  /** What tells it from the others, for a footnote. */
  shortName: string;
  url?: string;
  /** The name of its file, or the day on which it was opened. */
  detail?: string;
  notes: Note[];
}

/** One citation of a source. */
export interface Note {
  number: number;
  place: string;
  quote: string;
  /** The unit of its table, and whatever weakens it. */
  remarks: string[];
}

/** The citations by source, in order of first use. All that code computed counts as one source. */
export function citedSources(
  folder: FolderReader,
  parts: ReportParts,
  words: Headings,
  withoutPaths: (text: string) => string,
): CitedSource[] {
  const sourceLog = new SourceLog(folder);
  const sources = new Map<string, CitedSource>();
  const describe = ({ evidence, passage, name, url }: Reference): Omit<CitedSource, "notes"> => {
    const { kind, origin, stored } = evidence;
    if (kind === "computed") return { name: words.calculations, shortName: words.calculations };
    if (kind === "web") return { name, shortName: name, url, detail: passage?.at.slice(0, 10) };
    const file = withoutPaths(origin).replace(/^(?:inputs|out)\//, "");
    const text = passage ? sourceLog.textOf(stored).text : "";
    const card = cardOf({ text, title: passage?.title, places: [] });
    // The first line of a table or a note may be anything, so a title needs more to vouch for it.
    const isTitled = card.kind || passage?.title || /\.(?:pdf|docx?|odt|pptx?|md|html?)$/i.test(origin);
    if (!card.title || !isTitled) return { name: file, shortName: file };
    const title = inOwnCase(card.title, text);
    const facts = [card.kind?.replace(/^form/i, "Form"), card.kind && card.date];
    const [kindOf, date] = facts.map((fact) => (fact && !title.toLowerCase().includes(fact.toLowerCase()) ? fact : ""));
    const named = (when = ""): string => [title, kindOf, when].filter(Boolean).join(", ");
    return { name: named(date), shortName: named(date?.match(/\d{4}/)?.[0]), detail: file };
  };
  for (const reference of referencesOf(folder, parts)) {
    const key = reference.evidence.kind === "computed" ? "" : reference.evidence.origin;
    const source = sources.get(key) ?? { ...describe(reference), notes: [] };
    const { id, stored } = reference.evidence;
    const spans = (reference.passage && parts.checks?.figures[id]) ?? [];
    const figures = spans.map(({ start, end }) => sourceLog.textOf(stored).text.slice(start, end));
    source.notes.push(noteOf(reference, withoutPaths(quoteOf(reference, figures)), words));
    sources.set(key, source);
  }
  const all = [...sources.values()];
  return all.map((source) => {
    const isAmbiguous = all.some((other) => other !== source && other.shortName === source.shortName);
    return isAmbiguous ? { ...source, shortName: `${source.shortName} (${source.url ?? source.detail})` } : source;
  });
}

/** A cover has its title in capitals, and the text after it shows how it is usually written. */
function inOwnCase(title: string, text: string): string {
  if (/\p{Ll}/u.test(title)) return title;
  const mentions = text.match(new RegExp(title.replace(/[^\p{L}\d ]/gu, "."), "giu")) ?? [];
  return mentions.find((mention) => /^\P{Ll}.*\p{Ll}/u.test(mention)) ?? title;
}

function noteOf(reference: Reference, quote: string, words: Headings): Note {
  const { number, evidence, passage } = reference;
  const place = evidence.kind === "computed" ? "" : (evidence.place ?? "");
  return {
    number,
    place: place.replace(/^page (?=\d)/, `${words.page}\u00A0`).replace(/^line (?=\d)/, `${words.line}\u00A0`),
    quote,
    remarks: [
      passage?.table?.unit?.replace(/^\((.*)\)$/, "$1"),
      passage?.method && METHODS[passage.method],
      passage?.ownWork,
      evidence.outdated && "older than an input that has been replaced",
      !passage && "no longer in the stored source",
    ].flatMap((remark) => remark || []),
  };
}

/** Of a long quote, the lines or sentences that hold the figures that the report took, with the gaps shown. */
function quoteOf(reference: Reference, figures: string[]): string {
  const cells = usedCells(reference);
  if (cells) return abridged(cells, 2 * QUOTE_LENGTH);
  const { evidence, words, passage } = reference;
  const whole = evidence.kind === "computed" && !passage?.table ? evidence.quote.trim() : words;
  const pieces = whole.split(/\s*\n\s*|(?<=\p{Ll}{3}\.|\d\.) (?=\p{Lu})/u);
  const isUsed = (piece: string): boolean => figures.some((figure) => piece.includes(figure));
  if (whole.length <= QUOTE_LENGTH || !pieces.some(isUsed))
    return abridged(whole.replace(/\s*\n\s*/g, "; "), QUOTE_LENGTH);
  const kept = pieces.map((piece) => (isUsed(piece) ? piece : "…")).join(whole.includes("\n") ? "; " : " ");
  return abridged(kept.replace(/(?:;? ?…;? ?)+/g, " … ").trim(), 2 * QUOTE_LENGTH);
}

/** Of a table, the figures that the report took, each with its row's label and its column's heading. */
function usedCells({ passage }: Reference): string {
  const { rows = [], headings = [] } = passage?.table?.holdsQuote ? passage.table : {};
  const lines = rows.flatMap(([label, ...cells]) => {
    const figures = cells.flatMap(({ text, used }, at) =>
      used ? [headings[at + 1], text].filter(Boolean).join(": ") : [],
    );
    return figures.length > 0 ? [label?.text, ...figures].filter(Boolean).join(" · ") : [];
  });
  return lines.join("; ").replace(/\s+/g, " ");
}

/** Cut before a word, so that no figure loses digits or its unit. */
function abridged(quote: string, most: number): string {
  if (quote.length <= most) return quote;
  const start = quote.slice(0, most);
  return `${/^.{100,}(?:[;。](?= |\P{N})|\p{L}(?= ))/u.exec(start)?.[0] ?? start.replace(/[\d.,\s]+$/, "")} …`;
}
