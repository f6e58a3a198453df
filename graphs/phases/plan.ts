import { rmSync } from "node:fs";
import { checkSteps } from "../../src/plan/check.js";
import { parsePlan } from "../../src/plan/file.js";
import { freshSpec } from "../../src/plan/history.js";
import { reviewPlan } from "../../src/plan/review.js";
import { MAX_UPDATES, newPlan, type Offer, type PlanSpec } from "../../src/plan/schema.js";
import { oneStepPlan } from "../../src/planner/first-turn.js";
import { createPlan, NoPlan } from "../../src/planner/planner.js";
import { updateSteps } from "../../src/planner/update.js";
import { inheritanceOf } from "../../src/reuse/follow-up.js";
import { openRerun } from "../../src/reuse/rerun.js";
import { openInbox } from "../../src/run/inbox.js";
import { inputFiles } from "../../src/run/inputs.js";
import { shorten } from "../../src/run/output.js";
import type { Session } from "../../src/session/session.js";
import { firstTools } from "../first-turn.js";
import { type PhaseContext, phase } from "../phase.js";
import { planOf, revisePlan } from "../plan-changes.js";
import { preloadForSteps } from "../preload.js";
import type { Update } from "../state.js";

export const createPlanNode = phase(firstPlan);

async function firstPlan(context: PhaseContext): Promise<Update | undefined> {
  const { session, invocation } = context;
  const { run } = session;
  const roster = await invocation.roster(session);
  const { offer } = roster;
  preloadForSteps(run, [...roster.kinds.values()]);
  const given = givenPlan(session, offer);
  if (given)
    return revisePlan(context, { ...newPlan(given.spec), heard: run.use(openRerun)?.plan?.heard }, given.reason);

  run.emit({ type: "phase", phase: "plan" });
  const inbox = run.use(openInbox);
  const heard = inbox.read().length;
  try {
    const earlier = inheritanceOf(run);
    const made = await createPlan(run, {
      offer,
      firstTools: invocation.planOnly ? [] : firstTools(run, roster),
      // A follow-up may need only the writer.
      check: (spec) => (earlier && !spec.steps.length ? [] : checkSteps(newPlan(spec).steps, offer)),
    });
    if ("spec" in made) return await revisePlan(context, { ...newPlan(made.spec), heard }, "The planner's first plan.");
    // An answer that rests on an earlier run's evidence goes through the writer, so that it is cited and checked.
    const cites = earlier?.steps.some(({ evidence }) => evidence.length);
    if (!cites) return inbox.closeAfter(heard) ? { directAnswer: made.answer } : await firstPlan(context);
    await revisePlan(context, { ...newPlan({ steps: [] }), heard }, "The earlier run's results are enough.");
  } catch (error) {
    if (!(error instanceof NoPlan)) throw error;
    // So that a resume asks the model anew.
    run.folder.guard(() => rmSync(run.folder.path("replies"), { recursive: true, force: true }));
    return { stop: { kind: "failed", message: `No plan could be made. ${error.message}` } };
  }
}

export const updatePlanNode = phase(async (context) => {
  const { session, invocation } = context;
  const { run } = session;
  const plan = planOf(session);
  const leaveUnchanged = (why?: string): undefined => {
    const message = why && `The plan could not be updated. ${why}`;
    // A user who is reviewing the plan is told, and asked again.
    const fault = plan.approved ? undefined : message;
    if (message && !fault) run.warn("no-update", message);
    session.savePlan({ ...plan, fault, requests: [], updates: Math.min(plan.updates + 1, MAX_UPDATES) });
  };
  if (run.settings.mode === "react") return leaveUnchanged(plan.approved ? undefined : "--mode react has no planner.");
  if (plan.updates >= MAX_UPDATES) return leaveUnchanged(`It has had ${MAX_UPDATES} updates, which is the most.`);

  run.emit({ type: "phase", phase: "update" });
  try {
    const { steps, messages } = await updateSteps(run, plan, (await invocation.roster(session)).offer);
    const updated = { ...plan, steps, updates: plan.updates + 1, approved: false, fault: undefined, requests: [] };
    await revisePlan(context, updated, plan.requests.join(" "), messages);
  } catch (error) {
    if (!(error instanceof NoPlan)) throw error;
    return leaveUnchanged(shorten(error.message, 400));
  }
});

export const reviewPlanNode = phase(async (context) => {
  const { session, invocation } = context;
  const { run } = session;
  const { fault, ...plan } = planOf(session);
  if (invocation.planOnly) return { stop: { kind: "pause", message: "The plan is ready, and none of it has run." } };
  const { offer } = await invocation.roster(session);
  const verdict = run.settings.review.includes("plan") ? reviewPlan(run, { ...plan, fault }, offer) : "approved";
  if (verdict === "approved") session.savePlan({ ...plan, approved: true });
  else if ("feedback" in verdict)
    session.savePlan({ ...plan, requests: [run.prompts.render("update#feedback", verdict)] });
  else await revisePlan(context, { ...plan, steps: verdict.edited, approved: true }, "Edited by the user.");
});

function givenPlan({ run, start }: Session, offer: Offer): { spec: PlanSpec; reason: string } | undefined {
  if (start.plan) return { spec: parsePlan(start.plan, offer), reason: "Given by the user." };
  const earlier = run.use(openRerun)?.plan;
  if (earlier) return { spec: freshSpec(earlier), reason: `The plan of run ${start.rerun}.` };
  if (run.settings.mode !== "react") return undefined;
  const kind = run.settings.kind ?? (run.use(inputFiles).length ? "file" : "search");
  const skills = offer.skills?.map(({ name }) => name);
  return { spec: oneStepPlan(run, kind, skills), reason: "One sub planner takes the whole goal." };
}
