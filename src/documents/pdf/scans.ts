import { recognise } from "../pages/ocr.js";
import type { Recognised } from "../pages/recognise.js";
import type { Pixels } from "../pages/rules.js";
import type { ReadContext } from "../reader.js";
import { draw } from "./drawings.js";
import type { Page } from "./page.js";
import type { Pdf } from "./pdfium.js";

/** An A4 page at 300 dots an inch. */
const LONG_SIDE = 3500;
/** A line of the smallest print changes in more rows of pixels than this. */
const FEWEST_CHANGES = 12;
const MARGIN = 100;
const WHOLE = { left: -1e5, bottom: -1e5, right: 1e5, top: 1e5 };

export type Scanned = Map<Page, Recognised>;

/** What OCR adds to each page's text layer. Pages for which no time was left are missing from the result. */
export async function readScans(pdf: Pdf, name: string, pages: Page[], context: ReadContext): Promise<Scanned> {
  const scans = pages.map((page) => ({ page, tryRotating: !page.text, draw: async () => picturesOf(pdf, page) }));
  const scanned: Scanned = new Map();
  for (const [{ page }, { text, doubtful }] of await recognise(name, scans, context)) {
    // Beside real text, what OCR is unsure of is mostly a photo's texture.
    const isNoise = doubtful && page.kind !== "scan";
    scanned.set(page, { text: isNoise ? "" : text, doubtful });
  }
  return scanned;
}

/** What a page shows besides a good text layer. Undefined if that is blank. */
function picturesOf(pdf: Pdf, { number, kind, pictures = WHOLE }: Page): Pixels | undefined {
  const pixels = pdf.withPage(number, (page) => {
    const side = Math.max(pdf.call.FPDF_GetPageWidthF(page), pdf.call.FPDF_GetPageHeightF(page));
    return draw(pdf, page, Math.min(300 / 72, LONG_SIDE / side), kind === "garbled" ? undefined : pictures);
  });
  return pixels && inkedPart(pixels);
}

/** Cuts off the blank top and bottom. Straight rules count as blank, since along them each row repeats the last. */
function inkedPart({ data, width, height }: Pixels): Pixels | undefined {
  const rows = (from: number, to = from + 1): Buffer => data.subarray(from * width, to * width);
  const changed = Array.from({ length: height - 1 }, (_, y) => y).filter((y) => !rows(y).equals(rows(y + 1)));
  if (changed.length < FEWEST_CHANGES) return undefined;
  const [top, bottom] = [Math.max(0, (changed[0] ?? 0) - MARGIN), Math.min(height, (changed.at(-1) ?? 0) + MARGIN)];
  return { data: rows(top, bottom), width, height: bottom - top };
}
