import { headingsIn } from "../../markdown/headings.js";
import { textOf } from "../../markdown/parse.js";
import { shorten } from "../../run/output.js";
import type { Run } from "../../run/run.js";
import { counted } from "../../run/text.js";
import { escapeHtml, htmlDocument, limitItem, renderHtml, section } from "./html.js";
import { imagesIn } from "./images.js";
import { limitsBeside, type Mark, numberMarks, splitAtMarks } from "./marks.js";
import { parseWithFormulas, type Typeset } from "./math.js";
import { caveatOf, checkSummaryOf, isSound, type ReportParts } from "./parts.js";
import { markPopover, pageLink, sourceLine, sourcePopover, workingPopover } from "./popovers.js";
import { type Reference, referencesOf } from "./references.js";

/** The report as one self-contained HTML page, where a citation, a mark or a working opens a popover. */
export async function reportToHtml(run: Run, parts: ReportParts): Promise<string> {
  const words = headingsIn(parts.language);
  const marks = parts.checks?.marks ?? [];
  const limits = limitsBeside(marks, parts.limits).map(({ message }) => message);
  const tree = await parseWithFormulas(numberMarks(parts.body, marks));
  const references = referencesOf(run.folder, parts);
  const [first] = tree.children;
  const titled = first?.type === "heading" && first.depth === 1;
  const title = titled ? textOf(first) : shorten(run.goal, 140);
  const workings: string[] = [];
  const prose = (text: string): string =>
    splitAtMarks(text, references.length)
      .map((piece) => {
        if ("text" in piece) return escapeHtml(piece.text);
        if ("citation" in piece) return citation(piece.citation, !references[piece.citation - 1]?.passage);
        return "unverified" in piece ? unverified(piece, marks) : escapeHtml(` (= ${piece.formula})`);
      })
      .join("");
  const working = (typeset: Typeset): string => {
    const number = workings.push(workingPopover(workings.length + 1, typeset));
    const button = `<button class="cite fx" popovertarget="working-${number}" aria-label="fx: show the working">fx</button>`;
    return `<span class="joined">\u2060${button}</span>`;
  };
  const options = { prose, working, findImage: imagesIn(run.workspace), medium: "screen" } as const;
  const heading = titled
    ? renderHtml({ ...tree, children: tree.children.splice(0, 1) }, options)
    : `<h1 dir="auto">${escapeHtml(title)}</h1>`;
  const article = renderHtml(tree, options);
  const badges = [
    `<time>${escapeHtml(run.started.slice(0, 10))}</time>`,
    `<span class="${isSound(parts) ? "good" : "warn"}">${checkSummaryOf(parts)}</span>`,
    limits.length > 0 ? `<span>${counted(limits.length, "limit")}, listed at the end</span>` : "",
  ];
  const goal = title === run.goal.trim() ? "" : `<p class="goal" dir="auto">${escapeHtml(shorten(run.goal, 600))}</p>`;
  const elements = [
    `<header>${heading}${goal}<p class="badges" dir="ltr">${badges.join("")}</p></header>`,
    `<article>${article}</article>`,
    section("unverified", words.unverified, marks.map(markItem)),
    section("references", words.references, references.map(referenceItem)),
    section("limits", words.limits, limits.map(limitItem)),
    references.length > 0 ? `<footer dir="ltr">${caveatOf(parts)}</footer>` : "",
    ...references.map(sourcePopover),
    ...marks.map((mark, at) => markPopover(mark, at + 1, references)),
    ...workings,
  ];
  return htmlDocument(title, textOf(tree), elements.filter(Boolean).join("\n"));
}

/** A word joiner keeps the mark on the line of the word before it. */
function citation(number: number, lost: boolean): string {
  const style = `class="cite${lost ? " warn" : ""}"`;
  const button = `<button ${style} popovertarget="source-${number}" aria-label="Source ${number}">${number}</button>`;
  return `<span class="joined">\u2060${button}</span>`;
}

/** A mark of an earlier release has no reason to open. */
function unverified(piece: { unverified: string; number?: number }, marks: Mark[]): string {
  const { number = 0 } = piece;
  const label = escapeHtml(piece.unverified);
  if (!marks[number - 1]) return `<mark class="unverified" title="The evidence does not hold this">${label}</mark>`;
  return `<button class="unverified" popovertarget="mark-${number}">${label}</button>`;
}

function markItem({ claim, reasons, citations }: Mark, at: number): string {
  const cited = [...new Set(citations)].map((one) => citation(one, false)).join("");
  const words = claim ? `<q dir="auto">${escapeHtml(claim)}</q>${cited}` : "";
  return `<li id="unverified-${at + 1}">${words}<div class="why" dir="auto">${escapeHtml(reasons.join(" "))}</div></li>`;
}

function referenceItem(reference: Reference): string {
  const { number, evidence, words, context, passage } = reference;
  const label = evidence.kind === "computed" ? "Show the code" : "Show in the source";
  const button = `<button class="open" popovertarget="source-${number}">${label}</button>`;
  const open = `${button} ${pageLink(reference)}`;
  const lost = passage ? "" : ' <mark class="unverified">no longer in the stored source</mark>';
  const about = context ? `<div class="source" dir="auto">${escapeHtml(context)}</div>` : "";
  const quote = `<q dir="auto">${escapeHtml(words)}</q>${lost}${about}`;
  return `<li id="reference-${number}">${quote}<div class="source">${sourceLine(reference)} ${open}</div></li>`;
}
