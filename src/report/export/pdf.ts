import type { Root } from "mdast";
import { textOf } from "../../markdown/parse.js";
import type { Run } from "../../run/run.js";
import { withOfflinePage } from "../../web/chromium.js";
import { anchor, escapeHtml, htmlDocument, limitItem, renderHtml, section, wholeNumbers } from "./html.js";
import { type FindImage, imagesIn } from "./images.js";
import { citationsIn, splitAtCitations } from "./marks.js";
import { parseWithFormulas } from "./math.js";
import type { ReportParts } from "./parts.js";
import { sendableOf } from "./sendable.js";
import type { CitedSource } from "./sources.js";

const FOOTER = `<div style="width: 100%; font: 8pt sans-serif; color: #596475; text-align: center">
<span class="pageNumber"></span> / <span class="totalPages"></span></div>`;
/** So many references are set in two columns. */
const MANY = 10;

/** Any Markdown as an A4 PDF. Raw HTML stays text, and the only images are those that `findImage` gives. */
export async function markdownToPdf(run: Run, markdown: string, findImage?: FindImage): Promise<Uint8Array> {
  const tree = await parseWithFormulas(markdown);
  return print(run, tree, "Document", renderHtml(tree, { findImage, medium: "paper" }));
}

/** A citation or a mark leads to its entry in a list. */
export async function reportToPdf(run: Run, parts: ReportParts): Promise<Uint8Array> {
  const { tree, marks, limits, sources, citations, caveat, words } = await sendableOf(run, parts);
  const prose = (text: string): string =>
    splitAtCitations(text, citations)
      .map((piece) => {
        if ("text" in piece) return wholeNumbers(piece.text);
        if ("citations" in piece) return raised(piece.citations);
        const label = escapeHtml(piece.unverified.replace("unverified", words.unverified.toLowerCase()));
        return `<a class="unverified"${piece.number ? ` href="#unverified-${piece.number}"` : ""}>${label}</a>`;
      })
      .join("");
  const doubts = marks.map((mark, at) => {
    const claim = mark.claim ? `<q>${escapeHtml(mark.claim)}</q>${raised(citationsIn(mark))}` : "";
    return `<li id="unverified-${at + 1}" dir="auto">${claim} <span class="why">${escapeHtml(mark.reasons.join(" "))}</span></li>`;
  });
  const list = `<div class="sources${citations > MANY ? " many" : ""}">${sources.map(sourceBlock).join("\n")}</div>`;
  const elements = [
    `<article>${renderHtml(tree, { prose, findImage: imagesIn(run.workspace), medium: "paper" })}</article>`,
    section("limits", words.limits, limits.map(limitItem)),
    section("unverified", words.unverified, doubts),
    sources.length > 0 ? `<section><h2>${words.references}</h2>${list}</section>` : "",
    caveat && `<footer dir="ltr">${caveat}</footer>`,
  ];
  return print(run, tree, "Report", elements.join("\n"));
}

/** Prints `body` with the direction and language of `tree`. The title is its first heading, or else `untitled`. */
function print(run: Run, tree: Root, untitled: string, body: string): Promise<Uint8Array> {
  const heading = tree.children.find(({ type }) => type === "heading");
  const html = htmlDocument(heading ? textOf(heading) : untitled, textOf(tree), body);
  return withOfflinePage(run, async (page) => {
    await page.setContent(html);
    return page.pdf({
      format: "A4",
      printBackground: true,
      tagged: true,
      outline: true,
      displayHeaderFooter: true,
      headerTemplate: "<span></span>",
      footerTemplate: FOOTER,
    });
  });
}

/** A word joiner keeps the numbers on the line of the word before them. */
function raised(numbers: number[]): string {
  const links = numbers.map((number) => `<a href="#reference-${number}">${number}</a>`);
  if (links.length === 0) return "";
  return `\u2060<sup class="cited-at">[${links.join(links.length > 3 ? ",<wbr>" : ",")}]</sup>`;
}

function sourceBlock({ name, url, detail, notes }: CitedSource): string {
  const about = [url && url !== name && anchor(url, escapeHtml(url)), detail && escapeHtml(detail)].filter(Boolean);
  const items = notes.map(({ number, place, quote, remarks }) => {
    const remark = remarks.length > 0 ? ` <span>(${escapeHtml(remarks.join("; "))})</span>` : "";
    const where = place && `<bdi>${escapeHtml(place)}</bdi>: `;
    return `<li id="reference-${number}" value="${number}">${where}<q dir="auto">${wholeNumbers(quote)}</q>${remark}</li>`;
  });
  return `<p dir="auto"><b>${escapeHtml(name)}</b> <span>${about.join(" · ")}</span></p><ol>${items.join("\n")}</ol>`;
}
