import { z } from "zod";
import { findingSchema } from "../../src/evidence/findings.js";
import { settleFindings } from "../../src/step/findings.js";
import { checkDone, presentFiles, warnIfGuessed } from "../../src/step/finish.js";
import { defineTool } from "../tool.js";

export const finishStep = defineTool({
  name: "finish_step",
  description: "End the task and report upward.",
  schema: z.object({
    status: z.enum(["done", "failed"]),
    summary: z.string().describe("The result itself, or why it failed"),
    findings: z.array(findingSchema).optional(),
    files: z.array(z.string()).optional().describe("Paths to hand on"),
    replan: z.string().optional().describe("Only if the overall plan must change: why"),
    retry: z.boolean().optional().describe("false if trying again is useless"),
  }),
  async call({ status, summary, findings = [], files = [], replan, retry }, step) {
    if (status === "done") checkDone(step, files);
    const settled = await settleFindings(step, findings, status === "done");
    if ("held" in settled) return { text: settled.complaint, effect: { held: settled.held } };
    if (status === "done" && !(findings.length && settled.dropped === 0)) warnIfGuessed(step);
    const finish = { status, summary, files: presentFiles(step, files), replan: replan?.trim() || undefined, retry };
    return { text: `The step is reported as ${status}.`, effect: { finish, evidence: settled.evidence } };
  },
});
