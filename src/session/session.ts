import { setMaxListeners } from "node:events";
import { mkdirSync } from "node:fs";
import { basename } from "node:path";
import { gridsOf } from "../grid/table.js";
import { usageOf } from "../model/usage.js";
import { readPlan } from "../plan/history.js";
import { openOutcomes } from "../plan/outcome.js";
import { stepResults } from "../plan/progress.js";
import { planAsMarkdown } from "../plan/render.js";
import type { Plan } from "../plan/schema.js";
import { inheritanceOf } from "../reuse/follow-up.js";
import { ignoringErrors, isDiskFull, messageOf, RunLost, UsageError } from "../run/errors.js";
import type { RunEvent } from "../run/events.js";
import { RunFolder } from "../run/folder.js";
import { openInbox } from "../run/inbox.js";
import type { Lock } from "../run/lock.js";
import { openQuestions } from "../run/questions.js";
import { distinctWarnings, FORMAT, type RunResult, type RunStatus, type Warning } from "../run/result.js";
import { Run, type RunParts } from "../run/run.js";
import { DISK_FULL, SpareSpace } from "../run/spare-space.js";
import type { Start } from "../run/start.js";
import { hasEnded } from "../run/status.js";

/** How stale `run.json` may be while steps run. */
const REFRESH_MS = 1000;

export type Surroundings = Pick<RunParts, "env" | "signal" | "shared" | "chatModel" | "onEvent" | "onQuestion"> & {
  /** No work follows in this session, so no start is announced. */
  deferred?: boolean;
};

export interface Ending {
  status: RunStatus;
  report?: string;
  warnings?: Warning[];
  data?: unknown;
}

/** One process's ownership of a run, from taking its lock to releasing it. It keeps `run.json` true throughout. */
export class Session {
  readonly run: Run;
  readonly running = new Set<string>();
  /** The result that was last given, until work goes on. */
  ended?: RunResult;
  #plan?: Plan;
  #savedPlan?: string;
  readonly #spare: SpareSpace;
  readonly #stop = new AbortController();
  readonly #deferred?: boolean;
  #refresh?: NodeJS.Timeout;
  #begun = false;

  constructor(
    dir: string,
    readonly start: Start,
    private readonly lock: Lock,
    parts: Surroundings & Pick<RunParts, "settings">,
  ) {
    this.#spare = new SpareSpace(dir);
    const folder = new RunFolder(dir, (write) => {
      lock.assertHeld();
      this.#spare.write(write);
    });
    const signal = AbortSignal.any([parts.signal, this.#stop.signal]);
    setMaxListeners(0, signal);
    const started = start.today ?? start.started;
    const onEvent = (event: RunEvent): void => {
      if (event.type === "question") this.changed();
      parts.onEvent?.(event);
    };
    this.run = new Run({ ...parts, id: basename(dir), goal: start.goal, started, folder, signal, onEvent });
    this.#plan = readPlan(folder);
    this.#deferred = parts.deferred;
  }

  /** The run's plan. `plan.json` and the graph's state hold copies of it. */
  get plan(): Plan | undefined {
    return this.#plan;
  }

  /** Marks the run as running. */
  begin(resumed: boolean): void {
    const { folder, goal } = this.run;
    this.#begun = true;
    this.ended = undefined;
    folder.guard(() => mkdirSync(folder.path("workspace/inputs"), { recursive: true }));
    folder.writeJson("start.json", this.start);
    this.run.use(openInbox).reopen();
    this.#save({ status: "running" });
    if (this.#deferred) return;
    this.run.emit({ type: "run-start", goal, dir: folder.dir, resumed: resumed && this.run.announced });
  }

  /** Throws if no new model call or tool call may begin. */
  assertGoing(): void {
    this.run.signal.throwIfAborted();
    this.lock.assertHeld();
    this.#spare.assertUnspent();
  }

  savePlan(plan: Plan): void {
    const { folder } = this.run;
    const text = JSON.stringify(plan);
    this.#plan = plan;
    if (text === this.#savedPlan) return;
    folder.writeJson("plan.json", plan);
    folder.write("plan.md", planAsMarkdown(plan));
    this.#savedPlan = text;
    this.changed();
  }

  /** Brings `run.json` up to date within a second. */
  changed(): void {
    this.#refresh ??= setTimeout(() => {
      this.#refresh = undefined;
      // The next write that matters meets the same trouble, and reports it.
      ignoringErrors(() => this.#save({ status: "running" }));
    }, REFRESH_MS).unref();
  }

  end(ending: Ending): RunResult {
    clearTimeout(this.#refresh);
    this.#refresh = undefined;
    this.running.clear();
    const unheard = hasEnded(ending.status) ? this.run.use(openInbox).close() : [];
    this.ended = this.#save({ ...ending, warnings: [...(ending.warnings ?? []), ...unheard.map(unheardWarning)] });
    this.run.emit({ type: "run-end", status: ending.status });
    return this.ended;
  }

  /** Stops all work on the run. What is cut short is not recorded. */
  abort(): void {
    this.#stop.abort(new Error("The run was stopped."));
  }

  /** Releases the run. One that has not ended is left paused, or failed if `error` is a fault of the product's. */
  close(error?: unknown): Promise<void> {
    return this.release(() => this.#begun && !this.ended && this.end(cutShort(error)));
  }

  /** Releases the run as it stands, after one last write. */
  async release(lastWrite?: () => unknown): Promise<void> {
    this.abort();
    await this.run.close();
    try {
      this.lock.assertHeld();
      this.#spare.release();
      lastWrite?.();
    } catch (error) {
      if (isDiskFull(error)) this.ended ??= this.#result(cutShort(error));
      else if (!(error instanceof RunLost)) throw error;
    } finally {
      clearTimeout(this.#refresh);
      await this.run.close();
      this.lock.release();
    }
  }

  #save(ending: Ending): RunResult {
    const result = this.#result(ending);
    this.run.folder.writeJson("run.json", result);
    return result;
  }

  #result({ status, report = "", warnings = [], data }: Ending): RunResult {
    const { run } = this;
    const steps = stepResults(run, this.#plan, this.running);
    const earlier = inheritanceOf(run);
    const inherited = earlier?.steps ?? [];
    const grids = [...(earlier?.grids ?? []), ...gridsOf(run, this.#plan)];
    const waiting = hasEnded(status) ? [] : run.use(openQuestions).open;
    const result: RunResult = {
      format: FORMAT,
      id: run.id,
      goal: run.goal,
      follows: this.start.follow,
      dir: run.folder.dir,
      status,
      report,
      steps,
      evidence: [...inherited, ...steps.map(({ id }) => run.use(openOutcomes).get(id))].flatMap(
        (step) => step?.evidence ?? [],
      ),
      grids: grids.length ? grids : undefined,
      questions: waiting.map(({ id, text }) => ({ id, text })),
      warnings: distinctWarnings([...run.warnings, ...warnings]),
      usage: usageOf(run),
      data,
    };
    // As it is stored: with no field that is undefined.
    return JSON.parse(JSON.stringify(result));
  }
}

function unheardWarning(text: string): Warning {
  const message = `The run ended with no answer that heeds your message “${text}”. Send it as a follow-up.`;
  return { code: "unheard-message", message };
}

function cutShort(error: unknown): Ending {
  if (error === undefined) return { status: "paused", warnings: [{ code: "paused", message: "The run was stopped." }] };
  if (isDiskFull(error)) return { status: "paused", warnings: [{ code: "paused", message: DISK_FULL }] };
  if (error instanceof UsageError) return { status: "paused", warnings: [{ code: "paused", message: error.message }] };
  return { status: "failed", warnings: [{ code: "error", message: messageOf(error) }] };
}
