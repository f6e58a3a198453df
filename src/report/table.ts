import { decodeText } from "../documents/encoding.js";
import { readBytes } from "../documents/workspace/head.js";
import { escapeMarkdown } from "../markdown/parse.js";
import { shorten } from "../run/output.js";
import type { WorkspacePath } from "../run/workspace.js";

const MAX = { bytes: 1_000_000, rows: 30, columns: 60, cell: 200 };
const TYPED = " A model typed this file, and its figures were not checked.";
const NUMBER = /^[-+−(]?\p{Sc}?\d[\d.,\s]*(?:e[-+]?\d+)?[%)\p{Sc}]?$/iu;

/** The start of a CSV or TSV file as a Markdown table, with a line that names the file and what is left out. */
export function tableOf({ real, path }: WorkspacePath, isTyped: boolean, most = MAX.rows): string {
  const bytes = readBytes(real, 0, MAX.bytes + 1);
  const whole = bytes.length <= MAX.bytes;
  const lines = whole ? bytes : bytes.subarray(0, bytes.lastIndexOf("\n") + (bytes[0] === 0xff ? 2 : 1));
  const [head, ...rows] = parseRows(decodeText(lines)?.text ?? "");
  if (!head) return `*${escapeMarkdown(path)} holds no table.*`;
  const shown = rows.slice(0, most);
  const width = Math.max(head.length, ...shown.map((row) => row.length));
  const columns = Array.from({ length: Math.min(width, MAX.columns) }, (_, at) => at);
  const line = (cell: (at: number) => string): string => `| ${columns.map(cell).join(" | ")} |`;
  const isNumeric = (at: number): boolean => shown.every((row) => NUMBER.test(row[at]?.trim() || "0"));
  const parts = [
    rows.length > shown.length && `first ${shown.length} of ${whole ? "" : "over "}${rows.length} rows`,
    width > columns.length && `first ${columns.length} of ${width} columns`,
  ].filter(Boolean);
  return [
    line((at) => cellOf(head[at])),
    line((at) => (isNumeric(at) ? "--:" : "---")),
    ...shown.map((row) => line((at) => cellOf(row[at]))),
    `\n*Shown as it stands in ${[escapeMarkdown(path), ...parts].join(", ")}.${isTyped ? TYPED : ""}*`,
  ].join("\n");
}

/** A word joiner keeps a cell such as `[1]` from being taken for a citation. */
export function cellOf(cell = ""): string {
  return escapeMarkdown(shorten(cell, MAX.cell).replace(/\[(?=\d+\])/g, "[\u2060"));
}

/** The separator is the one that the first line has most of, outside quotes. */
function parseRows(text: string): string[][] {
  const first =
    text
      .trimStart()
      .replace(/"[^"]*"/g, "")
      .split(/[\r\n]/, 1)[0] ?? "";
  const [separator] = [",", ";", "\t"].sort((a, b) => first.split(b).length - first.split(a).length);
  const field = new RegExp(`(?:"([^"]*(?:""[^"]*)*)"|([^${separator}\\r\\n]*))(${separator}|\\r\\n?|\\n|$)`, "gy");
  const rows: string[][] = [[]];
  for (const [, quoted, bare = "", end] of text.matchAll(field)) {
    rows.at(-1)?.push(quoted?.replaceAll('""', '"') ?? bare);
    if (end !== separator) rows.push([]);
  }
  return rows.filter((row) => row.some((cell) => cell.trim()));
}
