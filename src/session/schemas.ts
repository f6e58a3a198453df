// The shapes in which `StoredRun` gives the parts of a run. The HTTP API sends them as they are.
import { z } from "zod";
import { tableExcerptSchema } from "../evidence/excerpt.js";
import { usageSchema, warningSchema } from "../run/result.js";

const callSchema = z.object({
  id: z.string(),
  tool: z.string(),
  args: z.record(z.string(), z.unknown()),
  outcome: z.enum(["ok", "failed", "refused", "invalid"]).optional().describe("Absent until the call has ended"),
  output: z.string().optional(),
});

const attemptSchema = z.object({
  number: z.number(),
  started: z.string(),
  brief: z.string().describe("What the sub planner was told"),
  turns: z.array(z.object({ text: z.string(), calls: z.array(callSchema), notes: z.array(z.string()) })),
  failed: z.string().optional().describe("Why it failed"),
});

export const stepDetailSchema = z.object({
  id: z.string(),
  attempts: z.array(attemptSchema),
  usage: usageSchema.omit({ byStep: true, byModel: true }),
});

export const passageSchema = z.object({
  before: z.string(),
  quote: z.string().describe("As the source has it"),
  after: z.string(),
  title: z.string().optional(),
  method: z.string().optional().describe("How the text was got, such as by OCR"),
  code: z.string().optional().describe("The code behind computed output"),
  ownWork: z.string().optional().describe("What kind of a step's own work it is, such as a diff"),
  caption: z.string().optional().describe("Its document and section and, in a table, its unit"),
  table: tableExcerptSchema.optional().describe("The rows around a quote from a table"),
  pdf: z
    .object({ page: z.number(), path: z.string().optional() })
    .optional()
    .describe("Its page in a PDF: at that path in the workspace, or else at the evidence's URL"),
});

const referenceSchema = z.object({
  number: z.number(),
  id: z.string().describe("The evidence's id"),
  quote: z.string(),
  words: z.string().describe("The quote as shown. In a table's rows, every cell follows its heading"),
  context: z.string().optional().describe("Its document and section and, in a table, its unit"),
  name: z.string(),
  url: z.string().optional(),
  details: z.array(z.string()).describe("The place, and how the text was got"),
  found: z.boolean().describe("The stored source still holds the quote"),
});

export const reportSchema = z.object({
  body: z
    .string()
    .describe("Markdown, up to the references. Citations are [1], formulas [=1+2], and doubts [unverified]"),
  standing: z.string().describe("How far it was checked"),
  sound: z.boolean().describe("It cites evidence, and has nothing marked or unchecked"),
  claims: z
    .object({ supported: z.number(), doubted: z.number(), unchecked: z.number(), own: z.number() })
    .optional()
    .describe("Its sentences and rows, by how far they were checked. `own` are the writer's judgement"),
  unverified: z.number().describe("How many places are marked so"),
  marks: z
    .array(z.object({ claim: z.string(), reasons: z.array(z.string()), citations: z.array(z.number()) }))
    .describe("Why each is marked, in order. Empty for a report that was stored without reasons"),
  references: z.array(referenceSchema),
  limits: z.array(warningSchema),
  caveat: z.string().describe("What the check does and does not show"),
  language: z.string().optional().describe("The code of the language of its headings"),
});

export const verificationSchema = z.object({
  problems: z.array(warningSchema).describe("What does not hold in the run's folder as it now is"),
  checked: z.object({ sources: z.number(), quotes: z.number(), figures: z.number() }),
  summary: z.string(),
});

export const changesSchema = z.object({
  follows: z.string().describe("The id of the run that this one builds on"),
  diff: z.string().describe("A unified diff from that run's text to this one's, or empty if they are the same"),
});

export const fileListSchema = z.object({
  files: z.array(
    z.object({
      path: z.string().describe("Such as report.md or workspace/out/a/chart.png"),
      size: z.number().optional().describe("In bytes. Absent for a form of the report that is made when asked for"),
    }),
  ),
  total: z.number().describe("More than are listed, if there are over 10,000"),
});

export type StepDetail = z.infer<typeof stepDetailSchema>;
export type Changes = z.infer<typeof changesSchema>;
export type FileList = z.infer<typeof fileListSchema>;
export type Report = z.infer<typeof reportSchema>;
