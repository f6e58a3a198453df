import type { FolderReader } from "./folder.js";
import type { Run } from "./run.js";
import { Scope } from "./scope.js";

/** What a tool does. Steps and flows go by these, and never by a tool's name. */
export interface ToolTraits {
  /** It changes something: it runs in the order given, and is not run again after a crash cut it short. */
  changes?: boolean;
  /** It runs a command, which is the argument of this name. */
  command?: string;
  /** It shows a page or a file. */
  reads?: boolean;
  /** It searches the web, or acts on it. */
  web?: "search" | "browser";
  /** Its result is worked out by code. */
  calculates?: boolean;
  /** Its success says only that it did as it was told. */
  silent?: boolean;
  /** It steers the step itself, and runs in the order given. One that `ends` the step is judged last in its turn. */
  steers?: "subtasks" | "ends";
}

/** The row of a grid that a step fills. */
export interface Row {
  item: string;
  /** The columns that it is asked for, and those that a rerun took over. */
  columns: string[];
  kept: string[];
  /** It reads only a piece of the item. */
  isPiece: boolean;
  isOtherItem(path: string): boolean;
}

export interface StepParts {
  id: string;
  kind: string;
  task: string;
  /** Workspace files and folders that the step may see. Absent for a step that sees them all. */
  visible?: string[];
  /** The names of the skills whose files it may read. */
  skills?: string[];
  /** It is not done until it has run something. */
  mustRun?: boolean;
  /** It is not done while its last command has failed. */
  mustEndWell?: boolean;
  row?: Row;
  tools?: (ToolTraits & { name: string })[];
}

/** One step, while a process works on it. It spans the step's attempts, and ends at a pause or a crash. */
export class Step extends Scope {
  readonly id: string;
  readonly kind: string;
  readonly task: string;
  readonly visible?: string[];
  readonly skills: string[];
  readonly mustRun: boolean;
  readonly mustEndWell: boolean;
  readonly row?: Row;
  /** The step's own folder, relative to the workspace. */
  readonly out: string;
  readonly #tools: Map<string, ToolTraits>;
  readonly #noted = new Set<string>();

  constructor(
    readonly run: Run,
    parts: StepParts,
  ) {
    super();
    this.id = parts.id;
    this.kind = parts.kind;
    this.task = parts.task;
    this.visible = parts.visible;
    this.skills = parts.skills ?? [];
    this.mustRun = parts.mustRun ?? false;
    this.mustEndWell = parts.mustEndWell ?? this.mustRun;
    this.row = parts.row;
    this.out = `out/${parts.id}`;
    this.#tools = new Map(parts.tools?.map((tool) => [tool.name, tool]));
  }

  /** A tool that the step does not have has no traits. */
  traitsOf(call: { name: string }): ToolTraits {
    return this.#tools.get(call.name) ?? {};
  }

  /** Where the product keeps a record of this step, relative to the run folder and out of the tools' sight. */
  record(name: string): string {
    return `steps/${this.id}/${name}`;
  }

  /** Notes what the step's result depends on, or what it changed, for `rerun`. A folder stands for all it holds. */
  touch(how: Touch["how"], path: string): void {
    const key = `${how} ${path}`;
    if (this.#noted.has(key)) return;
    this.#noted.add(key);
    this.run.folder.append(this.record("touched.jsonl"), { how, path } satisfies Touch);
  }
}

export function touchesOf(folder: FolderReader, stepId: string): Touch[] {
  return folder.readLog<Touch>(`steps/${stepId}/touched.jsonl`);
}

export interface Touch {
  /**
   * `list` saw names and sizes only, and `brief` the names in the step's brief. `web` has a URL or a query for its
   * path, and `tool` an added tool's name. `unknown` says that this record is not whole.
   */
  how: "read" | "list" | "brief" | "write" | "web" | "tool" | "unknown";
  /** Relative to the workspace, which is itself `.`. */
  path: string;
}
