import sharp from "sharp";
import Tesseract, { type Block, type Line, type PSM, type Word, type Worker } from "tesseract.js";
import { inReadingOrder } from "../layout/direction.js";
import { median, type Piece, type Rules } from "../layout/lines.js";
import { layOut } from "../layout/page.js";
import { withHyphens } from "../layout/prose.js";
import { eraseRules, type Pixels } from "./rules.js";

/** The share of a page's characters that must be recognised with confidence. */
const MIN_CONFIDENT_SHARE = 0.6;

/** A figure that is recognised with less confidence than this is marked. */
const MIN_FIGURE_CONFIDENCE = 50;

export interface Recognised {
  text: string;
  doubtful: boolean;
}

/** The text of one scanned page, in reading order. With `tryRotating`, a page that reads badly is rotated. */
export async function readScan(engine: Worker, pixels: Pixels, tryRotating: boolean): Promise<Recognised> {
  const recognise = async (angle: number, layout: PSM) => {
    const upright = sharp(pixels.data, { raw: { ...pixels, channels: 1 } }).rotate(angle);
    const { data, info } = await upright.toColourspace("b-w").raw().toBuffer({ resolveWithObject: true });
    const rules = eraseRules({ ...info, data });
    // The plainest format that Tesseract reads.
    const image = Buffer.concat([Buffer.from(`P5 ${info.width} ${info.height} 255\n`), data]);
    await engine.setParameters({ tessedit_pageseg_mode: layout, user_defined_dpi: "300" });
    const blocks = (await engine.recognize(image, {}, { blocks: true, text: false })).data.blocks ?? [];
    const lines = blocks.flatMap(linesOf);
    const confident = lines.reduce((sum, line) => sum + confidentLetters(line), 0);
    const doubtful = confident < MIN_CONFIDENT_SHARE * letters(lines.flatMap(({ words }) => words));
    return { angle, rules, blocks, confident, doubtful };
  };
  let best = await recognise(0, Tesseract.PSM.AUTO);
  for (const angle of tryRotating ? [180, 90, 270] : []) {
    if (!best.doubtful) break;
    const turned = await recognise(angle, Tesseract.PSM.AUTO);
    if (turned.confident > best.confident) best = turned;
  }
  if (best.confident === 0 || best.rules.upright.length > 0 || hasSplitTable(best.blocks)) {
    const inRows = await recognise(best.angle, Tesseract.PSM.SINGLE_BLOCK);
    if (!inRows.doubtful && inRows.confident >= 0.9 * best.confident) best = inRows;
  }
  return best.confident > 0
    ? { text: textOf(best.blocks, best.rules), doubtful: best.doubtful }
    : { text: "", doubtful: false };
}

/** Blocks side by side that are not columns of prose are the columns of a table or a form, whose rows belong together. */
function hasSplitTable(blocks: Block[]): boolean {
  const filled = blocks.filter((block) => block.text.trim());
  const isProse = (block: Block) => linesOf(block).filter(({ words }) => words.length >= 5).length >= 3;
  const pairs = filled.flatMap((left) =>
    filled
      .filter(({ bbox }) => bbox.x0 >= left.bbox.x1 && bbox.y0 < left.bbox.y1 && bbox.y1 > left.bbox.y0)
      .map((right) => [left, right]),
  );
  return pairs.length > 0 && !pairs.some((pair) => pair.every(isProse));
}

function textOf(blocks: Block[], rules: Rules): string {
  const lines = blocks.flatMap(linesOf);
  const usual = median(lines.map(({ rowAttributes }) => rowAttributes.rowHeight)) ?? 1;
  const slopeOf = ({ baseline: { x0, y0, x1, y1 } }: Line): number => (y1 - y0) / (x1 - x0 || 1);
  const skew = median(lines.filter(({ words }) => words.length > 2).map(slopeOf)) ?? 0;
  const pieces = lines.flatMap(({ words, baseline: { x0, y0, x1, y1 }, rowAttributes: { rowHeight } }): Piece[] => {
    // A line's height depends on its letters, so only a clear difference is one of size.
    const size = Math.abs(rowHeight / usual - 1) < 0.35 ? usual : rowHeight;
    const base = (y0 + y1 - skew * (x0 + x1)) / 2;
    return words.flatMap(({ text, confidence, bbox }) => {
      const isUnsure = confidence < MIN_FIGURE_CONFIDENCE && /\d/.test(text);
      const [left, right] = [bbox.x0 + skew * base, bbox.x1 + skew * base];
      const word = { text: asPrinted(text) + (isUnsure ? "(?)" : ""), left, right, base, size };
      return text === "|" ? [] : { ...word, bold: false, afterSpace: true, afterRule: false };
    });
  });
  return withHyphens([layOut(pieces, rules)]).join("");
}

/** Tesseract gives a word from right to left in reading order, and the layout takes it as it stands on the page. */
function asPrinted(word: string): string {
  return inReadingOrder(word, false);
}

function linesOf({ paragraphs }: Block): Line[] {
  return paragraphs.flatMap(({ lines }) => lines);
}

/** Tesseract reads sideways lines too, but then cannot keep a table's rows, so they count half. */
function confidentLetters({ words, bbox }: Line): number {
  const isSideways = bbox.y1 - bbox.y0 > bbox.x1 - bbox.x0;
  return letters(words.filter(({ confidence }) => confidence >= 75)) / (isSideways ? 2 : 1);
}

function letters(words: Word[]): number {
  return words.reduce((sum, { text }) => sum + text.replace(/[^\p{L}\p{N}]/gu, "").length, 0);
}
