import type { Cell, Grid, Row, TableFile } from "./grid.js";
import type { TextFile } from "./text.js";

/** In the order that settles a tie: a comma is the likeliest of them to stand inside a value. */
const SEPARATORS = ["\t", ";", "|", ","];
const NAMED: Record<string, string> = { tab: "\t", space: " ", comma: ",", semicolon: ";" };
/** How far past a row's start its closing quote is looked for. */
const LOOKAHEAD = 1 << 21;

export function csvGrid(file: TableFile, { encoding, isGuess, chunks }: TextFile): Grid {
  const head = (chunks().next().value ?? "").slice(0, 200_000);
  const hint = /^"?sep=(.)"?[\r\n]/i.exec(head)?.[1];
  const stated = file.options.sep;
  const outer = (stated && (NAMED[stated] ?? stated[0])) || hint || findSeparator(head);
  const inner = outer === "\n" ? findInnerSeparator(head) : undefined;
  const separator = inner ?? outer;
  return {
    format: `CSV in ${encoding}${isGuess ? " (a guess)" : ""}, ${separator === "\n" ? "one column" : `separated by ${JSON.stringify(separator)}`}`,
    warnings: [],
    typed: false,
    usualDecimal: separator === ";" ? "comma" : undefined,
    *rows() {
      for (const row of parseCsv(chunks(), outer)) {
        if (inner) yield { line: row.line, cells: cellsIn(row, inner) };
        else if (!hint || row.line > 1) yield row;
      }
    },
    verbatim: inner || separator === " " ? undefined : (line) => verbatimCells(head, line, separator),
  };
}

function verbatimCells(head: string, line: number, separator: string): string[] {
  const text = head
    .split(/(?<=\n|\r(?!\n))/)
    .slice(line - 1)
    .join("");
  const mark = unicodeEscape(separator);
  const field = new RegExp(String.raw`(?:^|(?![\r\n])${mark})(?:"([^"]*(?:""[^"]*)*)")?([^${mark}\r\n]*)`, "gy");
  // A match cannot be empty, so a first cell that is gets a pair of quotes.
  const matches = (text.startsWith(separator) ? `""${text}` : text).matchAll(field);
  return Array.from(matches, ([, quoted = "", bare]) => quoted.replaceAll('""', '"') + bare);
}

/** A spreadsheet that opens a file with the wrong separator saves each whole row as one quoted cell. */
function findInnerSeparator(head: string): string | undefined {
  const rows = head.startsWith('"') ? [...parseCsv([head].values(), "\n")].slice(0, 20) : [];
  return SEPARATORS.find((separator) => {
    const [width = 0, ...below] = rows.filter(({ cells }) => cells[0]).map((row) => cellsIn(row, separator).length);
    return width > 1 && below.length > 0 && below.every((other) => other === width);
  });
}

function cellsIn({ cells }: Row, separator: string): Cell[] {
  return parseCsv([`${cells[0]}`].values(), separator).next().value?.cells ?? [];
}

/** The separator that cuts the most rows into the same number of cells; a line end where there is one column. */
function findSeparator(head: string): string {
  const lines = head.split(/\r\n?|\n/, 200).filter((line) => line.trim());
  const isDecimal = (line: string): boolean => /^\s*-?\d[\d.]*(,\d+)?\s*$/.test(line);
  if (!/[\t;|,]/.test(lines[0] ?? "") && lines.slice(1).every(isDecimal)) return "\n";
  if (/^"[^"]*"( "[^"]*")+$/.test(lines[0] ?? "")) return " ";
  const isSplit = (width: number): boolean => width > 1;
  let best = { separator: "\n", share: 0 };
  for (const separator of SEPARATORS) {
    const widths: number[] = [];
    for (const { cells } of parseCsv([head].values(), separator)) {
      const isRemark = cells.length === 1 && /^(#|$)/.test(`${cells[0]}`);
      if (!isRemark && widths.push(cells.length) === 200) break;
    }
    const split = widths.filter(isSplit);
    const share = Math.max(0, ...split.map((width) => split.filter((other) => other === width).length)) / widths.length;
    // Lines of one cell around a table are its title and notes. Among its rows, they show that this is no separator.
    const among = widths.slice(widths.findIndex(isSplit), widths.findLastIndex(isSplit) + 1);
    const isTable = split.length >= widths.length / 2 || (split.length > 2 && split.length === among.length);
    if (isTable && share > best.share) best = { separator, share };
  }
  const words = lines.map((line) => line.trim().split(/\s+/));
  const aligned = words.every((row, at) => row.length === words[0]?.length && (at === 0 || row.some(isDecimal)));
  return best.share === 0 && aligned && words.length > 1 ? " " : best.separator;
}

/**
 * Reads what spreadsheets and scripts write, not only what RFC 4180 allows: any mix of line ends, spaces around
 * quotes, quotes escaped by a backslash, and a stray quote, which stays a character. Cells are trimmed.
 */
export function* parseCsv(chunks: Iterator<string>, separator: string): Generator<Row, undefined> {
  const field = fieldPattern(separator);
  const lineEnd = /\r\n?|\n|$/g;
  let [text, at, line, more] = ["", 0, 1, true];
  for (;;) {
    while (more && text.length - at < LOOKAHEAD) {
      const next = chunks.next();
      more = !next.done;
      [text, at] = [text.slice(at) + (next.done ? "" : next.value.replaceAll("\0", "")), 0];
    }
    if (at >= text.length) return;
    lineEnd.lastIndex = at;
    const end = lineEnd.exec(text)?.index ?? text.length;
    if (more && end >= text.length - 1) throw new RangeError(`line ${line} is longer than ${LOOKAHEAD} characters.`);
    const plain = text.slice(at, end);
    if (!plain.includes('"')) {
      const cells = separator === " " ? plain.trim().split(/\s+/) : plain.split(separator);
      for (let index = 0; index < cells.length; index++) cells[index] = cells[index]?.trim() ?? "";
      yield { line: line++, cells };
      at = lineEnd.lastIndex;
      continue;
    }
    const row: Row = { line: line++, cells: [] };
    field.lastIndex = at;
    for (let ended = false; !ended; ) {
      const [, doubled, escaped, bare, lineEnded] = field.exec(text) ?? [];
      const cell = bare ?? doubled?.replaceAll('""', '"') ?? escaped?.replace(/\\(["\\])/g, "$1") ?? "";
      if (bare === undefined && /[\r\n]/.test(cell)) line += cell.split(/\r\n?|\n/).length - 1;
      row.cells.push(cell.trim().replace(/^="([^"]*)"$/, "$1"));
      ended = lineEnded !== undefined;
    }
    at = field.lastIndex;
    yield row;
  }
}

export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

function fieldPattern(separator: string): RegExp {
  const mark = unicodeEscape(separator);
  const after = separator === " " ? "" : " *";
  const doubled = ` *"([^"]*(?:""[^"]*)*)"${after}`;
  const escaped = String.raw` *"([^"\\\r\n]*(?:\\.[^"\\\r\n]*)+)"${after}`;
  return new RegExp(
    String.raw`(?:${doubled}|${escaped}|${separator === " " ? " *" : ""}([^${mark}\r\n]*))(?:(\r\n?|\n|$)|${mark})`,
    "y",
  );
}
