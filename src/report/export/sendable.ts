import { posix } from "node:path";
import type { ListItem, Root, RootContent } from "mdast";
import { type Headings, headingsIn } from "../../markdown/headings.js";
import { nodesOf, textOf } from "../../markdown/parse.js";
import { filesUnder } from "../../run/inputs.js";
import type { Warning } from "../../run/result.js";
import type { Run } from "../../run/run.js";
import { workspaceUrl } from "../files.js";
import { limitsBeside, type Mark, numberMarks } from "./marks.js";
import { parseWithFormulas } from "./math.js";
import { caveatOf, checkSummaryOf, type ReportParts } from "./parts.js";
import { type CitedSource, citedSources } from "./sources.js";

/** A report for a reader who has never seen the run: the PDF and the Word file are made of this. */
export interface Sendable {
  tree: Root;
  marks: Mark[];
  limits: string[];
  sources: CitedSource[];
  citations: number;
  /** How far it was checked. */
  caveat: string;
  words: Headings;
}

export async function sendableOf(run: Run, parts: ReportParts): Promise<Sendable> {
  const marks = parts.checks?.marks ?? [];
  const words = headingsIn(parts.language);
  const withoutPaths = pathRemover(run.workspace);
  const tree = await parseWithFormulas(numberMarks(parts.body, marks));
  if (isFileList(tree.children.at(-1))) {
    tree.children.pop();
    if (tree.children.at(-1)?.type === "heading") tree.children.pop();
  }
  for (const node of nodesOf(tree)) {
    if (node.type === "text" || node.type === "inlineCode") node.value = withoutPaths(node.value);
    if (node.type === "image") node.alt = withoutPaths(node.alt ?? "");
  }
  return {
    tree,
    marks: marks.map(({ claim, reasons, citations }) => ({
      claim: claim && withoutPaths(claim),
      reasons: reasons.map(withoutPaths),
      citations,
    })),
    limits: limitsBeside(marks, parts.limits).flatMap((one) => (isChosen(one, run) ? [] : withoutPaths(one.message))),
    sources: citedSources(run.folder, parts, words, withoutPaths),
    citations: parts.cited.length,
    caveat: parts.direct
      ? `${checkSummaryOf(parts)}.`
      : parts.cited.length > 0
        ? `${checkSummaryOf(parts)}. ${caveatOf(parts)}`
        : "",
    words,
  };
}

/** A limit that the user set is no news to them. The caveat still says if no model judged the claims. */
function isChosen({ code }: Warning, { settings }: Run): boolean {
  if (code === "no-general-search") return settings.offline || settings.allowDomain.length > 0;
  return code === "unchecked-claims" && settings.checkClaims === "off";
}

/** The list of the steps' other files that code appends, in which a link's label is its path. */
function isFileList(node?: RootContent): boolean {
  const isEntry = (item: ListItem): boolean =>
    /^and \d+ more in the workspace$/.test(textOf(item)) ||
    nodesOf(item).some((link) => link.type === "link" && link.url === workspaceUrl(textOf(item)));
  return node?.type === "list" && node.children.every(isEntry);
}

/** Turns the path of each workspace file in a text into its name, with as many folders as tell it from its namesakes. */
function pathRemover(workspace: string): (text: string) => string {
  const files = ["inputs", "out", "earlier"].flatMap((folder) => filesUnder(workspace, folder));
  const nameOf = (file: string): string => {
    const parts = file.split("/").slice(1);
    const others = files.filter((other) => other !== file && other.endsWith(`/${posix.basename(file)}`));
    const names = parts.map((_, at) => parts.slice(at).join("/"));
    return names.findLast((name) => !others.some((other) => other.endsWith(`/${name}`))) ?? parts.join("/");
  };
  return (text) =>
    text
      .split(/(?<![\w/])(?:workspace\/)?(?=(?:inputs|out|earlier)\/)/)
      .map((piece) => {
        const file = /^(?:inputs|out|earlier)\//.test(piece) && files.findLast((path) => piece.startsWith(path));
        return file ? nameOf(file) + piece.slice(file.length) : piece;
      })
      .join("");
}
