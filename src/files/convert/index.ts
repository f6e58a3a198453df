import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { extname, join } from "node:path";
import type { PictureFormat } from "../../documents/pages/picture.js";
import { pictureOf } from "../../documents/picture.js";
import { EXPORT_FORMATS, type ExportFormat, openCache, runJob } from "../../documents/tables/job.js";
import { parseTableName } from "../../documents/tables/options.js";
import { findFile } from "../../documents/workspace/find.js";
import { findCopyTarget, findTarget, moveInto, replaceFile } from "../../documents/workspace/write.js";
import { ToolError } from "../../run/errors.js";
import type { Step } from "../../run/step.js";
import { showSize } from "../../run/text.js";
import { type Converter, toDocx, toMarkdown, toPdf } from "./document.js";

const CONVERTERS = new Map<string, Converter>([
  ["md", toMarkdown],
  ["txt", toMarkdown],
  ["docx", toDocx],
  ["pdf", toPdf],
  ["png", toImage("png")],
  ["jpg", toImage("jpeg")],
  ["jpeg", toImage("jpeg")],
  ["webp", toImage("webp")],
  ["gif", toImage("gif")],
  ["tif", toImage("tiff")],
  ["tiff", toImage("tiff")],
  ["avif", toImage("avif")],
]);

/** Writes a file in the format that the extension of `to` names, and returns the result for the model. */
export async function convertFile(step: Step, from: string, to: string, page?: number): Promise<string> {
  const extension = extname(to).slice(1).toLowerCase();
  const tableFormat = EXPORT_FORMATS.find((format) => format === extension);
  if (tableFormat) return convertTable(step, from, to, tableFormat);
  const convert = CONVERTERS.get(extension);
  if (!convert) {
    const known = [...CONVERTERS.keys(), ...EXPORT_FORMATS].join(", .");
    throw new ToolError(`${to} names no format that can be written. End it with one of .${known}.`);
  }
  const file = findFile(step, from);
  const { path } = findCopyTarget(step, to, file);
  const { content, notes } = await convert(step, file, page);
  step.run.toolSignal.throwIfAborted();
  // A command may have changed a link in the target's path meanwhile, so it is resolved again.
  const warning = replaceFile(step, findTarget(step, to), content);
  return [`Wrote ${path} (${showSize(Buffer.byteLength(content))}).${warning}`, ...notes].join("\n");
}

/**
 * Writes a table in another format, and returns the result for the model. Both paths are
 * as a model gave them, and `from` may state its reading, as in `book.xlsx#sheet=Sales`.
 */
async function convertTable(step: Step, from: string, to: string, format: ExportFormat): Promise<string> {
  const { path, options } = parseTableName(from);
  const file = { ...findFile(step, path), options };
  const place = findCopyTarget(step, to, file);
  const target = `${randomUUID()}.${format}`;
  const draft = join(step.run.use(openCache), target);
  try {
    const [summary] = await runJob(step.run, { type: "convert", file, format, target });
    return `Wrote ${place.path}.${moveInto(step, findTarget(step, to), draft)}\n${summary}`;
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Converts an image, or one page of a PDF. */
function toImage(format: PictureFormat): Converter {
  return async ({ run }, file, page = 1) => {
    const { bytes, pages } = await pictureOf(run, file.real, file.path, { page, format });
    return { content: bytes, notes: pages > 1 ? [`It shows page ${page} of ${pages}. Give page for another.`] : [] };
  };
}
