import { Pause } from "../run/errors.js";
import { sha256 } from "../run/files.js";
import type { Run } from "../run/run.js";
import { affordablePrompt } from "./budget.js";
import { type Asking, converse } from "./converse.js";
import { seenOf } from "./memory.js";
import { promptCap } from "./prepare.js";
import { logged } from "./replay/exchanges.js";
import { openReplay } from "./replay/replay.js";
import { TextStream } from "./reply/reasoning.js";
import { labelOf, openTargets, type Target, targetOf } from "./targets.js";
import type { ModelRequest, Reply } from "./types.js";
import { promptShare, scaleOf, windowOf } from "./window.js";

/** With a fallback at hand, an endpoint is retried for this many seconds at most, and then left alone for a while. */
const PATIENCE = 30;
const DOWN_FOR_MS = 300_000;

/**
 * One well-formed reply, which may be empty. Throws only `Refused` or `Overflow` for this request, `Pause`,
 * `CapReached` or `UsageError` for the run, or the reason for which the run was aborted.
 */
export async function ask(run: Run, request: ModelRequest): Promise<Reply> {
  const target = targetOf(run, request.role);
  const { fallback } = run.use(openTargets);
  const asking = { request, text: new TextStream(request.onText), patience: run.settings.retryFor };
  const live = (): Promise<Reply> =>
    fallback ? withFallback(run, target, fallback, asking) : converse(run, target, asking);
  const reply = await logged(run, request, () => run.use(openReplay)?.reply(request) ?? live());
  asking.text.end(reply.content);
  return reply;
}

/** Like `ask`, but the reply is kept in the run folder, so that a resumed phase repeats no call. */
export async function askOnce(run: Run, request: ModelRequest): Promise<Reply> {
  const file = `replies/${sha256(JSON.stringify(request))}.json`;
  const kept = run.folder.readJson<Reply>(file);
  if (kept) {
    new TextStream(request.onText).end(kept.content);
    return kept;
  }
  const reply = await ask(run, request);
  // An empty reply is no finished work, and keeping it would give it to every later try.
  if (reply.content || reply.calls.length) run.folder.writeJson(file, reply);
  return reply;
}

/** Estimated tokens that a role's prompt may hold: by its window as now known and, for planner and writer, the budget. */
export function promptBudget(run: Run, role: string): number {
  const own = targetOf(run, role);
  const target = (isDown(run, own) && run.use(openTargets).fallback) || own;
  const byWindow = promptShare(windowOf(run, target)) / Math.max(1, scaleOf(run, target));
  const cap = promptCap(run, role);
  return Math.floor(Number.isFinite(cap) ? Math.min(byWindow, cap, affordablePrompt(run, target)) : byWindow);
}

async function withFallback(run: Run, target: Target, fallback: Target, asking: Asking): Promise<Reply> {
  try {
    const patience = Math.min(asking.patience, PATIENCE);
    if (!isDown(run, target)) return await converse(run, target, { ...asking, patience });
  } catch (error) {
    if (!(error instanceof Pause) || run.signal.aborted) throw error;
    if (!isDown(run, target))
      run.warn("fallback-model", `${labelOf(fallback)} stood in for ${labelOf(target)}, which was not available.`);
    seenOf(run, target).downUntil = performance.now() + DOWN_FOR_MS;
  }
  return converse(run, fallback, asking);
}

function isDown(run: Run, target: Target): boolean {
  return seenOf(run, target).downUntil > performance.now();
}
