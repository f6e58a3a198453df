import { isUtf8 } from "node:buffer";
import { randomBytes } from "node:crypto";
import { closeSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { decodeText } from "../documents/encoding.js";
import { decodePart } from "../documents/workspace/head.js";
import { messageOf } from "../run/errors.js";
import { RESULT_LIMIT, resultsFolder, showCut } from "../run/output.js";
import type { Step } from "../run/step.js";
import { locate } from "../run/workspace.js";

/** Leaves room in a result for the notes that follow the output. */
const SHOWN_BYTES = RESULT_LIMIT - 4000;
const END_BYTES = SHOWN_BYTES / 2;
/** The start of the output that is held in memory, to become a source. */
const HEAD_BYTES = 1 << 20;
const NEWLINE = 10;

export interface Output {
  /** All of it, or its two ends and how to get the rest. */
  shown: string;
  /** What a finding may quote: the first megabyte and the end, without the notes that code adds. */
  text: string;
  /** Set when the encoding was a guess. */
  doubt?: string;
}

/** Takes in any amount of output in a fixed amount of memory. Output too long to show streams to a file. */
export class Capture {
  readonly #head = Buffer.allocUnsafe(HEAD_BYTES);
  readonly #tail = Buffer.alloc(END_BYTES);
  readonly #maxFileBytes: number;
  #bytes = 0;
  #newlines = 0;
  #file?: { descriptor: number; path: string };
  #writeError?: string;
  #isClosed = false;

  constructor(private readonly step: Step) {
    this.#maxFileBytes = step.run.settings.shellOutput * 2 ** 20;
  }

  add(bytes: Buffer): void {
    const canStore = this.#bytes < this.#maxFileBytes && !this.#writeError && !this.#isClosed;
    if (canStore && this.#bytes + bytes.length > SHOWN_BYTES) this.#store(bytes);
    if (this.#bytes < HEAD_BYTES) bytes.copy(this.#head, this.#bytes);
    const last = bytes.subarray(-END_BYTES);
    this.#tail.copyWithin(0, last.length).set(last, END_BYTES - last.length);
    this.#bytes += bytes.length;
    this.#newlines += countNewlines(bytes);
  }

  finish(): Output {
    this.close();
    const fitsInHead = this.#bytes <= HEAD_BYTES;
    const { text: start, doubt } = readable(this.#head.subarray(0, this.#bytes), fitsInHead ? decodeText : decodePart);
    if (this.#bytes <= SHOWN_BYTES) return { shown: start, text: start, doubt };
    const tail = fromBoundary(readable(this.#tail, decodePart).text);
    const shown = showCut({
      head: toBoundary(readable(this.#head.subarray(0, END_BYTES), decodePart).text),
      tail,
      size: `${this.#bytes} bytes`,
      lines: this.#newlines + Number(this.#tail.at(-1) !== NEWLINE),
      rest: this.#rest(),
    });
    return { shown, doubt, text: fitsInHead ? start : `${toBoundary(start)}\n[…]\n${tail}` };
  }

  close(): void {
    if (this.#file && !this.#isClosed) closeSync(this.#file.descriptor);
    this.#isClosed = true;
  }

  /** Never throws: the command is running, and its result is worth more than the file. */
  #store(bytes: Buffer): void {
    try {
      if (!this.#file) {
        const name = `output-${randomBytes(4).toString("hex")}.txt`;
        const { real, path } = locate(this.step.run.workspace, `${resultsFolder(this.step)}/${name}`);
        this.step.run.folder.guard(() => mkdirSync(dirname(real), { recursive: true }));
        this.#file = { descriptor: openSync(real, "wx"), path };
        writeFileSync(this.#file.descriptor, this.#head.subarray(0, this.#bytes));
      }
      writeFileSync(this.#file.descriptor, bytes.subarray(0, this.#maxFileBytes - this.#bytes));
    } catch (error) {
      this.#writeError = messageOf(error).split(",")[0];
    }
  }

  #rest(): string {
    if (this.#writeError) return `The rest could not be kept (${this.#writeError}). Print less.`;
    if (this.#bytes <= this.#maxFileBytes) return `Read it with file_read at ${this.#file?.path}`;
    return `Only its first ${this.#maxFileBytes / 2 ** 20} MB are kept, at ${this.#file?.path}. For the rest, filter the output or send it to a file.`;
  }
}

function countNewlines(bytes: Buffer): number {
  let count = 0;
  for (let at = 0; at < bytes.length; at++) if (bytes[at] === NEWLINE) count++;
  return count;
}

/** Text with no colours or NUL bytes. A progress bar's returns become line ends, as do those of an old file. */
function readable(bytes: Buffer, decode: typeof decodePart): Pick<Output, "text" | "doubt"> {
  const decoded = isUtf8(bytes) ? undefined : decode(bytes);
  const text = stripVTControlCharacters(decoded?.text ?? bytes.toString());
  const doubt = decoded?.doubt && "The output is not all UTF-8, so its encoding was guessed";
  return { text: text.replaceAll("\0", "").replace(/\r\n?/g, "\n"), doubt };
}

/** Cuts between lines, or else between words, since half a number would read as a figure that was never printed. */
function toBoundary(text: string): string {
  const end = text.slice(-300);
  const at = end.includes("\n") ? end.lastIndexOf("\n") : end.lastIndexOf(" ");
  return at < 0 ? text.replace(/\uFFFD$/, "") : text.slice(0, at - end.length);
}

function fromBoundary(text: string): string {
  const start = text.slice(0, 300);
  const at = start.includes("\n") ? start.indexOf("\n") : start.indexOf(" ");
  return text.slice(at + 1).replace(/^\uFFFD+/, "");
}
