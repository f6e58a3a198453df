import { serverSentData } from "../../../src/model/wire/sse.js";
import type { RunEvent } from "../../../src/run/events.js";
import { readToken, setToken } from "./token.js";

export class ApiError extends Error {
  constructor(
    message: string,
    /** The HTTP status, or 0 if there was no answer. */
    readonly status: number,
  ) {
    super(message);
  }

  /** Asking again would get the same answer. */
  get final(): boolean {
    return this.status >= 400 && this.status < 500 && this.status !== 429;
  }
}

/** Calls the API, and throws its error message. A token that is refused is forgotten. */
export async function request(path: string, init: RequestInit = {}, token = readToken()): Promise<Response> {
  const headers = new Headers(init.headers);
  headers.set("authorization", `Bearer ${token}`);
  const response = await fetch(`api${path}`, { ...init, headers }).catch(() => {
    throw new ApiError("The server does not answer. Check that it is still running.", 0);
  });
  if (response.ok) return response;
  if (response.status === 401 && token === readToken()) setToken(null);
  const { error }: { error?: string } = await response.json().catch(() => ({}));
  throw new ApiError(error ?? `The server answered ${response.status} ${response.statusText}.`, response.status);
}

/** The page and its server are one release, so the types of their answers are not checked. */
export async function get<T>(path: string): Promise<T> {
  return (await request(path)).json();
}

export function post(path: string, body: object = {}): Promise<Response> {
  if (body instanceof FormData) return request(path, { method: "POST", body });
  return request(path, { method: "POST", body: JSON.stringify(body), headers: { "content-type": "application/json" } });
}

/** The API's path for a run, or for something in it. */
export function runPath(id: string, ...parts: string[]): string {
  return `/runs/${[id, ...parts].map(encodeURIComponent).join("/")}`;
}

/** A run's events after number `after`, until the run stops or the connection is lost. */
export async function* eventsOf(id: string, after: number, signal: AbortSignal): AsyncGenerator<RunEvent> {
  const headers: HeadersInit = after ? { "last-event-id": String(after) } : {};
  const { body } = await request(runPath(id, "events"), { headers, signal });
  if (body) for await (const data of serverSentData(chunksOf(body))) yield JSON.parse(data);
}

/** Safari cannot iterate a stream. */
async function* chunksOf(body: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  const reader = body.getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
}

/** A plain link cannot carry the token. The bytes lose their type, so that they can never open as a page. */
export async function download(path: string): Promise<void> {
  const response = await request(path);
  const name = decodeURIComponent(response.headers.get("content-disposition")?.split("''")[1] ?? "");
  const bytes = await response.blob();
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Opens a PDF in a new tab. The type is set here, so that whatever the bytes are, they cannot open as a page. */
export async function openPdf(path: string, page: number): Promise<void> {
  const bytes = await (await request(path)).blob();
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/pdf" }));
  setTimeout(() => URL.revokeObjectURL(href), 600_000);
  if (!open(`${href}#page=${page}`)) throw new Error("The browser blocked the new tab. Allow pop-ups for this page.");
}

/** A file as a `data:` URL. Unlike a blob's, it has no origin, so an SVG opened in a tab cannot act as this page. */
export async function dataUrl(path: string, type?: string): Promise<string> {
  const bytes = await (await request(path)).blob();
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(type ? new Blob([bytes], { type }) : bytes);
  });
}
