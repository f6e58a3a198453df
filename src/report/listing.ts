import { decodeText } from "../documents/encoding.js";
import { readBytes } from "../documents/workspace/head.js";
import { escapeMarkdown } from "../markdown/parse.js";
import type { WorkspacePath } from "../run/workspace.js";

const MAX = { bytes: 40_000, lines: 300 };

/** The start of a file of code as a fenced block, with a line that says so if it goes on. */
export function listingOf({ real, path }: WorkspacePath, language: string): string {
  const bytes = readBytes(real, 0, MAX.bytes + 1);
  const isWhole = bytes.length <= MAX.bytes;
  const text = decodeText(isWhole ? bytes : bytes.subarray(0, bytes.lastIndexOf("\n") + 1))?.text.trimEnd();
  if (!text) return `*${escapeMarkdown(path)} holds no lines that can be shown.*`;
  const lines = text.split(/\r\n?|\n/);
  const shown = lines.slice(0, MAX.lines);
  const fence = "`".repeat(1 + Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length)));
  const isCut = !isWhole || shown.length < lines.length;
  const note = isCut ? `\n\n*The first ${shown.length} lines of ${escapeMarkdown(path)}, which goes on.*` : "";
  return `${fence}${language}\n${shown.join("\n")}\n${fence}${note}`;
}
