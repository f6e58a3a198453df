import { type DuckDBConnection, type DuckDBResult, StatementType } from "@duckdb/node-api";
import { messageOf, ToolError } from "../../run/errors.js";
import { RESULT_LIMIT } from "../../run/output.js";
import { counted } from "../../run/text.js";
import { connect, loadTable, lock } from "./database.js";
import type { Job, Order } from "./job.js";
import { joinWithin, showCells, showReading } from "./show.js";
import { identifier, literal } from "./sql.js";

const READINGS_ROOM = 6_000;
const ROWS_ROOM = RESULT_LIMIT - READINGS_ROOM - 4_000;

/** The first rows of a query's result with their true count, then how each table was read. */
export async function answerQuery(
  order: Order,
  { sql, tables, rows }: Extract<Job, { type: "query" }>,
): Promise<string> {
  const db = await connect(order);
  const stored: string[] = [];
  const readings: { text: string; doubtful: boolean }[] = [];
  for (const { name, files, isPattern } of tables) {
    const selects: string[] = [];
    for (const file of files) {
      const table = await loadTable(db, order, file);
      stored.push(table.stored);
      readings.push({
        text: showReading(file.path, table.reading, 1_500),
        doubtful: table.reading.warnings.length > 0,
      });
      selects.push(isPattern ? `SELECT *, ${literal(file.path)} AS filename FROM (${table.select})` : table.select);
    }
    await db.run(`CREATE VIEW ${identifier(name)} AS ${selects.join(" UNION ALL BY NAME ")}`);
  }
  await lock(db, stored);
  const texts = readings.sort((a, b) => Number(b.doubtful) - Number(a.doubtful)).map(({ text }) => `Read ${text}`);
  const told = joinWithin(texts, "\n\n", READINGS_ROOM);
  try {
    return `${await showRows(await select(db, sql), rows)}\n\n${told}`.trim();
  } catch (error) {
    const fault = messageOf(error).slice(0, 2_000);
    if (/^Permission Error/.test(fault))
      throw new ToolError("A query reaches files only as FROM 'path', with a path in the workspace.");
    // DuckDB's own guess is one of its system tables, which leads a model astray.
    const [said, bare] = (!told && /^Catalog Error: Table with name (\w+) does not exist/.exec(fault)) || [];
    if (bare) throw new ToolError(`${said}. A table is a file's path in quotes, as in FROM 'inputs/${bare}.csv'.`);
    throw new ToolError(`${fault}\n\n${told || "A table is a file's path in quotes: FROM 'inputs/sales.csv'."}`);
  }
}

/** A PIVOT counts as several statements, since DuckDB first makes a type of its column names. */
async function select(db: DuckDBConnection, sql: string): Promise<DuckDBResult> {
  const statement = await db.prepare(sql);
  if ([StatementType.SELECT, StatementType.MULTI].includes(statement.statementType)) return statement.stream();
  throw new ToolError("file_query runs one statement that only reads.");
}

async function showRows(result: DuckDBResult, most: number): Promise<string> {
  const names = result.columnNames();
  const cellRoom = Math.max(100, Math.floor(ROWS_ROOM / 2 / names.length));
  const lines = [
    showCells(names, 200),
    showCells(
      names.map(() => "---"),
      3,
    ),
  ];
  let [total, shown, used] = [0, 0, lines.join().length];
  for await (const chunk of result) {
    for (let at = 0; at < chunk.rowCount && shown < most && used <= ROWS_ROOM; at++) {
      const line = showCells(chunk.getRowValues(at), cellRoom);
      used += line.length + 1;
      if (used > ROWS_ROOM && shown > 0) break;
      lines.push(line);
      shown++;
    }
    total += chunk.rowCount;
  }
  const rest = shown < total ? `; the first ${shown} are shown. Aggregate, or go on with ORDER BY and OFFSET` : "";
  return `${lines.join("\n")}\n[${total === 0 ? "no rows" : counted(total, "row")}${rest}]`;
}
