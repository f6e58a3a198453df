import type { Run } from "./run.js";

/** Node fires a timer that is set for longer than this at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** So many seconds as a delay that a timer can take. */
export function timerMs(seconds: number): number {
  return Math.min(seconds * 1000, LONGEST_TIMER_MS);
}

/** Work did not end in the time that it was given. */
export class TimedOut extends Error {
  constructor(seconds: number) {
    super(`It timed out after ${seconds} s.`);
  }
}

/** Gives work a signal that ends with `outer` or after so many seconds, and stops waiting for it then. */
export async function withTimeout<T>(
  outer: AbortSignal,
  seconds: number,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  outer.throwIfAborted();
  const stop = new AbortController();
  const pass = (): void => stop.abort(outer.reason);
  const timer = setTimeout(() => stop.abort(new TimedOut(seconds)), timerMs(seconds));
  outer.addEventListener("abort", pass);
  try {
    return await unlessAborted(work(stop.signal), stop.signal);
  } catch (error) {
    throw stop.signal.aborted ? stop.signal.reason : error;
  } finally {
    clearTimeout(timer);
    outer.removeEventListener("abort", pass);
  }
}

/** For work that a run can do without. Undefined if it takes longer than this, or if the run's tools are stopped. */
export async function ifInTime<T>(run: Run, seconds: number, work: () => Promise<T>): Promise<T | undefined> {
  try {
    return await withTimeout(run.toolSignal, seconds, work);
  } catch (error) {
    if (error instanceof TimedOut || (run.toolSignal.aborted && !run.signal.aborted)) return undefined;
    throw error;
  }
}

/** Stops waiting for work that takes no notice of the signal. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(signal.reason);
    if (signal.aborted) stop();
    signal.addEventListener("abort", stop, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", stop));
  });
}
