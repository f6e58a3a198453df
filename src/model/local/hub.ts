import { setTimeout as sleep } from "node:timers/promises";
import type { RequestInit, Response } from "undici";
import { isDiskFull, messageOf, Pause, stopsRun, UsageError } from "../../run/errors.js";
import type { Run } from "../../run/run.js";
import { proxiesOf } from "../wire/transport.js";

const TRIES = 4;

/** Fetches a path from the hub. Throws `UsageError` for a refusal, and a plain error where a retry may help. */
export type FetchFromHub = (
  path: string,
  init?: RequestInit & { headers?: Record<string, string> },
) => Promise<Response>;

/** Runs `work` against Hugging Face or the user's mirror, through the user's proxy, and retries it if it fails. */
export async function withHub<T>(
  run: Run,
  subject: string,
  signal: AbortSignal,
  work: (fetchFromHub: FetchFromHub) => Promise<T>,
): Promise<T> {
  const { env } = run;
  const endpoint = (env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
  if (!/^https?:/i.test(endpoint) || !URL.canParse(endpoint)) throw new UsageError("HF_ENDPOINT is not an HTTP URL.");
  const { host } = new URL(endpoint);
  const { EnvHttpProxyAgent, fetch } = await import("undici");
  const dispatcher = new EnvHttpProxyAgent(proxiesOf(run));
  const token = env.HF_TOKEN?.trim();

  const fetchFromHub: FetchFromHub = async (path, init) => {
    const headers = {
      ...init?.headers,
      "accept-encoding": "identity",
      ...(token && { authorization: `Bearer ${token}` }),
    };
    const response = await fetch(`${endpoint}/${path}`, { ...init, headers, dispatcher, signal });
    const { status } = response;
    if (status < 400) return response;
    await response.body?.cancel();
    if (status >= 500 || status === 408 || status === 429) throw new Error(`HTTP ${status}`);
    throw new UsageError(
      `${host} did not give ${subject} (HTTP ${status}). Check the name, set HF_TOKEN for a gated model ` +
        "or HF_ENDPOINT for a mirror, or give the path of a file that you have.",
    );
  };

  try {
    for (let attempt = 1; ; attempt++) {
      try {
        return await work(fetchFromHub);
      } catch (error) {
        signal.throwIfAborted();
        if (isDiskFull(error))
          throw new Pause(`The disk has no room for ${subject}. Free some, or set XDG_CACHE_HOME.`);
        if (stopsRun(error)) throw error;
        const cause = `Downloading ${subject} from ${host} failed: ${causeOf(error)}`;
        if (attempt === TRIES) throw new Pause(`${cause}. What has arrived is kept for the next try.`);
        run.emit({ type: "wait", cause, seconds: attempt - 1 });
        await sleep((attempt - 1) * 1000, undefined, { signal }).catch(() => signal.throwIfAborted());
      }
    }
  } finally {
    await dispatcher.destroy();
  }
}

/** `fetch` hides the reason behind "fetch failed". */
function causeOf(error: unknown): string {
  return (error instanceof Error && messageOf(error.cause ?? "")) || messageOf(error);
}
