import type { Run } from "../run/run.js";
import { findFile, isTable } from "./files.js";
import { tableOf } from "./table.js";
import { clip, takeWhole } from "./token-budget.js";
import type { StepReport } from "./types.js";

const MOST = { tables: 12, rows: 5, tokens: 400 };

/** The first rows of the steps' tables within that many tokens, so that the writer captions what they really hold. */
export function previewTables(run: Run, steps: StepReport[], tokens: number): string[] {
  const paths = new Set(steps.flatMap(({ status, files }) => (status === "done" ? files.filter(isTable) : [])));
  const files = [...paths].slice(-MOST.tables).flatMap((path) => findFile(run.workspace, path) ?? []);
  const previews = files.map((file) => {
    const table = tableOf(file, false, MOST.rows);
    return clip(`## ${file.path}\n${table}`, Math.min(MOST.tokens, tokens - 5));
  });
  return takeWhole(previews, tokens);
}
