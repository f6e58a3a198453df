import { posix } from "node:path";
import { searchForGoal } from "../files/goal-hits.js";
import { noteSearch, searchFiles, showSearch } from "../files/search.js";
import { promptBudget } from "../model/ask.js";
import { sizeOf } from "../report/token-budget.js";
import { ToolError } from "../run/errors.js";
import { inputFiles } from "../run/inputs.js";
import type { Step } from "../run/step.js";
import { canSee } from "../run/workspace.js";

const [MOST_SEARCHES, HITS_A_SEARCH] = [4, 2];
/** The share of a step's window that the hits may take. */
const HITS_SHARE = 0.25;

/** What the planner's queries find in the file that the task names, or else in all inputs. It saves the step a turn. */
export async function firstHits(step: Step, queries: string[] = []): Promise<string> {
  const { run } = step;
  const inputs = queries.length ? run.use(inputFiles).filter((path) => canSee(step, path)) : [];
  if (!inputs.length) return "";
  const named = inputs.filter((path) => step.task.includes(path));
  const [only, ...others] = named.length ? named : inputs.filter((path) => step.task.includes(posix.basename(path)));
  const asked = queries.filter((query) => query.trim()).slice(0, MOST_SEARCHES);
  const shown: string[] = [];
  const searches: { query: string; hits: string }[] = [];
  for (const query of asked) {
    const most = HITS_A_SEARCH + Number(asked.length <= 2);
    const hits = await searchFiles(step, query, only && !others.length ? only : "inputs", shown, most).catch(
      (error) => {
        if (!(error instanceof ToolError)) throw error;
      },
    );
    if (sizeOf(shown) > promptBudget(run, step.kind) * HITS_SHARE) break;
    if (hits) searches.push({ query, hits });
  }
  return showHits(step, searches);
}

/** The passages that the planner was shown, for the step whose first turn it took. */
export async function goalHits(step: Step): Promise<string> {
  const searched = await searchForGoal(step.run);
  if (!searched) return "";
  step.touch("read", "inputs");
  noteSearch(step, searched);
  return showHits(step, [{ query: "the goal", hits: showSearch(searched) }]);
}

function showHits({ run }: Step, found: { query: string; hits: string }[]): string {
  const searches = found.map(({ query, hits }) => ({ query, hits: hits.replaceAll("</hits>", "‹/hits>") }));
  return searches.length ? run.prompts.render("step#hits", { searches }) : "";
}
