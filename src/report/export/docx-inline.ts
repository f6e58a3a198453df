import {
  ExternalHyperlink,
  ImageRun,
  type INumberingOptions,
  InternalHyperlink,
  type IRunOptions,
  type ParagraphChild,
  TextRun,
} from "docx";
import type { Nodes, Root } from "mdast";
import { definitionsOf, isWebLink, nodesOf, urlOf } from "../../markdown/parse.js";
import { equationOf } from "./docx-math.js";
import { PAPER_WIDTH } from "./fit-table.js";
import { type FindImage, readImage } from "./images.js";
import { isRightToLeft, splitAtCitations } from "./marks.js";

/** In pixels. */
const TALLEST_IMAGE = 420;
const EMPHASES = { strong: { bold: true }, emphasis: { italics: true }, delete: { strike: true } };

export interface DocxContext {
  definitions: Map<string, string>;
  /** By URL. */
  images: Map<string, ConstructorParameters<typeof ImageRun>[0]>;
  /** Of the text, in points. */
  width: number;
  /** Absent for a text that is no report. */
  report?: { citations: number; cite(numbers: number[]): ParagraphChild[]; unverified: string };
  /** The first level of headings is the title, and the others move up. */
  hasTitle?: boolean;
  /** Gains an entry for each list, since each counts on its own. */
  numbering: INumberingOptions["config"][number][];
}

/** Word needs each picture's size and reads few formats, so all become PNG. One that cannot be read is left out. */
export async function docxContextOf(tree: Root, findImage?: FindImage, width = PAPER_WIDTH): Promise<DocxContext> {
  const context: DocxContext = { definitions: definitionsOf(tree), images: new Map(), width, numbering: [] };
  for (const node of nodesOf(tree).filter((node) => node.type === "image" || node.type === "imageReference")) {
    const url = urlOf(node, context.definitions);
    const image = readImage(url, findImage);
    if (!image) continue;
    const { default: sharp } = await import("sharp");
    const resized = sharp(image.bytes, { density: 192 })
      .rotate()
      .resize(1800, 1800, { fit: "inside", withoutEnlargement: true });
    const png = await resized
      .png()
      .toBuffer({ resolveWithObject: true })
      .catch(() => undefined);
    if (!png) continue;
    const scale = Math.min(1, (width * 4) / 3 / png.info.width, TALLEST_IMAGE / png.info.height);
    const transformation = { width: png.info.width * scale, height: png.info.height * scale };
    const altText = { name: "Picture", description: printable(node.alt ?? "") };
    context.images.set(url, { type: "png", data: png.data, transformation, altText });
  }
  return context;
}

export function runsOf(node: Nodes, context: DocxContext, style: IRunOptions = {}): ParagraphChild[] {
  const inner = (more: IRunOptions = {}): ParagraphChild[] =>
    "children" in node ? node.children.flatMap((child) => runsOf(child, context, { ...style, ...more })) : [];
  switch (node.type) {
    case "text":
      return prose(node.value, context, style);
    case "html":
      return [textRun(node.value, style)];
    case "inlineCode": {
      const { typeset } = node.data ?? {};
      if (!typeset) return [textRun(node.value, { ...style, font: "Consolas" })];
      const equation = equationOf(typeset.mathml, typeset.isDisplay);
      return typeset.working ? [textRun(" (=\u00A0", style), equation, textRun(")", style)] : [equation];
    }
    case "strong":
    case "emphasis":
    case "delete":
      return inner(EMPHASES[node.type]);
    case "break":
      return [new TextRun({ break: 1 })];
    case "footnoteReference":
      return [textRun(node.label ?? "", { superScript: true })];
    case "link":
    case "linkReference": {
      const link = printable(urlOf(node, context.definitions));
      return isWebLink(link) ? [new ExternalHyperlink({ link, children: inner({ style: "Hyperlink" }) })] : inner();
    }
    case "image":
    case "imageReference": {
      const image = context.images.get(urlOf(node, context.definitions));
      if (!image) return prose(`${node.alt ?? ""} (not shown)`, context, style);
      return [new ImageRun(image), new TextRun({ break: 1 }), ...prose(node.alt ?? "", context, SMALL)];
    }
    default:
      return inner();
  }
}

export const SMALL = { size: 18, color: "596475" };
export const WARNING = { bold: true, color: "9A3B06" };

export function textRun(text: string, style: IRunOptions = {}): TextRun {
  return new TextRun({
    ...style,
    text: printable(text).replace(/\r?\n/g, " "),
    rightToLeft: isRightToLeft(text) || undefined,
  });
}

/** XML cannot hold control characters, and Word refuses a file with one. */
export function printable(text: string): string {
  return text.replace(/(?![\t\r\n])[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, "");
}

function prose(text: string, { report }: DocxContext, style: IRunOptions): ParagraphChild[] {
  if (!report) return [textRun(text, style)];
  return splitAtCitations(text, report.citations).flatMap((piece, at, pieces) => {
    if ("text" in piece) return textRun(piece.text, style);
    if ("citations" in piece) {
      // Close to a figure, a footnote's number would read as a power.
      const before = pieces[at - 1];
      const gap = before && "text" in before && /\d$/.test(before.text) ? [textRun("\u00A0", style)] : [];
      return [...gap, ...report.cite(piece.citations)];
    }
    const label = piece.unverified.replace("unverified", report.unverified);
    const mark = textRun(`[${label}]`, { ...WARNING, size: 16, shading: { fill: "FDEBD8" } });
    return piece.number ? new InternalHyperlink({ anchor: `unverified_${piece.number}`, children: [mark] }) : mark;
  });
}
