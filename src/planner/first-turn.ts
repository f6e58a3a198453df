import { searchForGoal } from "../files/goal-hits.js";
import { showSearch } from "../files/search.js";
import type { ModelRequest, Reply, ToolCall, ToolSpec } from "../model/types.js";
import { briefDigest, newStep, type PlanSpec } from "../plan/schema.js";
import { shorten } from "../run/output.js";
import type { Run } from "../run/run.js";
import { TimedOut, withTimeout } from "../run/timeout.js";

const FILE = "replies/first-turn.json";
/** How long the planner waits for the documents to be read. */
const SECONDS = 20;

/** A tool of a step of this kind, which the planner may call in place of making a plan. */
export interface FirstTool {
  kind: string;
  spec: ToolSpec;
  /** It ends the step. */
  ends: boolean;
}

/** The planner's conversation, which the first attempt at the step with this digest goes on with. */
export interface FirstTurn {
  spec: string;
  system: string;
  tools?: ToolSpec[];
  brief: string;
  reply: Reply;
}

/** A plan whose only step takes the whole goal. */
export function oneStepPlan(run: Run, kind: string, skills?: string[]): PlanSpec {
  return { title: shorten(run.goal, 80), steps: [{ id: "main", kind, task: run.goal, skills }] };
}

/**
 * Makes the plan whose step begins with the planner's reply to this request. Undefined unless the reply calls these
 * tools and no other, and a string if it has to be told why it begins nothing.
 */
export function takeFirstTurn(
  run: Run,
  tools: FirstTool[],
  asked: ModelRequest,
  reply: Reply,
): { spec: PlanSpec } | string | undefined {
  const called = tools.filter(({ spec }) => reply.calls.some(({ name }) => name === spec.name));
  const [first] = called;
  if (!first || !reply.calls.every(({ name }) => called.some(({ spec }) => spec.name === name))) return undefined;
  const broken = reply.calls.find(({ fault }) => fault);
  if (broken) return broken.fault;
  const isFounded = ({ args }: ToolCall): boolean =>
    args.status === "done" && Array.isArray(args.findings) && args.findings.length > 0;
  if (first.ends && !reply.calls.some(isFounded)) return run.prompts.render("plan#unfounded");
  const plan = oneStepPlan(run, first.kind);
  const [system = "", brief = ""] = asked.messages.map(({ content }) => content);
  const spec = plan.steps.map(newStep).map(briefDigest).join();
  run.folder.writeJson(FILE, { spec, system, tools: asked.tools, brief, reply } satisfies FirstTurn);
  return { spec: plan };
}

export function openFirstTurn(run: Run): FirstTurn | undefined {
  return run.folder.readJson<FirstTurn>(FILE);
}

/** The passages from which the planner may answer, or nothing. */
export async function passagesForPlanner(run: Run): Promise<string> {
  const searched = await withTimeout(run.toolSignal, SECONDS, () => searchForGoal(run)).catch((error) => {
    if (!(error instanceof TimedOut || (run.toolSignal.aborted && !run.signal.aborted))) throw error;
  });
  return searched ? showSearch(searched) : "";
}
