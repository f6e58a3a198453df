import { posix } from "node:path";
import { searchFiles } from "../files/search.js";
import { promptBudget } from "../model/ask.js";
import { sizeOf } from "../report/token-budget.js";
import { ToolError } from "../run/errors.js";
import { inputFiles } from "../run/inputs.js";
import type { Step } from "../run/step.js";
import { canSee } from "../run/workspace.js";

const [MOST_SEARCHES, HITS_A_SEARCH] = [4, 2];
/** The share of a step's window that the hits may take. */
const HITS_SHARE = 0.25;

/** For a step's brief: what the planner's queries find. It saves the step a turn. */
export async function firstHits(step: Step, queries: string[] = []): Promise<string> {
  const hits = await hitsFor(step, queries, []);
  return hits && step.run.prompts.render("step#hits", { hits });
}

/** A few passages for each query, from the file that the task names or else from all inputs. */
export async function hitsFor(step: Step, queries: string[], inView: string[]): Promise<string> {
  const { run } = step;
  const inputs = queries.length ? run.use(inputFiles).filter((path) => canSee(step, path)) : [];
  if (!inputs.length) return "";
  const named = inputs.filter((path) => step.task.includes(path));
  const [only, ...others] = named.length ? named : inputs.filter((path) => step.task.includes(posix.basename(path)));
  const asked = queries.filter((query) => query.trim()).slice(0, MOST_SEARCHES);
  const words = [...asked, ...(step.row?.columns ?? [])].join(" ");
  const showing = { inView, words, most: HITS_A_SEARCH + Number(asked.length <= 2 && !step.row) };
  const shown: string[] = [];
  for (const query of asked) {
    const hits = await searchFiles(step, query, only && !others.length ? only : "inputs", showing).catch((error) => {
      if (!(error instanceof ToolError)) throw error;
    });
    if (sizeOf(shown, hits ?? "") > promptBudget(run, step.kind) * HITS_SHARE) break;
    if (hits) shown.push(`<hits>\n${hits.replaceAll("</hits>", "‹/hits>")}\n</hits>`);
  }
  return shown.join("\n");
}
