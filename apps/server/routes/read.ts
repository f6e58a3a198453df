import { z } from "zod";
import type { StoredRun } from "../../../graphs/runs.js";
import { knowsPrices } from "../../../src/model/check.js";
import { flagOf, SETTINGS } from "../../../src/run/config.js";
import { openQuestionSchema } from "../../../src/run/questions.js";
import { resultSchema } from "../../../src/run/result.js";
import {
  changesSchema,
  passageSchema,
  reportSchema,
  stepDetailSchema,
  verificationSchema,
} from "../../../src/session/schemas.js";
import { HttpError } from "../http-error.js";
import { describePolicy } from "../policy.js";
import { configSchema, listedRunSchema, pageQuerySchema, runListSchema } from "../schemas.js";
import { type Api, get, runParams, type Service } from "./route.js";

export function readRoutes(api: Api, { queries, runs, limits, options }: Service): void {
  const params = runParams;

  /** Adds a route that answers with a run, or with the part of it that lies at `path`. */
  function addPart<Part extends object>(
    path: string,
    operationId: string,
    summary: string,
    schema: z.ZodType<Part>,
    read: (run: StoredRun) => Part | Promise<Part>,
  ): void {
    api.openAPIRegistry.registerPath(get(`/runs/{id}${path}`, operationId, summary, { params }, schema));
    api.get(`/runs/:id${path}`, async (context) => context.json(await read(queries.find(context.req.param("id")))));
  }

  api.openapi(get("/config", "getConfig", "What a request may set, and its limits", {}, configSchema), (context) => {
    const { settings } = runs;
    const config = { settings: describePolicy(settings), limits: { ...limits, runsAtOnce: options.maxRuns } };
    const priced = settings.maxCost !== undefined || knowsPrices(settings, process.env);
    const flags = SETTINGS.map(({ name }) => flagOf(name));
    return context.json({ model: settings.model?.split(" ")[0], priced, flags, ...config }, 200);
  });

  const query = pageQuerySchema;
  api.openapi(get("/runs", "listRuns", "The runs, the newest first", { query }, runListSchema), (context) => {
    const { limit, cursor, search } = context.req.valid("query");
    return context.json(queries.list(limit, cursor, search), 200);
  });

  const questionsSchema = z.array(openQuestionSchema);
  addPart("", "getRun", "A run's result so far", resultSchema, (run) => run.result());
  addPart("/summary", "getSummary", "A run as it is listed", listedRunSchema, (run) => queries.summary(run.id));
  addPart("/questions", "getQuestions", "The open questions", questionsSchema, (run) => run.questions().open);
  addPart("/report", "getReport", "The report in parts", reportSchema, (run) => withReport(run).report());
  addPart("/verification", "verifyRun", "Every check, made again", verificationSchema, (run) => run.verify());
  addPart("/changes", "getChanges", "How a follow-up's report differs", changesSchema, (run) =>
    withReport(run).changes(),
  );

  const ofStep = { params: params.extend({ step: z.string() }) };
  api.openapi(
    get("/runs/{id}/steps/{step}", "getStep", "A step's attempts, calls, outputs and cost", ofStep, stepDetailSchema),
    (context) => {
      const { id, step } = context.req.valid("param");
      const detail = queries.find(id).step(step);
      if (detail) return context.json(detail, 200);
      throw new HttpError(404, `Run ${id} has no step ${step}.`);
    },
  );

  const ofEvidence = { params: params.extend({ evidence: z.string() }) };
  api.openapi(
    get("/runs/{id}/evidence/{evidence}", "getPassage", "A quote amid its source's text", ofEvidence, passageSchema),
    async (context) => {
      const { id, evidence } = context.req.valid("param");
      const run = queries.find(id);
      const entry = run.result().evidence.find((known) => known.id === evidence);
      if (!entry) throw new HttpError(404, `Run ${id} has no evidence ${evidence}.`);
      const [passage] = await run.passages([entry]);
      if (!passage) throw new HttpError(409, `The stored source no longer holds the quote of ${evidence}.`);
      return context.json(passage, 200);
    },
  );
}

function withReport(run: StoredRun): StoredRun {
  if (run.result().report) return run;
  throw new HttpError(409, `Run ${run.id} has no report yet.`);
}
