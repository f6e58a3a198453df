import { type Passage, passageOf } from "../../evidence/passage.js";
import { METHODS, quoteText } from "../../evidence/references.js";
import { SourceLog } from "../../evidence/source-log.js";
import { isWebLink } from "../../markdown/parse.js";
import type { FolderReader } from "../../run/folder.js";
import { type Evidence, OWN_WORK, stepOf } from "../../run/result.js";
import type { ReportParts } from "./parts.js";

/** A quote of more rows is given as it stands, with the headings once. */
const MOST_ROWS = 8;

/** A citation as every export format shows it. */
export interface Reference {
  number: number;
  evidence: Evidence;
  /** The quote. In a table's rows, a line each, every cell follows its heading. */
  words: string;
  /** Its document and section and, in a table, its unit. */
  context?: string;
  name: string;
  url?: string;
  /** The place in the source, and how and when the source was read. */
  details: string[];
  /** Absent when the stored source no longer holds the quote. */
  passage?: Passage;
}

export function referencesOf(folder: FolderReader, { cited, checks }: ReportParts): Reference[] {
  const sourceLog = new SourceLog(folder);
  return cited.map((evidence, at) => {
    const { id, kind, origin, place } = evidence;
    const passage = passageOf(sourceLog, evidence, checks?.figures[id]);
    const computed = kind === "computed";
    const opened = kind === "web" && passage ? `opened ${passage.at.slice(0, 10)}` : "";
    return {
      number: at + 1,
      evidence,
      ...wordsOf(evidence, passage),
      name: computed ? `Computed in step ${stepOf(evidence)}` : (kind === "web" && passage?.title) || origin,
      url: kind === "web" && isWebLink(origin) ? origin : undefined,
      details: [
        computed ? (evidence.ownWork ? OWN_WORK[evidence.ownWork] : "") : (place ?? ""),
        passage?.method ? METHODS[passage.method] : "",
        opened,
      ].filter(Boolean),
      passage,
    };
  });
}

function wordsOf(evidence: Evidence, passage?: Passage): Pick<Reference, "words" | "context"> {
  const { table } = passage ?? {};
  if (!table) return { words: quoteText(evidence).replace(/\s+/g, " "), context: evidence.context };
  const rows = table.rows.filter((cells) => cells.some((cell) => cell.quoted));
  const isOneCell = rows.flat().filter((cell) => cell.quoted).length < 2;
  if (!table.holdsQuote || isOneCell || rows.length > MOST_ROWS)
    return { words: quoteText(evidence), context: evidence.context };
  const { headings, unit } = table;
  const isUnit = unit && headings[0]?.replace(unit, "").search(/\p{L}/u) === -1;
  const lines = rows.map((cells) =>
    cells.flatMap(({ text, quoted }, at) => {
      const heading = at === 0 && isUnit ? "" : headings[at];
      return text && (quoted || at === 0) ? `${heading ? `${heading}: ` : ""}${text}`.replaceAll("\n", " ") : [];
    }),
  );
  return { words: lines.map((cells) => cells.join(" · ")).join("\n"), context: passage?.caption };
}
