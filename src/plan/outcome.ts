import { posix } from "node:path";
import type { ValueCheck } from "../evidence/cells.js";
import type { StepReport } from "../report/types.js";
import type { FolderReader } from "../run/folder.js";
import type { Evidence, Warning } from "../run/result.js";
import type { Run } from "../run/run.js";
import { PlanGraph } from "./graph.js";
import type { Plan, PlanStep } from "./schema.js";

/** How a step ended. Once it is saved, the step never runs again. */
export interface Outcome {
  status: "done" | "blocked";
  summary: string;
  /** It was its plan's only step, and wrote its summary as the report. */
  isReport?: boolean;
  files: string[];
  /** The notebook of the code that it ran. */
  notebook?: string;
  evidence: Evidence[];
  replan?: string;
  /** Its summary was written before the results of its turn were seen, and no finding bears it out. */
  guessed?: boolean;
  /** How its last command failed, if it is done all the same. */
  failure?: string;
  /** Numbers in the code behind its results that are in nothing it was shown. */
  typedNumbers?: string[];
  /** In a grid: what its empty cells say in place of `not found`, and why. */
  unread?: { text: string; cause: string };
  /** Of a grid itself, whose outcome code makes anew as its rows end: how the values fared that are not in their quotes. */
  values?: Record<string, ValueCheck>;
  limits?: Warning[];
  /** Of a grid: the items with the least or the most of some column. */
  extremes?: string[];
  reused?: boolean;
  /** When it ended: the length of its record of touches, and the files that it had written. Earlier releases lack it. */
  left?: { touches: number; files: { path: string; extent: number; hash: string }[] };
  began: number;
  ended: number;
}

/** A grid of up to so many rows also hands on each row's summary. */
const REMARKS = 30;

const fileOf = (id: string): string => `steps/${id}/outcome.json`;

/** The outcomes in a run folder, each read once. */
export class Outcomes {
  protected readonly known = new Map<string, Outcome | undefined>();
  #graph?: PlanGraph;

  constructor(private readonly folder: FolderReader) {}

  get(id: string): Outcome | undefined {
    if (!this.known.has(id)) this.known.set(id, this.folder.readJson<Outcome>(fileOf(id)));
    return this.known.get(id);
  }

  /** The plan as it stands now, with the steps that have ended since it was written. */
  graph(plan: Plan): PlanGraph {
    // Every step of a dispatch asks, and a graph each would take time and memory by the square of their number.
    if (this.#graph?.steps !== plan.steps) this.#graph = new PlanGraph(plan.steps, (id) => this.get(id)?.status);
    return this.#graph;
  }

  /** The finished rows of a grid report as one, in the place of the first. */
  reports(graph: PlanGraph, steps: PlanStep[]): StepReport[] {
    let reports = this.#reportEach(graph, steps);
    const grids = graph.steps.filter(({ id, columns, members }) => columns && members && this.get(id));
    for (const grid of this.#reportEach(graph, grids)) {
      const members = new Set(graph.get(grid.id).members);
      const rows = new Set(reports.filter(({ id, status }) => members.has(id) && status === "done"));
      const [first] = rows;
      const others = reports.filter(({ id }) => !members.has(id));
      const said = others.flatMap(({ summary, evidence }) => [summary, ...evidence.map(({ claim }) => claim)]).join();
      const items = [...rows].flatMap(({ id }) => graph.get(id).item ?? []);
      const named = items.filter((item) => said.includes(posix.basename(item)));
      const remarks =
        rows.size > REMARKS ? [] : [...rows].map(({ id, summary }) => `${graph.get(id).item}: ${summary}`);
      const whole: StepReport = {
        ...grid,
        status: "done",
        summary: [grid.summary, ...remarks].join("\n"),
        files: [...grid.files, ...[...rows].flatMap(({ files }) => files).slice(0, REMARKS)],
        evidence: [...rows].flatMap(({ evidence }) => evidence),
        leading: [...named, ...(this.get(grid.id)?.extremes ?? [])],
      };
      reports = reports.flatMap((report) => (report === first ? whole : rows.has(report) ? [] : report));
    }
    return reports;
  }

  #reportEach(graph: PlanGraph, steps: PlanStep[]): StepReport[] {
    return steps.map(({ id, kind, task, expect, note }) => {
      const { summary = note, files = [], notebook, evidence = [] } = this.get(id) ?? {};
      return {
        id,
        kind,
        task,
        expect,
        status: graph.status(id),
        summary,
        files: notebook ? [...files, notebook] : files,
        evidence,
      };
    });
  }

  /** Every step that runs itself, which leaves out groups. */
  allReports(plan: Plan): StepReport[] {
    const leaves = plan.steps.filter(({ members }) => !members);
    return this.reports(this.graph(plan), leaves);
  }
}

class OwnOutcomes extends Outcomes {
  constructor(private readonly run: Run) {
    super(run.folder);
  }

  save(id: string, outcome: Outcome): void {
    this.run.folder.writeJson(fileOf(id), outcome);
    this.known.set(id, outcome);
  }
}

export function openOutcomes(run: Run): OwnOutcomes {
  return new OwnOutcomes(run);
}
