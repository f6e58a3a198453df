import { BY_OCR, joinSections, numbered, paragraphs } from "../compose.js";
import { withHyphens } from "../layout/prose.js";
import { isPictureOfText, type Page, pagesOf } from "../pdf/page.js";
import { Pdf } from "../pdf/pdfium.js";
import type { Scanned } from "../pdf/scans.js";
import type { Reader } from "../reader.js";

/** OCR takes seconds a page, which is too long for every picture of an illustrated book. */
const MOST_MIXED_PAGES = 20;
/** In a longer file OCR leaves charts and photos alone, of which it makes little sense. */
const SHORT_FILE_PAGES = 10;

export const read: Reader = async (input, context) => {
  const pdf = await Pdf.open(input.bytes);
  const pages = pagesOf(pdf, input.name);
  const having = (...kinds: Page["kind"][]): Page[] => pages.filter(({ kind }) => kinds.includes(kind));
  const pictured: Page[] = [];
  for (const page of having("mixed")) {
    if (pictured.length === MOST_MIXED_PAGES) break;
    if (pages.length <= SHORT_FILE_PAGES || isPictureOfText(pdf, page)) pictured.push(page);
  }
  const wanted = [...having("scan", "garbled"), ...pictured];
  const scanned: Scanned = wanted.length
    ? await (await import("../pdf/scans.js")).readScans(pdf, input.name, wanted, context)
    : new Map();
  const recognised = wanted.filter((page) => scanned.get(page)?.text);
  const unsure = recognised.filter((page) => scanned.get(page)?.doubtful);
  const late = wanted.filter((page) => !scanned.has(page));
  const unread = having("mixed").filter((page) => !scanned.get(page)?.text && scanned.get(page)?.doubtful !== false);
  const blank = having("scan").filter((page) => !page.text && scanned.get(page)?.text === "");
  const garbled = having("garbled").filter((page) => !scanned.get(page)?.text);
  const notes = [
    note(BY_OCR, recognised),
    note("OCR was unsure (handwriting, a poor scan, another --ocr-language), so check with image_ask", unsure),
    note("No time was left for OCR (see --parse-timeout), so scanned text is missing", late),
    note("Text within pictures was not read, but image_ask can look", unread),
    note("No text was found, also by OCR, but image_ask can look", blank),
    note("The fonts do not say which letters they show, so check the text with image_ask", garbled),
    note("Damaged and left out", having("damaged")),
  ];
  const layers = withHyphens(pages.map(({ text }) => text));
  const sections = pages.flatMap((page, at) => {
    const [label, ocr = ""] = [`page ${page.number}`, scanned.get(page)?.text];
    const typed = paragraphs(page.kind === "garbled" && ocr ? "" : layers[at], page.annotations);
    return [
      { label, text: typed },
      { label, text: ocr, method: "ocr" as const },
    ];
  });
  return { ...joinSections(sections), notes: notes.flat() };
};

function note(fact: string, pages: Page[]): string[] {
  const numbers = pages.map(({ number }) => number).sort((a, b) => a - b);
  return numbers.length ? [`${fact}: ${numbered("page", numbers)}.`] : [];
}
