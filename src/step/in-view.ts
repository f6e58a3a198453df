import { isSpilled } from "../run/output.js";
import type { Step } from "../run/step.js";
import { historyOf } from "./subtasks.js";
import { openTranscript } from "./transcript.js";

/**
 * The brief and the tools' results that a step's model can still see: those of this attempt, less what was folded into a subtask's
 * outcome or removed from a full window. The calls of one turn get the same list, and may add their results to it.
 */
export function resultsInView(step: Step): string[] {
  const attempt = step.use(openTranscript).attempts.at(-1);
  const turn = attempt?.turns.at(-1);
  if (!attempt || !turn) return [];
  const list = (): string[] =>
    historyOf(attempt, step.run.prompts).flatMap(({ role, content }) =>
      (role === "tool" && !isSpilled(step, content)) || content === attempt.brief ? content : [],
    );
  return step.use(list, turn);
}
