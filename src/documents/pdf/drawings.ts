import type { Rules } from "../layout/lines.js";
import type { Pixels } from "../pages/rules.js";
import type { Pdf } from "./pdfium.js";

const [TEXT, PATH, IMAGE, FORM] = [1, 2, 3, 5];
const THICKEST_RULE = 2.5;
/** So many small and intricate shapes are taken for letters that were saved as outlines. */
const FEWEST_OUTLINES = 40;
const GREY = 1;
const WHITE = 0xffffffff;

/** In the page's own points, from its bottom left corner. */
export interface Box {
  left: number;
  bottom: number;
  right: number;
  top: number;
}

type Matrix = [number, number, number, number, number, number];

export interface Drawings {
  /** Level and upright lines. */
  strokes: Box[];
  /** Images and outlined letters, which may show text that the text layer lacks. */
  pictures: Box[];
}

export function drawingsOf(pdf: Pdf, page: number): Drawings {
  const found: Drawings = { strokes: [], pictures: [] };
  const outlines: Box[] = [];
  eachObject(pdf, page, (object, type, matrix) => {
    if (type !== PATH && type !== IMAGE) return;
    const box = boundsOf(pdf, object, matrix);
    const [width, height] = [box.right - box.left, box.top - box.bottom];
    if (Math.min(width, height) < THICKEST_RULE) found.strokes.push(box);
    else if (type === IMAGE) found.pictures.push(box);
    else if (height < 40 && pdf.call.FPDFPath_CountSegments(object) > 15) outlines.push(box);
  });
  if (outlines.length >= FEWEST_OUTLINES) found.pictures.push(unionOf(outlines));
  return found;
}

/** The strokes as they lie for text at this angle. */
export function rulesAt(strokes: Box[], angle: number): Rules {
  const [cos, sin] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
  const rules: Rules = { level: [], upright: [] };
  for (const box of strokes) {
    const xs = [box.left * cos + box.bottom * sin, box.right * cos + box.top * sin];
    const ys = [box.left * sin - box.bottom * cos, box.right * sin - box.top * cos];
    const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    if (right - left > THICKEST_RULE) rules.level.push({ left, right, y: (top + bottom) / 2 });
    else rules.upright.push({ top, bottom, x: (left + right) / 2 });
  }
  return rules;
}

export function unionOf(boxes: Box[]): Box {
  return boxes.reduce((a, b) => ({
    left: Math.min(a.left, b.left),
    bottom: Math.min(a.bottom, b.bottom),
    right: Math.max(a.right, b.right),
    top: Math.max(a.top, b.top),
  }));
}

/** Draws a page at so many pixels a point. With `part` it draws only that, and leaves the text layer out. */
export function draw(pdf: Pdf, page: number, scale: number, part?: Box): Pixels {
  const { call, out } = pdf;
  const wide = Math.ceil(call.FPDF_GetPageWidthF(page) * scale);
  const high = Math.ceil(call.FPDF_GetPageHeightF(page) * scale);
  const pixelAt = (x: number, y: number): [number, number] => {
    call.FPDF_PageToDevice(page, 0, 0, wide, high, 0, x, y, out, out + 4);
    const place = pdf.bytes(8);
    return [Math.min(Math.max(place.readInt32LE(0), 0), wide), Math.min(Math.max(place.readInt32LE(4), 0), high)];
  };
  const [x0, y0] = part ? pixelAt(part.left, part.top) : [0, 0];
  const [x1, y1] = part ? pixelAt(part.right, part.bottom) : [wide, high];
  if (part) eachObject(pdf, page, (object, type) => type === TEXT && call.FPDFPageObj_SetIsActive(object, false));
  // A row of a bitmap is a multiple of four bytes long.
  const [width, height] = [Math.ceil((Math.abs(x1 - x0) + 1) / 4) * 4, Math.abs(y1 - y0) + 1];
  const bitmap = call.FPDFBitmap_CreateEx(width, height, GREY, 0, 0);
  call.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
  call.FPDF_RenderPageBitmap(bitmap, page, -Math.min(x0, x1), -Math.min(y0, y1), wide, high, 0, 0);
  const data = pdf.bytes(width * height, call.FPDFBitmap_GetBuffer(bitmap));
  call.FPDFBitmap_Destroy(bitmap);
  return { data, width, height };
}

/** Visits each object, also within forms, with the matrices of the forms around it, the nearest first. */
function eachObject(pdf: Pdf, page: number, visit: (object: number, type: number, around: Matrix[]) => unknown): void {
  const { call } = pdf;
  const enter = (object: number, around: Matrix[]): unknown => {
    const type = call.FPDFPageObj_GetType(object);
    if (type !== FORM) return visit(object, type, around);
    call.FPDFPageObj_GetMatrix(object, pdf.out);
    const matrix: Matrix = [pdf.float(0), pdf.float(1), pdf.float(2), pdf.float(3), pdf.float(4), pdf.float(5)];
    const count = call.FPDFFormObj_CountObjects(object);
    for (let at = 0; at < count; at++) enter(call.FPDFFormObj_GetObject(object, at), [matrix, ...around]);
  };
  const count = call.FPDFPage_CountObjects(page);
  for (let at = 0; at < count; at++) enter(call.FPDFPage_GetObject(page, at), []);
}

function boundsOf(pdf: Pdf, object: number, around: Matrix[]): Box {
  const { out } = pdf;
  pdf.call.FPDFPageObj_GetBounds(object, out, out + 4, out + 8, out + 12);
  const own = { left: pdf.float(0), bottom: pdf.float(1), right: pdf.float(2), top: pdf.float(3) };
  return around.reduce(({ left, bottom, right, top }, [a, b, c, d, e, f]) => {
    const xs = [a * left + c * bottom + e, a * right + c * top + e];
    const ys = [b * left + d * bottom + f, b * right + d * top + f];
    return { left: Math.min(...xs), bottom: Math.min(...ys), right: Math.max(...xs), top: Math.max(...ys) };
  }, own);
}
