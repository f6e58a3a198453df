import { setTimeout as sleep } from "node:timers/promises";
import { shorten } from "../../run/output.js";
import type { Run } from "../../run/run.js";
import { plainText } from "../markup.js";
import { NoReply, send, type WebReply, type WebRequest } from "../net/request.js";
import { deadline } from "../net/time.js";
import { upstreamFor } from "../net/upstream.js";
import { type Hit, type Query, SearchFailure, type SearchService } from "./service.js";

/** A refused key or spent credit: asking again in this run cannot help. */
const FINAL_STATUSES = [401, 402, 432, 433];
const FAILURES_BEFORE_REST = 3;
const REST_MS = 120_000;
const LONGEST_RETRY_MS = 5000;

interface Health {
  failures: number;
  restsUntil: number;
  lastFailure?: string;
}

const healthTable = () => new Map<SearchService, Health>();
/** When each service may next be asked. It is shared, since a rate limit counts all of a process's runs. */
const turnTable = () => new Map<SearchService, number>();

/** Asks one service in its turn, once more if it is busy, and not at all while it is set aside. */
export async function askService(run: Run, service: SearchService, query: Query): Promise<Hit[]> {
  const health = run.use(healthTable).get(service) ?? { failures: 0, restsUntil: 0 };
  run.use(healthTable).set(service, health);
  if (Date.now() < health.restsUntil) throw new SearchFailure(`no longer asked, after ${health.lastFailure}`);
  try {
    const hits = await exchange(run, service, query).catch(async (error) => {
      if (!(error instanceof SearchFailure && (error.retryAfterMs ?? Infinity) <= LONGEST_RETRY_MS)) throw error;
      await pause(run, error.retryAfterMs ?? 0);
      return exchange(run, service, query);
    });
    health.failures = 0;
    const wider = hits.length === 0 && service.widen?.(query);
    return wider ? await exchange(run, service, wider) : hits;
  } catch (error) {
    if (error instanceof SearchFailure) noteFailure(run, service, health, error);
    throw error;
  }
}

function noteFailure(run: Run, service: SearchService, health: Health, failure: SearchFailure): void {
  health.failures += 1;
  health.lastFailure = failure.message;
  const final = FINAL_STATUSES.includes(failure.status ?? 0);
  const toldToWait = (failure.retryAfterMs ?? 0) > LONGEST_RETRY_MS ? failure.retryAfterMs : undefined;
  if (!final && !toldToWait && health.failures < FAILURES_BEFORE_REST) return;
  if (health.restsUntil === 0) run.warn("search-service", `${service.name} was set aside: ${failure.message}.`);
  health.restsUntil = final ? Infinity : Date.now() + (toldToWait ?? REST_MS);
}

async function exchange(run: Run, service: SearchService, query: Query): Promise<Hit[]> {
  const request = requestFor(run, service, query);
  const turns = run.shared.use(turnTable);
  const turn = Math.max(Date.now(), turns.get(service) ?? 0);
  turns.set(service, turn + service.gapMs);
  await pause(run, turn - Date.now());

  const route = { upstream: upstreamFor(run.env, request.url) };
  const reply = await send(run, request, route, deadline(run)).catch((error) => {
    throw error instanceof NoReply ? new SearchFailure(withoutKey(run, service, error.message)) : error;
  });
  const body = withoutKey(run, service, reply.body.toString());
  if (reply.status >= 300) throw refusal(service, reply, body);
  try {
    return await service.parse(body, query, run.env);
  } catch (error) {
    const cause = error instanceof SearchFailure ? error.message : `it sent no search reply (${gist(body)})`;
    throw new SearchFailure(`HTTP ${reply.status}, but ${shorten(cause, 300)}`);
  }
}

function requestFor(run: Run, service: SearchService, query: Query): WebRequest {
  try {
    return service.request(query, run.env);
  } catch {
    throw new SearchFailure("its address is not a URL (it must start with http:// or https://)");
  }
}

function refusal(service: SearchService, { status, headers }: WebReply, body: string): SearchFailure {
  const detail = [gist(body), service.fixes?.[status]].filter(Boolean).join("; ");
  const asked = headers.get("retry-after") ?? "1";
  const waitMs = /^\d+$/.test(asked) ? Number(asked) * 1000 : Math.max(0, Date.parse(asked) - Date.now() || 0);
  const busy = status === 429 || status >= 500;
  return new SearchFailure(`HTTP ${status}${detail && ` (${detail})`}`, status, busy ? waitMs : undefined);
}

function gist(body: string): string {
  return shorten(plainText(body.slice(0, 20_000)), 200);
}

/** A service may echo the key that it refuses. */
function withoutKey(run: Run, { variable }: SearchService, text: string): string {
  const key = variable.endsWith("_KEY") ? (run.env[variable]?.trim() ?? "") : "";
  return key.length < 8 ? text : text.replaceAll(key, "[key]");
}

async function pause(run: Run, ms: number): Promise<void> {
  if (ms > 0) await sleep(ms, undefined, { signal: run.signal }).catch(() => run.signal.throwIfAborted());
}
