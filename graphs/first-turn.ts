import { parametersOf } from "../src/model/spec.js";
import { targetOf } from "../src/model/targets.js";
import type { FirstTool } from "../src/planner/planner.js";
import { inheritanceOf } from "../src/reuse/follow-up.js";
import { inputFiles } from "../src/run/inputs.js";
import type { Run } from "../src/run/run.js";
import { mayWriteReport } from "../src/step/own-report.js";
import { shellPython } from "../tools/shell/python.js";
import { finishStep } from "../tools/step/finish-step.js";
import { findings } from "../tools/step/index.js";
import type { Roster } from "./kinds.js";

/** In the order in which they decide the step's kind. */
const FIRST_TOOLS = [
  { kind: "code", tool: shellPython, schema: shellPython.schema.pick({ code: true }) },
  {
    kind: "file",
    tool: finishStep,
    schema: finishStep.schema.pick({ status: true, summary: true }).extend({ findings }),
  },
];

/**
 * The tools with which the planner may do a short goal's first turn itself, in place of planning it. It gets none where
 * that would pass over something that the user set up: a step's own model or prompt, a skill, or a look at the plan.
 */
export function firstTools(run: Run, { kinds, offer }: Roster): FirstTool[] {
  const { prompts, review } = run.settings;
  const isSetUp = prompts || offer.skills || review.includes("plan");
  if (isSetUp || inheritanceOf(run) || !run.use(inputFiles).length) return [];
  const usable = FIRST_TOOLS.filter(({ kind }) => kinds.has(kind));
  if (usable.some(({ kind }) => targetOf(run, kind) !== targetOf(run, "planner") || !mayWriteReport(run, kind)))
    return [];
  return usable.map(({ kind, tool: { name, description }, schema }) => ({
    kind,
    spec: { name, description, parameters: parametersOf(schema) },
  }));
}
