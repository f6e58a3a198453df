import { messageOf, ToolError } from "../../run/errors.js";
import { isRecord } from "../../run/record.js";
import { type Cell, type Grid, refuseAbove, type TableFile } from "./grid.js";
import type { TextFile } from "./text.js";

const MAX_BYTES = 200_000_000;
const MAX_COLUMNS = 5_000;
/** A string, which is left alone, or something that `JSON.parse` would refuse or round. */
const IRREGULAR = /"[^"\\]*(?:\\.[^"\\]*)*"|\/\/.*|\/\*[\s\S]*?\*\/|```.*|,(?=\s*[\]}])|NaN|-?Infinity|-?\d[\d.eE+-]*/g;

interface Records {
  format: string;
  warnings: string[];
  each(): Iterable<unknown>;
}

/** A row for each record. Nested objects become columns such as `address.city`, and arrays stay JSON text. */
export function jsonGrid(file: TableFile, text: TextFile): Grid {
  const { format, warnings, each } = isLines(text) ? lineRecords(text) : wholeRecords(file, text);
  const [first] = each();
  if (Array.isArray(first)) {
    const rows = Array.from(each(), (record, at) => ({ line: at + 1, cells: [record].flat().map(toCell) }));
    return { format, warnings, typed: true, rows: () => rows };
  }
  const keys = new Set<string>();
  for (const record of each()) {
    for (const key of flatten(record).keys()) keys.add(key);
    if (keys.size > MAX_COLUMNS)
      throw new ToolError(`its records have more than ${MAX_COLUMNS} different keys. Reshape it with the shell.`);
  }
  const names = [...keys];
  function* rows(): ReturnType<Grid["rows"]> {
    let line = 1;
    for (const record of each()) {
      const flat = flatten(record);
      yield { line: line++, cells: names.map((name) => flat.get(name) ?? "") };
    }
  }
  return { format, warnings, typed: true, names, rows };
}

function isLines(text: TextFile): boolean {
  const [first, second] = linesOf(text);
  return Boolean(first && second && /^[[{].*[\]}]$/s.test(first.text) && /^[[{]/.test(second.text));
}

function* linesOf(file: TextFile): Generator<{ line: number; text: string }> {
  let [rest, line] = ["", 0];
  for (const chunk of withLineEnd(file.chunks())) {
    const lines = chunk.split(/\r(?!\n|$)|\n/);
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    for (const text of lines.map((each) => each.trim())) {
      line++;
      if (!text || /^(\/\/|```)/.test(text)) continue;
      yield { line, text };
    }
  }
}

function* withLineEnd(chunks: Iterable<string>): Generator<string> {
  yield* chunks;
  yield "\n";
}

function lineRecords(file: TextFile): Records {
  function* each(): Iterable<unknown> {
    for (const { line, text } of linesOf(file)) yield parse(text, `line ${line}`);
  }
  return { format: `JSON lines in ${file.encoding}`, warnings: [], each };
}

/** The records are the top-level array, the longest array of objects in a wrapper, or columns as pandas writes them. */
function wholeRecords(file: TableFile, text: TextFile): Records {
  refuseAbove(MAX_BYTES, file, "JSON that is not one record a line");
  const value = parse([...text.chunks()].join(""), "it");
  const found = (where: string, records: unknown[], warnings: string[] = []): Records => ({
    format: `JSON in ${text.encoding}${where}`,
    warnings,
    each: () => records,
  });
  if (!isRecord(value)) return found("", [value].flat());
  const { columns, data } = value;
  if (Array.isArray(columns) && Array.isArray(data) && !columns.some(isRecord)) return found("", [columns, ...data]);
  const lists = listsIn(value).sort(([, a], [, b]) => b.length - a.length);
  const wanted = file.options.sheet;
  const chosen = wanted ? lists.find(([key]) => key === wanted) : lists[0];
  const others = lists.flatMap((list) => (list === chosen ? [] : list[0])).join(", ");
  if (chosen) {
    const warning = `Only the records under ${chosen[0]} were read, not ${others}. Name others with #sheet=KEY.`;
    return found(`, the records under ${chosen[0]}`, chosen[1], others && !wanted ? [warning] : []);
  }
  if (wanted) throw new ToolError(`it has no records under ${wanted}. It has some under: ${others || "no key"}.`);
  const parts = Object.entries(value);
  if (!parts.every(([, part]) => isRecord(part) || Array.isArray(part))) return found("", [value]);
  const indexes = [...new Set(parts.flatMap(([, part]) => Object.keys(part ?? {})))];
  if (indexes.every((index) => /^\d+$/.test(index))) {
    const record = (index: string): unknown =>
      Object.fromEntries(parts.map(([key, part]) => [key, Object(part)[index]]));
    return found(", a column for each key", indexes.map(record));
  }
  const records = parts.map(([key, part]) => ({ key, ...Object(part) }));
  return found(", a record for each key", records);
}

function listsIn(value: Record<string, unknown>, prefix = ""): [string, unknown[]][] {
  return Object.entries(value).flatMap(([key, part]): [string, unknown[]][] => {
    if (Array.isArray(part)) return isRecord(part[0]) || Array.isArray(part[0]) ? [[prefix + key, part]] : [];
    return isRecord(part) ? listsIn(part, `${prefix}${key}.`) : [];
  });
}

/** Allows comments, a trailing comma and NaN, and keeps every digit of a long integer. */
function parse(text: string, subject: string): unknown {
  try {
    if (!/\d{16}/.test(text)) return JSON.parse(text);
  } catch {
    // Tried again below, with the irregular parts repaired.
  }
  const repaired = text.replace(IRREGULAR, (part) => {
    if (/^(NaN|-?Infinity|-?\d{16,})$/.test(part)) return `"${part}"`;
    return /^["\d-]/.test(part) ? part : " ".repeat(part.length);
  });
  try {
    return JSON.parse(repaired);
  } catch (error) {
    throw new ToolError(`${subject} is not valid JSON (${messageOf(error)}). Look at it with file_read.`);
  }
}

function flatten(value: unknown, prefix = "", flat = new Map<string, Cell>()): Map<string, Cell> {
  if (!isRecord(value)) return flat.set(prefix || "value", toCell(value));
  for (const [key, part] of Object.entries(value)) flatten(part, prefix ? `${prefix}.${key}` : key, flat);
  return flat;
}

function toCell(value: unknown): Cell {
  if (typeof value === "number") return value;
  return typeof value === "string" ? value.trim() : value == null ? "" : JSON.stringify(value);
}
