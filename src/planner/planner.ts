import { z } from "zod";
import { profileInputs } from "../documents/profile.js";
import { promptBudget } from "../model/ask.js";
import { Conversation } from "../model/conversation.js";
import { profileFor, promptsFor } from "../model/profile.js";
import { parametersOf, parseCall } from "../model/spec.js";
import { estimateTokens } from "../model/tokens.js";
import { type Message, type ModelRequest, Overflow, Refused, type Reply, type ToolSpec } from "../model/types.js";
import { describeFaults, type PlanFault } from "../plan/check.js";
import { someOf } from "../plan/progress.js";
import { type Offer, type PlanSpec, planSpecSchema, type StepSpec, stepSpecSchema } from "../plan/schema.js";
import { fitReports } from "../report/knowledge.js";
import { clip, endOf, sizeOf } from "../report/token-budget.js";
import type { StepReport } from "../report/types.js";
import { inheritanceOf } from "../reuse/follow-up.js";
import { showMessages, withInstructions } from "../run/from-user.js";
import { openInbox } from "../run/inbox.js";
import { inputFiles } from "../run/inputs.js";
import { shorten } from "../run/output.js";
import type { Run } from "../run/run.js";
import { paragraphs } from "../run/text.js";
import { type FirstTool, passagesForPlanner, takeFirstTurn } from "./first-turn.js";
import { isPrintedPlan, toldPlan } from "./prose.js";

/** How often an invalid plan goes back to the model, and how often a cut answer is continued. */
const RETURNS = 3;

/** The planner gave nothing that can be used. */
export class NoPlan extends Error {}

export interface PlanningJob {
  offer: Offer;
  firstTools?: FirstTool[];
  /** For a sub-plan: the step to plan, and the results that it builds on. */
  step?: { id: string; parent?: string; task: string; expect?: string; needs: StepReport[] };
  check(spec: PlanSpec): PlanFault[];
}

/** Asks for a plan, or for a direct answer where none is needed. */
export async function createPlan(run: Run, job: PlanningJob): Promise<{ spec: PlanSpec } | { answer: string }> {
  const messages = run.use(openInbox).read();
  const tool = planTool(run, "create_plan", "Set the plan.", job.offer);
  const { firstTools = [] } = job;
  const [inputs, passages] = await Promise.all([profileInputs(run), firstTools.length ? passagesForPlanner(run) : ""]);
  const offered = { tools: firstTools, sawPassages: Boolean(passages), heard: messages.length };
  let challenged = !inputs;
  let doubted = false;
  let answer = "";
  let tried = false;
  const { oneCall } = profileFor(run, "planner");
  const conversation = new Conversation(run, ["plan", job.offer, job.step, ...messages]);
  return askPlanner(
    run,
    conversation,
    // A small model seldom mends a plan when told what is wrong, unless it is held to the tool's schema.
    () => ({
      phase: "plan",
      step: job.step?.id,
      tools: [tool, ...firstTools.map(({ spec }) => spec)],
      ...(tried && oneCall && { mustCall: true, strict: true }),
    }),
    (tokenBudget) => opening(run, { ...job, messages, passages }, inputs, tokenBudget),
    (reply) => {
      const isPrinted = isPrintedPlan(reply.content, run.goal);
      tried ||= reply.calls.length > 0 || isPrinted;
      const asked = conversation.answered("");
      const begun = asked && takeFirstTurn(run, offered, asked, reply);
      if (begun) return begun;
      if (reply.calls.length) {
        const read = readPlanCall(run, reply, tool);
        const faults = "fault" in read ? read.fault : describeFaults(job.check(read.spec));
        return "spec" in read && !faults ? read : run.prompts.render("plan#invalid", { faults, tool: tool.name });
      }
      if (job.step || isPrinted || !(answer + reply.content).trim()) {
        return run.prompts.render("plan#no-call", { tool: tool.name });
      }
      const told = answer ? undefined : toldPlan(reply.content, run.goal);
      if (told === "surely" || (told && !doubted)) {
        doubted = true;
        return run.prompts.render("plan#told-plan");
      }
      if (!challenged) {
        challenged = true;
        return run.prompts.render("plan#challenge");
      }
      answer += reply.content;
      return reply.cut ? run.prompts.render("plan#continue") : { answer: answer.trim() };
    },
  );
}

/** The system message and the first user message, which the plan and update phases share. */
export async function opening(
  run: Run,
  job: Omit<PlanningJob, "check"> & { messages?: string[]; passages?: string },
  inputs: string,
  tokenBudget: number,
  prompt = "plan",
): Promise<Message[]> {
  const { offer, step, firstTools = [], passages } = job;
  const earlier = inheritanceOf(run);
  const known = [...(earlier?.steps ?? []).filter(({ status }) => status === "done"), ...(step?.needs ?? [])];
  const standing = withInstructions(run, offer.skills ? run.prompts.render("from-user#skills", offer) : "");
  const told = showMessages(run, job.messages);
  const share = Math.floor(Math.max(tokenBudget / 4, tokenBudget - estimateTokens(standing + told)) / 4);
  const within = (text: string): string =>
    estimateTokens(text) > share ? `${text.slice(0, Math.floor((text.length * share) / estimateTokens(text)))}…` : text;
  const { rareArguments } = profileFor(run, "planner");
  const kinds = rareArguments ? offer.kinds : offer.kinds.map((kind) => ({ ...kind, toolkits: [] }));
  // A profile may ask for one step, which suits neither an update nor a thorough run.
  const prompts = prompt === "plan" && run.settings.depth !== "deep" ? promptsFor(run, "planner") : run.prompts;
  const system = prompts.render(prompt, {
    rules: prompts.render("plan#rules", {
      ...offer,
      kinds,
      grids: rareArguments,
      effort: prompts.render(`plan#${run.settings.depth}`),
    }),
    language: run.settings.language ?? "",
    mayBegin: firstTools.length > 0,
  });
  const firstTurn = firstTools.length
    ? prompts.render("plan#first-turn", {
        code: firstTools.some(({ kind }) => kind === "code"),
        report: prompts.render("step#report-form", { language: run.settings.language ?? "" }),
      })
    : "";
  const user = prompts.render("plan#goal", {
    goal: goalWithin(run, share * 1.5),
    date: run.started.slice(0, 10),
    inputs: within(inputs),
    passages: within(passages ?? "").replaceAll("</passages>", "‹/passages>"),
    advice: firstTurn || prompt !== "plan" ? "" : prompts.render("plan#advice", { inputs: Boolean(inputs) }),
    earlier: earlier
      ? { goal: shorten(earlier.goal, 2000), report: within(earlier.report), brought: someOf(earlier.brought ?? []) }
      : "",
    known: known.length ? await fitReports(run, known, share, step ?? { task: run.goal }) : "",
    step: step ? { task: step.task, expect: step.expect ?? "" } : "",
  });
  return [
    { role: "system", content: paragraphs(system, firstTurn, standing) },
    { role: "user", content: paragraphs(user, told) },
  ];
}

/** A goal with a long text pasted into it keeps its start and its end, where the question is. Steps get it whole. */
function goalWithin({ goal, prompts }: Run, tokens: number): string {
  if (sizeOf(goal) <= tokens) return goal;
  return prompts.render("plan#long-goal", { start: clip(goal, tokens / 2), end: endOf(goal, tokens / 2) });
}

/**
 * Asks the planner until `judge` takes a reply. A string from `judge` goes back to the model as the reason.
 * `build` makes the messages for so many tokens, and is called again if they turn out not to fit.
 */
export async function askPlanner<T extends object>(
  run: Run,
  conversation: Conversation,
  fields: () => Omit<ModelRequest, "role" | "messages">,
  build: (tokenBudget: number) => Promise<Message[]>,
  judge: (reply: Reply) => T | string,
): Promise<T> {
  let reason = "";
  let overflowed = false;
  async function request(shrinks: number): Promise<ModelRequest> {
    const grown = overflowed ? undefined : conversation.continued(reason)?.messages;
    const told: Message[] = reason ? [{ role: "user", content: reason }] : [];
    const tokenBudget = promptBudget(run, "planner") / 2 ** Math.max(0, shrinks - 1);
    return { ...fields(), role: "planner", messages: grown ?? [...(await build(tokenBudget)), ...told] };
  }

  try {
    for (let returns = 0, shrinks = 0; returns <= RETURNS; ) {
      const reply = await conversation
        .ask(reason, () => request(shrinks))
        .catch((error) => {
          if (!(error instanceof Overflow) || shrinks++ === RETURNS) throw error;
          run.emit({ type: "rewrite", phase: fields().phase, step: fields().step, cause: "window" });
        });
      overflowed = !reply;
      if (!reply) continue;
      const verdict = judge(reply);
      if (typeof verdict !== "string") return verdict;
      reason = verdict;
      returns++;
    }
    throw new Refused(`The model gave no usable reply in ${RETURNS + 1} tries. It was last told: ${reason}`);
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    conversation.forget();
    throw new NoPlan(error.message);
  }
}

export function readPlanCall(run: Run, reply: Reply, tool: ToolSpec): { spec: PlanSpec } | { fault: string } {
  const [call, ...more] = reply.calls.filter(({ name }) => name === tool.name);
  if (!call) return { fault: `${reply.calls[0]?.name} is not yours to call. Only sub planners use tools, in steps.` };
  if (more.length) return { fault: `${tool.name} was called more than once. Put all the steps in one call.` };
  const parsed = parseCall(planSpecSchema, call);
  if ("fault" in parsed) return parsed;
  // Models name input files in `needs`. Every step has those, so that is not worth another call.
  const isInput = (need: string): boolean =>
    /[./]/.test(need) && run.use(inputFiles).some((path) => `/${path}/`.includes(`/${need.replace(/\/$/, "")}/`));
  const steps = parsed.args.steps.map((step) => ({
    ...step,
    needs: step.needs?.filter((need) => !isInput(need)),
    each: isRemark(step) ? undefined : step.each,
  }));
  return { spec: { ...parsed.args, steps } };
}

/** The tool shows only the kinds and fields that this run can use. A small model would fill in every one. */
export function planTool(run: Run, name: "create_plan" | "update_plan", description: string, offer: Offer): ToolSpec {
  const { columns, queries, expect, role, toolkits, replaces, template, set, skills, ...usual } = stepSpecSchema.shape;
  const step = z.object({
    ...usual,
    kind: z.enum(offer.kinds.map((kind) => kind.name)),
    ...(profileFor(run, "planner").rareArguments && { columns, queries, expect, role, toolkits }),
    ...(name === "update_plan" && { replaces }),
    ...(offer.skills && { skills }),
    ...(offer.templates.length > 0 && { template, set }),
  });
  const title = name === "create_plan" && { title: planSpecSchema.shape.title };
  return { name, description, parameters: parametersOf(z.object({ ...title, steps: z.array(step) })) };
}

/** `each: "every carrier"` is neither a glob nor a list, and would block the step for matching no file. */
function isRemark({ each, task }: StepSpec): boolean {
  return typeof each === "string" && !/[*?[{/]|\.\w/.test(each) && !task.includes("{item}");
}
