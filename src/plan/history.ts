import type { Message } from "../model/types.js";
import { type FolderReader, type RunFolder, Salvage } from "../run/folder.js";
import { PlanGraph } from "./graph.js";
import { newPlan, type Plan, type PlanSpec, type PlanStep, specOf } from "./schema.js";

export interface Revision extends Pick<Plan, "revision" | "title" | "steps" | "heard"> {
  reason: string;
  /** If the planner made it in an update: that conversation so far. */
  messages?: Message[];
  /** In place of `messages`, a run of an earlier release has the one turn. */
  turn?: Message[];
}

export function saveRevision(
  folder: RunFolder,
  { revision, title, steps, heard }: Plan,
  reason: string,
  messages?: Message[],
): void {
  folder.writeJson(`plans/${revision}.json`, { revision, reason, title, steps, heard, messages } satisfies Revision);
}

/** Every revision of a run's plan, the first first. */
export function readRevisions(folder: FolderReader): Revision[] {
  const revisions: Revision[] = [];
  for (;;) {
    const next = folder.readJson<Revision>(`plans/${revisions.length + 1}.json`);
    if (!next) return revisions;
    revisions.push(next);
  }
}

/** The conversation of the updates up to this revision. */
export function updateMessages(folder: FolderReader, revision: number): Message[] {
  const revisions = readRevisions(folder).slice(0, revision);
  return revisions.findLast(({ messages }) => messages)?.messages ?? revisions.flatMap(({ turn = [] }) => turn);
}

/** The plan as the run last wrote it, or its last revision if that file is damaged. A direct answer has none. */
export function readPlan(folder: FolderReader): Plan | undefined {
  const plan = new Salvage(folder.dir).readJson<Plan>("plan.json");
  if (plan || !folder.isTorn("plan.json")) return plan;
  const revisions = readRevisions(folder);
  const last = revisions.findLast(({ steps }) => steps.length);
  if (!last) return undefined;
  const { title, steps, heard } = last;
  const updates = revisions.filter(({ messages }) => messages).length;
  return { ...newPlan({ title, steps: [] }), steps, heard, revision: revisions.length, updates };
}

/**
 * A plan as it would be asked for again: no progress, and groups as they were written. Of the dropped steps it keeps
 * those that only a blocked step kept from running. With `group`, it is that sub-plan, under its members' full ids.
 */
export function freshSpec({ title, steps }: Pick<Plan, "title" | "steps">, group?: string): PlanSpec {
  const graph = new PlanGraph(steps);
  const holders = new Map(steps.flatMap(({ id, members }) => members?.map((member) => [member, id] as const) ?? []));
  const replaced = new Set(steps.map(({ replaces }) => replaces));
  // What a replaced group had finished stands on its own, since later steps may rest on it.
  const holder = (id: string): string | undefined => {
    const found = holders.get(id) ?? graph.get(id).parent;
    return found && replaced.has(found) && graph.get(found).status === "dropped" ? holder(found) : found;
  };
  const outermost = (id: string): string => (holder(id) === group ? id : outermost(holder(id) ?? ""));
  const within = (id: string | undefined): boolean => id !== undefined && (holder(id) === group || within(holder(id)));
  const wanted = (step: PlanStep): boolean =>
    step.status !== "dropped" || (!replaced.has(step.id) && graph.restsOnBlocked(step));
  const kept = steps.filter((step) => holder(step.id) === group && wanted(step));
  const needsOf = (step: PlanStep): string[] =>
    [...new Set(step.needs.filter(within).map(outermost))].filter((id) => wanted(graph.get(id)));
  return { title, steps: kept.map((step) => specOf({ ...step, replaces: undefined, needs: needsOf(step) })) };
}
