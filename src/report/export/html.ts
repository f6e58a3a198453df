import type { Nodes, Parents, Root, Table } from "mdast";
import { isEnglish } from "../../evidence/language.js";
import { definitionsOf, isWebLink, textOf, urlOf } from "../../markdown/parse.js";
import { fitTable, NUMBER, PAPER_WIDTH } from "./fit-table.js";
import { dataUrl, type FindImage, readImage } from "./images.js";
import { isRightToLeft } from "./marks.js";
import type { Typeset } from "./math.js";
import { STYLE } from "./style.js";

const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";
const TAGS = { blockquote: "blockquote", strong: "strong", emphasis: "em", delete: "del" };

interface HtmlOptions {
  findImage?: FindImage;
  /** Prose as HTML. By default it is only escaped. */
  prose?: (text: string) => string;
  /** What stands on a screen for a figure's working, beside the formula that shows in print. */
  working?: (typeset: Typeset) => string;
  /** On a screen links into `workspace/` work, since the page lies in the run folder. On paper tables are fitted. */
  medium: "screen" | "paper";
}

type Context = HtmlOptions & { definitions: Map<string, string> };

/** Markdown as HTML. Only the tags written here come out, every text is escaped, and images are held in the page. */
export function renderHtml(tree: Root, options: HtmlOptions): string {
  return render(tree, { ...options, definitions: definitionsOf(tree) });
}

/** A whole page that can run no script and load nothing. Its direction and language are those of `sample`. */
export function htmlDocument(title: string, sample: string, body: string): string {
  return `<!doctype html>
<html dir="${isRightToLeft(sample) ? "rtl" : "ltr"}" lang="${isEnglish(sample) ? "en" : "und"}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(title)}</title>
<style>${STYLE}</style>
</head>
<body><main>
${body}
</main></body>
</html>
`;
}

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

export function anchor(url: string, html: string): string {
  return `<a href="${escapeHtml(url)}" target="_blank" rel="noopener noreferrer">${html}</a>`;
}

/** Escapes a text, and keeps each number in it on one line. */
export function wholeNumbers(text: string): string {
  return text
    .split(new RegExp(`(${NUMBER.source})`, "u"))
    .map((part, at) => (at % 2 ? `<span class="joined">${escapeHtml(part)}</span>` : escapeHtml(part)))
    .join("");
}

export function limitItem(message: string): string {
  return `<li dir="auto">${escapeHtml(message)}</li>`;
}

/** One of the lists that follow a report's text, unless it is empty. */
export function section(name: "unverified" | "references" | "limits", heading: string, items: string[]): string {
  const list = name === "limits" ? "ul" : "ol";
  const content = `<h2>${heading}</h2><${list}>\n${items.join("\n")}\n</${list}>`;
  return items.length > 0 ? `<section class="${name}-list" dir="auto">${content}</section>` : "";
}

function render(node: Nodes, context: Context): string {
  const inner = "children" in node && node.type !== "table" ? renderChildren(node, context) : "";
  switch (node.type) {
    case "text":
      return (context.prose ?? wholeNumbers)(node.value);
    case "html":
      return escapeHtml(node.value);
    case "paragraph":
      return `<p${directionOf(node)}>${inner}</p>\n`;
    case "heading":
      return `<h${node.depth}${directionOf(node)}>${inner}</h${node.depth}>\n`;
    case "blockquote":
    case "strong":
    case "emphasis":
    case "delete":
      return `<${TAGS[node.type]}>${inner}</${TAGS[node.type]}>`;
    case "list":
      return node.ordered
        ? `<ol start="${node.start ?? 1}"${directionOf(node)}>${inner}</ol>\n`
        : `<ul${directionOf(node)}>${inner}</ul>\n`;
    case "listItem":
      return `<li${typeof node.checked === "boolean" ? ` class="${node.checked ? "done" : "todo"}"` : ""}>${inner}</li>`;
    case "inlineCode":
      if (node.data?.typeset) return formula(node.data.typeset, context);
      return `<code dir="ltr">${escapeHtml(node.value)}</code>`;
    case "code":
      return `<pre dir="ltr">${escapeHtml(node.value)}</pre>\n`;
    case "break":
      return "<br>";
    case "thematicBreak":
      return "<hr>\n";
    case "link":
    case "linkReference": {
      const url = urlOf(node, context.definitions);
      return isWebLink(url) || (context.medium === "screen" && url.startsWith("workspace/"))
        ? anchor(url, inner)
        : inner;
    }
    case "image":
    case "imageReference":
      return figure(urlOf(node, context.definitions), node.alt ?? "", context);
    case "table":
      return context.medium === "paper"
        ? fittedTables(node, context)
        : `<div class="table" tabindex="0"><table>${rowsOf(node, context)}</table></div>\n`;
    case "footnoteReference":
      return `<sup>${escapeHtml(node.label ?? "")}</sup>`;
    case "footnoteDefinition":
      return `<aside class="footnote"><sup>${escapeHtml(node.label ?? "")}</sup>${inner}</aside>`;
    default:
      return inner;
  }
}

function renderChildren({ children }: Parents, context: Context): string {
  return children.map((child) => render(child, context)).join("");
}

/** `dir="auto"` goes by the first letter, which is wrong for Arabic that starts with a Latin name. */
function directionOf(node: Nodes): string {
  const text = textOf(node);
  return /\p{L}/u.test(text) ? ` dir="${isRightToLeft(text) ? "rtl" : "ltr"}"` : "";
}

/** Made of spans, since an image stands inside a paragraph. */
function figure(url: string, alt: string, context: Context): string {
  const caption = (context.prose ?? escapeHtml)(alt);
  const image = readImage(url, context.findImage);
  if (!image) return `${caption} (not shown)`;
  const img = `<img alt="${escapeHtml(alt)}" src="${dataUrl(image)}">`;
  return `<span class="figure">${img}<span dir="auto">${caption}</span></span>`;
}

function formula(typeset: Typeset, { working }: Context): string {
  if (!typeset.working) return typeset.mathml;
  return `${working?.(typeset) ?? ""}<span class="working" dir="ltr"> (=&nbsp;${typeset.mathml})</span>`;
}

function fittedTables(whole: Table, context: Context): string {
  const tables = fitTable(whole, PAPER_WIDTH).map(({ table, size, widths, isShort }) => {
    const columns = widths.map((width) => `<col style="width: ${width.toFixed(1)}pt">`).join("");
    const content = `<table style="font-size: ${size}pt">${columns}${rowsOf(table, context)}</table>`;
    return `<div class="table fitted${isShort ? " short" : ""}">${content}</div>\n`;
  });
  return tables.join("");
}

function rowsOf({ children, align }: Table, context: Context): string {
  const [head, ...rows] = children.map((row, line) => {
    const tag = line === 0 ? "th" : "td";
    const cells = row.children.map((cell, at) => {
      const side = align?.[at] ? ` class="${align[at]}"` : "";
      return `<${tag}${side}><bdi>${renderChildren(cell, context)}</bdi></${tag}>`;
    });
    return `<tr>${cells.join("")}</tr>\n`;
  });
  return `<thead>${head}</thead><tbody>${rows.join("")}</tbody>`;
}
