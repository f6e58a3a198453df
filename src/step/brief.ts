import { posix } from "node:path";
import { promptBudget } from "../model/ask.js";
import type { PlanStep } from "../plan/schema.js";
import { openSkills } from "../plan/skills.js";
import { fitReports } from "../report/knowledge.js";
import { sizeOf } from "../report/token-budget.js";
import type { StepReport } from "../report/types.js";
import { inheritanceOf } from "../reuse/follow-up.js";
import { inputFiles } from "../run/inputs.js";
import type { Step } from "../run/step.js";
import { paragraphs } from "../run/text.js";
import { canSee } from "../run/workspace.js";
import { subtasksOf } from "./subtasks.js";
import { type Attempt, feedbackOf } from "./transcript.js";

const INPUTS_LISTED = 30;
/** Of more inputs than can be listed, a few show what the names look like. A long sample only tempts a model to read it. */
const INPUTS_SAMPLED = 3;
/** The share of a step's window that the results of other steps may take. */
const NEEDS_SHARE = 0.4;
/** The share that its skills may take. Past that, the step reads those that it needs. */
const SKILLS_SHARE = 0.3;

export interface BriefParts {
  spec: PlanStep;
  needs: StepReport[];
  /** What its kind adds, such as a profile of the tables. */
  extras: string[];
  earlier: { attempt: Attempt; lesson: string }[];
}

/** The first message of an attempt: its skills, then paths and summaries, and never an input's contents. */
export async function writeBrief(step: Step, { spec, needs, extras, earlier }: BriefParts): Promise<string> {
  const { run } = step;
  const inherited = inheritanceOf(run)?.steps.filter(({ status }) => status !== "dropped") ?? [];
  const known = [...inherited, ...needs].filter(({ status }) => status === "done");
  const tokenBudget = Math.floor(Math.min(promptBudget(run, step.kind) * NEEDS_SHARE, run.settings.promptTokens * 0.7));
  const visible = run.use(inputFiles).filter((path) => canSee(step, path));
  // A grid's row is told only of its own file.
  const inputs = step.row && visible.includes(step.row.item) ? [step.row.item] : visible;
  if (canSee(step, "inputs")) step.touch("brief", "inputs");
  const listed = inputs.length <= INPUTS_LISTED ? inputs : someInputs(inputs, spec.task);
  const gaps = [...inherited, ...needs].filter(({ status }) => status !== "done");
  const brief = run.prompts.render("step#brief", {
    goal: run.goal === spec.task ? "" : run.goal,
    date: run.started.slice(0, 10),
    inputs: listed,
    moreInputs: inputs.length - listed.length,
    known: known.length ? await fitReports(run, known, tokenBudget, spec) : "",
    gaps: gaps.length ? await fitReports(run, gaps, Math.floor(tokenBudget / 4), spec) : "",
    extras: extras.filter(Boolean),
    task: spec.task,
    role: spec.role ?? "",
    expect: spec.expect ?? "",
    out: step.out,
    lessons: earlier.slice(-2).map(({ attempt, lesson }) => ({
      lesson,
      finished: subtasksOf(attempt).finished,
      feedback: feedbackOf(attempt).map(({ text }) => text),
    })),
  });
  return paragraphs(...skillsOf(step), brief);
}

function skillsOf({ run, kind, skills: names }: Step): string[] {
  const skills = run.use(openSkills).filter(({ name }) => names.includes(name));
  const fit = sizeOf(skills.map(({ body }) => body)) <= promptBudget(run, kind) * SKILLS_SHARE;
  return skills.map((skill) => run.prompts.render(fit ? "from-user#skill" : "from-user#skill-unread", skill));
}

function someInputs(inputs: string[], task: string): string[] {
  const named = inputs.filter((path) => task.includes(posix.basename(path)));
  return [...new Set([...named, ...inputs.slice(0, INPUTS_SAMPLED)])].slice(0, INPUTS_LISTED);
}
