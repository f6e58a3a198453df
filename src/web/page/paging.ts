import { ToolError } from "../../run/errors.js";
import { RESULT_LIMIT, shorten } from "../../run/output.js";
import type { WebPage } from "./cache.js";

/** Leaves room in a result for the heading and the notes. */
export const PART_SIZE = RESULT_LIMIT - 3000;

type Shown = Pick<WebPage, "url" | "title" | "text" | "notes">;

/** One part of a page under its heading, with the true total and the call that gives the next part. */
export function showPart(page: Shown, offset: number, next: string): string {
  const { url, text } = page;
  if (offset > 0 && offset >= text.length) {
    throw new ToolError(
      `Offset ${offset} is past the end of ${url}, which has ${text.length} characters. Give a smaller offset.`,
    );
  }
  const end = partEnd(text, offset);
  const rest = end < text.length ? `For more, call ${next} with offset ${end}.` : "That is the end.";
  const footer = end - offset < text.length ? `\n\n[Characters ${offset} to ${end} of ${text.length}. ${rest}]` : "";
  return `${headingOf(page)}\n\n${text.slice(offset, end) || "The page has no text."}${footer}`;
}

export function headingOf({ url, title, notes }: Shown): string {
  const lines = [
    title && `Title: ${shorten(title, 200)}`,
    `URL: ${shorten(url, 1000)}`,
    notes.length > 0 && `Note: ${shorten(notes.join(" "), 1400)}`,
  ];
  return lines.filter(Boolean).join("\n");
}

/** A part ends with a line if it can, else with a word, and never inside a character. */
function partEnd(text: string, offset: number): number {
  const limit = offset + PART_SIZE;
  if (limit >= text.length) return text.length;
  const ends = ["\n", " "].map((mark) => text.lastIndexOf(mark, limit - 1) + 1);
  const splitsCharacter = (text.codePointAt(limit - 1) ?? 0) > 0xffff;
  return ends.find((end) => end > limit - PART_SIZE / 10) ?? limit - Number(splitsCharacter);
}
