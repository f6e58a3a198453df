import { rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { checkModelSettings } from "../model/check.js";
import { replayedBy } from "../model/targets.js";
import type { Plan } from "../plan/schema.js";
import { damageIn, extentOf, PREPARED } from "../reuse/damage.js";
import { recordInputs } from "../reuse/edited.js";
import { assertFollowable, inheritFiles, inheritResults } from "../reuse/follow-up.js";
import { forkFolder } from "../reuse/fork.js";
import { type Layer, mergeLayers, parseSettings } from "../run/config.js";
import { isDiskFull, UsageError } from "../run/errors.js";
import { type FolderReader, RunFolder } from "../run/folder.js";
import { messagesIn, slotAfter } from "../run/inbox.js";
import { copyInputs, filesUnder } from "../run/inputs.js";
import { takeLock } from "../run/lock.js";
import { openQuestions } from "../run/questions.js";
import type { Warning } from "../run/result.js";
import { type RunRequest, readStart, type Start, startOf } from "../run/start.js";
import { hasEnded } from "../run/status.js";
import { findRun, makeRunDir, newRunId, readResult } from "../run/store.js";
import { keepReport } from "./kept-report.js";
import { repair } from "./repair.js";
import { Session, type Surroundings } from "./session.js";
import { storeStanding } from "./standing.js";

export interface Opening extends Surroundings {
  /** Settings that give way to a run's saved ones: the environment and the config file. */
  defaults: Layer;
  /** Settings that win over a run's saved ones. */
  overrides: Layer;
  /** Take the run even from a live owner. */
  takeOver?: boolean;
}

export function runsDirOf({ defaults, overrides }: Pick<Opening, "defaults" | "overrides">): string {
  return parseSettings(mergeLayers(defaults, overrides)).runsDir;
}

/** Makes a run's folder and owns it. If the request or `check` proves wrong, nothing is left behind. */
export async function createSession(
  request: RunRequest,
  opening: Opening,
  check: (session: Session) => Promise<void>,
): Promise<Session> {
  const runsDir = runsDirOf(opening);
  const start = startOf(request, runsDir);
  if (request.follow !== undefined) assertFollowable(findRun(runsDir, request.follow));
  const base = request.rerun ?? request.follow;
  if (base !== undefined && damageIn(findRun(runsDir, base)).some(({ path }) => path.startsWith("inbox/")))
    throw new UsageError(`A message in the inbox/ of run ${base} is damaged. Resume that run to rebuild it.`);
  const settings = parseSettings(mergeLayers(opening.defaults, start.settings, opening.overrides));
  const replayed = replayedBy(settings, opening.chatModel);
  const recording =
    replayed === undefined ? undefined : await (await import("./replay.js")).findRecording(replayed, runsDir);
  const defaults = mergeLayers(recording?.settings, opening.defaults);
  const own = owner({ ...start, today: recording?.started }, { ...opening, defaults });
  const dir = makeRunDir(runsDir, request.id ?? newRunId());
  let session: Session | undefined;
  try {
    session = own(dir);
    const reread = start.rerun ? session.start.settings : opening.overrides;
    await storeStanding(session.run, base === undefined ? undefined : { folder: findRun(runsDir, base), reread });
    // A rerun has the earlier run's plan and results, and so the messages that shaped them.
    const messages = start.rerun ? messagesIn(findRun(runsDir, start.rerun)) : [];
    for (const [at, text] of messages.entries()) session.run.folder.write(slotAfter(at), text);
    await check(session);
    session.begin(false);
    await prepare(session);
    if (recording) await (await import("./replay.js")).beginReplay(session.run, recording);
    return session;
  } catch (error) {
    await session?.close();
    rmSync(dir, { recursive: true, force: true });
    throw isDiskFull(error) ? new UsageError(`The disk of ${runsDir} is full, so the run was not started.`) : error;
  }
}

/** Owns a stored run again, and takes these answers. */
export async function resumeSession(folder: FolderReader, opening: Opening, answers = {}): Promise<Session> {
  const isWhole = !folder.isTorn("run.json");
  if (isWhole) readResult(folder);
  let damage: Warning[] = [];
  const session = owner(readStart(folder), opening)(folder.dir, () => {
    damage = repair(new RunFolder(folder.dir));
  });
  try {
    for (const { code, message } of damage) session.run.warn(code, message);
    await storeStanding(session.run, { folder, reread: {} });
    session.run.use(openQuestions).answer(answers);
    if (isWhole) keepReport(session.run.folder, readResult(folder));
    session.begin(true);
    await prepare(session);
    return session;
  } catch (error) {
    await session.close(error);
    throw error;
  }
}

/** The number of the last phase that a run entered. */
export function headOf(folder: FolderReader): number {
  return Number(folder.read("head")) || 0;
}

/** Whether a run has ended, or has gone past the phase with this number. */
export function hasMovedOn(folder: FolderReader, tick: number): boolean {
  return tick < headOf(folder) || hasEnded(readResult(folder).status);
}

/** Owns a copy of a stored run as it stood when it had this plan. The run itself is not touched. */
export function forkSession(folder: FolderReader, plan: Plan | undefined, opening: Opening): Session {
  const own = owner({ ...readStart(folder), started: new Date().toISOString() }, opening);
  const dir = makeRunDir(dirname(folder.dir), newRunId());
  forkFolder(folder.dir, dir, plan);
  const session = own(dir);
  if (plan) session.savePlan(plan);
  session.begin(false);
  return session;
}

/** Checks the settings first, so that a wrong one touches no folder. */
function owner(
  start: Start,
  { defaults, overrides, takeOver, ...surroundings }: Opening,
): (dir: string, onceLocked?: () => void) => Session {
  const layer = mergeLayers(defaults, start.settings, overrides);
  const settings = parseSettings(layer);
  checkModelSettings(settings, surroundings.env, surroundings.chatModel);
  const { runsDir: _, ...saved } = layer;
  return (dir, onceLocked) => {
    const lock = takeLock(dir, takeOver);
    try {
      onceLocked?.();
      return new Session(dir, { ...start, settings: saved }, lock, { ...surroundings, settings });
    } catch (error) {
      lock.release();
      throw error;
    }
  };
}

/** Fills the workspace. A crash in the middle has it done again. */
async function prepare({ run, start }: Session): Promise<void> {
  if (run.folder.read(PREPARED) !== undefined) return;
  const earlier = start.follow && findRun(dirname(run.folder.dir), start.follow);
  if (earlier) await inheritFiles(run, earlier);
  // A rerun works on the inputs as they are now, without the inherited copy of a file that has since gone.
  for (const input of start.rerun ? start.inputs : [])
    rmSync(join(run.workspace, "inputs", basename(input)), { recursive: true, force: true });
  await copyInputs(run, start.inputs);
  await recordInputs(run);
  if (earlier) await inheritResults(run, earlier, start.inputs);
  const extents = ["inputs", "earlier"]
    .flatMap((folder) => filesUnder(run.workspace, folder))
    .map((path) => [path, extentOf(join(run.workspace, path))]);
  run.folder.writeJson(PREPARED, Object.fromEntries(extents));
}
