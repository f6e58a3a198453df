import type { RunEvent } from "../../src/run/events.js";
import { RunFolder } from "../../src/run/folder.js";
import { takeLock } from "../../src/run/lock.js";
import type { RunResult } from "../../src/run/result.js";
import { readResult } from "../../src/run/store.js";

/** Pauses a run that is marked as running while nothing works on it. It needs none of the run's settings to be sound. */
export function halt(dir: string, message: string): void {
  const lock = takeLock(dir);
  try {
    const folder = new RunFolder(dir);
    const result = readResult(folder);
    if (result.status !== "running") return;
    folder.writeJson("run.json", {
      ...result,
      status: "paused",
      steps: result.steps.map((step) => (step.status === "running" ? { ...step, status: "todo" } : step)),
      warnings: [...result.warnings, { code: "paused", message }],
    } satisfies RunResult);
    const seq = folder.readLog("events.jsonl").length + 1;
    const at = new Date().toISOString();
    folder.append("events.jsonl", { type: "run-end", status: "paused", run: result.id, seq, at } satisfies RunEvent);
  } finally {
    lock.release();
  }
}
