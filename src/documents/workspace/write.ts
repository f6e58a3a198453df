import { chmodSync, existsSync, mkdirSync, readdirSync, renameSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf, stopsRun, ToolError } from "../../run/errors.js";
import { writeAtomically } from "../../run/files.js";
import { type Step, touchesOf } from "../../run/step.js";
import { showSize } from "../../run/text.js";
import { isUnder, resolvePath, type WorkspacePath } from "../../run/workspace.js";
import { type FoundFile, whyNoFile } from "./find.js";

const NOT_TEXT = /\.(docx|xlsx|pptx|pdf|parquet)$/i;

export function writeText(step: Step, given: string, content: string): string {
  if (NOT_TEXT.test(given)) {
    throw new ToolError(`${given} would be plain text under a false name. Write .md or .csv, then use file_convert.`);
  }
  const place = findTarget(step, given);
  const warning = replaceFile(step, place, content);
  return `Wrote ${place.path} (${showSize(Buffer.byteLength(content))}).${warning}`;
}

/** A path at which the step may put a file. */
export function findTarget(step: Step, given: string): WorkspacePath {
  const place = resolvePath(step, given, "write");
  const stats = statSync(place.real, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw new ToolError(whyNoFile(step, given, place));
  return place;
}

/** Like `findTarget`, for a converted copy, which may lack much of its original and so must not replace it. */
export function findCopyTarget(step: Step, given: string, original: FoundFile): WorkspacePath {
  const place = findTarget(step, given);
  if (place.real === original.real) throw new ToolError(`${given} is the file to convert. Give the copy another name.`);
  return place;
}

/** Replaces a file in one move and keeps its mode. Returns a warning for the model, or "". */
export function replaceFile(step: Step, place: WorkspacePath, content: string | Uint8Array): string {
  return change(step, place, (mode) => writeAtomically(place.real, content, mode));
}

/** Like `replaceFile`, for content that is already in a file of the run folder. */
export function moveInto(step: Step, place: WorkspacePath, draft: string): string {
  return change(step, place, (mode) => {
    if (mode !== undefined) chmodSync(draft, mode);
    mkdirSync(dirname(place.real), { recursive: true });
    renameSync(draft, place.real);
  });
}

function change(step: Step, place: WorkspacePath, write: (mode?: number) => void): string {
  const before = statSync(place.real, { throwIfNoEntry: false });
  try {
    step.run.folder.guard(() => write(before?.mode));
  } catch (error) {
    if (stopsRun(error) || !codeOf(error)) throw error;
    throw new ToolError(`${place.path} cannot be written (${codeOf(error)}). Write under ${step.out}/ instead.`);
  }
  return before ? warnOfOverwrite(step, place.path) : "";
}

/** Warns the run if a changed file is another step's. Returns the warning for the model, or "". */
export function warnOfOverwrite(step: Step, path: string): string {
  const owner = isUnder(path, step.out) ? undefined : otherWriter(step, path);
  if (!owner) return "";
  step.run.warn("overwritten-file", `Step ${step.id} changed ${path}, a file of step ${owner}.`);
  return ` Warning: this changed a file of step ${owner}. Keep your own files under ${step.out}/.`;
}

/** The step whose record shows that it wrote the file, or else the one whose folder holds it. */
function otherWriter(step: Step, path: string): string | undefined {
  const { folder } = step.run;
  const ids = existsSync(folder.path("steps")) ? readdirSync(folder.path("steps")) : [];
  const wrote = (id: string): boolean =>
    touchesOf(folder, id).some((touch) => touch.how === "write" && touch.path === path);
  const home = /^out\/([^/]+)\//.exec(path)?.[1];
  return ids.find((id) => id !== step.id && (id === home || wrote(id)));
}
