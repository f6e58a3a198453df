import { DASH, firstIndex, LETTER, matchAt, type Span } from "../language.js";
import { GramIndex } from "./grams.js";

const BLOCK = 2048;
/** A text of fewer blocks is searched with no index. */
const FEW_BLOCKS = 32;
/** How many more blocks each search indexes, so that one search does not pay for an index that only many need. */
const INDEXED_AT_ONCE = 128;
/** How much of a key the index is asked for. Each block is indexed with that much of what follows it. */
const PROBE = 256;

/** Characters whose meaning depends on their neighbours, each with the pattern under which it counts. */
const MINUS = new RegExp(
  String.raw`(?:(?<!(?:${LETTER}|[\d%)\]°.]|${DASH})[*_\x60]{0,3})|(?<=\d[eE]))${DASH}(?=[*_]{0,3}\p{Sc}?\.?\d)`,
  "uy",
);
const POINT = /(?<=\d\\?)[.,](?=\d)|(?<=^|[\s([|=<>\p{Sc}\p{Pd}−])\.(?=\d)/uy;
const OR_EQUAL = /(?<=[<>!])=/y;
const NUMBER_GOES_ON = /[\\\u00ad\u200b\u2060]?[.,]?\d/y;

const IS_DASH = new RegExp(DASH, "u");
const EQUIVALENTS: Record<string, string> = {
  ß: "ss",
  ς: "σ",
  æ: "ae",
  œ: "oe",
  "×": "x",
  "≤": "<=",
  "≥": ">=",
  "≠": "=",
  "⁻": "-",
  "™": "",
  "´": "",
};
const IGNORED = /[^\p{L}\p{M}\p{N}\p{Sc}\p{Sm}%‰✓✔✗✘✅❌ ]|[|~=⁄∙ʹʺʻʼـ]|\p{Variation_Selector}/gu;

/**
 * A text reduced to a search key: letters in lower case, digits, and the signs that change a meaning. White space and
 * other punctuation are dropped, except that a space ends each number, so that two numbers never merge.
 */
export class NormalizedText {
  readonly #index = new GramIndex();
  #pieces: string[] = [];
  #key?: string;
  /** Where in the key each block of the text begins. Offsets within a block are worked out when asked for. */
  readonly #blocks: number[] = [];
  readonly #charCache = new Map<number, string>();
  #mapped = { block: -1, offsets: [0] };

  constructor(readonly text: string) {}

  get key(): string {
    if (this.#key === undefined) Array.from(this.prepare());
    return this.#key ?? "";
  }

  /** Works out the key a block at a time, for a caller that pauses between them. */
  *prepare(): Generator<undefined> {
    while (this.#blocks.length * BLOCK < this.text.length) {
      this.#blocks.push((this.#blocks.at(-1) ?? 0) + (this.#pieces.at(-1)?.length ?? 0));
      this.#pieces.push(this.#normalize(this.#pieces.length));
      yield;
    }
    this.#key ??= this.#pieces.join("");
    this.#pieces = [];
  }

  /** Each index at which the key holds `wanted`, in order. With `near`, only those in or near that span of the text. */
  *indexesOf(wanted: string, near?: Span): Generator<number> {
    const { key } = this;
    const startOf = (block: number): number => this.#blocks[Math.max(0, block)] ?? key.length;
    const ranges = near ? [[Math.floor(near.start / BLOCK), Math.ceil(near.end / BLOCK)]] : this.#blocksWith(wanted);
    for (const [from = 0, to = 0] of ranges) {
      const part = key.slice(startOf(from), startOf(to) + wanted.length - 1);
      for (let at = part.indexOf(wanted); at !== -1; at = part.indexOf(wanted, at + 1)) yield startOf(from) + at;
    }
  }

  /** The ranges of blocks in which a match may begin. */
  #blocksWith(wanted: string): number[][] {
    const [index, blocks] = [this.#index, this.#blocks];
    const goal = blocks.length < FEW_BLOCKS ? 0 : Math.min(blocks.length, index.size + INDEXED_AT_ONCE);
    while (index.size < goal)
      index.add(this.key.slice(blocks[index.size], (blocks[index.size + 1] ?? Infinity) + PROBE));
    const indexed = goal ? index.candidates(wanted.slice(0, PROBE)) : [];
    return [...indexed.map((block) => [block, block + 1]), [index.size, blocks.length]];
  }

  /** Maps an index into the key to an offset into the text. */
  offsetOf(index: number): number {
    if (index >= this.key.length) return this.text.length;
    const block = firstIndex(this.#blocks, (start) => start > index) - 1;
    if (this.#mapped.block !== block) {
      this.#mapped = { block, offsets: [] };
      this.#normalize(block, this.#mapped.offsets);
    }
    return this.#mapped.offsets[index - (this.#blocks[block] ?? 0)] ?? this.text.length;
  }

  #normalize(block: number, offsets?: number[]): string {
    const { text } = this;
    const codes: number[] = [];
    for (let at = block * BLOCK, end = Math.min(at + BLOCK, text.length); at < end; at++) {
      const code = text.charCodeAt(at);
      const lower = code | 32;
      if (code === 32) continue;
      if (lower >= 97 && lower <= 122) codes.push(lower);
      else if (code >= 48 && code <= 57) {
        codes.push(code);
        if (!isDigit(text.charCodeAt(at + 1)) && !matchAt(NUMBER_GOES_ON, text, at + 1)) codes.push(32);
      } else {
        const char = this.#normalizeAt(at);
        for (let unit = 0; unit < char.length; unit++) codes.push(char.charCodeAt(unit));
      }
      while (offsets && offsets.length < codes.length) offsets.push(at);
    }
    return String.fromCharCode(...codes);
  }

  #normalizeAt(at: number): string {
    const code = this.text.codePointAt(at) ?? 0;
    let char = this.#charCache.get(code);
    if (char === undefined) {
      char = normalizeChar(String.fromCodePoint(code));
      this.#charCache.set(code, char);
    }
    if (char === "." || char === ",") return matchAt(POINT, this.text, at) ? char : "";
    if (char === "−") return matchAt(MINUS, this.text, at) ? "-" : "";
    if (code === 61) return matchAt(OR_EQUAL, this.text, at) ? "=" : "";
    return char;
  }
}

function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

function normalizeChar(char: string): string {
  if (char === "." || char === ",") return char;
  if (IS_DASH.test(char)) return "−";
  const plain = char.normalize("NFKD").toLowerCase().replace(/\s/g, "");
  return EQUIVALENTS[char.toLowerCase()] ?? plain.replace(/\d+/g, "$& ").replace(IGNORED, "");
}
