import { ignoringErrors } from "../run/errors.js";
import type { Run } from "../run/run.js";

export const CLOCK_FILE = "clock.json";
const SAVE_EVERY_MS = 1000;

/** Seconds that processes have worked on this run. The count starts at the first call, and stops when the run closes. */
export function secondsSpent(run: Run): number {
  return run.use(openClock).seconds();
}

/** Stops the count while the run does nothing but wait for its user, or lets it go on. */
export function stopClock(run: Run, stopped: boolean): void {
  run.use(openClock).stop(stopped);
}

function openClock(run: Run): { seconds(): number; stop(stopped: boolean): void } {
  let before = run.folder.readJson<{ seconds: number }>(CLOCK_FILE)?.seconds ?? 0;
  let since: number | undefined = performance.now();
  const seconds = (): number => before + (since === undefined ? 0 : (performance.now() - since) / 1000);
  const stop = (stopped: boolean): void => {
    before = seconds();
    since = stopped ? undefined : performance.now();
  };
  // A full disk or a lost run surfaces at the run's next write, where it can be handled.
  const save = (): void => ignoringErrors(() => run.folder.writeJson(CLOCK_FILE, { seconds: seconds() }));
  const timer = setInterval(save, SAVE_EVERY_MS).unref();
  run.onClose(() => {
    clearInterval(timer);
    save();
  });
  return { seconds, stop };
}
