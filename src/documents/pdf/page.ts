import { paragraphs } from "../compose.js";
import { layOut } from "../layout/page.js";
import { withScripts } from "../layout/scripts.js";
import { LIMITS } from "../limits.js";
import type { Input } from "../reader.js";
import { Unreadable } from "../types.js";
import { annotationReader } from "./annotations.js";
import { type Box, draw, drawingsOf, rulesAt, unionOf } from "./drawings.js";
import { Pdf } from "./pdfium.js";
import { textLayer } from "./pieces.js";

/** The share of a page from which its pictures may hold text that matters. */
const SMALLEST_PICTURE = 0.05;

export interface Page {
  number: number;
  text: string;
  annotations: string;
  /** A `scan` has almost no text layer. A `mixed` page has one, and pictures. A `garbled` one's fonts give no words. */
  kind: "text" | "scan" | "mixed" | "garbled" | "damaged";
  /** Where its pictures are. */
  pictures?: Box;
}

export interface Opening {
  /** The text layer of the first pages. */
  text: string;
  pages: number;
}

export function pagesOf(pdf: Pdf, name: string, most = Infinity): Page[] {
  const { pageCount } = pdf;
  if (pageCount > LIMITS.pages) {
    throw new Unreadable(name, `it has ${pageCount} pages, and the limit is ${LIMITS.pages}. Split it.`);
  }
  const annotationsOf = annotationReader(pdf);
  return Array.from({ length: Math.min(pageCount, most) }, (_, at) => {
    const found = pdf.withPage(at + 1, (page) => ({ ...contentOf(pdf, page), annotations: annotationsOf(page) }));
    return { number: at + 1, ...(found ?? { kind: "damaged", text: "", annotations: "" }) };
  });
}

/** The start of a PDF, in a time that hardly grows with its length. */
export async function readOpening({ name, bytes }: Input): Promise<Opening> {
  const pdf = await Pdf.open(bytes);
  return { text: paragraphs(...pagesOf(pdf, name, 2).map(({ text }) => text)), pages: pdf.pageCount };
}

function contentOf(pdf: Pdf, page: number): Pick<Page, "text" | "kind" | "pictures"> {
  const { pieces, unmapped } = textLayer(pdf, page);
  const { strokes, pictures } = drawingsOf(pdf, page);
  const byAmount = [...pieces].sort(([, a], [, b]) => b.length - a.length);
  const text = paragraphs(...byAmount.map(([angle, upright]) => layOut(withScripts(upright), rulesAt(strokes, angle))));
  if (isGarbled(text, unmapped)) return { text, kind: "garbled" };
  if (!text) return { text, kind: "scan" };
  const area = pdf.call.FPDF_GetPageWidthF(page) * pdf.call.FPDF_GetPageHeightF(page);
  const shareOf = ({ left, bottom, right, top }: Box): number => ((right - left) * (top - bottom)) / area;
  // A picture of the whole page behind much text is a background, or the scan that the text was read from.
  const kept = pictures.filter((picture) => text.length < 400 || shareOf(picture) < 0.9);
  const covered = kept.reduce((sum, picture) => sum + shareOf(picture), 0);
  if (covered < SMALLEST_PICTURE) return { text, kind: "text" };
  return { text, kind: text.length < 100 && covered > 0.5 ? "scan" : "mixed", pictures: unionOf(kept) };
}

/** Whether a page's pictures look like text or a table, and not like a chart or a photo: many of their rows cross many strokes. */
export function isPictureOfText(pdf: Pdf, { number, pictures }: Page): boolean {
  const pixels = pdf.withPage(number, (page) => draw(pdf, page, 1.5, pictures));
  const { data = Buffer.alloc(0), width = 0, height = 0 } = pixels ?? {};
  const strokesIn = (row: Buffer): number => row.filter((grey, at) => (row[at - 1] ?? 0) - grey > 60).length;
  const rows = Array.from({ length: height }, (_, y) => strokesIn(data.subarray(y * width, (y + 1) * width)));
  return rows.filter((strokes) => strokes >= 20).length >= Math.min(0.2 * height, 100);
}

/** A font that gives its characters no meaning may still number them as usual, and then its text is good. */
function isGarbled(text: string, unmapped: number): boolean {
  if ((text.match(/[\p{Co}\ufffd]/gu)?.length ?? 0) > 0.3 * text.length) return true;
  if (unmapped < 0.3) return false;
  const words = text.match(/[^\s|#-]+/g) ?? [];
  const plain = words.filter((word) => /^\W?([A-Z]?[a-z]*[aeiouy][a-z]*|[\d.,]+)\W?$/.test(word));
  return plain.length < 0.5 * words.length;
}
