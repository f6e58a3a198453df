import { existsSync, mkdirSync, readdirSync, rmSync, statSync, truncateSync, utimesSync } from "node:fs";
import { hostname } from "node:os";
import { basename, join } from "node:path";
import { codeOf, ignoringErrors, RunLost, UsageError } from "./errors.js";
import { createOnce, readIfPresent } from "./files.js";
import { parsed } from "./folder.js";

const HEARTBEAT_MS = 10_000;
/** An owner on another machine cannot be checked, so it counts as dead after this long without a heartbeat. */
const SILENCE_MS = 45_000;

export interface Owner {
  host: string;
  pid: number;
  /** When the process started, which tells it from a later one with the same pid. */
  born?: string;
  /** The folder's inode. A copy of the folder has the lock file too, and must not count as owned. */
  folder: number;
}

export interface Lock {
  /** Throws `RunLost` once another process has taken the run. */
  assertHeld(): void;
  release(): void;
}

/**
 * Makes this process the run's one owner. Each owner creates the next numbered file in `owner/`, which only one can
 * do, and removes the earlier ones, which is how an owner that stalled learns that it lost the run.
 */
export function takeLock(dir: string, takeOver = false): Lock {
  const folder = join(dir, "owner");
  mkdirSync(folder, { recursive: true });
  const last = lastLockNumber(folder);
  const owner = takeOver ? undefined : liveOwner(dir);
  const file = join(folder, `${last + 1}`);
  const me: Owner = { host: hostname(), pid: process.pid, born: startTimeOf(process.pid), folder: statSync(dir).ino };
  if (owner || !createOnce(file, JSON.stringify(me)) || lastLockNumber(folder) > last + 1) {
    const who = owner ? `process ${owner.pid} on ${owner.host}` : "another process";
    throw new UsageError(`Run ${basename(dir)} is in use by ${who}. Wait for it, or stop it first.`);
  }
  for (const number of lockNumbers(folder)) if (number <= last) rmSync(join(folder, `${number}`), { force: true });

  // These writes fail if the file is gone, and `assertHeld` says so.
  const beat = (): void => ignoringErrors(() => utimesSync(file, new Date(), new Date()));
  const heartbeat = setInterval(beat, HEARTBEAT_MS).unref();
  let released = false;
  return {
    assertHeld() {
      if (released || !existsSync(file)) throw new RunLost(`This process no longer owns run ${basename(dir)}.`);
    },
    release() {
      released = true;
      clearInterval(heartbeat);
      ignoringErrors(() => truncateSync(file));
    },
  };
}

/** Like `takeLock`, but gives nothing if another process owns the run. */
export function tryLock(dir: string, takeOver: boolean): Lock | undefined {
  try {
    return takeLock(dir, takeOver);
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

/** The process that is working on a run, if one is. */
export function liveOwner(dir: string): Owner | undefined {
  const folder = join(dir, "owner");
  const file = join(folder, `${lastLockNumber(folder)}`);
  const owner = parsed<Owner>(readIfPresent(file) ?? "");
  if (!owner) return undefined;
  // Meanwhile the run may have been deleted, or its lock may have passed straight to the next owner.
  const stat = (path: string) => statSync(path, { throwIfNoEntry: false });
  const alive =
    owner.host === hostname()
      ? owner.folder === stat(dir)?.ino && exists(owner.pid) && startTimeOf(owner.pid) === owner.born
      : Date.now() - (stat(file)?.mtimeMs ?? Date.now()) < SILENCE_MS;
  return alive ? owner : undefined;
}

function lockNumbers(folder: string): number[] {
  return existsSync(folder) ? readdirSync(folder).map(Number).filter(Number.isInteger) : [];
}

function lastLockNumber(folder: string): number {
  return Math.max(0, ...lockNumbers(folder));
}

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

/** When a process started, where `/proc` tells. One that is dead and not yet reaped has none. */
function startTimeOf(pid: number): string | undefined {
  const fields = readIfPresent(`/proc/${pid}/stat`)?.split(") ").at(-1)?.split(" ");
  return fields?.[0] === "Z" ? undefined : fields?.[19];
}
