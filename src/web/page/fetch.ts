import { ToolError } from "../../run/errors.js";
import type { Run } from "../../run/run.js";
import type { Step } from "../../run/step.js";
import { unlessAborted } from "../../run/timeout.js";
import { openBrowserSession } from "../browser/session.js";
import { decodeEntities } from "../markup.js";
import { guardedRoute, pageRefusal } from "../net/guard.js";
import { deadline, NoReply, send, timedOut, type WebReply } from "../net/request.js";
import { backOffHost, waitForHost } from "./host-rate-limit.js";

const MAX_REDIRECTS = 10;
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];
const ACCEPT = "text/html,application/xhtml+xml,application/pdf;q=0.9,*/*;q=0.8";

export interface Fetched extends WebReply {
  /** Where the redirects ended. */
  url: URL;
  /** The URLs that led there. */
  via: string[];
}

/**
 * A plain GET that checks the guard again at each redirect. It sends the cookies of the step's browser, if any. If the
 * caller already `has` a redirect's target, that is not fetched, and the redirect itself is returned.
 */
export async function fetchUrl(step: Step, first: URL, has?: (url: URL) => unknown): Promise<Fetched> {
  const get = rateLimitedGetter(step.run);
  const via: string[] = [];
  // Many sites set a cookie and redirect until it comes back.
  const jar = new Map<string, Map<string, string>>();
  for (let url = first; via.length <= MAX_REDIRECTS; ) {
    const cookies = jar.get(url.origin) ?? (await step.use(openBrowserSession).cookiesFor(url));
    jar.set(url.origin, cookies);
    const reply = await get(url, cookies).catch((error) => {
      throw via.length > 0 && error instanceof ToolError
        ? new ToolError(`${first} redirects. ${error.message}`)
        : error;
    });
    for (const line of reply.headers.getSetCookie()) {
      const [, name, value = ""] = /^([^=;]+)=([^;]*)/.exec(line) ?? [];
      if (name) cookies.set(name.trim(), value);
    }
    const next = redirectOf(reply, url);
    if (!next) return { ...reply, url, via };
    via.push(url.href);
    if (has?.(next)) return { ...reply, url: next, via };
    url = next;
  }
  throw new ToolError(`${first} redirects more than ${MAX_REDIRECTS} times. Use another source.`);
}

/**
 * Makes the requests of one fetch, with one retry if a host asks for a short pause. They share one time limit, which
 * excludes waiting for the rate limit. A redirect within a host does not wait again.
 */
function rateLimitedGetter(run: Run): (url: URL, cookies: Map<string, string>) => Promise<WebReply> {
  const hadTurn = new Set<string>();
  let [spentMs, retried] = [0, false];
  return async function get(url, cookies) {
    const refusal = pageRefusal(run, url);
    if (refusal) throw refusal;
    if (!hadTurn.has(url.host)) await waitForHost(run, url);
    hadTurn.add(url.host);
    const start = Date.now();
    const reply = await requestOnce(run, url, cookies, deadline(run, spentMs));
    spentMs += Date.now() - start;
    if (!backOffHost(run, url, reply.status, reply.headers.get("retry-after")) || retried) return reply;
    retried = true;
    hadTurn.delete(url.host);
    return get(url, cookies);
  };
}

async function requestOnce(run: Run, url: URL, cookies: Map<string, string>, signal: AbortSignal): Promise<WebReply> {
  const cookie = [...cookies].map((pair) => pair.join("=")).join("; ");
  try {
    const route = await unlessAborted(guardedRoute(run, url), signal);
    return await send(run, { url, headers: { accept: ACCEPT, ...(cookie && { cookie }) } }, route, signal);
  } catch (error) {
    run.toolSignal.throwIfAborted();
    if (!(error instanceof NoReply) && !signal.aborted) throw error;
    const cause = error instanceof NoReply ? error.message : `it ${timedOut(run)}`;
    throw new ToolError(`${url} was not read: ${cause}. Use another source.`);
  }
}

function redirectOf({ status, headers, body }: WebReply, url: URL): URL | undefined {
  const isStub = status === 200 && body.length < 4000 && headers.get("content-type")?.includes("html");
  const header = REDIRECT_STATUSES.includes(status) ? headers.get("location") : undefined;
  // Header values arrive as Latin-1, and servers write them as UTF-8.
  const target = header ? Buffer.from(header, "latin1").toString() : isStub && refreshTarget(body.toString());
  const next = target ? URL.parse(target, url.href) : null;
  if (!next || (!header && next.href === url.href)) return undefined;
  next.hash ||= url.hash;
  return next;
}

/** Where a `<meta>` refresh leads at once. One that waits longer belongs to a page that is meant to be read. */
function refreshTarget(html: string): string | undefined {
  const tag = /<meta[^>]+http-equiv=["']?refresh[^>]*>/i.exec(html.replace(/<noscript[\s\S]*?<\/noscript>/gi, ""))?.[0];
  const target = /content=["']\s*[0-3]\s*;\s*url=['"]?([^"']+)/i.exec(tag ?? "")?.[1];
  return target && decodeEntities(target);
}
