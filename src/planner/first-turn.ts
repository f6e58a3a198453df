import { searchForGoal } from "../files/goal-hits.js";
import { showSearch } from "../files/search.js";
import type { ModelRequest, Reply, ToolCall, ToolSpec } from "../model/types.js";
import { briefDigest, newStep, type PlanSpec, type PlanStep } from "../plan/schema.js";
import { instructionsIn } from "../run/from-user.js";
import { openInbox } from "../run/inbox.js";
import { shorten } from "../run/output.js";
import type { Run } from "../run/run.js";
import { ifInTime } from "../run/timeout.js";

const STEP = "main";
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

/** What the planner was offered and told when it might begin a step. */
export interface Offered {
  tools: FirstTool[];
  /** It was shown what the goal's words found. */
  sawPassages: boolean;
  /** How many of the user's messages it heard. */
  heard: number;
}

/** The planner's conversation, which the first attempt at its step goes on with. */
export interface FirstTurn extends Omit<Offered, "tools"> {
  spec: string;
  instructions: string;
  system: string;
  tools?: ToolSpec[];
  brief: string;
  reply: Reply;
}

/** A plan whose only step takes the whole goal. */
export function oneStepPlan(run: Run, kind: string, skills?: string[]): PlanSpec {
  return { title: shorten(run.goal, 80), steps: [{ id: STEP, kind, task: run.goal, skills }] };
}

/**
 * Makes the plan whose step begins with the planner's reply to this request. Undefined unless the reply calls these
 * tools and no other, and a string if it has to be told why it begins nothing.
 */
export function takeFirstTurn(
  run: Run,
  { tools, ...told }: Offered,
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
  const instructions = instructionsIn(run.folder);
  run.folder.writeJson(FILE, {
    ...told,
    spec,
    instructions,
    system,
    tools: asked.tools,
    brief,
    reply,
  } satisfies FirstTurn);
  return { spec: plan };
}

/** The turn that the planner took for this step, unless the step or the user's instructions have changed since. */
export function firstTurnOf(run: Run, step: PlanStep): FirstTurn | undefined {
  const taken = step.id === STEP ? run.folder.readJson<FirstTurn>(FILE) : undefined;
  return taken?.spec === briefDigest(step) && taken.instructions === instructionsIn(run.folder) ? taken : undefined;
}

/** A reply that was written before the user's latest message must not be acted on. */
export function isUpToDate(run: Run, { heard }: FirstTurn): boolean {
  return run.use(openInbox).read().length === heard;
}

/** The passages from which the planner may answer, or nothing. */
export async function passagesForPlanner(run: Run): Promise<string> {
  const searched = await ifInTime(run, SECONDS, () => searchForGoal(run));
  return searched ? showSearch(searched) : "";
}
