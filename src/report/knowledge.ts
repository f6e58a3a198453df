import { cached } from "../run/cached.js";
import { CapReached } from "../run/errors.js";
import { sha256 } from "../run/files.js";
import type { Run } from "../run/run.js";
import { condense } from "./condense.js";
import { type Notes, nearest, noteOf, quotedIn, showNotes } from "./notes.js";
import { sizeOf, takeWhole, writerBudget } from "./token-budget.js";
import type { StepReport } from "./types.js";

/** Shares of the writer's token budget. Knowledge is condensed far enough to leave space for quotes. */
const CONDENSE_ABOVE = 0.85;
const CONDENSE_TO = 0.45;
/** The share of a group member's notes that is not condensed. */
const OWN_SHARE = 0.25;

const FILE = "knowledge.json";

/** What the model has condensed, and the hashes of the step notes that went into it. */
interface Condensed {
  blocks: string[];
  covers: string[];
}

/** Brings `knowledge.md` up to date with all steps of the plan. Called again with the same steps, it changes nothing. */
export async function updateKnowledge(run: Run, steps: StepReport[], options: { condense: boolean }): Promise<void> {
  const notes = steps.filter(hasResult).map(noteOf);
  const { condensed, fresh } = splitByCondensed(run, notes);
  const blocks = [...condensed, ...fresh];
  writeKnowledge(run, blocks);
  if (fresh.length === 0 || (!options.condense && sizeOf(blocks) <= writerBudget(run) * CONDENSE_ABOVE)) return;
  run.emit({ type: "phase", phase: "summarize" });
  try {
    const shorter = await condense(run, blocks, writerBudget(run) * CONDENSE_TO);
    run.folder.writeJson(FILE, { blocks: shorter, covers: notes.map(sha256) } satisfies Condensed);
    writeKnowledge(run, shorter);
  } catch (error) {
    if (!(error instanceof CapReached)) throw error;
  }
}

/**
 * These steps' results, findings and file paths within that many tokens, for a step that is to read them. The members
 * of a group share one condensed text, and each also gets, whole, the notes that are nearest to its own task.
 */
export async function fitReports(
  run: Run,
  steps: StepReport[],
  tokens: number,
  reader?: { task: string; parent?: string },
): Promise<string> {
  const notes = steps.map(noteOf);
  if (sizeOf(notes) <= tokens) return notes.join("\n\n");
  if (!reader?.parent) {
    const blocks = await condense(run, notes, shareOfProse(steps, tokens), reader?.task);
    return showNotes(notesFrom(steps, blocks, false), tokens);
  }
  const own = takeWhole(nearest(notes, reader.task), tokens * OWN_SHARE);
  const blocks = await cached(run, ["condensed", reader.parent, sha256(notes.join())], () =>
    condense(run, notes, shareOfProse(steps, tokens * (1 - OWN_SHARE))),
  );
  return [showNotes(notesFrom(steps, blocks, false), tokens - sizeOf(own)), ...own].join("\n\n");
}

/**
 * The knowledge for the writer: whole if it fits, else condensed. If a cap prevented that, `capped` has its message,
 * and `showNotes` will cut the notes short.
 */
export async function knowledgeWithin(
  run: Run,
  steps: StepReport[],
  tokens: number,
): Promise<Notes & { capped?: string }> {
  const useful = steps.filter(hasResult);
  const notes = useful.map(noteOf);
  const { condensed, fresh } = splitByCondensed(run, notes);
  if (!notes.length || sizeOf(condensed, notes) <= tokens) return notesFrom(useful, [...condensed, ...notes], true);
  const blocks = [...condensed, ...fresh];
  const tokenBudget = shareOfProse(useful, tokens);
  try {
    return notesFrom(useful, sizeOf(blocks) <= tokenBudget ? blocks : await condense(run, blocks, tokenBudget), false);
  } catch (error) {
    if (!(error instanceof CapReached)) throw error;
    return { ...notesFrom(useful, blocks, false), capped: error.message };
  }
}

function notesFrom(steps: StepReport[], blocks: string[], whole: boolean): Notes {
  return {
    blocks,
    whole,
    files: steps.flatMap((step) => step.files),
    evidence: steps.flatMap(quotedIn),
  };
}

/** The tokens left for condensed notes. Code lists files and quotes itself, so the model cannot alter them. */
function shareOfProse(steps: StepReport[], tokens: number): number {
  return tokens * (steps.some(({ evidence }) => evidence.length > 0) ? 0.6 : 0.88);
}

function hasResult({ status, evidence }: StepReport): boolean {
  return status === "done" || evidence.length > 0;
}

/** The condensed text, and the notes that it does not cover. It is dropped if a step in it has been redone. */
function splitByCondensed(run: Run, notes: string[]): { condensed: string[]; fresh: string[] } {
  const stored = run.folder.readJson<Condensed>(FILE);
  const fresh = new Map(notes.map((note) => [sha256(note), note]));
  const isValid = stored?.covers.every((hash) => fresh.delete(hash));
  return stored && isValid ? { condensed: stored.blocks, fresh: [...fresh.values()] } : { condensed: [], fresh: notes };
}

function writeKnowledge(run: Run, blocks: string[]): void {
  run.folder.write("knowledge.md", `# Knowledge\n\n${blocks.join("\n\n") || "No step has finished."}\n`);
}
