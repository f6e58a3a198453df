import type { Run } from "../../run/run.js";

/** Ends with the run, or when the time for one search, page or action is up. */
export function deadline(run: Run): AbortSignal {
  const timer = new AbortController();
  setTimeout(() => timer.abort(), run.settings.webTimeout * 1000).unref();
  return AbortSignal.any([run.signal, timer.signal]);
}

export function timedOut(run: Run): string {
  return `timed out after ${run.settings.webTimeout} s (--web-timeout)`;
}
