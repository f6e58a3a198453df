import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { dirname, join, resolve } from "node:path";
import Tesseract, { type Worker } from "tesseract.js";
import type { ReadContext, ReadSettings } from "../reader.js";
import { Unreadable } from "../types.js";
import { type Recognised, readScan } from "./recognise.js";
import type { Pixels } from "./rules.js";

const ENGINES = Math.min(Math.max(availableParallelism() - 1, 1), 4);

export interface Scan {
  /** Gives the page, or nothing when it is blank. */
  draw(): Promise<Pixels | undefined>;
  /** Try the page sideways and upside down when it reads badly. */
  tryRotating: boolean;
}

/** The text of each page, several at a time. Pages for which no time was left are missing from the result. */
export async function recognise<S extends Scan>(
  name: string,
  scans: S[],
  context: ReadContext,
): Promise<Map<S, Recognised>> {
  const results = new Map<S, Recognised>();
  const queue = scans.values();
  const key = `${context.settings.ocrLanguage} ${context.settings.ocrData}`;
  const free = context.engines?.get(key) ?? [];
  context.engines?.set(key, free);
  const work = async () => {
    let engine: Worker | undefined;
    try {
      for (const scan of queue) {
        if (Date.now() > context.deadline) break;
        const pixels = await scan.draw();
        if (pixels) engine ??= free.pop() ?? (await startEngine(name, context.settings));
        const found = pixels && engine && (await readScan(engine, pixels, scan.tryRotating));
        results.set(scan, found ?? { text: "", doubtful: false });
      }
      if (engine && context.engines && !free.length) free.push(engine);
    } finally {
      if (engine && !free.includes(engine)) await engine.terminate();
    }
  };
  await Promise.all(Array.from({ length: ENGINES }, work));
  return results;
}

function startEngine(name: string, settings: ReadSettings): Promise<Worker> {
  const data = languageData(name, settings);
  return new Promise<Worker>((started, failed) => {
    // The library tells only this handler that it could not start.
    const errorHandler = (error: unknown) => failed(new Unreadable(name, `OCR could not start (${error}).`));
    const options = { ...data, cacheMethod: "none", errorHandler };
    Tesseract.createWorker(settings.ocrLanguage, Tesseract.OEM.LSTM_ONLY, options).then(started, failed);
  });
}

/** Always a folder on this machine: given none, the library would download the data. */
function languageData(name: string, { ocrLanguage, ocrData }: ReadSettings): { langPath: string; gzip: boolean } {
  const files = ocrLanguage.split("+").map((language) => `${language}.traineddata`);
  const missing = files.find((file) => !(ocrData && existsSync(join(ocrData, file))));
  if (ocrData && !missing) return { langPath: resolve(ocrData), gzip: false };
  if (ocrLanguage !== "eng")
    throw new Unreadable(name, `it needs OCR, and --ocr-data names no folder with ${missing}.`);
  const bundled = createRequire(import.meta.url).resolve("@tesseract.js-data/eng/4.0.0_best_int/eng.traineddata.gz");
  return { langPath: dirname(bundled), gzip: true };
}
