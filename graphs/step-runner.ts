import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { adoptGoalSearch } from "../src/files/goal-hits.js";
import { keptCells, rowBrief, rowOf, unreadOf } from "../src/grid/row.js";
import { ask } from "../src/model/ask.js";
import { type Message, Overflow, Refused, type Reply } from "../src/model/types.js";
import { type Outcome, openOutcomes } from "../src/plan/outcome.js";
import { briefDigest, type PlanStep } from "../src/plan/schema.js";
import { type FirstTurn, firstTurnOf, isUpToDate } from "../src/planner/first-turn.js";
import type { StepReport } from "../src/report/types.js";
import { spillResult } from "../src/run/output.js";
import { Step } from "../src/run/step.js";
import { paragraphs } from "../src/run/text.js";
import { lostVariables, notebookOf } from "../src/sandbox/notebook.js";
import { describePython } from "../src/sandbox/python.js";
import type { Session } from "../src/session/session.js";
import { writeBrief } from "../src/step/brief.js";
import { withinTime } from "../src/step/deadline.js";
import { evidenceOf, typedNumbersOf } from "../src/step/findings.js";
import { firstHits } from "../src/step/first-hits.js";
import { endingOf } from "../src/step/guards.js";
import { hintFor, messagesFor } from "../src/step/hint.js";
import { citedSummary, mayWriteReport } from "../src/step/own-report.js";
import { reviewCommand, reviewStep } from "../src/step/review.js";
import { historyOf } from "../src/step/subtasks.js";
import {
  type Attempt,
  exchanges,
  type Finish,
  latestNotes,
  openTranscript,
  type Transcript,
} from "../src/step/transcript.js";
import { chooseTools } from "../tools/added/choose.js";
import { executeCalls, type Gate } from "../tools/execute.js";
import { fileFind } from "../tools/file/find.js";
import { rowTools, stepTools } from "../tools/step/index.js";
import { hasTrait, specOfTool, type Tool } from "../tools/tool.js";
import { COMMON_TOOLKITS, type Kind } from "./kinds.js";
import type { NodeConfig } from "./state.js";

const KEY = "__superplanner_work";

/** Runs one step. Its methods are what the nodes of a sub planner do. */
export class StepRunner {
  readonly #step: Step;
  readonly #tools: Tool[];
  readonly #session: Session;
  readonly #kind: Kind & { system: string };
  readonly #spec: PlanStep;
  readonly #needs: StepReport[];
  /** Set if the planner began this step itself. */
  readonly #firstTurn?: FirstTurn;
  #reviewed?: Finish;
  #entered = false;

  constructor(session: Session, kind: Kind & { system: string }, spec: PlanStep, needs: StepReport[]) {
    const { run } = session;
    const kept = [
      ...COMMON_TOOLKITS.map(({ name }) => name),
      ...(spec.toolkits ?? kind.toolkits.map(({ name }) => name)),
    ];
    const toolkits = kind.toolkits.filter(({ name }) => kept.includes(name));
    // A hostile page could have a step that reads the web put what it sees into a URL.
    const handed = needs.flatMap(({ id }) => run.use(openOutcomes).get(id)?.files ?? []);
    const visible = hasTrait(toolkits, "web") ? [`out/${spec.id}`, ...handed] : undefined;
    const mustRun = kind.mustRun && hasTrait(toolkits, "command");
    const row = rowOf(run, spec, session.plan?.steps ?? []);
    this.#firstTurn = firstTurnOf(run, spec);
    const mustEndWell = mustRun || Boolean(this.#firstTurn);
    this.#tools = [...chooseTools(toolkits, spec, run), ...(row ? rowTools : stepTools)];
    this.#step = new Step(run, { ...spec, visible, mustRun, mustEndWell, row, tools: this.#tools });
    this.#session = session;
    this.#kind = kind;
    this.#spec = spec;
    this.#needs = needs;
  }

  static in(config: NodeConfig): StepRunner {
    const found: unknown = config.configurable?.[KEY];
    if (found instanceof StepRunner) return found;
    throw new Error("A sub planner was run outside the super planner.");
  }

  get configurable(): Record<string, StepRunner> {
    return { [KEY]: this };
  }

  get step(): Step {
    return this.#step;
  }

  get transcript(): Transcript {
    return this.#step.use(openTranscript);
  }

  /** Starts the first attempt, retries a failed one, or continues an unfinished one. */
  async prepare(): Promise<void> {
    const { step, transcript } = this;
    const { run } = step;
    const same = transcript.attempts.at(-1)?.spec === briefDigest(this.#spec);
    const failed = same && !this.#isFinal() ? this.ending() : undefined;
    if (failed)
      run.emit({ type: "attempt-failed", step: step.id, attempt: transcript.attempt.number, lesson: failed.summary });
    const number = same ? transcript.attempt.number + Number(!!failed) : 1;
    if (!this.#entered || failed) run.emit({ type: "step-start", step: step.id, attempt: number });
    const lost = !this.#entered && same && !failed ? lostVariables(step) : undefined;
    this.#entered = true;
    if (lost && !latestNotes(transcript.attempt).some(({ text }) => text === lost))
      transcript.add({ type: "note", text: lost });
    if (same && !failed) return;
    const at = Date.now();
    run.folder.guard(() => mkdirSync(join(run.workspace, step.out), { recursive: true }));
    const brief = (await this.#takeOver()) ?? (await this.#brief(same ? transcript.attempts : []));
    transcript.add({ type: "attempt", number, at, spec: briefDigest(this.#spec), brief });
  }

  async think(advice: string | undefined): Promise<Reply | undefined> {
    const { step, transcript } = this;
    const { run } = step;
    this.#session.assertGoing();
    const begun = this.#firstTurn?.brief === transcript.attempt.brief ? this.#firstTurn : undefined;
    if (begun && !transcript.attempt.turns.length && isUpToDate(run, begun)) {
      transcript.add({ type: "reply", reply: begun.reply });
      return begun.reply;
    }
    const hint = hintFor(transcript.attempt, step, advice);
    if (hint) transcript.add({ type: "hint", text: hint });
    for (const text of messagesFor(transcript.attempt, step)) transcript.add({ type: "message", text });
    const messages: Message[] = [
      { role: "system", content: begun?.system ?? this.#kind.system },
      ...historyOf(transcript.attempt, run.prompts),
    ];
    try {
      const reply = await ask(run, {
        role: step.kind,
        phase: "step",
        step: step.id,
        messages,
        tools: begun?.tools ?? this.#tools.map((tool) => specOfTool(tool, run, step.kind)),
        mustCall: true,
        spill: ({ content }) => spillResult(step, content),
      });
      transcript.add({ type: "reply", reply });
      return reply;
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      if (error instanceof Overflow && (await this.#shortenBrief())) return this.think(advice);
      transcript.add({ type: "failed", lesson: error.message });
      return undefined;
    }
  }

  async act(): Promise<string[]> {
    const { step, transcript } = this;
    const gate: Gate = (call) => {
      this.#session.assertGoing();
      this.#kind.flow?.gate?.(call, transcript.attempt, step);
      reviewCommand(step, call);
    };
    const tools = this.#firstTurn ? [...this.#tools, fileFind] : this.#tools;
    await withinTime(step.run, () => executeCalls(step, tools, gate));
    return exchanges(transcript.attempt.turns.slice(-1)).map(({ result }) => result.text);
  }

  review(): Finish | undefined {
    const ending = this.ending();
    this.#reviewed = ending && reviewStep(this.#step, ending);
    return this.#reviewed;
  }

  /** How the attempt ended, if it has. */
  ending(): Finish | undefined {
    return endingOf(this.transcript.attempt, this.#step);
  }

  awaitsReview(): boolean {
    return this.#step.run.settings.review.includes("steps") && this.#isFinal() && !this.#reviewed;
  }

  /** How the step ended, if no attempt is left to make. */
  outcome(): Outcome | undefined {
    const { step, transcript } = this;
    const finish = this.#reviewed ?? (this.#isFinal() ? this.ending() : undefined);
    if (!finish) return undefined;
    const { summary, files, replan, guessed, failure } = finish;
    const evidence = evidenceOf(step.id, transcript.attempts, keptCells(step.run, step.id)?.evidence);
    const report =
      finish.status === "done" && this.#writesReport() ? citedSummary(transcript.attempt, evidence) : undefined;
    return {
      status: finish.status === "done" ? "done" : "blocked",
      summary: report ?? summary,
      isReport: report ? true : undefined,
      files,
      notebook: notebookOf(step),
      evidence,
      unread: step.row && unreadOf(step, step.row),
      typedNumbers: typedNumbersOf(transcript.attempts),
      replan,
      guessed,
      failure,
      began: transcript.attempts[0]?.at ?? 0,
      ended: Date.now(),
    };
  }

  /** The planner's own first message, if the step is to go on from there. */
  async #takeOver(): Promise<string | undefined> {
    const { step, transcript } = this;
    const taken = this.#firstTurn;
    if (!taken || transcript.attempts.length || !isUpToDate(step.run, taken)) return undefined;
    step.touch("brief", "inputs");
    if (taken.sawPassages) await withinTime(step.run, () => adoptGoalSearch(step));
    return taken.brief;
  }

  #writesReport(): boolean {
    const { plan, start, run } = this.#session;
    return plan?.steps.length === 1 && !start.follow && mayWriteReport(run, this.#step.kind);
  }

  #isFinal(): boolean {
    const ending = this.ending();
    const spent = this.transcript.attempt.number >= this.#step.run.settings.attempts;
    return !!ending && (ending.status === "done" || ending.retry === false || !!ending.replan || spent);
  }

  /** A window that is learned, or a fallback's, can be smaller than the one that the brief was written for. */
  async #shortenBrief(): Promise<boolean> {
    const { transcript } = this;
    const brief = await this.#brief(transcript.attempts.slice(0, -1));
    const isShorter = brief.length < transcript.attempt.brief.length;
    if (!isShorter) return false;
    transcript.add({ type: "brief", brief });
    this.#step.run.emit({ type: "rewrite", phase: "step", step: this.#step.id, cause: "window" });
    return true;
  }

  async #brief(attempts: Attempt[]): Promise<string> {
    const { step } = this;
    const shell = this.#tools.some(({ command }) => command);
    const handed = this.#needs.flatMap(({ files }) => files);
    const [python, own = []] = await Promise.all([
      shell ? describePython(step.run) : "",
      this.#kind.brief?.(step, handed),
    ]);
    const earlier = attempts.map((attempt) => ({ attempt, lesson: endingOf(attempt, step)?.summary ?? "" }));
    const brief = await writeBrief(step, { spec: this.#spec, needs: this.#needs, extras: [python, ...own], earlier });
    const { prompts, settings } = step.run;
    const form = prompts.render("step#report-form", { language: settings.language ?? "" });
    return paragraphs(
      brief,
      await firstHits(step, this.#spec.queries),
      step.row ? await rowBrief(step, step.row) : "",
      this.#writesReport() ? prompts.render("step#own-report", { form }) : "",
    );
  }
}
