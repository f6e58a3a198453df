import { checkValues, valueWarnings } from "../evidence/cells.js";
import { checkDraft } from "../evidence/check.js";
import { decimalMarkOf } from "../evidence/figures/read.js";
import { openSourceLog } from "../evidence/source-log.js";
import type { PlanGraph } from "../plan/graph.js";
import { type Outcome, openOutcomes } from "../plan/outcome.js";
import { someOf } from "../plan/progress.js";
import type { PlanStep } from "../plan/schema.js";
import { writeAtomically } from "../run/files.js";
import { shorten } from "../run/output.js";
import type { Cell, Evidence, Grid, Warning } from "../run/result.js";
import type { Run } from "../run/run.js";
import { counted } from "../run/text.js";
import { locate } from "../run/workspace.js";
import { csvOf, rowsOf, workbookOf } from "./files.js";
import { gridOf, NOT_FOUND } from "./table.js";
import { type Typed, typeColumn } from "./values.js";

const DOUBTS_LISTED = 20;

/** Checks a grid's values, writes its files, and saves what later steps and the writer are told as its outcome. */
export async function buildGrid(run: Run, graph: PlanGraph, group: PlanStep): Promise<void> {
  const { id, members = [] } = group;
  const outcomes = run.use(openOutcomes);
  const steps = gridOf(run, graph, group).rows.flatMap((row) => row.steps);
  const evidence = steps.flatMap((step) => outcomes.get(step)?.evidence ?? []).filter(({ column }) => column);
  const values = await checkValues(evidence, (draft, cited) => checkDraft(run, draft, cited));
  const grid = gridOf(run, graph, group, values);

  const stored = new Map(evidence.map((entry) => [entry.id, entry.stored]));
  const markOf = ({ evidence: [first = ""] }: Cell): ReturnType<typeof decimalMarkOf> =>
    decimalMarkOf(run.use(openSourceLog).textOf(stored.get(first) ?? "").text);
  const columns = grid.columns.map((_, at) => typeColumn(cellsAt(grid, at), markOf));
  const rows = rowsOf(grid, columns);
  const [workbook, csv] = [`out/${id}/grid.xlsx`, `out/${id}/grid.csv`];
  const contents = { [workbook]: await workbookOf(grid, rows, evidence, values), [csv]: csvOf(rows) };
  for (const [path, content] of Object.entries(contents))
    run.folder.guard(() => writeAtomically(locate(run.workspace, path).real, content));
  // Or a command that is running would be credited with these files.
  run.workedUntil.set(id, Date.now());

  const facts = grid.columns.map((name, at) => factsOf(name, grid, cellsAt(grid, at), columns[at] ?? []));
  const limits = limitsOf(grid, evidence, values);
  outcomes.save(id, {
    status: members.some((member) => outcomes.get(member)?.status === "done") ? "done" : "blocked",
    summary: run.prompts.render("step#grid", {
      rows: counted(grid.rows.length, "row"),
      columns: facts,
    }),
    files: [workbook, csv],
    evidence: [],
    values,
    limits,
    extremes: [...new Set(facts.flatMap(({ least, most }) => [least?.item ?? [], most?.item ?? []].flat()))],
    began: Date.now(),
    ended: Date.now(),
  });
}

function cellsAt({ rows }: Grid, column: number): Cell[] {
  return rows.flatMap(({ cells }) => cells[column] ?? []);
}

/** What can be said of a column without reading its rows. Its ends are named only where all its values compare. */
function factsOf(name: string, { rows }: Grid, cells: Cell[], typed: Typed[]) {
  const filled = cells.filter(({ evidence }) => evidence.length).length;
  const missing = cells.filter(({ evidence, text }) => !evidence.length && text === NOT_FOUND).length;
  const ranked = typed
    .flatMap(({ number, text }, at) => (number ? { value: number.value, text, item: rows[at]?.item ?? "" } : []))
    .sort((a, b) => a.value - b.value);
  const [least, most] = ranked.length > 1 && ranked.length === filled ? [ranked[0], ranked.at(-1)] : [];
  return { name, filled, missing, unread: cells.length - filled - missing, least, most };
}

function limitsOf({ id, rows }: Grid, evidence: Evidence[], values: NonNullable<Outcome["values"]>): Warning[] {
  const doubts = valueWarnings(evidence, values);
  const unjudged = Object.values(values).filter((check) => check.unjudged && !check.fault).length;
  const unread = rows.flatMap(({ item, gap }) => (gap ? shorten(item, 120) : []));
  const unlisted = doubts.length - DOUBTS_LISTED;
  const limits = doubts.slice(0, DOUBTS_LISTED);
  const add = (code: string, message: string): unknown => limits.push({ code, message });
  if (unlisted > 0) add("unsupported-claim", `The grid ${id} marks ${unlisted} more as unverified.`);
  if (unjudged > 0)
    add(
      "unchecked-claims",
      `In the grid ${id}, no model judged ${counted(unjudged, "value")} that code found in no quote.`,
    );
  if (unread.length > 0) add("unread-row", `These rows of the grid ${id} were not read in full: ${someOf(unread)}.`);
  return limits;
}
