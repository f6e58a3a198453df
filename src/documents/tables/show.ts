import { counted } from "../../run/text.js";
import type { Column, Reading } from "./scan.js";
import { identifier } from "./sql.js";

/** How a file was read, its doubts first, in about `room` characters for each of its three parts. */
export function showReading(name: string, reading: Reading, room: number, withGaps = false): string {
  const { format, rows, columns, notes, warnings } = reading;
  return [
    `${name}: ${format}; ${counted(rows, "row")}.`,
    `Columns: ${joinWithin(
      columns.map((column) => showColumn(column, withGaps)),
      ", ",
      room,
    )}`,
    joinWithin(
      warnings.map((warning) => `Warning: ${warning}`),
      "\n",
      room,
    ),
    joinWithin(notes, " ", room),
  ]
    .filter(Boolean)
    .join("\n");
}

function showColumn({ name, type, gaps }: Column, withGaps: boolean): string {
  const quoted = /^[a-z_]\w*$/i.test(name) ? name : identifier(name);
  return `${quoted} ${type.replace(/^DECIMAL.*/, "DECIMAL")}${withGaps && gaps > 0 ? ` (${gaps} NULL)` : ""}`;
}

export function joinWithin(items: string[], joint: string, room: number): string {
  let used = 0;
  const shown = items.filter((item, at) => {
    used += item.length + joint.length;
    return at === 0 || used <= room;
  });
  return [...shown, ...(shown.length < items.length ? [`and ${items.length - shown.length} more`] : [])].join(joint);
}

/** A row of a Markdown table. A value cannot end its cell or its line. */
export function showCells(values: unknown[], limit: number): string {
  const cells = values.map((value) => {
    const text = value === null ? "NULL" : String(value);
    const cut = text.length > limit ? `${text.slice(0, limit)}… (${text.length} characters)` : text;
    return cut.replaceAll("|", "\\|").replace(/\r\n?|\n/g, "\\n");
  });
  return `| ${cells.join(" | ")} |`;
}
