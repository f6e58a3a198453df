import { settleGrids } from "../grid/settle.js";
import type { PlanGraph } from "../plan/graph.js";
import { type Outcome, openOutcomes } from "../plan/outcome.js";
import { requestOf } from "../plan/progress.js";
import type { Plan, PlanStep } from "../plan/schema.js";
import type { StepReport } from "../report/types.js";
import { openRerun } from "../reuse/rerun.js";
import { leftBy } from "../reuse/step-files.js";
import { openInbox } from "../run/inbox.js";
import { type OpenQuestion, openQuestions, Unanswered } from "../run/questions.js";
import type { Run } from "../run/run.js";
import { Dispatch } from "./dispatch.js";
import type { Session } from "./session.js";
import { awaitAnswer } from "./waiting.js";

/** A step that has begun. `run` goes on from wherever it stopped, and throws `Unanswered` at a question. */
export interface BegunStep {
  run(): Promise<Outcome>;
  close(): Promise<void>;
}

/** Begins a step, given the results of the steps that it needs. */
export type Begin = (spec: PlanStep, needs: StepReport[]) => BegunStep;

/** Decides which of a run's steps may start, and when. */
export class Scheduler {
  /** What stopped a step. No other starts until the next phase has taken it. */
  #failure?: { error: unknown };
  /** The question of each step that stopped waiting for its answer. */
  readonly #asked = new Map<string, OpenQuestion>();
  #dispatch?: Dispatch;

  constructor(private readonly run: Run) {}

  /** The steps that can run without the planner: all of them, or in waves only those that are ready. */
  runnable(plan: Plan): PlanStep[] {
    const { schedule, replan, summarize } = this.run.settings;
    const isEager = schedule === "eager" && replan !== "always" && summarize !== "always";
    return this.run.use(openOutcomes).graph(plan).runnable(isEager, this.unanswered());
  }

  /** The steps whose questions are still open. They are not dispatched. */
  unanswered(): Map<string, OpenQuestion> {
    return new Map([...this.#asked].filter(([, { id }]) => this.run.use(openQuestions).isOpen(id)));
  }

  takeFailure(): { error: unknown } | undefined {
    const failure = this.#failure;
    this.#failure = undefined;
    return failure;
  }

  /**
   * Runs a step of the dispatch with this number, once the steps that it needs have ended and a slot is free. A step
   * that cannot start or go on gives no outcome, and a later dispatch sends it again.
   */
  async runStep(session: Session, id: string, tick: number, begin: Begin): Promise<Outcome | undefined> {
    const { run } = this;
    const { plan } = session;
    if (!plan) return undefined;
    if (this.#dispatch?.tick !== tick) this.#dispatch = new Dispatch(tick, run.settings.concurrency);
    const dispatch = this.#dispatch;
    const outcomes = run.use(openOutcomes);
    const graph = outcomes.graph(plan);
    const spec = graph.get(id);
    const needs = graph.leaves(spec.needs);
    const rerun = run.use(openRerun);
    let begun: BegunStep | undefined;

    const work = async (): Promise<Outcome | undefined> => {
      if (run.use(openInbox).read().length > (plan.heard ?? 0)) dispatch.halted = true;
      if (this.#failure || (dispatch.halted && !begun)) return undefined;
      session.assertGoing();
      session.running.add(id);
      session.changed();
      const named = spec.needs.map((need) => graph.get(need));
      await settleGrids(run, graph, named);
      let outcome = begun ? undefined : await rerun?.reuse(spec, graph);
      if (!outcome) {
        begun ??= begin(spec, outcomes.reports(graph, needs));
        outcome = await begun.run();
      }
      outcomes.save(id, { ...outcome, left: await leftBy(run, id) });
      if ([spec, ...graph.groupsOf(spec)].some((step) => requestOf(run, graph, step))) dispatch.halted = true;
      await leave();
      return outcome;
    };

    const leave = async (): Promise<void> => {
      if (!session.running.delete(id)) return;
      const { status = "todo", summary, reused } = outcomes.get(id) ?? {};
      await begun?.close();
      session.changed();
      if (!run.signal.aborted) run.emit({ type: "step-end", step: id, status, summary, reused });
    };

    // A rerun keeps the earlier run's order, unless an update could have turned that into a cycle.
    const before = [...needs.map((need) => need.id), ...((plan.updates === 0 && rerun?.predecessors(id)) || [])];
    return dispatch.after(id, before, async () =>
      graph.isReady(spec) ? this.#untilEnded(id, dispatch, graph, work).finally(leave) : undefined,
    );
  }

  /** Does a step's work in a slot. At a question it gives the slot up, and waits for the answer if it may. */
  async #untilEnded(
    id: string,
    dispatch: Dispatch,
    graph: PlanGraph,
    work: () => Promise<Outcome | undefined>,
  ): Promise<Outcome | undefined> {
    const end = await dispatch.inSlot(() =>
      work().catch((error) => {
        if (error instanceof Unanswered) return error;
        this.#failure ??= { error };
        return undefined;
      }),
    );
    if (!(end instanceof Unanswered)) return end;
    const others = { atWork: () => dispatch.atWork, heldUp: () => this.#isHeldUp(dispatch, graph) };
    if (await awaitAnswer(this.run, [end.question], others)) return this.#untilEnded(id, dispatch, graph, work);
    this.#asked.set(id, end.question);
    return undefined;
  }

  /** Whether the next phase has work to do. It begins only when every step has left the dispatch. */
  #isHeldUp(dispatch: Dispatch, graph: PlanGraph): boolean {
    if (this.#failure || dispatch.halted || graph.expandable().length) return true;
    return graph.runnable(false, this.unanswered()).some((step) => !dispatch.has(step.id));
  }
}

export function openScheduler(run: Run): Scheduler {
  return new Scheduler(run);
}
