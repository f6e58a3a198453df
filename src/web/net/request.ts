import type { LookupFunction } from "node:net";
import { unescape as unescapeUrl } from "node:querystring";
import { codeOf, messageOf } from "../../run/errors.js";
import type { Run } from "../../run/run.js";
import { ANONYMOUS_AGENT, contactAgent } from "./contact.js";

export interface Route {
  /** The user's proxy. */
  upstream?: string;
  lookup?: LookupFunction;
}

export interface WebRequest {
  /** An environment variable with a contact for this site alone. `--contact` overrides it. */
  contactVariable?: string;
  url: URL;
  headers?: Record<string, string>;
  /** Makes it a POST. */
  json?: object;
}

export interface WebReply {
  status: number;
  headers: Pick<Headers, "get" | "getSetCookie">;
  body: Buffer;
}

/** A request that got no whole reply. The message is a clause that says why. */
export class NoReply extends Error {}

export function maxBytes(run: Run): number {
  return run.settings.maxDownload * 1e6;
}

export function tooLarge(run: Run): string {
  return `it is larger than ${run.settings.maxDownload} MB (--max-download)`;
}

/** Aborts with the run, or at the time limit for one search, page or action, of which `spentMs` is used up. */
export function deadline(run: Run, spentMs = 0): AbortSignal {
  const timer = new AbortController();
  setTimeout(() => timer.abort(), Math.max(0, run.settings.webTimeout * 1000 - spentMs)).unref();
  return AbortSignal.any([run.toolSignal, timer.signal]);
}

export function timedOut(run: Run): string {
  return `timed out after ${run.settings.webTimeout} s (--web-timeout)`;
}

/** Sends one request and follows no redirect. The size limit applies to the decompressed body. */
export async function send(run: Run, request: WebRequest, route: Route, signal: AbortSignal): Promise<WebReply> {
  const agent = contactAgent(run, request.contactVariable) ?? ANONYMOUS_AGENT;
  const { Agent, fetch, ProxyAgent } = await import("undici");
  const dispatcher = route.upstream
    ? new ProxyAgent({ uri: route.upstream, proxyTunnel: false })
    : new Agent({ connect: { lookup: route.lookup } });
  const { url, login } = withoutLogin(request.url);
  const type: Record<string, string> = request.json ? { "content-type": "application/json" } : {};
  try {
    const { status, headers, body } = await fetch(url, {
      method: request.json ? "POST" : "GET",
      headers: { "user-agent": agent, ...login, ...type, ...request.headers },
      body: request.json && JSON.stringify(request.json),
      redirect: "manual",
      dispatcher,
      signal,
    });
    if (Number(headers.get("content-length")) > maxBytes(run)) throw new NoReply(tooLarge(run));
    const parts: Uint8Array[] = [];
    let size = 0;
    for await (const part of body ?? []) {
      size += part.length;
      if (size > maxBytes(run)) throw new NoReply(tooLarge(run));
      parts.push(part);
    }
    return { status, headers, body: Buffer.concat(parts) };
  } catch (error) {
    run.toolSignal.throwIfAborted();
    if (error instanceof NoReply) throw error;
    throw new NoReply(signal.aborted ? `it ${timedOut(run)}` : `the connection failed (${rootCause(error)})`);
  } finally {
    await dispatcher.destroy();
  }
}

/** `fetch` takes no `user:password@` in a URL, so it goes in a header. */
function withoutLogin(given: URL): { url: URL; login: Record<string, string> } {
  if (!given.username && !given.password) return { url: given, login: {} };
  const pair = Buffer.from(unescapeUrl(`${given.username}:${given.password}`));
  const url = Object.assign(new URL(given), { username: "", password: "" });
  return { url, login: { authorization: `Basic ${pair.toString("base64")}` } };
}

function rootCause(error: unknown): string {
  if (error instanceof Error && error.cause) return rootCause(error.cause);
  const code = codeOf(error);
  return code && !code.startsWith("UND_") ? code : messageOf(error);
}
