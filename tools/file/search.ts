import { z } from "zod";
import { searchFiles } from "../../src/files/search.js";
import { resultsInView } from "../../src/step/in-view.js";
import { defineTool } from "../tool.js";

export const fileSearch = defineTool({
  name: "file_search",
  description: "Find the passages that best match some keywords, in files of every format. You may quote them.",
  schema: z.object({
    query: z.string().min(1),
    path: z.string().optional().describe("Search only this file or folder"),
  }),
  call: ({ query, path }, step) => searchFiles(step, query, path || ".", { inView: resultsInView(step) }),
});
