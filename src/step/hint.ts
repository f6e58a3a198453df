import { holdsPassages } from "../documents/search/search.js";
import { isSmall } from "../model/window.js";
import type { Prompts } from "../run/prompts.js";
import type { Step } from "../run/step.js";
import { repeatedTool } from "./guards.js";
import { subtasksOf } from "./notebook.js";
import { type Attempt, effects, exchanges, liveTurns } from "./transcript.js";

/** What the next turn most needs to hear. It goes last in one request, and is never stored. */
export function hintFor(attempt: Attempt, { run, kind }: Step, advice: string | undefined): string {
  const { prompts, settings } = run;
  const small = isSmall(run, kind);
  const turns = liveTurns(attempt).length;
  const left = settings.maxTurns - turns;
  const tool = repeatedTool(attempt);
  const urgent = [
    tool && prompts.render("step#repeating", { tool }),
    turns > 0 && left <= 2 && prompts.render("step#last-turns", { left }),
  ].filter(Boolean);
  const goOn = small && followsFirstSearch(attempt) ? "step#next-hop" : "step#no-subtasks";
  const usual = [advice, notebookHint(attempt, prompts, small) ?? (!advice && prompts.render(goOn))];
  return [...(urgent.length ? urgent : usual), small && prompts.render("step#one-call")].filter(Boolean).join("\n");
}

/** Told to search on after every search, a small model repeats its query and never finishes. */
function followsFirstSearch({ turns }: Attempt): boolean {
  const first = turns.findIndex((turn) =>
    exchanges([turn]).some(({ call, result }) => call.name === "file_search" && holdsPassages(result.text)),
  );
  return first === turns.length - 1;
}

function notebookHint(attempt: Attempt, prompts: Prompts, small: boolean): string | undefined {
  if (!attempt.turns.length) return prompts.render("step#first-turn", { small });
  const { finished, open } = subtasksOf(attempt);
  const [current, ...later] = open;
  if (!current) return finished.length ? prompts.render("step#all-finished") : undefined;
  const moved = effects(attempt.turns.slice(-1)).some(
    (effect) => effect.subtasks ?? effect.subtaskOutcome !== undefined,
  );
  return prompts.render(moved ? "step#subtask-next" : "step#subtask-in-hand", { current, later });
}
