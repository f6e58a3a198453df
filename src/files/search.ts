import { type IndexedFile, openFileIndex } from "../documents/search/file-index.js";
import { rank } from "../documents/search/ranking.js";
import { type FoundFile, listFolder } from "../documents/workspace/find.js";
import { addFileSource } from "../evidence/sources.js";
import { profileFor } from "../model/profile.js";
import { ToolError } from "../run/errors.js";
import { shorten } from "../run/output.js";
import type { Run } from "../run/run.js";
import type { Step } from "../run/step.js";
import { counted } from "../run/text.js";
import { isUnder, resolvePath } from "../run/workspace.js";
import { noteCoverage } from "./coverage.js";
import { chooseHits, type Hit, type Showing } from "./hits.js";

const GAPS_SHOWN = 10;
/** How many of the best passages the hits are chosen from. */
const CANDIDATES = 60;

export interface Searched {
  files: IndexedFile[];
  hits: Hit[];
}

/** The best passages for a query among the files at or under a path. */
export async function searchFiles(
  step: Step,
  query: string,
  given: string,
  showing: Partial<Showing> = {},
): Promise<string> {
  const { path } = resolvePath(step, given, "list");
  const { files, others } = listFolder(step.run.workspace, path, step);
  if (path !== "." && files.length === 0)
    throw new ToolError(`There are no files to search at ${given}. See file_list.`);
  for (const seen of step.visible?.filter((each) => isUnder(each, path)) ?? []) step.touch("read", seen);
  if (step.visible?.some((each) => isUnder(path, each)) ?? true) step.touch("read", path);
  const most = profileFor(step.run, step.kind).shown.passages;
  const searched = await search(step.run, files, query, { most, ...showing });
  noteSearch(step, searched);
  return showSearch(searched, others);
}

/** The hits are added to what is in view, so that a search beside this one does not show them too. */
export async function search(run: Run, found: FoundFile[], query: string, showing: Showing): Promise<Searched> {
  const index = run.use(openFileIndex);
  const files = new Set(await index.refresh(found));
  const ranked = rank(index.postings, query, ({ file }) => files.has(file), CANDIDATES);
  const hits = chooseHits(ranked, showing);
  showing.inView?.push(...hits.map(({ shown }) => shown));
  return { files: [...files], hits };
}

/** Makes the files of the hits a step's sources, and notes those that the search could not cover. */
export function noteSearch(step: Step, { files, hits }: Searched): void {
  noteCoverage(step, files);
  for (const { path, doc } of new Set(hits.map(({ file }) => file))) if (doc) addFileSource(step, path, doc);
}

/** `others` are the entries that are no files. */
export function showSearch({ files, hits }: Searched, others: string[] = []): string {
  const searched = counted(files.filter(({ doc }) => doc).length, "file");
  const gaps = [
    ...files.flatMap(({ path, gap }) => (gap ? [`${path}: ${shorten(gap, 150)}`] : [])).sort(),
    ...others.map((other) => `${other}: not a file that can be read`),
  ];
  const more = gaps.length > GAPS_SHOWN ? [`and ${gaps.length - GAPS_SHOWN} more`] : [];
  return [
    hits.length > 0 ? `The best passages in ${searched}:` : `There are no results in ${searched}. Try other words.`,
    ...hits.map(({ shown }) => shown),
    ...(gaps.length > 0 ? [["Not searched in full:", ...gaps.slice(0, GAPS_SHOWN), ...more].join("\n- ")] : []),
  ].join("\n\n");
}
