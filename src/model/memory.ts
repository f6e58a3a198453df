import type { Run } from "../run/run.js";
import { type Endpoint, idOf, type Target } from "./targets.js";

/** What has been learned about one model at one endpoint. All the runs of a graph share it. */
export interface Memory {
  /** No call is sent before this time, on the `performance.now` clock. */
  coolUntil: number;
  coolCause: string;
  /** Parameters, message fields and schema keywords that it refuses. */
  refused: Set<string>;
  needs: Set<Need>;
  /** Every request carries a bound on its reply, of this at most. */
  longestOutput?: number;
  window?: number;
  /** The highest ratio seen of its count of a prompt to our estimate. */
  scale?: number;
}

/** What one run has seen of a target, until it is closed. */
interface Seen {
  /** A fallback stands in for it until this time, on the `performance.now` clock. */
  downUntil: number;
  /** The bound on a reply that the account's balance pays for. The user may have paid by the next run or resume. */
  affordableBound?: number;
  /** The longest prompt that was taken to be read whole. */
  longestPrompt: number;
  /** The window that its server states when asked. */
  statedWindow?: Promise<number | undefined>;
}

export type Need =
  "text-tools" | "alternation" | "no-system" | "responses" | "chat" | "reasoning-field" | "call-schema";

export function memoryOf(run: Run, target: Target): Memory {
  // A window that the user sets anew overrules the one learned under the old setting.
  const key = `memory of ${idOf(target)} ${target.window}`;
  return run.shared.use((): Memory => ({ coolUntil: 0, coolCause: "", refused: new Set(), needs: new Set() }), key);
}

export function seenOf(run: Run, target: Target): Seen {
  return run.use((): Seen => ({ downUntil: 0, longestPrompt: 0 }), target);
}

/** The API that the endpoint was set to, unless it has asked for the other of OpenAI's two. */
export function apiOf({ api }: Endpoint, { needs }: Memory): Endpoint["api"] {
  if (api === "chat" && needs.has("responses")) return "responses";
  return api === "responses" && needs.has("chat") ? "chat" : api;
}
