import { existsSync } from "node:fs";
import { profileFor } from "../../model/profile.js";
import { ToolError } from "../../run/errors.js";
import type { Step } from "../../run/step.js";
import { counted, showSize } from "../../run/text.js";
import { canSee, resolvePath } from "../../run/workspace.js";
import { type FoundFile, listFolder, whyNoFile } from "./find.js";

/** Every file under a folder or, where they are too many, its own files and a line for each folder in it. */
export function listFiles(step: Step, given: string, offset: number): string {
  const page = profileFor(step.run, step.kind).shown.entries;
  const place = resolvePath(step, given, "list");
  const { files, others } = listFolder(step.run.workspace, place.path, step);
  if (files.length + others.length === 0) {
    if (!canSee(step, place.path)) return `${given} holds no files that this step may use.`;
    if (!existsSync(place.real)) throw new ToolError(whyNoFile(step, given, place));
    return `${given} holds no files.`;
  }
  const lines = [
    ...(files.length > page ? byFolder(place.path, files) : files.map(showFile)),
    ...others.map((path) => `${path} (not a file that can be read)`),
  ];
  if (offset >= lines.length) {
    throw new ToolError(`Offset ${offset} is past the end of the list of ${given}. Give one below ${lines.length}.`);
  }
  const end = offset + page;
  const more = `[${lines.length - end} more entries. Go on with offset ${end}. To find a file by its words, use file_search.]`;
  const rest = end < lines.length ? [more] : [];
  return [`${place.path} holds ${showFiles(files)}.`, ...lines.slice(offset, end), ...rest].join("\n");
}

function byFolder(root: string, files: FoundFile[]): string[] {
  const { folders, own } = groupByEntry(root, files);
  return [...[...folders].map(([folder, held]) => `${folder} (${showFiles(held)})`), ...own.map(showFile)];
}

/** Sorts files into those directly in a folder, and those under each folder in it. */
export function groupByEntry(
  root: string,
  files: FoundFile[],
): { folders: Map<string, FoundFile[]>; own: FoundFile[] } {
  const start = root === "." ? 0 : root.length + 1;
  const folders = new Map<string, FoundFile[]>();
  const own: FoundFile[] = [];
  for (const file of files) {
    const folder = file.path.slice(0, file.path.indexOf("/", start) + 1);
    if (folder && !folders.has(folder)) folders.set(folder, []);
    (folders.get(folder) ?? own).push(file);
  }
  return { folders, own };
}

export function showFile(file: FoundFile): string {
  return `${file.path} (${showSize(file.size)})`;
}

export function showFiles(files: FoundFile[]): string {
  return `${counted(files.length, "file")}, ${showSize(files.reduce((sum, file) => sum + file.size, 0))}`;
}
