import { targetOf } from "../src/model/targets.js";
import type { FirstTool } from "../src/planner/first-turn.js";
import { inheritanceOf } from "../src/reuse/follow-up.js";
import { inputFiles } from "../src/run/inputs.js";
import type { Run } from "../src/run/run.js";
import { mayWriteReport } from "../src/step/own-report.js";
import { fileFind } from "../tools/file/find.js";
import { fileRead } from "../tools/file/read.js";
import { shellPython } from "../tools/shell/python.js";
import { plainFinishStep } from "../tools/step/index.js";
import { specOfTool } from "../tools/tool.js";
import type { Roster } from "./kinds.js";

/** The first of these that the planner calls decides the step's kind. */
const FIRST_TOOLS = [
  { kind: "code", tool: shellPython },
  { kind: "file", tool: fileFind },
  { kind: "file", tool: fileRead },
  { kind: "file", tool: plainFinishStep },
];

/**
 * The tools with which the planner may begin a short goal's only step itself. It gets none where that would pass over
 * something that the user set up: a step's own model or prompt, a skill, or a look at the plan.
 */
export function firstTools(run: Run, { kinds, offer }: Roster): FirstTool[] {
  const { prompts, review } = run.settings;
  const isSetUp = prompts || offer.skills || review.includes("plan") || !kinds.has("file");
  if (isSetUp || inheritanceOf(run) || !run.use(inputFiles).length) return [];
  const usable = FIRST_TOOLS.filter(({ kind }) => kinds.has(kind));
  const isAlike = (kind: string): boolean =>
    !kinds.get(kind)?.own && targetOf(run, kind) === targetOf(run, "planner") && mayWriteReport(run, kind);
  if (!usable.every(({ kind }) => isAlike(kind))) return [];
  return usable.map(({ kind, tool }) => ({ kind, spec: specOfTool(tool, run, kind), ends: tool.steers === "ends" }));
}
