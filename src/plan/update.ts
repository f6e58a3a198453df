import { profileInputs } from "../documents/profile.js";
import { estimateTokens } from "../model/tokens.js";
import type { Message } from "../model/types.js";
import { fitReports } from "../report/knowledge.js";
import { shorten } from "../run/output.js";
import type { Run } from "../run/run.js";
import { openOutcomes } from "../step/outcome.js";
import { describeFaults } from "./check.js";
import { PlanGraph } from "./graph.js";
import { readRevisions } from "./history.js";
import { answered, askPlanner, opening, planTool, readPlanCall } from "./planner.js";
import { reviseSteps } from "./revise.js";
import { type Offer, type Plan, type PlanStep, specOf } from "./schema.js";

/** Has the planner answer the plan's requests, as the next turn of one continuing conversation. */
export async function updateSteps(run: Run, plan: Plan, offer: Offer): Promise<{ steps: PlanStep[]; turn: Message[] }> {
  const tool = planTool(run, "update_plan", "Set the steps still to run.", offer);
  const inputs = await profileInputs(run);
  const earlier = readRevisions(run.folder)
    .slice(0, plan.revision)
    .flatMap(({ turn }) => (turn ? [turn] : []));
  let asked: Message[] = [];

  async function build(room: number): Promise<Message[]> {
    const first = await opening(run, { offer }, inputs, room / 2, "update");
    asked = [{ role: "user", content: await news(run, plan, Math.floor(room / 4)) }];
    const size = (turns: Message[][]): number => estimateTokens(JSON.stringify([first, turns, asked, tool]));
    const from = earlier.findIndex((_, index) => size(earlier.slice(index)) < room * 0.9);
    return [...first, ...(from < 0 ? [] : earlier.slice(from).flat()), ...asked];
  }

  return askPlanner(
    run,
    () => ({ phase: "update", tools: [tool], mustCall: true }),
    build,
    (reply) => {
      if (!reply.calls.length) return run.prompts.render("plan#no-call", { tool: tool.name });
      const read = readPlanCall(run, reply, tool);
      const revised = "spec" in read ? reviseSteps(plan.steps, read.spec.steps, offer) : undefined;
      const faults = "fault" in read ? read.fault : describeFaults(revised?.faults ?? []);
      if (faults || !revised) return run.prompts.render("plan#invalid", { faults, tool: tool.name });
      const steps = revised.steps.map((step) =>
        plan.steps.some((old) => old.id === step.id && hasEnded(old)) ? { ...step, told: true } : step,
      );
      return { steps, turn: [...asked, ...answered(reply, run.prompts.render("update#accepted"))] };
    },
  );
}

/** What has happened since the last turn, and where the plan stands. Members of a map stand as their group. */
async function news(run: Run, plan: Plan, tokens: number): Promise<string> {
  const graph = new PlanGraph(plan.steps);
  const untold = plan.steps.filter((step) => !step.members && hasEnded(step) && !step.told);
  const shown = plan.steps.filter((step) => !graph.groupsOf(step).some(({ each }) => each));
  const ids = (status: string): string =>
    shown
      .filter((step) => step.status === status)
      .map(({ id }) => id)
      .join(", ");
  const todo = shown.filter(({ status }) => status === "todo").map(specOf);
  const whole = todo.map((spec) => JSON.stringify(spec));
  const brief = todo.map(({ id, task }) =>
    JSON.stringify({ id, task: shorten(task, Math.max(10, (tokens * 2) / todo.length)) }),
  );
  return run.prompts.render("update#turn", {
    reports: untold.length ? await fitReports(run, run.use(openOutcomes).reports(graph, untold), tokens) : "",
    done: ids("done"),
    blocked: ids("blocked"),
    todo: estimateTokens(whole.join()) <= tokens * 1.5 ? whole : brief,
    requests: plan.requests.slice(0, 20).map((request) => shorten(request, 4000)),
  });
}

function hasEnded({ status }: PlanStep): boolean {
  return status === "done" || status === "blocked";
}
