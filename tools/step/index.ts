import { z } from "zod";
import { findingSchema } from "../../src/evidence/findings.js";
import { parametersOf } from "../../src/model/spec.js";
import type { Tool } from "../tool.js";
import { finishStep } from "./finish-step.js";
import { finishSubtask } from "./finish-subtask.js";
import { planSubtasks } from "./plan-subtasks.js";

const findings = z.array(findingSchema).optional();
export const plainFinishStep: Tool = {
  ...finishStep,
  parameters: parametersOf(finishStep.schema.extend({ findings })),
};

/** What every sub planner has, whatever its toolkits. Only the row of a grid is shown a finding's column and value. */
export const rowTools: Tool[] = [planSubtasks, finishSubtask, finishStep];
export const stepTools: Tool[] = [
  planSubtasks,
  { ...finishSubtask, parameters: parametersOf(finishSubtask.schema.extend({ findings })) },
  plainFinishStep,
];
