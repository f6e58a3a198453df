import { existsSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { parse } from "node:path";
import type { Download } from "playwright-core";
import { readDocument } from "../../documents/read.js";
import { Unreadable } from "../../documents/types.js";
import { addSource } from "../../evidence/sources.js";
import { ToolError } from "../../run/errors.js";
import { writeAtomically } from "../../run/files.js";
import type { Step } from "../../run/step.js";
import { unlessAborted } from "../../run/timeout.js";
import { locate, resolvePath, type WorkspacePath } from "../../run/workspace.js";
import { plainText } from "../markup.js";
import { deadline, maxBytes, timedOut, tooLarge } from "../net/request.js";
import { blockedPageOf } from "../page/blocked.js";
import { fetchUrl } from "../page/fetch.js";
import { fileNameOf, safeName } from "../page/file-name.js";
import { successfulHtml } from "../page/read.js";
import { pageUrl } from "../page/url.js";

/** Saves the file at a URL, with no browser. Says where it went. */
export async function downloadUrl(step: Step, url: URL): Promise<string> {
  const fetched = await fetchUrl(step, url);
  const html = successfulHtml(fetched);
  const blocked = html && blockedPageOf({ url: fetched.url.href, status: fetched.status, html, text: plainText(html) });
  if (blocked) throw blocked;
  return keepDownload(step, fileNameOf(fetched), fetched.body, pageUrl(fetched.url));
}

/** Saves a download that a page began. If a script generated the file, its origin is the page. */
export async function finishDownload(step: Step, download: Download): Promise<string> {
  const name = safeName(download.suggestedFilename());
  const signal = deadline(step.run);
  const failure = (cause: string) => new ToolError(`The download of ${name} failed: ${cause}. Use another source.`);
  try {
    const path = await unlessAborted(download.path(), signal).catch(() => {
      step.run.toolSignal.throwIfAborted();
      throw failure(
        signal.aborted ? `it ${timedOut(step.run)}` : `it was refused or broke off, or ${tooLarge(step.run)}`,
      );
    });
    if ((await stat(path)).size > maxBytes(step.run)) throw failure(tooLarge(step.run));
    const origin = download.url().startsWith("http") ? download.url() : download.page().url();
    return await keepDownload(step, name, await readFile(path), pageUrl(origin));
  } finally {
    await download
      .cancel()
      .then(() => download.delete())
      .catch(() => undefined);
  }
}

/** Writes a file in the step's folder, with a number added if the name is taken. */
export function saveFile(step: Step, fileName: string, bytes: Uint8Array): WorkspacePath {
  const { name, ext } = parse(fileName);
  for (let copy = 1; ; copy++) {
    const path = `${step.out}/${name}${copy > 1 ? `-${copy}` : ""}${ext}`;
    if (existsSync(locate(step.run.workspace, path).real)) continue;
    const file = resolvePath(step, path, "write");
    step.run.folder.guard(() => writeAtomically(file.real, bytes));
    return file;
  }
}

/** The file's text is stored as a web source, so that a quote from it is credited to where it came from. */
async function keepDownload(step: Step, name: string, bytes: Uint8Array, origin: string): Promise<string> {
  const { real, path } = saveFile(step, name, bytes);
  step.touch("web", origin);
  try {
    const { text, title, places, method } = await readDocument(step.run, real, path);
    addSource(step, { kind: "web", origin, text, title: title ?? name, places, method });
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
  }
  return `Downloaded ${path} (${bytes.length} bytes).`;
}
