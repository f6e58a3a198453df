import { type ChildProcess, fork } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir, totalmem } from "node:os";
import { join } from "node:path";
import { builtFile } from "../../run/package.js";
import { Exited, ProcessPool } from "../../run/processes.js";
import type { Scope } from "../../run/scope.js";
import { TimedOut } from "../../run/timeout.js";
import type { Picture, PictureRequest } from "../pages/picture.js";
import type { Opening } from "../pdf/page.js";
import type { ReadSettings } from "../reader.js";
import { type DocumentText, Unreadable } from "../types.js";

const GIGABYTES = Math.floor(Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2 ** 30);
/** One a core, while each has a gigabyte of memory. There are two at least, so that one slow file holds up no other. */
export const PARSERS = Math.max(2, Math.min(availableParallelism(), GIGABYTES));

/** A request for a file's text or else for a `picture` of it, or for a PDF's `opening`. */
export interface Job {
  path: string;
  /** What messages call the file. */
  name: string;
  settings: ReadSettings;
  picture?: PictureRequest;
  opening?: true;
}

type Outcome<J extends Job> = J extends { picture: PictureRequest }
  ? Picture
  : J extends { opening: true }
    ? Opening
    : DocumentText;

/** `reason` is that of an `Unreadable`. */
export type Answer<T> = { value: T } | { reason: string };

/** Gives a job to one of the scope's parser processes. */
export async function runParser<J extends Job>(scope: Scope, job: J, signal: AbortSignal): Promise<Outcome<J>> {
  const asked = scope.use(openParsers).ask<Answer<Outcome<J>>>(job, signal, job.settings.parseTimeout);
  const answer = await asked.catch((error) => {
    signal.throwIfAborted();
    return { reason: whyNoAnswer(error, job.settings) };
  });
  if ("reason" in answer) throw new Unreadable(job.name, answer.reason);
  return answer.value;
}

function whyNoAnswer(error: unknown, { parseTimeout, parseMemory }: ReadSettings): string {
  if (error instanceof TimedOut) return `reading timed out after ${parseTimeout} s (--parse-timeout).`;
  if (!(error instanceof Exited)) throw error;
  if (error.message === "SIGKILL") return `it needs more memory than the limit of ${parseMemory} MB (--parse-memory).`;
  return `its reader crashed (${error.message}), so it may be damaged.`;
}

function openParsers(scope: Scope): ProcessPool {
  return new ProcessPool(scope, { start: startParser, size: PARSERS, idleSeconds: 10 });
}

function startParser(): ChildProcess {
  const scratch = mkdtempSync(join(tmpdir(), "superplanner-parser-"));
  const child = fork(builtFile("src/documents/parser/main.js"), [scratch, `${process.pid}`], {
    env: { TMPDIR: scratch, TEMP: scratch, TZ: "UTC" },
    // The watchdog, not the heap's own limit, is to end a parse that grows too large.
    execArgv: ["--max-old-space-size=65536"],
    serialization: "advanced",
    stdio: ["ignore", "ignore", "ignore", "ipc"],
    // Out of reach of the terminal's Ctrl-C, which would look like a crash on this file.
    detached: true,
  });
  const removeScratch = () => rmSync(scratch, { recursive: true, force: true });
  return child.on("exit", removeScratch).on("error", removeScratch);
}
