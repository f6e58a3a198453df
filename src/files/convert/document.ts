import { posix } from "node:path";
import { markdownTable } from "../../documents/compose.js";
import { megabytes } from "../../documents/limits.js";
import { readDocument } from "../../documents/read.js";
import { openGrid } from "../../documents/tables/open.js";
import { Unreadable } from "../../documents/types.js";
import type { FoundFile } from "../../documents/workspace/find.js";
import { escapeMarkdown } from "../../markdown/parse.js";
import type { FindImage } from "../../report/export/images.js";
import { findFile as findAddressed, imageType, isTable, percentEncode } from "../../report/files.js";
import { messageOf, stopsRun, ToolError, UsageError } from "../../run/errors.js";
import type { Step } from "../../run/step.js";
import { canSee } from "../../run/workspace.js";

interface Converted {
  content: string | Uint8Array;
  /** What the copy lacks, or may have wrong. */
  notes: string[];
}

export type Converter = (step: Step, file: FoundFile, page?: number) => Promise<Converted>;

type Render = (markdown: string, findImage: FindImage) => Promise<Uint8Array>;

const TABLE_BYTES = 2 * 1024 * 1024;

export const toDocx: Converter = async (step, file) =>
  rendered(step, file, (await import("../../report/export/docx.js")).markdownToDocx);

export const toPdf: Converter = async (step, file) => {
  const { markdownToPdf } = await import("../../report/export/pdf.js");
  return rendered(step, file, (markdown, findImage) =>
    markdownToPdf(step.run, markdown, findImage).catch((error) => {
      // A machine without a browser fails this conversion, not the run.
      if (step.run.toolSignal.aborted || (stopsRun(error) && !(error instanceof UsageError))) throw error;
      throw new ToolError(`${file.path} was not printed as a PDF: ${messageOf(error)} Convert it to .docx instead.`);
    }),
  );
};

export async function toMarkdown(
  step: Step,
  file: FoundFile,
): Promise<Converted & { content: string; format: string }> {
  if (isTable(file.path)) return { ...(await wholeTable(file)), format: "table" };
  const { text, format, notes } = await readDocument(step.run, file.real, file.path);
  return { content: `${text.trimEnd()}\n`, format, notes };
}

async function wholeTable(found: FoundFile): Promise<{ content: string; notes: string[] }> {
  if (found.size > TABLE_BYTES) {
    const sizes = `${found.path} is ${megabytes(found.size)}, and a table in a document may be ${megabytes(TABLE_BYTES)}`;
    throw new ToolError(`${sizes}. Convert it to .xlsx, or pick rows with file_query.`);
  }
  const grid = await openGrid({ ...found, options: {} }).catch((error) => {
    throw error instanceof ToolError ? new Unreadable(found.path, error.message) : error;
  });
  const rows = Array.from(grid.rows(), ({ cells }) =>
    cells.map((cell) => escapeMarkdown(`${cell}`).replaceAll("\\|", "|")),
  );
  return { content: `${markdownTable(rows.filter((row) => row.some(Boolean)))}\n`, notes: [`Read as ${grid.format}.`] };
}

async function rendered(step: Step, file: FoundFile, render: Render): Promise<Converted> {
  const picture = `![](${posix.basename(file.path).replace(/[^\w.-]/gu, percentEncode)})`;
  const { content, format, notes } = imageType(file.path)
    ? { content: picture, format: "text", notes: [] }
    : await toMarkdown(step, file);
  const missing = new Set<string>();
  const findImage: FindImage = (address) => {
    const real = imageAt(step, file, address);
    if (!real) missing.add(`The image ${address} was not found, and is left out.`);
    return real;
  };
  const markdown = content.replace(/^\|.*/gm, (row) => row.replace(/(?<!\\)<br ?\/?>/g, " "));
  const bytes = await render(markdown, findImage);
  const layout =
    format === "text" || format === "table" ? [] : ["Its text and tables are kept, but not its layout or pictures."];
  return { content: bytes, notes: [...notes, ...layout, ...missing] };
}

/** An image that a document names, beside it or from the workspace, if the step may see it. */
function imageAt(step: Step, file: FoundFile, address: string): string | undefined {
  const found = [posix.join(posix.dirname(file.path), address), address]
    .map((path) => findAddressed(step.run.workspace, path))
    .find((image) => image && canSee(step, image.path));
  if (found) step.touch("read", found.path);
  return found?.real;
}
