import { existsSync } from "node:fs";
import { profileFor } from "../model/profile.js";
import type { ToolCall } from "../model/types.js";
import { imageType } from "../report/files.js";
import { ToolError } from "../run/errors.js";
import { shorten } from "../run/output.js";
import { type Step, touchesOf } from "../run/step.js";
import { resolvePath } from "../run/workspace.js";
import { NO_OUTPUT } from "../sandbox/execution.js";
import { notebookOf } from "../sandbox/notebook.js";
import { type CallResult, exchanges, openTranscript } from "./transcript.js";

const MOST_MADE = 20;
const LOOSE_CHART = /^[^/]+\.(png|jpe?g|svg)$/i;

/**
 * Throws unless the step may say that it is done. A step whose last command failed is asked once for a run that checks
 * its result. If an earlier run succeeded it may then finish, and the failure is returned, in words.
 */
export function checkDone(step: Step, files: string[]): string | undefined {
  const { prompts } = step.run;
  const calls = exchanges(step.use(openTranscript).attempt.turns);
  const ran = calls.filter(
    ({ call, result }) => step.traitsOf(call).command && ["ok", "failed"].includes(result.outcome),
  );
  const [last, succeeded] = [ran.at(-1), ran.findLast(({ result }) => result.outcome === "ok")];
  const failed = step.mustEndWell && last !== succeeded ? last : undefined;
  const ask = prompts.render("code#last-failed");
  const wasAsked = succeeded && calls.slice(calls.indexOf(succeeded)).some(({ result }) => result.text.includes(ask));
  const hasCalculated = calls.some(({ call, result }) => step.traitsOf(call).calculates && result.outcome === "ok");
  const missing = files.filter((file) => !presentFiles(step, [file]).length).join(", ");
  const faults = [
    step.mustRun && !last && !hasCalculated && prompts.render("code#ran-nothing"),
    failed && !wasAsked && (succeeded ? `${ask} ${prompts.render("code#may-finish")}` : ask),
    missing && prompts.render("step#files-missing", { missing }),
  ].filter(Boolean);
  if (faults.length) throw new ToolError(faults.join("\n"));
  return failed && failureOf(step, failed.call, failed.result);
}

/** A report written in the same turn as calls that had something to tell is a guess at their results. */
export function isGuess(step: Step): boolean {
  const turn = exchanges(step.use(openTranscript).attempt.turns.slice(-1));
  const isNews = ({ call, result }: (typeof turn)[number]): boolean =>
    result.outcome !== "ok" || !(step.traitsOf(call).silent || result.text.startsWith(NO_OUTPUT));
  return turn.some(isNews);
}

/** Those of these paths that exist where the step can see them, relative to the workspace. */
export function presentFiles(step: Step, files: string[]): string[] {
  const present = files.flatMap((file) => {
    try {
      const { real, path } = resolvePath(step, file, "read");
      return path !== "." && existsSync(real) ? [path] : [];
    } catch (error) {
      if (error instanceof ToolError) return [];
      throw error;
    }
  });
  return [...new Set(present)];
}

/** What a step hands on if it names no files: its pictures, or all that it made if it was not offered the choice. */
export function unnamedFiles(step: Step): string[] {
  const couldName = profileFor(step.run, step.kind).rareArguments;
  return presentFiles(
    step,
    filesMade(step).filter((path) => !couldName || imageType(path)),
  ).slice(0, MOST_MADE);
}

/** What the step has saved in its own folder, less its notebook, and the charts that it left in the workspace's root. */
function filesMade(step: Step): string[] {
  const written = touchesOf(step.run.folder, step.id).flatMap(({ how, path }) => (how === "write" ? path : []));
  return written.filter((path) =>
    path.startsWith(`${step.out}/`) ? path !== notebookOf(step) : LOOSE_CHART.test(path),
  );
}

function failureOf(step: Step, call: ToolCall, { text }: CallResult): string {
  const command = shorten(String(call.args[step.traitsOf(call).command ?? ""]), 120);
  return `Its last command (${command}) failed: ${shorten(text.trim().split("\n").slice(-2).join(" "), 200)}`;
}
