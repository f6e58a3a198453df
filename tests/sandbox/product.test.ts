import { join } from "node:path";
import { expect, test } from "vitest";
import { command, until } from "../support/command.js";
import { finish, hang, planOf, scriptedEndpoint, spec, use } from "../support/endpoint.js";
import { writeFiles } from "../support/run.js";
import { BEAT, stillBeats } from "./support.js";

const python = (code) => use("shell_python", { code });
const shell = (command) => use("shell_run", { command });

test("kill -9 ends what a cell started, and the resumed step is shown the code of its lost variables", async () => {
  const first = `import subprocess\ntotal = 6 * 7\nsubprocess.Popen("${BEAT}", shell=True, start_new_session=True)\ntotal`;
  const model = await scriptedEndpoint({
    plan: [planOf(spec("a", "code"))],
    a: [python(first), hang, python("total"), python("6 * 7"), finish()],
  });
  const cli = command(model.env);
  const child = cli.start("run", "Multiply.", "--id", "r");
  await until(() => model.of("a").length === 2 && cli.read("runs/r/workspace/beat"));
  child.kill("SIGKILL");
  await child;
  expect(await stillBeats(join(cli.cwd, "runs/r/workspace"))).toBe(false);

  expect(await cli.json("resume", "r")).toMatchObject({ status: "done" });
  expect(model.of("a")[2].text).toMatch(/variables and imports are gone[\s\S]*total = 6 \* 7/);
  expect(model.results("a")[1]).toContain("NameError");
  const { cells } = JSON.parse(cli.read("runs/r/workspace/out/a/notebook.ipynb"));
  expect(cells.slice(1).map(({ source }) => source.join(""))).toEqual([first, "total", "6 * 7"]);
});

test("a command does not become the writer of the files that a rerun copies while it runs", async () => {
  const waitFor = (pattern) => `until [ -s ${pattern} ]; do sleep 0.02; done`;
  const model = await scriptedEndpoint({
    plan: [planOf(spec("a"), spec("b"), spec("c", "file", ["b"]))],
    a: ({ text }) => (text.includes("Saved") ? finish() : shell(`touch out/a/on; ${waitFor("out/*/made.*")}`)),
    b: async ({ text }) => {
      if (!text.includes("2026-note")) return use("file_read", { path: "inputs/n.txt" });
      await until(() => cli.read(`runs/${text.includes("changed") ? "two" : "one"}/workspace/out/a/on`) === "");
      return finish();
    },
    c: [use("file_write", { path: "out/c/made.txt", content: "c" }), finish()],
  });
  const cli = command(model.env, { "n.txt": "2026-note" });
  expect(await cli.json("run", "Go.", "--id", "one", "--input", "n.txt")).toMatchObject({ status: "done" });
  writeFiles(cli.cwd, { "n.txt": "2026-note changed" });
  const { steps } = await cli.json("rerun", "one", "--id", "two");
  expect(steps.filter(({ reused }) => reused).map(({ id }) => id)).toEqual(["c"]);
  for (const id of ["one", "two"]) expect(cli.read(`runs/${id}/steps/a/touched.jsonl`)).not.toContain("out/c");
});

test("a step is shown a table as an earlier step left it", async () => {
  const model = await scriptedEndpoint({
    plan: [planOf(spec("a", "code"), spec("b", "code", ["a"]))],
    a: [shell("printf 'city,net\\nBonn,\\nUlm,2\\n' > out/a/t.csv"), finish("Cleaned.", { files: ["out/a/t.csv"] })],
    b: [shell("true"), finish()],
  });
  const cli = command(model.env, { "raw.csv": "city;gross\nBonn;1,5\n" });
  expect(await cli.json("run", "Go.", "--input", "raw.csv")).toMatchObject({ status: "done" });
  expect(model.of("a")[0].text).toContain("gross DECIMAL");
  expect(model.of("b")[0].text).toContain("net BIGINT (1 NULL)");
  expect(model.of("b")[0].text).toContain("out/a/notebook.ipynb");
});

test("a map over the pieces of a file reads each line once", async () => {
  const lines = Array.from({ length: 3000 }, (_, n) => `entry-${n};`);
  const model = await scriptedEndpoint({
    plan: [planOf(spec("m", "file", [], { task: "Read {item}.", each: "inputs/log.txt", pieces: true }))],
    step({ text }, count) {
      const [, offset, length] = /offset (\d+) and length (\d+)/.exec(text).map(Number);
      return count ? finish() : use("file_read", { path: "inputs/log.txt", offset, length });
    },
  });
  const cli = command(model.env, { "log.txt": lines.join("\n") });
  expect(await cli.json("run", "Go.", "--input", "log.txt")).toMatchObject({ status: "done" });
  const shown = ["m-1", "m-2", "m-3"].flatMap((id) => model.results(id));
  expect(shown.join("").match(/entry-\d+;/g)).toEqual(lines);
});
