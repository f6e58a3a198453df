import { shorten } from "../../run/output.js";
import { isRecord } from "../../run/record.js";
import type { Billed } from "../prices.js";

interface Details {
  /** Absent when the connection failed, or the reply broke off. */
  status?: number;
  /** The error's type, code and other short fields. */
  signs?: string;
  param?: string;
  /** Seconds. */
  retryAfter?: number;
  /** The model never worked on the request, so nothing was billed. */
  free?: boolean;
}

/** A failed try, as the endpoint put it. It never leaves the model layer. */
export class EndpointError extends Error {
  override name = "EndpointError";
  readonly status?: number;
  /** All that the endpoint said, to sort the error by. */
  readonly text: string;
  readonly param?: string;
  readonly retryAfter?: number;
  readonly free: boolean;
  /** The request's body. */
  sent = "";
  billed?: Billed;

  constructor(said: string, { status, signs = "", param, retryAfter, free = false }: Details = {}) {
    super(`${status ? `HTTP ${status}: ` : ""}${shorten(said, 400).replace(/\.$/, "")}`);
    this.status = status;
    this.text = `${said.slice(0, 4000)}\n${signs}`;
    this.param = param;
    this.retryAfter = retryAfter;
    this.free = free;
  }
}

const SIGNS = ["type", "code", "param", "status", "details", "n_ctx"];

/** Reads an error body of any shape: nested, flat, plain text, HTML, or an array of these. */
export function errorFrom(
  body: unknown,
  status?: number,
  header?: (name: string) => string | undefined,
): EndpointError {
  const outer = Array.isArray(body) ? body[0] : body;
  const inner = isRecord(outer) ? (outer.error ?? outer) : outer;
  const fields: Record<string, unknown> = isRecord(inner) ? inner : { message: inner };
  // A gateway may keep the provider's own words apart from its own.
  const upstream = isRecord(fields.metadata) ? fields.metadata.raw : undefined;
  const said = [fields.message ?? fields.detail ?? fields, upstream].map(asText).join(" ").trim();
  const signs = JSON.stringify(Object.fromEntries(SIGNS.map((name) => [name, fields[name]])));
  const inBody = [fields.status_code, fields.code, fields.status].map(Number).find((code) => code >= 400 && code < 600);
  return new EndpointError(said || "no reason given", {
    status: status ?? inBody ?? (/invalid_(request|prompt)/.test(signs) ? 400 : undefined),
    signs,
    param: typeof fields.param === "string" ? fields.param : undefined,
    retryAfter: retryAfter(said, header),
    free: !("failed_generation" in fields),
  });
}

/** Whether a body under status 200, or an event in a stream, is an error. */
export function isError(body: unknown): boolean {
  const outer = Array.isArray(body) ? body[0] : body;
  return isRecord(outer) && (Boolean(outer.error) || outer.object === "error" || outer.type === "error");
}

/** Whether a finish reason, in any provider's words, is the length limit. */
export function isCut(reason: string | undefined): boolean {
  return /length|max_(output_)?tokens|context_window/i.test(reason ?? "");
}

/** The error that a reply stands for, if it did not end as a whole answer. */
export function checkEnding(reason: string | undefined, refusal = ""): EndpointError | undefined {
  if (!reason) return new EndpointError("the reply was missing, or ended before it was whole");
  if (refusal) return new EndpointError(`the model declined: ${refusal}`, { status: 400, signs: "content_filter" });
  if (/filter|safety|recitation|prohibited|refusal|sensitive|guardrail|blocklist|spii/i.test(reason))
    return new EndpointError(`the reply was stopped (${reason})`, { status: 400, signs: "content_filter" });
  if (/malformed/i.test(reason))
    return new EndpointError(`the reply was stopped (${reason})`, { status: 400, signs: "tool_use_failed" });
  return /error|abort|failed|insufficient_system/i.test(reason)
    ? new EndpointError(`the reply broke off (${reason})`)
    : undefined;
}

function asText(value: unknown): string {
  if (typeof value !== "string") return JSON.stringify(value ?? undefined) ?? "";
  return /^\s*</.test(value) ? value.slice(0, 20_000).replace(/<(style|script)[\s\S]*?<\/\1>|<[^<>]*>/gi, " ") : value;
}

function retryAfter(said: string, header?: (name: string) => string | undefined): number | undefined {
  const after = header?.("retry-after") ?? "";
  const [, amount, unit] = /(?:try again|retry) (?:in|after) ([\d.]+) ?(ms|s)/i.exec(said) ?? [];
  const hints = [
    Number(header?.("retry-after-ms")) / 1000,
    /^[\d.]+$/.test(after) ? Number(after) : (Date.parse(after) - Date.now()) / 1000,
    Number(amount) / (unit === "ms" ? 1000 : 1),
  ];
  return hints.find((seconds) => seconds > 0);
}
