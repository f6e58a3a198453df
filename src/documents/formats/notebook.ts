import { stripVTControlCharacters } from "node:util";
import { z } from "zod";
import { fenced, joinSections, paragraphs } from "../compose.js";
import { wholePage } from "../html.js";
import type { Reader } from "../reader.js";
import { plainText } from "./text.js";

const lines = z.union([z.string(), z.array(z.string()).transform((parts) => parts.join(""))]).nullish();

const outputSchema = z.object({
  text: lines,
  ename: z.string().optional(),
  evalue: z.string().optional(),
  data: z.looseObject({ "text/plain": lines, "text/markdown": lines, "text/html": lines }).optional(),
});

const cellsSchema = z.array(
  z.object({ cell_type: z.string(), source: lines, input: lines, outputs: z.array(outputSchema).nullish() }),
);

/** Format 4 has `cells`; format 3 keeps them in `worksheets`, with code under `input`. */
const notebookSchema = z.object({
  cells: cellsSchema.optional(),
  worksheets: z.array(z.object({ cells: cellsSchema })).optional(),
  metadata: z.object({ language_info: z.object({ name: z.string().optional() }).optional() }).nullish(),
});

export const read: Reader = async (input) => {
  const { cells, worksheets = [], metadata } = notebookSchema.parse(JSON.parse(toStrictJson(plainText(input).text)));
  const sections = (cells ?? worksheets.flatMap((sheet) => sheet.cells)).map(async (cell, at) => {
    const source = cell.source ?? cell.input ?? "";
    const outputs = paragraphs(...(await Promise.all((cell.outputs ?? []).map(outputText))));
    const body = cell.cell_type === "code" && source.trim() ? fenced(source, metadata?.language_info?.name) : source;
    return { label: `cell ${at + 1}`, text: paragraphs(body, outputs && `Output:\n${fenced(outputs)}`) };
  });
  return joinSections(await Promise.all(sections));
};

/** Python writes NaN and Infinity into JSON, and editing by hand can leave a trailing comma. */
function toStrictJson(json: string): string {
  const stringOrIrregular = /("[^"\\]*(?:\\.[^"\\]*)*")|(NaN|-?Infinity)|,(?=\s*[\]}])/g;
  return json.replace(stringOrIrregular, (_, text, odd) => text ?? (odd ? "null" : ""));
}

async function outputText({ text, ename, evalue, data = {} }: z.infer<typeof outputSchema>): Promise<string> {
  if (ename) return `${ename}: ${evalue}`;
  if (Object.keys(data).some((type) => type.startsWith("image/"))) return "[a picture]";
  const rich = data["text/markdown"] ?? (data["text/html"] && (await wholePage(data["text/html"])).markdown);
  return stripVTControlCharacters(text ?? (rich || data["text/plain"]) ?? "");
}
