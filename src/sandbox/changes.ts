import { type Dirent, lstatSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { unlessGone } from "../documents/workspace/gone.js";
import { warnOfOverwrite } from "../documents/workspace/write.js";
import type { Step } from "../run/step.js";
import { isUnder, locate } from "../run/workspace.js";

/** The entries that one scan looks at, so that a command costs the same in a large workspace. */
const MAX_ENTRIES = 3000;
/** File timestamps can lag this far behind `Date.now()`. */
const TICK_MS = 20;
const UNWATCHED = new Set([".results", "__pycache__", ".git", "node_modules", "site-packages"]);

interface Changes {
  written: string[];
  warnings: string[];
}

/**
 * Call it before a command, and what it returns after: that notes the files which the command wrote or removed.
 *
 * Change times do not say who wrote. While other steps work, a change in one of their folders is taken to be theirs
 * unless the code names the file. Any other change is noted for `rerun`, which redoes all the steps that share a file,
 * but the model is told only of those in its own folder or named in its code.
 */
export function watchChanges(step: Step, code: string): () => Changes {
  const { workspace, workedUntil } = step.run;
  const named = code.match(/\bout\/[\w.-]+/g) ?? [];
  const folders = [step.out, ...named.filter((folder) => !folder.endsWith(".")), ""];
  const started = Date.now();
  const before = scan(workspace, folders);

  return () => {
    const after = scan(workspace, folders);
    const busy = [...workedUntil].filter(([id, until]) => id !== step.id && until > started).map(([id]) => `out/${id}`);
    const isTheirs = (path: string) => busy.some((folder) => isUnder(path, folder));
    const isOurs = (path: string) =>
      !isTheirs(path) && (!busy.length || isUnder(path, step.out) || code.includes(basename(path)));
    const isChanged = ([path, time]: [string, number]) =>
      before.times.has(path) ? time !== before.times.get(path) : before.isWhole || time > started - TICK_MS;
    const written = [...after.times].filter(isChanged).map(([path]) => path);
    const removed = [...before.times.keys()].filter((path) => !after.times.has(path) && !changeTime(workspace, path));
    const changed = [...written, ...removed].filter((path) => !isTheirs(path) || code.includes(path));
    const warnings = changed
      .filter((path) => before.times.has(path) && isOurs(path) && !isUnder(path, step.out))
      .slice(0, 5)
      .map((path) => warnOfOverwrite(step, path).trim());
    for (const path of [...changed, ...(after.isWhole ? [] : [step.out])]) step.touch("write", path);
    if (!before.isWhole || !after.isWhole) step.touch("unknown", ".");
    return { written: written.filter(isOurs), warnings: warnings.filter(Boolean) };
  };
}

/** The change times of the files under these folders, the first folder first. Links are not followed. */
function scan(workspace: string, folders: string[]): { times: Map<string, number>; isWhole: boolean } {
  const times = new Map<string, number>();
  const seen = new Set(["inputs"]);
  let left = MAX_ENTRIES;
  for (const first of folders.filter((folder) => isPlainFolder(workspace, folder))) {
    const queue = [first];
    for (const folder of queue) {
      if (seen.has(folder)) continue;
      seen.add(folder);
      for (const entry of entriesOf(join(workspace, folder))) {
        if (left-- === 0) return { times, isWhole: false };
        const path = join(folder, entry.name);
        if (entry.isFile()) times.set(path, changeTime(workspace, path));
        else if (entry.isDirectory() && !UNWATCHED.has(entry.name)) queue.push(path);
      }
    }
  }
  return { times, isWhole: true };
}

function isPlainFolder(workspace: string, folder: string): boolean {
  return unlessGone(() => locate(workspace, folder || ".").path === (folder || "."), false);
}

function entriesOf(folder: string): Dirent[] {
  return unlessGone(() => readdirSync(folder, { withFileTypes: true }), []);
}

function changeTime(workspace: string, path: string): number {
  return unlessGone(() => lstatSync(join(workspace, path)).ctimeMs, 0);
}
