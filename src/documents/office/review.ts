import { shorten } from "../../run/output.js";
import { listUnder, paragraphs } from "../compose.js";
import type { Content } from "../reader.js";

/** A comment, or a tracked change. */
export interface Annotation {
  text: string;
  author?: string;
  date?: string;
}

interface Review {
  headersAndFooters: string[];
  comments: (Annotation & { on?: string })[];
  changes: (Annotation & { inserted: boolean })[];
  /** Words with the reading that is printed above them, which within a sentence would break it up. */
  ruby: string[][];
}

/** A text document's body, followed by its page headers and footers, ruby text, comments and tracked changes. */
export function withReview(body: string, { headersAndFooters, comments, changes, ruby }: Review): Content {
  const margins = [...new Set(headersAndFooters)].filter((text) => /\p{L}/u.test(text));
  const commentLines = comments.map(
    ({ on, ...comment }) => `${authorAndDate(comment)}${on ? `, on "${shorten(on, 120)}"` : ""}: ${comment.text}`,
  );
  const changeLines = changes
    .filter(({ text }) => text)
    .map((change) => `${authorAndDate(change)} ${change.inserted ? "inserted" : "deleted"}: ${change.text}`);
  const text = paragraphs(
    body,
    listUnder("## Page headers and footers", margins),
    listUnder("## Ruby text", [...new Set(ruby.map(([word, reading]) => `${word} (${reading})`))]),
    listUnder("## Comments", commentLines),
    listUnder("## Tracked changes", changeLines),
  );
  const note = "It has tracked changes. The text is as if all were accepted, and they are listed at its end.";
  return { text, places: [], notes: changeLines.length ? [note] : [] };
}

function authorAndDate({ author, date }: Annotation): string {
  return `${author || "Someone"}${date ? ` (${date.slice(0, 10)})` : ""}`;
}

/** For .doc and RTF, of which only the body and its footnotes are read. */
export function oldFormatNotes(hasDeletions: boolean): string[] {
  const deletions = hasDeletions ? ["It has tracked changes. Deleted text is ~~struck through~~."] : [];
  return [
    ...deletions,
    "Comments, page headers, tick boxes and embedded files are not read from this format, but are from .docx.",
  ];
}
