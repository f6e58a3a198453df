import { counted } from "../../run/text.js";
import type { Column, TableInfo } from "./scan.js";
import { identifier } from "./sql.js";

/** How a file was read. Its columns, warnings and notes get about `maxLength` characters each. */
export function showTableInfo(name: string, info: TableInfo, maxLength: number, withGaps = false): string {
  const { format, rows, columns, notes, warnings } = info;
  const shownColumns = columns.map((column) => showColumn(column, withGaps));
  const shownWarnings = warnings.map((warning) => `Warning: ${warning}`);
  const lines = [
    `${name}: ${format}; ${counted(rows, "row")}.`,
    `Columns: ${joinWithin(shownColumns, ", ", maxLength)}`,
    joinWithin(shownWarnings, "\n", maxLength),
    joinWithin(notes, " ", maxLength),
  ];
  return lines.filter(Boolean).join("\n");
}

function showColumn({ name, type, gaps }: Column, withGaps: boolean): string {
  const quoted = /^[a-z_]\w*$/i.test(name) ? name : identifier(name);
  return `${quoted} ${type.replace(/^DECIMAL.*/, "DECIMAL")}${withGaps && gaps > 0 ? ` (${gaps} NULL)` : ""}`;
}

export function joinWithin(items: string[], separator: string, maxLength: number): string {
  let used = 0;
  const shown = items.filter((item, at) => {
    used += item.length + separator.length;
    return at === 0 || used <= maxLength;
  });
  if (shown.length < items.length) shown.push(`and ${items.length - shown.length} more`);
  return shown.join(separator);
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
