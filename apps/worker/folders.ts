import { join } from "node:path";
import { messageOf, UsageError } from "../../src/run/errors.js";

/** What the service keeps beside the runs. `scratch` holds uploads and deletions that are under way. */
export function servicePath(runsDir: string, name: "scratch" | "tickets" | "queue"): string {
  return join(runsDir, ".service", name);
}

export function unusableRunsDir(runsDir: string, error: unknown): UsageError {
  return new UsageError(`No runs can be kept in ${runsDir} (--runs-dir): ${messageOf(error)}`);
}
