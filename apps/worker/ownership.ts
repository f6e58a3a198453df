import { hostname } from "node:os";
import { UsageError } from "../../src/run/errors.js";
import { type Lock, liveOwner, takeLock } from "../../src/run/lock.js";

/** The run's lock, unless another process has it. */
export function tryLock(dir: string, takeOver: boolean): Lock | undefined {
  try {
    return takeLock(dir, takeOver);
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

export function ownsRun(dir: string): boolean {
  const owner = liveOwner(dir);
  return owner?.pid === process.pid && owner.host === hostname();
}
