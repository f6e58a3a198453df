import { lineNumberAt } from "../../documents/types.js";
import { isEnglish } from "../language.js";
import { withCellBars, withoutLayout, withoutMarkup, withoutNotes } from "./markup.js";
import { NormalizedText } from "./normalize.js";

/** Lines are counted once, in pieces of so many characters. */
const PIECE = 4096;

/** A text made ready for quotes to be looked for in it. */
export class SourceText {
  /** The text as a reader sees it, offset for offset. */
  readonly plain: string;
  readonly hasCells: boolean;
  /** The line on which each piece begins. */
  readonly #lines = [1];
  #normalized?: NormalizedText;
  #shorter?: NormalizedText[];
  #isEnglish?: boolean;

  constructor(readonly text: string) {
    const visible = withoutMarkup(text);
    this.plain = withCellBars(visible);
    this.hasCells = this.plain !== visible;
  }

  get normalized(): NormalizedText {
    this.#normalized ??= new NormalizedText(this.plain);
    return this.#normalized;
  }

  get isEnglish(): boolean {
    this.#isEnglish ??= isEnglish(this.plain);
    return this.#isEnglish;
  }

  lineAt(offset: number): number {
    const lineIn = (piece: number, end: number): number =>
      (this.#lines[piece] ?? 1) + lineNumberAt(this.text.slice(piece * PIECE, end), PIECE) - 1;
    const piece = Math.floor(offset / PIECE);
    for (let next = this.#lines.length; next <= piece; next++) this.#lines.push(lineIn(next - 1, next * PIECE));
    return lineIn(piece, offset);
  }

  /** The text in full, then without the page marks and footnote marks that a quote may omit but not alter. */
  *versions(): Generator<NormalizedText> {
    yield this.normalized;
    if (!this.#shorter) {
      const bare = withoutLayout(this.plain);
      this.#shorter = [...new Set([this.plain, bare, withoutNotes(bare)])]
        .slice(1)
        .map((text) => new NormalizedText(text));
    }
    yield* this.#shorter;
  }
}
