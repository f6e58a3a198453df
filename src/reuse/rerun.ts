import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type KeptCells, keptCells, keptFile } from "../grid/row.js";
import { gridsIn } from "../grid/settle.js";
import { NOT_READ } from "../grid/table.js";
import type { PlanGraph } from "../plan/graph.js";
import { readPlan } from "../plan/history.js";
import { type Outcome, Outcomes, openOutcomes } from "../plan/outcome.js";
import { type Plan, type PlanStep, specDigest } from "../plan/schema.js";
import type { RunEvent } from "../run/events.js";
import { sha256 } from "../run/files.js";
import { type FolderReader, Salvage } from "../run/folder.js";
import { instructionsIn } from "../run/from-user.js";
import { messagesIn } from "../run/inbox.js";
import { filesUnder } from "../run/inputs.js";
import type { Warning } from "../run/result.js";
import type { Run } from "../run/run.js";
import { readStart, type Start } from "../run/start.js";
import { isUnder, SKILLS } from "../run/workspace.js";
import { copyStep } from "./copy-step.js";
import { editedInputs } from "./edited.js";
import { inheritanceOf } from "./follow-up.js";
import { Leftovers, wentByList } from "./known.js";
import { StepFiles } from "./step-files.js";

/** Undefined unless this run is a rerun of one that still exists. */
export function openRerun(run: Run, start: Start = readStart(run.folder)): Rerun | undefined {
  const earlier = start.rerun && new Salvage(join(dirname(run.folder.dir), start.rerun));
  return earlier && existsSync(earlier.dir) ? new Rerun(run, earlier, start) : undefined;
}

/** Decides, step by step, what of an earlier run still holds. When in doubt, a step is redone. */
class Rerun {
  readonly plan?: Plan;
  readonly #goal: string;
  readonly #outcomes: Outcomes;
  readonly #before: StepFiles;
  readonly #now: StepFiles;
  readonly #steps: Map<string, PlanStep>;
  /** The ids of the steps in groups, keyed by their group and a digest of their task. */
  readonly #members = new Map<string, string>();
  readonly #warnings: Warning[];
  readonly #left: Leftovers;
  /** An input that only one of the two runs has. */
  readonly #oddInput?: string;
  readonly #sameBase: boolean;
  #edited?: Promise<string[]>;

  constructor(
    private readonly run: Run,
    private readonly earlier: FolderReader,
    private readonly start: Start,
  ) {
    this.plan = readPlan(earlier);
    this.#goal = readStart(earlier).goal;
    this.#outcomes = new Outcomes(earlier);
    this.#before = new StepFiles(earlier, run.signal, true);
    this.#now = new StepFiles(run.folder, run.signal);
    this.#steps = new Map(this.plan?.steps.map((step) => [step.id, step]));
    for (const [id, step] of this.#steps) if (step.parent) this.#members.set(step.parent + specDigest(step), id);
    this.#warnings = earlier.readLog<RunEvent>("events.jsonl").filter((event) => event.type === "warning");
    this.#left = new Leftovers(earlier, this.#before, [...this.#steps.keys()]);
    const [then, now] = [new Set(this.#before.inputs), new Set(this.#now.inputs)];
    this.#oddInput = [...now, ...then].find((path) => then.has(path) !== now.has(path));
    this.#sameBase = inheritedSteps(earlier) === inheritedSteps(run.folder);
  }

  /** Steps that had ended before this one began and whose files it could have read, whether or not it needs them. */
  predecessors(id: string): string[] {
    const own = this.#outcomes.get(id);
    if (!own) return [];
    const seen = this.#before.of(id).filter(({ how }) => how === "read" || how === "list");
    return [...this.#steps.keys()].filter((other) => {
      const ended = this.#outcomes.get(other)?.ended ?? Number.POSITIVE_INFINITY;
      if (ended > own.began || ended >= own.ended) return false;
      return this.#before.written(other).some((file) => seen.some(({ path }) => isUnder(file, path)));
    });
  }

  /**
   * Copies a step's earlier result if nothing that it depends on has changed. Either way, a notice says why.
   * The row of a grid that has new columns keeps its other cells, and gives no outcome, since it has yet to run.
   */
  async reuse(step: PlanStep, graph: PlanGraph): Promise<Outcome | undefined> {
    const { run, earlier } = this;
    if (keptCells(run, step.id)) return undefined;
    const id = this.#matchingStep(step, graph);
    const outcome = this.#outcomes.get(id);
    const change =
      outcome?.status === "done" ? await this.#whyRedo(step, id, outcome, graph) : "it was not done before";
    const { columns = [] } = step;
    const added = columns.filter((column) => !this.#steps.get(id)?.columns?.includes(column));
    const reused = added.length
      ? `Reused in part: only its new columns are asked for (${added.join(", ")}).`
      : "Reused: its task, what it read and the results it needs are unchanged.";
    const text = change ? `Redone: ${change}.` : reused;
    run.emit({ type: "notice", step: step.id, text });
    if (change || !outcome) return undefined;
    const unclaimed = filesUnder(earlier.path("workspace"), `out/${id}`).filter(
      (file) => !this.#left.writers.has(file),
    );
    const copied = await copyStep(run, step.id, {
      folder: earlier,
      id,
      outcome: { ...outcome, evidence: outcome.evidence.filter(({ column }) => !column || columns.includes(column)) },
      files: [...this.#before.written(id), ...unclaimed],
      warnings: this.#warnings,
      goesOn: added.length > 0,
    });
    if (!added.length) return copied;
    const kept = { columns: columns.filter((column) => !added.includes(column)), evidence: copied.evidence };
    run.folder.writeJson(keptFile(step.id), kept satisfies KeptCells);
    return undefined;
  }

  /**
   * The earlier step that did this one's work. A new or removed file renumbers a map's items, so an item is found by
   * its task, provided that it kept to its own folder and did not look at its siblings' files.
   */
  #matchingStep(step: PlanStep, graph: PlanGraph): string {
    const sameTask = this.#members.get(step.parent + specDigest(step));
    const sameId = this.#steps.get(step.id);
    if (!sameTask || (sameId && specDigest(sameId) === specDigest(step))) return step.id;
    const isOwn = (path: string): boolean => isUnder(path, `out/${sameTask}`);
    const ancestors = graph.ancestors(step);
    const movable =
      this.#before.written(sameTask).every(isOwn) &&
      this.predecessors(sameTask).every((other) => ancestors.has(other)) &&
      !this.#outcomes.get(sameTask)?.evidence.some(({ origin }) => isOwn(origin));
    return movable ? sameTask : step.id;
  }

  /** Why `step` cannot take the result of the earlier step `id`, if it cannot. */
  async #whyRedo(step: PlanStep, id: string, outcome: Outcome, graph: PlanGraph): Promise<string | undefined> {
    const old = this.#steps.get(id);
    if ([step, ...graph.groupsOf(step)].some((named) => this.start.redo?.includes(named.id)))
      return "you asked for that";
    if (!old || !this.plan || specDigest(old) !== specDigest(step)) return "its task changed";
    if (this.#goal !== this.start.goal) return "the goal changed";
    const { folder } = this.run;
    if (instructionsIn(folder) !== instructionsIn(this.earlier)) return "the standing instructions changed";
    if (messagesIn(folder).length > (this.plan.heard ?? 0)) return "you sent a message";
    const skill = step.skills?.find((name) => skillDigest(folder, name) !== skillDigest(this.earlier, name));
    if (skill) return `the skill ${skill} changed`;
    if (outcome.unread?.text === NOT_READ) return "it never opened its file";
    const touches = this.#before.of(id);
    const called = touches.find(({ how }) => how === "tool");
    if (called) return `it called ${called.path}, whose answer may have changed`;
    if (this.start.refreshWeb && touches.some(({ how }) => how === "web")) return "it used the web";
    if (!this.#sameBase) return "the run that it follows has gone on since";
    const doubt = await this.#left.doubt(id, outcome);
    if (doubt) return doubt;

    const oldGraph = this.#outcomes.graph(this.plan);
    const [needed, needs] = [oldGraph.leaves(old.needs), graph.leaves(step.needs)];
    const neededIds = new Set(needed.map((need) => need.id));
    if (needed.length !== needs.length || needs.some((need) => !neededIds.has(need.id)))
      return "it needs other steps now";
    const named = step.needs.map((need) => graph.get(need));
    for (const need of [...needs, ...gridsIn(graph, named)]) {
      const before = await this.#before.resultDigest(this.#outcomes.get(need.id));
      if (before !== (await this.#now.resultDigest(this.run.use(openOutcomes).get(need.id))))
        return `the result of ${need.id} changed`;
    }

    const sources = [...new Set([...graph.ancestors(step), ...this.predecessors(id)])];
    const own = new Set(this.#before.written(id));
    this.#edited ??= editedInputs(this.earlier, this.run.signal);
    const edited = (await this.#edited).find((file) =>
      touches.some(({ how, path }) => how === "read" && isUnder(file, path)),
    );
    if (edited) return `the earlier run's copy of ${edited} was changed`;
    for (const { how, path } of touches) {
      if ((how !== "read" && how !== "list") || (id !== step.id && isUnder(path, `out/${id}`))) continue;
      const before = await this.#before.digests(path, how, sources);
      const now = await this.#now.digests(path, how, sources);
      const differs = (file: string): boolean =>
        own.has(file) ? now.has(file) : this.#left.isShared(file) || before.get(file) !== now.get(file);
      const changed = [...before.keys(), ...now.keys()].find(differs);
      if (changed) return `${changed} changed`;
    }
    const sawList = outcome.left ? touches.some(({ how }) => how === "brief") : step.kind !== "search";
    if (this.#oddInput && sawList && wentByList(step, touches, this.#before.inputs))
      return `its brief listed the inputs, and ${this.#oddInput} is new or gone`;
    return undefined;
  }
}

function inheritedSteps(folder: FolderReader): string {
  return JSON.stringify(inheritanceOf({ folder })?.steps.map(({ id, status }) => [id, status]) ?? []);
}

function skillDigest(folder: FolderReader, skill: string): string {
  const files = filesUnder(folder.path("workspace"), `${SKILLS}/${skill}`);
  return files.map((file) => file + sha256(readFileSync(folder.path("workspace", file)))).join();
}
