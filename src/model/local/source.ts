import { closeSync, existsSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { UsageError } from "../../run/errors.js";
import type { Run } from "../../run/run.js";
import { cacheFolder, fetchModelFile, listRepository } from "./download.js";

/** It is small enough for a laptop, and was trained on the form of tool call that is used here. */
const DEFAULT_MODEL = "unsloth/Qwen3-4B-Instruct-2507-GGUF/Qwen3-4B-Instruct-2507-Q4_K_M.gguf";
const DEFAULT_QUANTISATION = "Q4_K_M";
/** Room for a step's work, while the default model and its cache stay near 5 GB of memory. */
const DEFAULT_WINDOW = 16_384;
const GGUF = /\.gguf$/i;
const ON_THE_HUB = /^(\w[\w.-]*\/\w[\w.-]*)(?:\/(.+\.gguf)|:(\w+))?$/i;
/** Parts of a split model, and the image projectors that lie beside a model. */
const NOT_A_WHOLE_MODEL = /-\d{5}-of-\d{5}\.gguf$|mmproj/i;

type Source = { path: string } | { repo: string; file: string } | { repo: string; quantisation?: string };

/** llama.cpp's server names its model after the file, so a bare `x.gguf` is local only if that file is here. */
export function isLocalModel(name: string): boolean {
  return /^local($|:)/.test(name) || (GGUF.test(name) && (/[/\\]/.test(name) || existsSync(name)));
}

/** The model's GGUF file, downloaded if need be. */
export async function modelFile(run: Run, name: string, signal: AbortSignal): Promise<string> {
  const present = presentModelFile(run, name);
  if (present) return present;
  const source = sourceOf(name);
  if ("path" in source) {
    throw new UsageError(
      `There is no model file at ${source.path}. Give --model local, the path of a GGUF file, ` +
        "or local:OWNER/REPOSITORY for one on Hugging Face.",
    );
  }
  if ("file" in source) return fetchModelFile(run, source.repo, source.file, signal);
  const files = (await listRepository(run, source.repo, signal)).filter(isWholeModel);
  const only = files.length === 1 && !source.quantisation ? files[0] : undefined;
  const file = only ?? quantised(files, source.quantisation);
  if (file) return fetchModelFile(run, source.repo, file, signal);
  throw new UsageError(
    files.length === 0
      ? `${source.repo} holds no model in one GGUF file. Name a repository that does; their names often end in -GGUF.`
      : `${source.repo} has no ${source.quantisation ?? DEFAULT_QUANTISATION} file. ` +
          `Give --model local:${source.repo}/FILE with one of: ${files.join(", ")}`,
  );
}

/** The tokens that a prompt and its reply may hold together. A model not yet downloaded may turn out to have fewer. */
export function localWindow(run: Run, name: string): number {
  const file = presentModelFile(run, name);
  return Math.min(run.settings.contextWindow ?? DEFAULT_WINDOW, (file && trainedWindow(file)) || Infinity);
}

/** The model's GGUF file, if it is on disk already. */
function presentModelFile(run: Run, name: string): string | undefined {
  const source = sourceOf(name);
  if ("path" in source) return isFile(source.path) ? source.path : undefined;
  const folder = cacheFolder(run, source.repo);
  if (!existsSync(folder)) return undefined;
  const cached = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter(isWholeModel);
  const file =
    "file" in source
      ? source.file
      : (quantised(cached, source.quantisation) ?? (source.quantisation ? undefined : cached.sort()[0]));
  return file && isFile(join(folder, file)) ? join(folder, file) : undefined;
}

/** The window that a model was trained on. Its key comes early in the header, with type 4, a 32-bit number. */
function trainedWindow(file: string): number | undefined {
  const key = Buffer.from(".context_length\x04\0\0\0");
  const header = Buffer.alloc(65_536);
  const descriptor = openSync(file, "r");
  try {
    readSync(descriptor, header);
  } finally {
    closeSync(descriptor);
  }
  const at = header.subarray(0, -4).indexOf(key);
  return at < 0 ? undefined : header.readUInt32LE(at + key.length);
}

function sourceOf(name: string): Source {
  const given = name === "local" ? DEFAULT_MODEL : name.replace(/^local:/, "");
  const [, repo, file, quantisation] = ON_THE_HUB.exec(given) ?? [];
  if (given === name || !repo || isFile(given) || GGUF.test(repo)) return { path: resolve(given) };
  return file ? { repo, file } : { repo, quantisation };
}

/** The shortest name wins, so that `Q8_0` is not taken for a variant such as `UD-Q8_0`. */
function quantised(files: string[], quantisation = DEFAULT_QUANTISATION): string | undefined {
  const ending = new RegExp(`[._-]${quantisation}\\.gguf$`, "i");
  return files.filter((file) => ending.test(file)).sort((a, b) => a.length - b.length)[0];
}

function isWholeModel(file: string): boolean {
  return GGUF.test(file) && !NOT_A_WHOLE_MODEL.test(file);
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}
