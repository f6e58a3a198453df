import { codeOf, messageOf, UsageError } from "../../run/errors.js";
import { parsed } from "../../run/folder.js";
import type { Run } from "../../run/run.js";
import { withTimeout } from "../../run/timeout.js";
import type { Endpoint } from "../targets.js";
import type { ModelRequest } from "../types.js";
import { EndpointError, errorFrom } from "./errors.js";
import { serverSentData } from "./sse.js";
import { openTransport } from "./transport.js";
import type { Exchange } from "./types.js";

const SIDE_QUESTION_SECONDS = 2;

interface Post {
  route: string;
  type: string;
  body: string | Uint8Array;
}

/** Stands among a stream's events for its closing mark. */
export const DONE = "[DONE]";

/** Posts to an endpoint and yields what it answers, by content type: each event of a stream, or the one JSON body. */
export async function* post(
  run: Run,
  endpoint: Endpoint,
  { request, signal }: Exchange,
  { route, type, body }: Post,
): AsyncGenerator<unknown> {
  const headers = { ...keyHeader(run, endpoint), ...ownHeaders(run, request), "content-type": type };
  const hidden = (text: string): string => withoutKey(run, endpoint, text);
  const transport = await run.use(openTransport);
  try {
    const response = await transport.request({ ...locate(endpoint, route), method: "POST", headers, body, signal });
    const header = (name: string): string | undefined => response.headers[name]?.toString();
    if (response.statusCode < 300 && header("content-type")?.includes("event-stream")) {
      for await (const data of serverSentData(response.body)) yield parsed(hidden(data)) ?? data;
      return;
    }
    const text = hidden(await response.body.text());
    if (response.statusCode < 300) yield parsed(text) ?? text;
    else throw errorFrom(parsed(text) ?? text, response.statusCode, header);
  } catch (error) {
    throw error instanceof EndpointError ? error : connectionError(error, endpoint);
  }
}

/** They let a gateway attribute cost. */
export function ownHeaders(run: Run, { phase, step }: ModelRequest): Record<string, string> {
  return {
    "user-agent": "superplanner",
    "x-superplanner-run": headerSafe(run.id),
    "x-superplanner-phase": phase,
    ...(step !== undefined && { "x-superplanner-step": headerSafe(step) }),
  };
}

/** An endpoint's error may repeat the key. A short one is a placeholder, such as "ollama". */
export function withoutKey(run: Run, endpoint: Endpoint, text: string): string {
  const key = keyOf(run, endpoint);
  return key.length >= 12 ? text.replaceAll(key, "[key]") : text;
}

/** A side question to the endpoint's server. Any failure gives nothing. */
export async function getJson(run: Run, endpoint: Endpoint, route: string): Promise<unknown> {
  const transport = await run.use(openTransport);
  const request = { ...locate(endpoint, route), method: "GET", headers: keyHeader(run, endpoint) } as const;
  const ask = async (signal: AbortSignal): Promise<unknown> =>
    (await transport.request({ ...request, signal })).body.json();
  return withTimeout(run.signal, SIDE_QUESTION_SECONDS, ask).catch(() => undefined);
}

function locate({ url, vendor }: Endpoint, route: string): { origin: string; path: string } {
  // Azure's dated API serves responses beside its deployments, not under one.
  const base =
    vendor === "azure" && route === "responses" ? url.pathname.replace(/\/deployments\/[^/]+$/, "") : url.pathname;
  const { pathname } = new URL(`${base.replace(/\/$/, "")}/${route}`, url);
  return { origin: url.origin, path: pathname + url.search };
}

export function keyOf(run: Run, { keyVariable }: Endpoint): string {
  const key = (keyVariable && run.env[keyVariable]?.trim()) || "";
  if (/[^ -~]/.test(key)) throw new UsageError(`${keyVariable} holds a character that no key has. Copy it again.`);
  return key;
}

function keyHeader(run: Run, endpoint: Endpoint): Record<string, string> {
  const key = keyOf(run, endpoint);
  if (!key) return {};
  return endpoint.vendor === "azure" ? { "api-key": key } : { authorization: `Bearer ${key}` };
}

/** Percent-encodes all but visible ASCII. */
function headerSafe(id: string): string {
  return id.replace(/[^!-$&-~]+/g, (part) => Buffer.from(part).toString("hex").toUpperCase().replace(/../g, "%$&"));
}

export function connectionError(error: unknown, { url, urlSetting }: Endpoint): Error {
  const code = codeOf(error) ?? "";
  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY|WRONG_VERSION|EPROTO/.test(code)) {
    return new UsageError(
      `No secure connection to ${url.host} (${code}). Check ${urlSetting}; for a private authority, set NODE_EXTRA_CA_CERTS.`,
    );
  }
  const said = messageOf(error) || code;
  const free = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UNREACH|CONNECT_TIMEOUT/.test(code) || said.startsWith("Proxy");
  return new EndpointError(`the connection ${free ? "failed" : "broke"} (${said})`, { free });
}
