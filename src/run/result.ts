import { z } from "zod";

/** The version of the run folder's layout and of the result. */
export const FORMAT = 1;

export const runStatusSchema = z.enum(["running", "done", "partial", "paused", "failed"]);
export const stepStatusSchema = z.enum(["todo", "running", "done", "blocked", "dropped"]);

export const stepResultSchema = z.object({
  id: z.string(),
  kind: z.string(),
  task: z.string(),
  needs: z.array(z.string()),
  status: stepStatusSchema,
  summary: z.string().optional(),
  reused: z.boolean().optional(),
  files: z.array(z.string()).optional().describe("What the step handed on, relative to the workspace"),
});

/** What a reference says of a quote whose words may be a model's own. */
export const OWN_WORK = {
  diff: "a diff, which shows a change and not that it is right",
  assertions: "the program's own words, printed after its assertions passed",
};

export const evidenceSchema = z.object({
  id: z.string(),
  claim: z.string(),
  quote: z.string(),
  kind: z.enum(["web", "document", "computed"]),
  origin: z.string().describe("A URL, a workspace path, or the code that ran"),
  stored: z.string().describe("The stored source text, relative to the run folder"),
  place: z.string().optional().describe("Page, sheet, slide or line"),
  context: z.string().optional().describe("The document's title, the section and, in a table, the unit and headings"),
  ownWork: z
    .enum(["diff", "assertions"])
    .optional()
    .describe("The quote is from a diff, or was printed after assertions passed"),
  outdated: z.boolean().optional().describe("It is from an earlier run, and an input has been replaced since"),
  item: z.string().optional().describe("In a grid: the row of the cell that it fills"),
  column: z.string().optional(),
  value: z.string().optional(),
});

const cellSchema = z.object({
  text: z.string().describe("The value, or with no evidence why there is none, such as `not found`"),
  evidence: z.array(z.string()).describe("Ids"),
  doubt: z.string().optional().describe("Why the value is unverified"),
});

export const gridSchema = z.object({
  id: z.string(),
  columns: z.array(z.string()),
  files: z.array(z.string()).describe("The workbook and the CSV file, relative to the workspace, once written"),
  rows: z.array(
    z.object({
      item: z.string(),
      steps: z.array(z.string()),
      cells: z.array(cellSchema),
      gap: z.string().optional().describe("Why the item was not read in full"),
    }),
  ),
});

export const questionSchema = z.object({ id: z.string(), text: z.string() });
export const warningSchema = z.object({ code: z.string(), message: z.string() });

const tallySchema = z.object({
  calls: z.number(),
  inputTokens: z.number(),
  outputTokens: z.number(),
  cachedTokens: z.number().optional().describe("The part of the input that was read from the provider's cache"),
  cacheWriteTokens: z.number().optional().describe("The part of the input that was written to it"),
  cost: z.number().optional().describe("US dollars"),
});

export const usageSchema = tallySchema.extend({
  byStep: z.record(z.string(), tallySchema).optional(),
  byModel: z.record(z.string(), tallySchema).optional(),
});

export const resultSchema = z.object({
  format: z.literal(FORMAT),
  id: z.string(),
  goal: z.string(),
  follows: z.string().optional().describe("The id of the run that this one builds on"),
  dir: z.string(),
  status: runStatusSchema,
  report: z.string().describe("Markdown: the report or the direct answer"),
  steps: z.array(stepResultSchema),
  evidence: z.array(evidenceSchema),
  grids: z.array(gridSchema).optional(),
  questions: z.array(questionSchema),
  warnings: z.array(warningSchema),
  usage: usageSchema,
  data: z.unknown().optional().describe("The object that an output schema asked for"),
});

export type RunStatus = z.infer<typeof runStatusSchema>;
export type StepStatus = z.infer<typeof stepStatusSchema>;
export type StepResult = z.infer<typeof stepResultSchema>;
export type Evidence = z.infer<typeof evidenceSchema>;
export type Cell = z.infer<typeof cellSchema>;
export type Grid = z.infer<typeof gridSchema>;
export type Question = z.infer<typeof questionSchema>;
export type Warning = z.infer<typeof warningSchema>;
export type Tally = z.infer<typeof tallySchema>;
export type Usage = z.infer<typeof usageSchema>;
export type RunResult = z.infer<typeof resultSchema>;

export function distinctWarnings(warnings: Warning[]): Warning[] {
  return [...new Map(warnings.map((warning) => [`${warning.code} ${warning.message}`, warning])).values()];
}

/** The id of the step that found it, with its run's before it if that is an earlier run. */
export function stepOf({ id }: Pick<Evidence, "id">): string {
  return id.replace(/\.\d+$/, "");
}
