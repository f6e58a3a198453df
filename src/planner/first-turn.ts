import { searchForGoal } from "../files/goal-hits.js";
import { showSearch } from "../files/search.js";
import type { Reply } from "../model/types.js";
import { briefDigest, newStep, type PlanSpec } from "../plan/schema.js";
import { shorten } from "../run/output.js";
import type { Run } from "../run/run.js";
import { TimedOut, withTimeout } from "../run/timeout.js";

const FILE = "replies/first-turn.json";
/** How long the planner waits for the documents to be read. */
const SECONDS = 20;

/** A plan whose only step takes the whole goal. */
export function oneStepPlan(run: Run, kind: string, skills?: string[]): PlanSpec {
  return { title: shorten(run.goal, 80), steps: [{ id: "main", kind, task: run.goal, skills }] };
}

/** Keeps a reply in which the planner called a step's tools. It is the first turn of that plan's step. */
export function keepFirstTurn(run: Run, { steps }: PlanSpec, reply: Reply): void {
  run.folder.writeJson(FILE, { spec: steps.map(newStep).map(briefDigest).join(), reply });
}

/** The turn that the planner took for the step with this digest, if it took one. */
export function firstTurnOf(run: Run, spec: string): Reply | undefined {
  const kept = run.folder.readJson<{ spec: string; reply: Reply }>(FILE);
  return kept?.spec === spec ? kept.reply : undefined;
}

/** The passages from which the planner may answer, or nothing. */
export async function passagesForPlanner(run: Run): Promise<string> {
  const searched = await withTimeout(run.toolSignal, SECONDS, () => searchForGoal(run)).catch((error) => {
    if (!(error instanceof TimedOut || (run.toolSignal.aborted && !run.signal.aborted))) throw error;
  });
  return searched ? showSearch(searched) : "";
}
