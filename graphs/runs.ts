import { readdirSync } from "node:fs";
import type { BaseCheckpointSaver } from "@langchain/langgraph";
import type { Layer } from "../src/run/config.js";
import { RunLost } from "../src/run/errors.js";
import { type Lock, tryLock } from "../src/run/lock.js";
import type { RunResult } from "../src/run/result.js";
import type { RunRequest } from "../src/run/start.js";
import { WAITING } from "../src/run/status.js";
import { findRun, hasRun, type ListedRun, listRuns } from "../src/run/store.js";
import { adoptInputs, type Deletion, deleteRun, pauseRun } from "../src/session/change.js";
import type { Exported } from "../src/session/export.js";
import { configLayer, flagLayer, settingsOf } from "../src/session/flags.js";
import { StoredRun } from "../src/session/stored-run.js";
import { tellRun } from "../src/session/tell.js";
import type { Settings } from "../src/settings/index.js";
import type { RunCall, Runner } from "./runner.js";

export { StoredRun };
export type NewRun = Omit<RunRequest, "resume" | "answers">;
/** Texts by question id. */
export type Answers = Record<string, string>;

export interface WorkOptions extends Omit<RunCall, "onOpen"> {
  /** Called once the run is on disk and this process owns it. */
  onOpen?(id: string): void;
}

/** A run that this process is working on. A new one has no id until it is open. */
interface ActiveRun {
  id?: string;
  stop: AbortController;
  /** Set from when the run is open until it stops. */
  answer?(answers: Answers): void;
}

/**
 * The runs in one folder. The command, the server, the worker and the MCP server reach runs only through this class.
 * LangGraph is slow to load, so only the methods that need the graph load it.
 */
export class Runs {
  readonly settings: Settings;
  readonly #flags: Layer;
  readonly #active = new Map<ActiveRun, Promise<unknown>>();
  #runner?: Promise<Runner>;

  /** `flags` win over the variables and the config file. With no `checkpointer`, each run has SQLite in its folder. */
  constructor(
    flags: object,
    private readonly checkpointer?: BaseCheckpointSaver,
  ) {
    this.#flags = flagLayer(flags);
    this.settings = settingsOf(flags);
  }

  /** Starts a run, and gives its result when it ends or pauses. */
  start(request: NewRun, options: WorkOptions = {}): Promise<RunResult> {
    return this.#work(request, options);
  }

  /** Continues a stored run in the same way. One that is done is only read. */
  resume(id: string, { answers, ...options }: WorkOptions & { answers?: Answers } = {}): Promise<RunResult> {
    return this.#work({ resume: id, answers }, options);
  }

  /** Stores a start or a resume as `running`, for any process to `resume`. The inputs may then be removed. */
  async prepare(request: RunRequest, settings?: Layer): Promise<string> {
    const id = await (await this.#load()).create(request, { settings });
    if (request.inputs?.length) adoptInputs(this.read(id).dir);
    return id;
  }

  /** Answers a run that is open in this process. For any other it gives false: pass the answers to `resume`. */
  answer(id: string, answers: Answers): boolean {
    const active = this.#activeRun(id);
    if (!active?.answer || active.stop.signal.aborted) return false;
    try {
      active.answer(answers);
      return true;
    } catch (error) {
      if (error instanceof RunLost) return false;
      throw error;
    }
  }

  /** Gives a message to a run that is under way in any process, or paused. Throws `RunEnded` for any other. */
  tell(id: string, text: string): void {
    tellRun(this.read(id).dir, text);
  }

  /** Stops this process's work on a run, and waits for that. It is left paused, unless `reason` is `HandedBack`. */
  async stop(id: string, reason?: Error): Promise<void> {
    const active = this.#activeRun(id);
    active?.stop.abort(reason);
    await (active && this.#active.get(active));
  }

  /** Whether this process is working on a run. */
  isActive(id: string): boolean {
    return this.#activeRun(id) !== undefined;
  }

  get activeCount(): number {
    return this.#active.size;
  }

  /** Every run, the newest first. One that cannot be read is left out and named to `onDamaged`. */
  list(onDamaged?: (message: string) => void): ListedRun[] {
    return listRuns(this.settings.runsDir, onDamaged);
  }

  /** The names in the folder that may be runs. Unlike `list`, it reads none of them. */
  ids(): string[] {
    return readdirSync(this.settings.runsDir);
  }

  /** Throws a `UsageError` if there is no such run. */
  read(id: string): StoredRun {
    return new StoredRun(findRun(this.settings.runsDir, id).dir);
  }

  find(id: string): StoredRun | undefined {
    return hasRun(this.settings.runsDir, id) ? this.read(id) : undefined;
  }

  /** Writes a stored report in these forms, with no model call. A form that fails is a warning. */
  async export(id: string, forms: string[], options: Pick<RunCall, "settings" | "onEvent"> = {}): Promise<Exported> {
    const { exportRun } = await import("../src/session/export.js");
    return exportRun(this.read(id).dir, { ...this.#flags, ...options.settings, export: forms }, options.onEvent);
  }

  /** Marks a run as paused if it says `running`. No process may own it. */
  pause(id: string, reason: string): void {
    pauseRun(this.read(id).dir, reason);
  }

  /** Removes a run's folder. No process may own it. */
  delete(id: string, deletion: Deletion): Promise<void> {
    return deleteRun(this.read(id).dir, deletion);
  }

  /** Keeps other processes off a run until `resume` with `takeOver`. Gives nothing if one of them owns it. */
  claim(id: string, takeOver: boolean): Lock | undefined {
    return tryLock(this.read(id).dir, takeOver);
  }

  /** Loads the graph now, so that a fault in the config file's toolkits or sub planners shows before any run. */
  async preload(): Promise<void> {
    await this.#load();
  }

  /** Pauses the runs that this process is working on, and closes what they shared. */
  async close(): Promise<void> {
    for (const { stop } of this.#active.keys()) stop.abort();
    await Promise.all(this.#active.values());
    await (await this.#runner)?.close();
  }

  #load(): Promise<Runner> {
    const options = { ...this.#flags, checkpointer: this.checkpointer };
    this.#runner ??= import("./runner.js").then(({ Runner }) => new Runner(options, configLayer()));
    return this.#runner;
  }

  #activeRun(id: string): ActiveRun | undefined {
    return [...this.#active.keys()].find((active) => active.id === id);
  }

  #work(request: RunRequest, options: WorkOptions): Promise<RunResult> {
    const active: ActiveRun = { id: request.resume, stop: new AbortController() };
    const signal = options.signal ? AbortSignal.any([options.signal, active.stop.signal]) : active.stop.signal;
    const result = this.#run(active, request, { ...options, signal }).finally(() => this.#active.delete(active));
    this.#active.set(active, Promise.allSettled([result]));
    return result;
  }

  async #run(active: ActiveRun, request: RunRequest, options: WorkOptions): Promise<RunResult> {
    const runner = await this.#load();
    let answered = false;
    const result = await runner.run(request, {
      ...options,
      onOpen: ({ id, answer }) => {
        active.id = id;
        active.answer = (answers) => {
          answer(answers);
          answered = true;
        };
        options.onOpen?.(id);
      },
      onEvent: (event) => {
        if (event.type === "run-end") active.answer = undefined;
        options.onEvent?.(event);
      },
    });
    // An answer may come when the run has already decided to pause for it.
    const allAnswered = !result.questions.length && result.warnings.some(({ message }) => message === WAITING);
    if (!answered || !allAnswered || options.signal?.aborted) return result;
    return this.#run(active, { resume: result.id }, { ...options, takeOver: false });
  }
}
