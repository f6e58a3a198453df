import { ID } from "../run/store.js";
import { MAX_COLUMNS, MAX_STEPS, type Offer, type PlanStep, SUB_PLAN } from "./schema.js";

export interface PlanFault {
  /** The index of the step at fault, and its field. */
  at?: [number, keyof PlanStep];
  message: string;
}

/** Everything that keeps these steps from running as a plan. */
export function checkSteps(steps: PlanStep[], offer: Offer): PlanFault[] {
  if (!steps.length) return [{ message: "The plan has no steps." }];
  if (steps.length > MAX_STEPS) return [{ message: `The plan has ${steps.length} steps; the most is 1,000.` }];
  const byId = new Map(steps.map((step) => [step.id, step]));
  // Ids name folders, and some file systems ignore case.
  const seen = new Set<string>();
  const faults = steps.flatMap((step, index) => {
    const twice = seen.has(step.id.toLowerCase());
    seen.add(step.id.toLowerCase());
    const found = twice ? [["id", "has the id of an earlier step"] as const] : [...faultsOf(step, byId, offer)];
    return found.map(([field, fault]): PlanFault => ({ at: [index, field], message: `Step "${step.id}" ${fault}.` }));
  });
  const cycle = faults.length ? undefined : findCycle(byId);
  if (!cycle) return faults;
  const index = steps.findIndex(({ id }) => id === cycle[0]);
  return [{ at: [index, "needs"], message: `These steps need each other in a cycle: ${cycle.join(" → ")}.` }];
}

export function describeFaults(faults: PlanFault[]): string {
  const more = faults.length > 10 ? [`There are ${faults.length - 10} more faults.`] : [];
  return [...faults.slice(0, 10).map(({ message }) => message), ...more].join("\n");
}

function* faultsOf(step: PlanStep, byId: Map<string, PlanStep>, offer: Offer): Generator<[keyof PlanStep, string]> {
  if (!ID.test(step.id) || step.id.length > (step.parent ? 200 : 64)) {
    yield ["id", "needs an id of up to 64 letters (a to z), digits, _ and -"];
  }
  if (step.status !== "todo") return;
  if (!step.task.trim()) yield ["task", "has an empty task"];
  for (const need of step.needs) {
    if (!byId.has(need)) yield ["needs", `needs "${need}", which is not a step of the plan`];
    if (byId.get(need)?.status === "dropped") yield ["needs", `needs "${need}", which is dropped`];
  }
  const stem = /^(.*)-\d+$/.exec(step.id)?.[1] ?? "";
  if (byId.get(stem)?.each && step.parent !== stem) yield ["id", `has an id that the items of "${stem}" will take`];
  if (step.each?.length === 0) yield ["each", "has no items in each"];
  for (const fault of columnFaults(step)) yield ["columns", fault];
  if (step.template && step.kind !== SUB_PLAN) yield ["template", `has a template, so its kind must be ${SUB_PLAN}`];
  if (step.template && !offer.templates.some(({ name }) => name === step.template)) {
    yield ["template", `names the template "${step.template}". On offer: ${names(offer.templates)}`];
  }
  for (const skill of step.skills ?? []) {
    if (offer.skills?.some(({ name }) => name === skill)) continue;
    yield ["skills", `names the skill "${skill}". On offer: ${names(offer.skills ?? [])}`];
  }
  const kind = offer.kinds.find(({ name }) => name === step.kind);
  if (!kind) yield ["kind", `has the kind "${step.kind}". On offer: ${names(offer.kinds)}`];
  for (const toolkit of step.toolkits ?? []) {
    if (!kind || kind.toolkits.includes(toolkit)) continue;
    yield ["toolkits", `names the toolkit "${toolkit}". Kind ${kind.name} has: ${kind.toolkits.join(", ") || "none"}`];
  }
}

function* columnFaults({ columns, each, item, kind }: PlanStep): Generator<string> {
  if (!columns) return;
  if (each === undefined && item === undefined) yield "has columns, so it needs each: the items that are its rows";
  if (kind === SUB_PLAN) yield `has columns, so its kind cannot be ${SUB_PLAN}`;
  if (columns.length > MAX_COLUMNS) yield `has ${columns.length} columns; the most is ${MAX_COLUMNS}`;
  const keys = columns.slice(0, MAX_COLUMNS).map((column) => column.trim().toLowerCase());
  if (keys.includes("")) yield "has a column with no name";
  const twice = columns[keys.findIndex((key, at) => keys.indexOf(key) < at)];
  if (twice) yield `has the column "${twice}" twice`;
}

function names(list: { name: string }[]): string {
  return list.map(({ name }) => name).join(", ") || "none";
}

function findCycle(byId: Map<string, PlanStep>): string[] | undefined {
  const clear = new Set<string>();
  function visit(ids: string[], trail: string[]): string[] | undefined {
    for (const id of ids) {
      if (clear.has(id)) continue;
      if (trail.includes(id)) return [...trail.slice(trail.indexOf(id)), id];
      const { needs = [], members = [] } = byId.get(id) ?? {};
      const cycle = visit([...needs, ...members], [...trail, id]);
      if (cycle) return cycle;
      clear.add(id);
    }
    return undefined;
  }
  return visit([...byId.keys()], []);
}
