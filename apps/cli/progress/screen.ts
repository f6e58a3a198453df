import { tell } from "../print.js";

/** Clears from the cursor's line down. The space keeps tmux from taking that for `clear` and saving the screen. */
const ERASE = "\r\x1b[2K \x1b[J\r";
const [HIDE_CURSOR, SHOW_CURSOR] = ["\x1b[?25l", "\x1b[?25h"];
const [NO_WRAP, WRAP] = ["\x1b[?7l", "\x1b[?7h"];
const COLOURS = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };

export type Colour = keyof typeof COLOURS;

export interface Size {
  columns: number;
  rows: number;
}

/**
 * The foot of the terminal, drawn over and over. The cursor rests on an empty line at its top and not below it, so
 * nothing needs to know how many lines a resize has turned it into.
 */
export class Screen {
  #drawn?: string;

  /** The room for `draw`. */
  get size(): Size {
    const { columns, rows } = process.stderr;
    return { columns: (columns || 80) - 1, rows: Math.max(1, (rows || 24) - 2) };
  }

  /** `lines` are inert but for their colours, and fit the size. */
  draw(lines: string[]): void {
    const body = lines.map((line) => `\n${line}\x1b[K`).join("");
    if (body === this.#drawn || !lines.length) return;
    this.#drawn = body;
    process.stderr.write(`${HIDE_CURSOR}${NO_WRAP}\r\x1b[2K${body}\x1b[J\x1b[${lines.length}A\r${WRAP}`);
  }

  erase(): void {
    if (this.#drawn !== undefined) process.stderr.write(ERASE + SHOW_CURSOR);
    this.#drawn = undefined;
  }

  /** Puts text above, where it stays. */
  keep(text: string): void {
    this.erase();
    tell(text);
  }
}

export function paint(colour: Colour | undefined, text: string): string {
  const wanted = colour && text && process.stderr.isTTY && !process.env.NO_COLOR;
  return wanted ? `\x1b[${COLOURS[colour]}m${text}\x1b[0m` : text;
}
