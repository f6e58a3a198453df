import { CapReached } from "../run/errors.js";
import { wordsOfUser } from "../run/from-user.js";
import { shorten } from "../run/output.js";
import type { Evidence, Warning } from "../run/result.js";
import type { Run } from "../run/run.js";
import { counted } from "../run/text.js";
import { judge } from "./checker.js";
import { byId } from "./draft/citations.js";
import { type Inspection, inspect } from "./draft/inspect.js";
import { allGoals } from "./goals.js";
import { openSourceLog } from "./source-log.js";
import { type Judged, openVerdicts, statementsOf, withVerdicts } from "./verdicts.js";

const UNCHECKED_NAMED = 8;
/** How a warning about the output object begins. */
export const IN_OUTPUT = "In the output object: ";

export interface CheckedDraft extends Inspection, Judged {
  /** Whether any model was to judge it. */
  isJudged: boolean;
}

/** Checks a draft by code and then by the checker. If it follows other text, `before`, offsets count from that. */
export async function checkDraft(run: Run, draft: string, evidence: Evidence[], before = ""): Promise<CheckedDraft> {
  const goal = wordsOfUser(run.folder, allGoals(run.folder, run.goal));
  const context = { sourceLog: run.use(openSourceLog), evidence, goal, started: run.started };
  const whole = before + draft;
  const found = await inspect(whole, context, byId(evidence));
  const statements = statementsOf(whole, found).filter(({ start }) => start >= before.length);
  const faults = found.faults.filter(({ at }) => at > before.length);
  const isJudged = evidence.length > 0 && run.settings.checkClaims === "on";
  if (isJudged) await judge(run, statements, whole, evidence);
  return { ...found, ...withVerdicts(whole, statements, faults, run.use(openVerdicts).known), isJudged };
}

/** A cap that kept the checker from its work, so that the run can be resumed with a higher one. */
export function checkerCap(run: Run): Warning[] {
  const { failure } = run.use(openVerdicts);
  return failure instanceof CapReached ? [{ code: "budget", message: "A cap left no room to judge every claim." }] : [];
}

/** Says which claims nobody judged, and why. */
export function uncheckedWarnings(run: Run, { unchecked, isJudged }: CheckedDraft): Warning[] {
  if (!unchecked.length) return [];
  const code = "unchecked-claims";
  if (!isJudged)
    return [
      {
        code,
        message: "No model judged this report's claims (--check-claims off). Code checked only its quotes and figures.",
      },
    ];
  const { failure } = run.use(openVerdicts);
  const named = unchecked.slice(0, UNCHECKED_NAMED).map(({ text }) => `“${shorten(text.replace(/^.*\n/, ""), 60)}”`);
  const more = unchecked.length > named.length ? ` and ${unchecked.length - named.length} more` : "";
  const which = `${counted(unchecked.length, "claim")}: ${named.join(", ")}${more}`;
  // The run ends with its report, so advice to resume it would be wrong, except after a cap.
  const cause = failure instanceof CapReached ? failure.message : failure?.message.replace(/[^.]*\bresume\b.*/is, "");
  const why = cause ? shorten(cause, 300) : "The checker gave no verdict.";
  return [{ code, message: `No model judged ${which}. ${why}` }];
}
