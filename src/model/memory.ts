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
  longestOutput?: number;
  window?: number;
  /** The highest ratio seen of its count of a prompt to our estimate. */
  scale?: number;
}

export type Need = "text-tools" | "alternation" | "no-system" | "responses" | "reasoning-field" | "call-schema";

export function memoryOf(run: Run, target: Target): Memory {
  const memories = run.shared.use(openMemories);
  // A window that the user sets anew overrules the one learned under the old setting.
  const key = `${idOf(target)} ${target.window}`;
  const memory = memories.get(key) ?? { coolUntil: 0, coolCause: "", refused: new Set(), needs: new Set() };
  memories.set(key, memory);
  return memory;
}

export function usesResponses({ api }: Endpoint, { needs }: Memory): boolean {
  return api === "responses" || needs.has("responses");
}

function openMemories(): Map<string, Memory> {
  return new Map();
}
