import { z } from "zod";
import { hitsFor } from "../../src/step/first-hits.js";
import { resultsInView } from "../../src/step/in-view.js";
import { defineTool } from "../tool.js";

/** A plan's `queries`, for the planner that begins a step itself. It is in no toolkit. */
export const fileFind = defineTool({
  name: "file_find",
  description: "Show the best few passages of the user's files for each of one to four queries.",
  schema: z.object({ queries: z.array(z.string()).min(1) }),
  call: ({ queries }, step) => hitsFor(step, queries, resultsInView(step)),
});
