import { appendFileSync, constants, copyFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { type DuckDBConnection, DuckDBInstance } from "@duckdb/node-api";
import { messageOf } from "../../run/errors.js";
import { readIfPresent, sha256, writeAtomically } from "../../run/files.js";
import { Unreadable } from "../types.js";
import type { TableFile } from "./grid.js";
import type { JobRequest } from "./job.js";
import { isParquet, openGrid } from "./open.js";
import { scanGrid, type TableInfo } from "./scan.js";
import { identifier, literal } from "./sql.js";
import { unpacked } from "./unpack.js";

export interface LoadedTable {
  info: TableInfo;
  /** A query for its rows. */
  select: string;
  /** The one file that `select` opens. It is never a file of the workspace. */
  stored: string;
}

export async function connect({ scratch, megabytes }: JobRequest): Promise<DuckDBConnection> {
  const instance = await DuckDBInstance.create(":memory:", {
    // The rest is for Node and for what DuckDB does not count. Past this it spills to disk.
    memory_limit: `${Math.floor(megabytes / 2)}MiB`,
    temp_directory: join(scratch, "spill"),
    max_temp_directory_size: "20GB",
    autoinstall_known_extensions: "false",
    autoload_known_extensions: "false",
    allow_community_extensions: "false",
  });
  return instance.connect();
}

/** From here on, the connection can open these files and nothing else, and cannot be unlocked. */
export async function lock(db: DuckDBConnection, paths: string[]): Promise<void> {
  await db.run(`SET allowed_paths = [${paths.map(literal).join(", ")}]`);
  await db.run("SET enable_external_access = false; SET lock_configuration = true");
}

/** Reads a file into the run's cache, as Parquet, unless it is there already. */
export async function loadTable(db: DuckDBConnection, request: JobRequest, file: TableFile): Promise<LoadedTable> {
  const key = sha256(JSON.stringify([file.real, file.stamp, file.options])).slice(0, 32);
  const stored = `${key}.parquet`;
  let json = readIfPresent(`${key}.json`);
  if (json === undefined) {
    const draft = join(request.scratch, "draft.parquet");
    try {
      const plain = await unpacked(file, request.scratch);
      const info = await (isParquet(plain) ? copyParquet : storeGrid)(db, plain, draft);
      if (plain.path !== file.path) info.format = `${basename(plain.path)} within it, ${info.format}`;
      renameSync(draft, stored);
      json = JSON.stringify(info);
      writeAtomically(`${key}.json`, json);
    } catch (error) {
      throw new Unreadable(file.path, messageOf(error).replaceAll(draft, file.path));
    }
  }
  const info: TableInfo = JSON.parse(json);
  // Narrow decimals are quick to store, but their products overflow.
  const columns = info.columns.map(({ name, type }) => {
    const wide = type.replace(/^DECIMAL\(\d+/, "DECIMAL(38");
    return wide === type ? identifier(name) : `${identifier(name)}::${wide} AS ${identifier(name)}`;
  });
  return { info, stored, select: `SELECT ${columns.join(", ")} FROM ${parquetAt(stored)}` };
}

async function copyParquet(db: DuckDBConnection, file: TableFile, draft: string): Promise<TableInfo> {
  copyFileSync(file.real, draft, constants.COPYFILE_FICLONE);
  const described = (await db.runAndReadAll(`DESCRIBE FROM ${parquetAt(draft)}`)).getRows();
  const counts = described.map(([name]) => `count(*) - count(${identifier(String(name))})`);
  const [rows, ...gaps] =
    (await db.runAndReadAll(`SELECT count(*), ${counts} FROM ${parquetAt(draft)}`)).getRows()[0] ?? [];
  const columns = described.map(([name, type], at) => ({
    name: String(name),
    type: String(type),
    gaps: Number(gaps[at]),
  }));
  return { format: "Parquet", rows: Number(rows), columns, notes: [], warnings: [] };
}

/** The values pass through a CSV file in a fixed dialect, which DuckDB loads far faster than it takes single values. */
async function storeGrid(db: DuckDBConnection, file: TableFile, draft: string): Promise<TableInfo> {
  const clean = `${draft}.csv`;
  let pending = "";
  const flush = (): void => {
    appendFileSync(clean, pending);
    pending = "";
  };
  const info = scanGrid(await openGrid(file), file.options, {
    start() {
      pending = "";
      writeFileSync(clean, "");
    },
    add(values) {
      // The first field keeps a row of one NULL from being an empty line.
      pending += "r";
      for (const value of values) pending += /[",\r\n]/.test(value) ? `,"${value.replaceAll('"', '""')}"` : `,${value}`;
      pending += "\n";
      if (pending.length > 65_536) flush();
    },
  });
  flush();
  const types = info.columns.map(({ type }, at) => `c${at}: ${literal(type)}`);
  const named = info.columns.flatMap(({ name }, at) => (name ? [`c${at} AS ${identifier(name)}`] : []));
  if (named.length === 0) throw new Error("it has no columns.");
  const form = `auto_detect = false, header = false, delim = ',', quote = '"', escape = '"', new_line = '\\n'`;
  const source = `read_csv(${literal(clean)}, ${form}, max_line_size = 8000000, columns = {r: 'VARCHAR', ${types}})`;
  await db.run(`COPY (SELECT ${named} FROM ${source}) TO ${literal(draft)} (FORMAT parquet)`);
  rmSync(clean);
  return { ...info, columns: info.columns.filter(({ name }) => name) };
}

function parquetAt(path: string): string {
  return `read_parquet(${literal(path)})`;
}
