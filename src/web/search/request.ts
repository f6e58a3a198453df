import { shorten } from "../../run/output.js";
import type { Run } from "../../run/run.js";
import { plainText } from "../markup.js";
import { asksForContact, warnOfContact } from "../net/contact.js";
import { rateLimiterOf, retryAfterMs } from "../net/rate-limit.js";
import { deadline, NoReply, send, type WebReply, type WebRequest } from "../net/request.js";
import { upstreamFor } from "../net/upstream.js";
import { contactAdvice, type ErrorRule, type Hit, type Query, SearchFailure, type SearchService } from "./service.js";

const DEFAULT_RETRY_MS = 1000;

/** One request to a service, and its hits or a `SearchFailure`. */
export async function requestHits(run: Run, service: SearchService, query: Query): Promise<Hit[]> {
  const request = { ...requestFor(run, service, query), contactVariable: service.contactVariable };
  const route = { upstream: upstreamFor(run.env, request.url) };
  const reply = await send(run, request, route, deadline(run)).catch((error) => {
    throw error instanceof NoReply ? new SearchFailure(withoutKey(run, service, error.message)) : error;
  });
  const body = withoutKey(run, service, reply.body.toString());
  if (reply.status >= 300) throw failureOf(run, service, reply, body);
  try {
    return await service.parse(body, query, run.env);
  } catch (error) {
    const cause = error instanceof SearchFailure ? error.message : `it sent no search reply (${excerpt(body)})`;
    throw failureOf(run, service, reply, body, shorten(cause, 300));
  }
}

function requestFor(run: Run, service: SearchService, query: Query): WebRequest {
  try {
    return service.request(query, run.env);
  } catch {
    throw new SearchFailure("its address is not a URL (it must start with http:// or https://)");
  }
}

/** Also backs off from a busy service, and warns if it wants a contact. `cause` is for a failure with status 200. */
function failureOf(run: Run, service: SearchService, reply: WebReply, body: string, cause?: string): SearchFailure {
  const { status, headers } = reply;
  const { means, fix } = errorRuleOf(service, status, body);
  const detail = [excerpt(body), fix].filter(Boolean).join("; ");
  const message = cause ? `HTTP ${status}, but ${cause}` : `HTTP ${status}${detail && ` (${detail})`}`;
  const wantsContact = status >= 400 && asksForContact(wordsOf(body));
  if (wantsContact || (status === 429 && contactAdvice(run, service))) warnOfContact(run, service.name);
  if (means !== "busy") return new SearchFailure(message, means === "refused" ? Infinity : undefined);
  const waitMs = retryAfterMs(headers.get("retry-after")) ?? DEFAULT_RETRY_MS;
  rateLimiterOf(run, service.variable).backOff(waitMs, status);
  return new SearchFailure(message, waitMs);
}

/** What a failed reply means: by the service's own rules, or else by the usual meaning of its status. */
function errorRuleOf({ errorRules }: SearchService, status: number, body: string): ErrorRule {
  const own = errorRules.find((rule) => rule.status === status && (rule.says?.test(body) ?? true));
  if (own) return own;
  if (status === 401 || status === 402) return { status, means: "refused" };
  return status === 429 || status >= 500 ? { status, means: "busy" } : { status };
}

function excerpt(body: string): string {
  return shorten(wordsOf(body), 200);
}

function wordsOf(body: string): string {
  return plainText(body.slice(0, 20_000));
}

/** A service may echo the key that it refuses. */
function withoutKey(run: Run, { variable }: SearchService, text: string): string {
  const key = variable.endsWith("_KEY") ? (run.env[variable]?.trim() ?? "") : "";
  return key.length < 8 ? text : text.replaceAll(key, "[key]");
}
