import { z } from "zod";
import { listFiles } from "../../src/documents/workspace/list.js";
import { defineTool } from "../tool.js";

export const fileList = defineTool({
  name: "file_list",
  description: "List the files under a folder, with their sizes.",
  schema: z.object({
    path: z.string().optional().describe("Default: the whole workspace"),
    offset: z.int().min(0).optional().describe("Entries to skip"),
  }),
  call: async ({ path, offset }, step) => listFiles(step, path || ".", offset ?? 0),
});
