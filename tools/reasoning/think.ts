import { z } from "zod";
import { think } from "../../src/model/think.js";
import { defineTool } from "../tool.js";

export const reasoningThink = defineTool({
  name: "reasoning_think",
  description:
    "Have a reasoning model work through one hard problem. It sees only what you write here. Its answer is a lead, not a source.",
  schema: z.object({ problem: z.string().min(1).describe("With all the facts that it needs") }),
  call: ({ problem }, step) => think(step, problem),
});
