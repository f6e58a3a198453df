import { isDocument } from "../documents/input-cards.js";
import { listFolder } from "../documents/workspace/find.js";
import { inputFiles } from "../run/inputs.js";
import type { Run } from "../run/run.js";
import type { Step } from "../run/step.js";
import { noteSearch, type Searched, search } from "./search.js";

/** A longer opening is a commission and no question, and more bytes take too long to read before there is a plan. */
const [QUESTION_CHARACTERS, DOCUMENT_BYTES] = [500, 15_000_000];
/** Every such goal pays for these, whether or not they settle it. */
const SHOWN = { most: 5, room: 2_600 };

/** What the goal's own words find in the user's documents, if it is a short question that finds anything. */
export async function searchForGoal(run: Run): Promise<Searched | undefined> {
  const [question = ""] = run.goal.trim().split(/\n\s*\n/);
  const documents = listFolder(run.workspace, "inputs").files.filter(isDocument);
  const bytes = documents.reduce((sum, { size }) => sum + size, 0);
  if (question.length > QUESTION_CHARACTERS || !bytes || bytes > DOCUMENT_BYTES) return undefined;
  const searched = await search(run, documents, question, { ...SHOWN, words: question });
  return searched.hits.length ? searched : undefined;
}

/** Makes that search a step's own, so that it may quote what the planner was shown. */
export async function adoptGoalSearch(step: Step): Promise<void> {
  const searched = await searchForGoal(step.run);
  if (!searched) return;
  const isAll = searched.files.length === step.run.use(inputFiles).length;
  for (const path of isAll ? ["inputs"] : searched.files.map(({ path }) => path)) step.touch("read", path);
  noteSearch(step, searched);
}
