import { z } from "zod";
import { checkDraft, IN_OUTPUT, uncheckedWarnings } from "../evidence/check.js";
import { warningsOf } from "../evidence/draft/inspect.js";
import { Conversation, fits } from "../model/conversation.js";
import { type JsonSchema, type ModelRequest, Overflow, Refused } from "../model/types.js";
import { CapReached, messageOf } from "../run/errors.js";
import type { Evidence, Warning } from "../run/result.js";
import type { Run } from "../run/run.js";
import { clip, sizeOf, WRITER, writerBudget } from "./token-budget.js";
import type { OutputSchema } from "./types.js";

const TRIES = 3;

interface Extracted {
  data?: unknown;
  warnings: Warning[];
}

type Validation = { data: unknown } | { faults: string[] };

/** How many tries there have been, and how the last one went. */
interface Tries {
  count: number;
  reply: string;
  faults: string[];
}

/**
 * Extracts the object that the schema asks for from the report's text. With `evidence`, its values are checked like
 * uncited claims in prose: they get one round of repair, and then a warning.
 */
export async function extractData(
  run: Run,
  schema: OutputSchema | undefined,
  text: string,
  evidence?: Evidence[],
): Promise<Extracted> {
  if (!schema) return { warnings: [] };
  const json = isZod(schema) ? z.toJSONSchema(schema, { io: "input", unrepresentable: "any" }) : schema;
  const conversation = new Conversation(run, ["data", json, text]);
  let valid: Extracted | undefined;
  let last: Tries = { count: 0, reply: "", faults: [] };
  while (last.count < TRIES) {
    const count = last.count + 1;
    try {
      const build = (): ModelRequest => requestFor(run, conversation, json, text, last);
      const { content: reply } = await conversation.ask(last.faults.join("\n"), build);
      const validation = await parseReply(schema, reply);
      if ("faults" in validation) {
        last = { count, reply, faults: validation.faults };
        continue;
      }
      const warnings = evidence ? await checkValues(run, validation.data, text, evidence) : [];
      if (valid || warnings.every(({ code }) => code === "unchecked-claims"))
        return { data: validation.data, warnings };
      valid = { data: validation.data, warnings };
      last = { count, reply, faults: warnings.map(({ message }) => message) };
    } catch (error) {
      if (!(error instanceof Refused || error instanceof CapReached)) throw error;
      last = { count: error instanceof Overflow ? count : TRIES, reply: "", faults: [error.message] };
    }
  }
  if (!valid) conversation.forget();
  const message = `No object that fits the output schema was made: ${clip(last.faults.join("; "), 200)}`;
  return valid ?? { warnings: [{ code: "schema", message }] };
}

/** The conversation grows if it can. Otherwise it starts again, with less of the report. */
function requestFor(run: Run, conversation: Conversation, schema: JsonSchema, text: string, last: Tries): ModelRequest {
  const system = run.prompts.render("report#data", { schema: JSON.stringify(schema) });
  const tokenBudget = writerBudget(run) - sizeOf(system);
  if (tokenBudget < 200) throw new Refused("the schema is too large for the writer's prompt");
  const brief = (report: string, faults = ""): string =>
    run.prompts.render("report#data-brief", {
      goal: clip(run.goal, tokenBudget / 8),
      report,
      count: last.count,
      reply: clip(last.reply, tokenBudget / 4),
      faults,
    });
  const refusal =
    last.count > 0 ? [brief("", clip(last.faults.map((fault) => `- ${fault}`).join("\n"), tokenBudget / 8))] : [];
  const extended = refusal[0] && conversation.continued(refusal[0]);
  if (extended && fits(run, extended)) return extended;
  if (extended) run.emit({ type: "rewrite", phase: "report", cause: "window" });
  const prompts = [brief(clip(text, tokenBudget - sizeOf(brief(""), refusal))), ...refusal];
  return {
    role: WRITER,
    phase: "report",
    messages: [{ role: "system", content: system }, ...prompts.map((content) => ({ role: "user", content }) as const)],
  };
}

/** The JSON may be bare, fenced, or inside prose. It is never repaired, or a cut object would pass as whole. */
async function parseReply(schema: OutputSchema, reply: string): Promise<Validation> {
  const fenced = /```\w*\n([\s\S]*?)```/.exec(reply)?.[1];
  const bracketed = reply.slice(
    Math.max(0, reply.search(/[[{]/)),
    Math.max(reply.lastIndexOf("}"), reply.lastIndexOf("]")) + 1,
  );
  let fault = "";
  for (const candidate of [reply, fenced ?? bracketed]) {
    try {
      return await validate(schema, JSON.parse(candidate));
    } catch (error) {
      fault = error instanceof SyntaxError ? `it is not JSON (${error.message})` : messageOf(error);
    }
  }
  return { faults: [fault] };
}

async function validate(schema: OutputSchema, value: unknown): Promise<Validation> {
  if (isZod(schema)) {
    const { data, error } = await schema.safeParseAsync(value);
    return error ? { faults: error.issues.map(({ path, message }) => `#/${path.join("/")}: ${message}`) } : { data };
  }
  const { Validator } = await import("@langchain/core/utils/json_schema");
  const { valid, errors } = new Validator(structuredClone(schema), "2020-12", false).validate(value);
  return valid ? { data: value } : { faults: errors.map((error) => `${error.instanceLocation}: ${error.error}`) };
}

function isZod(schema: OutputSchema): schema is z.ZodType {
  return "_zod" in schema;
}

/** Each value is checked as an uncited claim of the report, under its field's name. */
async function checkValues(run: Run, data: unknown, report: string, evidence: Evidence[]): Promise<Warning[]> {
  const checked = await checkDraft(run, linesOf(data).join("\n\n"), evidence, `${report}\n\n`);
  const problems = [...warningsOf(checked.faults), ...(checked.isJudged ? uncheckedWarnings(run, checked) : [])];
  return problems.map(({ code, message }) => ({ code, message: IN_OUTPUT + message }));
}

/** An object's plain values share a line, since one often says what another is about. */
function linesOf(data: unknown, path = "Value"): string[] {
  if (typeof data !== "object" || data === null) return data == null ? [] : [`${path}: ${data}`];
  const fields = Object.entries(data).map(([name, value]) => ({
    name: Array.isArray(data) ? path : `\`${name}\``,
    value,
  }));
  const plain = fields
    .filter(({ value }) => typeof value !== "object")
    .flatMap(({ name, value }) => linesOf(value, name));
  const nested = fields
    .filter(({ value }) => typeof value === "object")
    .flatMap(({ name, value }) => linesOf(value, name));
  return [...(Array.isArray(data) ? plain : [plain.join("; ")]), ...nested].filter(Boolean);
}
