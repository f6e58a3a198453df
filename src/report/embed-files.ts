import { basename } from "node:path";
import { isTypedFile } from "../evidence/lineage.js";
import { openSourceLog } from "../evidence/source-log.js";
import { escapeMarkdown, nodesOf, parseMarkdown, spanOfNode } from "../markdown/parse.js";
import type { Run } from "../run/run.js";
import type { WorkspacePath } from "../run/workspace.js";
import { codeLanguage, findFile, imageType, isTable, workspaceUrl } from "./files.js";
import { listingOf } from "./listing.js";
import { tableOf } from "./table.js";

const MAX = { charts: 12, links: 30 };

interface WithFiles {
  markdown: string;
  /** The parts of it that code wrote. */
  codeWritten: string[];
}

/**
 * Turns each embedded CSV file in sanitized Markdown into a link and a table, and each file of code into a link and its
 * lines. Then appends the steps' files that the writer did not show: charts as images, the others as links.
 */
export async function embedFiles(run: Run, markdown: string, stepFiles: string[], heading: string): Promise<WithFiles> {
  const { workspace } = run;
  const shown = new Set<string>();
  const tables: string[] = [];
  let [text, at] = ["", 0];
  for (const block of (await parseMarkdown(markdown)).children) {
    const below: string[] = [];
    for (const image of nodesOf(block).filter((node) => node.type === "image")) {
      const file = findFile(workspace, image.url);
      if (!file) continue;
      const language = codeLanguage(file.path);
      if (isTable(file.path) || language) {
        const { start } = spanOfNode(image);
        [text, at] = [text + markdown.slice(at, start), start + "!".length];
        const isTyped = !language && isTypedFile(run.use(openSourceLog), file.path);
        if (!shown.has(file.path)) below.push(language ? listingOf(file, language) : tableOf(file, isTyped));
      }
      shown.add(file.path);
    }
    if (below.length === 0) continue;
    const { end } = spanOfNode(block);
    const gap = markdown.startsWith("\n\n", end) ? "" : "\n";
    [text, at] = [`${text}${markdown.slice(at, end)}\n\n${below.join("\n\n")}${gap}`, end];
    tables.push(...below);
  }
  const found = stepFiles.flatMap((path) => findFile(workspace, path) ?? []);
  const rest = [...new Map(found.map((file) => [file.path, file])).values()].filter(({ path }) => !shown.has(path));
  const made = rest.filter(({ path }) => !path.startsWith("inputs/"));
  const appendix = appendixOf(made, heading);
  return {
    markdown: [(text + markdown.slice(at)).trimEnd(), appendix].filter(Boolean).join("\n\n"),
    codeWritten: [...tables, appendix].filter(Boolean),
  };
}

function appendixOf(files: WorkspacePath[], heading: string): string {
  if (files.length === 0) return "";
  const charts = files.filter(({ path }) => imageType(path)).slice(0, MAX.charts);
  const others = files.filter((file) => !charts.includes(file));
  const links = others.slice(0, MAX.links).map(({ path }) => `- [${escapeMarkdown(path)}](${workspaceUrl(path)})`);
  if (others.length > links.length) links.push(`- and ${others.length - links.length} more in the workspace`);
  const images = charts.map(({ path }) => `![${escapeMarkdown(basename(path))}](${workspaceUrl(path)})`);
  return [`## ${heading}`, ...images, links.join("\n")].filter(Boolean).join("\n\n");
}
