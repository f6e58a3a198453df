import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { withBareRun } from "../../src/run/bare-run.js";
import { messageOf, UsageError } from "../../src/run/errors.js";
import type { Run } from "../../src/run/run.js";
import { configLayer, settingsOf } from "../../src/session/flags.js";
import { commandLine, fit } from "../text/format.js";
import { print, printJson } from "./print.js";
import { plainProgress } from "./progress/index.js";

/** Each gives what it found, or throws with the fix. Imports are lazy, so a broken library fails only its own check. */
const PROBES = new Map<string, (run: Run) => Promise<string>>([
  ["model", async (run) => (await import("../../src/model/probe.js")).probeModel(run)],
  ["search", async (run) => (await import("../../src/web/search/index.js")).probeSearch(run)],
  ["sandbox", async (run) => (await import("../../src/sandbox/probe.js")).probeSandbox(run)],
  ["python", async (run) => (await import("../../src/sandbox/python.js")).probePython(run)],
  ["browser", async (run) => (await import("../../src/web/chromium.js")).probeBrowser(run)],
  ["sqlite", async () => (await import("../../src/session/sqlite.js")).probeSqlite()],
  ["mcp", async (run) => (await import("./probe-mcp.js")).probeServers(run)],
]);
const INSTALLABLE = ["sandbox", "python", "browser", "sqlite"];
/** An indented line of a message is a command to paste, and keeps a line of its own. */
const COMMAND_LINE = /\n {2}(?=\S)/;

interface Check {
  name: string;
  ok: boolean;
  message: string;
}

export async function doctor(names: string[], flags: { json?: boolean }): Promise<void> {
  const unknown = names.find((name) => !PROBES.has(name));
  if (unknown)
    throw new UsageError(`There is no check called ${unknown}. The checks: ${[...PROBES.keys()].join(", ")}.`);
  const { onEvent } = plainProgress();
  const parts = { goal: "", started: new Date().toISOString(), settings: settingsOf(flags), onEvent };
  const dir = mkdtempSync(join(tmpdir(), "superplanner-doctor-"));
  const checks: Check[] = [];
  await withBareRun(dir, parts, async (run) => {
    mkdirSync(run.workspace);
    const wanted = [...PROBES].filter(([name]) =>
      names.length ? names.includes(name) : name !== "mcp" || "mcpServers" in configLayer(),
    );
    for (const pending of wanted.map(([name, probe]) => checkOf(name, probe(run)))) {
      const check = await pending;
      checks.push(check);
      if (!flags.json) print(showCheck(check));
    }
  }).finally(() => rmSync(dir, { recursive: true, force: true }));

  const failed = checks.filter(({ ok }) => !ok);
  if (flags.json) printJson({ ok: !failed.length, checks });
  else if (failed.some(({ name, message }) => INSTALLABLE.includes(name) && !COMMAND_LINE.test(message))) {
    print(`\nTo install what is missing:\n  ${commandLine("setup")}`);
  }
  process.exitCode = failed.length ? 1 : 0;
}

function showCheck({ name, ok, message }: Check): string {
  const lines = message.split(COMMAND_LINE).map((line) => fit(line, 1000));
  return `${ok ? "ok  " : "FAIL"}  ${name.padEnd(7)}  ${lines.join("\n  ")}`;
}

function checkOf(name: string, probing: Promise<string>): Promise<Check> {
  return probing.then(
    (message) => ({ name, ok: true, message }),
    (error) => ({ name, ok: false, message: messageOf(error) }),
  );
}
