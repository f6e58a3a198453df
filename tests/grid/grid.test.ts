import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as XLSX from "@e965/xlsx";
import { expect, test } from "vitest";
import { verifyRun } from "../../src/evidence/verify.js";
import { claimsIn, finish, giveUp, judging, planOf, say, spec, updateOf, use } from "../support/endpoint.js";
import { codes, harness } from "../support/harness.js";
import { writeFiles } from "../support/run.js";

const LEASES = {
  "docs/north.txt": "Rent is 900. Notice is 30 days. End is 31 March 2027.",
  "docs/south.txt": "Rent is 1,250. End is 2026-01-15.",
  "docs/west.txt": "Rent is 700. Notice is =HYPERLINK(1).",
};
const grid = (columns, more = {}) =>
  spec("terms", "file", [], { each: "inputs/docs/*", task: "Read {item}.", columns, ...more });
const cell = (column, value, quote) => ({ claim: quote, quote, column, value });
const askedIn = ({ text }) => /Its columns:\n((?:- .*\n)+)/.exec(text)[1].match(/(?<=^- ).*/gm);
/** Fills the columns that it is asked for from the file in its brief. */
const member = (request) => {
  const found = askedIn(request).map((column) => new RegExp(`(${column}) is (.*?)\\.(?= |$)`, "m").exec(request.text));
  return finish("Read.", { findings: found.flatMap((one) => (one ? cell(one[1], one[2], one[0]) : [])) });
};
const texts = ({ grids }) => grids[0].rows.map(({ cells }) => cells.map(({ text }) => text));
const sheetsOf = ({ dir }) => XLSX.read(readFileSync(join(dir, "workspace/out/terms/grid.xlsx"))).Sheets;

async function leases(script, files = LEASES, settings = {}) {
  const planner = await harness({ step: member, ...script }, settings, files);
  return { ...planner, result: await planner.run({ inputs: [join(planner.dir, "docs")] }) };
}

test("a grid costs one call a short file, and comes as a cited table, a CSV file and a typed workbook", async () => {
  const { result, read, calls, model } = await leases({ plan: planOf(grid(["Rent", "Notice", "End"])) });
  expect(model.of("plan")[0].text).toContain("make a grid");
  expect([result.status, result.warnings, ...calls("terms-1", "terms-2", "terms-3")]).toEqual(["done", [], 1, 1, 1]);
  expect(read("workspace/out/terms/grid.csv")).toBe(`Item,Rent,Notice,End
inputs/docs/north.txt,900,30 days,2027-03-31
inputs/docs/south.txt,1250,not found,2026-01-15
inputs/docs/west.txt,700,'=HYPERLINK(1),not found
`);
  const { Grid, Evidence } = sheetsOf(result);
  expect([Grid.B3.v, Grid.D2.t, Grid.D2.w, Grid.C4.v, Grid.C4.f]).toEqual([
    1250,
    "n",
    "2027-03-31",
    "=HYPERLINK(1)",
    undefined,
  ]);
  expect(XLSX.utils.sheet_to_json(Evidence)[1]).toMatchObject({
    Column: "Notice",
    Quote: "Notice is 30 days.",
    Source: "inputs/docs/north.txt",
    Place: "line 1",
  });
  expect(result.report).toContain("| south.txt | 1,250 [4] | not found | 2026-01-15 [5] |");
  expect(result.report).toMatch(/^4\. .*south\.txt.*Rent is 1,250/m);
  expect((await verifyRun(result.dir)).problems).toEqual([]);
  writeFileSync(join(result.dir, "workspace/out/terms/grid.csv"), "Item\n");
  expect((await verifyRun(result.dir)).problems).toEqual([expect.objectContaining({ code: "changed-source" })]);
});

test("a value that is not in its quote is judged, and marked wherever it shows if it fails", async () => {
  const findings = [
    cell("Rent", 950, "Rent is 900."),
    cell("Notice", "yes", "Notice is 30 days."),
    cell("End", "2027-03-31", "End is 31 March 2027."),
    cell("Renews", "never", "End is 31 March 2027."),
  ];
  const { result, read, model } = await leases({
    plan: planOf(grid(["Rent", "Notice", "End", "Renews"])),
    "terms-1": [finish("Read.", { findings })],
    report: say("# Leases\n\n![The terms](out/terms/grid.csv)\n\nThe rent is 5,000 [terms-2.1]."),
    check: judging([/never/, "unsupported", "It does not say."]),
  });
  expect(claimsIn(model.of("check")[0])).toHaveLength(3);
  expect(read("workspace/out/terms/grid.csv")).toContain("950 [unverified],yes,2027-03-31,never [unverified]\n");
  expect(result.report).toMatch(/\[The terms\]\S+\n\n\| Item[\s\S]*950 \[2\] \[unverified\][\s\S]*The rent is 5,000/);
  expect(result.report.match(/\| Item/g)).toHaveLength(1);
  const { marks } = JSON.parse(read("edition.json")).checks;
  expect(marks.map(({ claim }) => /950|never|5,000/.exec(claim)[0])).toEqual(["950", "never", "5,000"]);
  const { problems } = await verifyRun(result.dir);
  expect(problems.map(({ message }) => /950|never|5,000/.exec(message)?.[0])).toEqual(["950", "never", "5,000"]);
});

test("with the checker off, a value that is not in its quote is named as unjudged", async () => {
  const findings = [cell("Rent", "low", "Rent is 900.")];
  const script = { plan: planOf(grid(["Rent"])), "terms-1": finish("Read.", { findings }) };
  const { result } = await leases(script, LEASES, { checkClaims: "off" });
  expect(result.report).toContain("no model judged 1 value");
  expect(sheetsOf(result).Evidence.H2.v).toMatch(/no model judged/);
});

test("a file that could not be read, and a step that failed, are not taken for files that lack the facts", async () => {
  const { result, model } = await leases(
    { plan: planOf(grid(["Notice"])), "terms-1": finish("Nothing."), "terms-2": giveUp("Lost.") },
    { ...LEASES, "docs/broken.pdf": "%PDF-1.7\nno more" },
    { attempts: 1 },
  );
  expect(texts(result).flat()).toEqual(["could not be read", "not read", "not found", "=HYPERLINK(1)"]);
  expect(model.of("terms-1")[0].text).toContain("broken.pdf cannot be read");
  expect([result.status, codes(result)]).toEqual(["partial", expect.arrayContaining(["unread-row"])]);
});

test("a finding with an unknown column, or with another row's quote, goes back once and fills no cell", async () => {
  const findings = [cell("Rent", "900", "Rent is 900."), cell("Price", "700", "Rent is 700.")];
  const { result, model } = await leases(
    { plan: planOf(grid(["Rent"])), "terms-3": [finish("Read.", { findings }), finish("Read.", { findings })] },
    LEASES,
    { concurrency: 1 },
  );
  expect(model.results("terms-3")[0]).toMatch(/another row's file[\s\S]*out of: "Rent"/);
  expect(texts(result).flat()).toEqual(["900", "1,250", "not found"]);
});

test("a step that replaces a blocked one fills its row, as do the pieces of a long file", async () => {
  const replaced = await leases({
    plan: planOf(grid(["Rent"])),
    "terms-2": giveUp("Lost.", { replan: "Try again." }),
    update: updateOf(grid(["Rent"]), spec("again", "file", [], { replaces: "terms-2" })),
  });
  expect(texts(replaced.result).flat()).toEqual(["900", "1,250", "700"]);
  const { result } = await leases(
    {
      plan: planOf(grid(["Rent"], { pieces: true })),
      "terms-2": finish("Read.", { findings: [cell("Rent", "900", "Rent is 900.")] }),
      "terms-1": [use("file_read", { path: "inputs/docs/long.txt", length: 100 }), finish()],
    },
    { "docs/long.txt": `${"Some words.\n".repeat(2000)}Rent is 900.` },
  );
  expect(texts(result)).toEqual([["900"]]);
});

test("a later step computes on the grid, and the writer cites a cell of a large one without reading every row", async () => {
  const columns = [..."ABCDEFGHIJKLMNOPQRST"].map((letter) => `Fact${letter}`);
  const words = (n) => columns.map((column) => `${column} is ${n + 100}.`).join(" ");
  const files = Object.fromEntries(
    Array.from({ length: 60 }, (_, n) => [`docs/f${n + 10}.txt`, n === 3 ? "None." : words(n)]),
  );
  const { result, model, calls } = await leases(
    {
      plan: planOf(grid(columns), spec("sum", "file", ["terms"])),
      sum: [use("file_query", { sql: "SELECT sum(FactA) FROM 'out/terms/grid.csv'" }), finish("See f65.txt.")],
      report: say("One has 155 [terms-56.1]."),
    },
    files,
  );
  expect(model.results("sum")[0]).toContain("7667");
  const [{ text }] = model.of("report");
  expect(text).toMatch(/FactA: 59 filled, 1 not found; from 100 \(inputs\/docs\/f10.txt\) to 159/);
  expect(text).toMatch(/FactA: 155 \[terms-56\.1\][\s\S]*more rows/);
  expect([result.warnings, ...calls("summarize", "report")]).toEqual([[], 0, 1]);
  expect(result.report).toContain("The first 8 of 60 rows");
  expect((await verifyRun(result.dir)).problems).toEqual([]);
});

test("a rerun asks only for the cells of a new column or file, and redoes what computes on the grid", async () => {
  const steps = (columns) => [grid(columns), spec("sum", "file", ["terms"])];
  const { run, dir, model } = await leases({ plan: planOf(...steps(["Rent"])), sum: finish() });
  async function rerun(from, id, columns) {
    const before = model.requests.length;
    const result = await run({ rerun: from, id, plan: { steps: steps(columns) } });
    const asked = model.requests.slice(before).filter(({ phase }) => phase === "step");
    expect((await verifyRun(result.dir)).problems).toEqual([]);
    return [asked.map((one) => (one.step === "sum" ? "sum" : askedIn(one).join())).sort(), texts(result)];
  }
  const filled = [
    ["900", "30 days"],
    ["1,250", "not found"],
    ["700", "=HYPERLINK(1)"],
  ];
  expect(await rerun("r", "b", ["Rent", "Notice"])).toEqual([["Notice", "Notice", "Notice", "sum"], filled]);
  expect(await rerun("b", "c", ["Rent", "Notice"])).toEqual([[], filled]);
  writeFiles(dir, { "docs/east.txt": "Rent is 5." });
  expect(await rerun("c", "d", ["Rent", "Notice"])).toEqual([
    ["Rent,Notice", "sum"],
    [["5", "not found"], ...filled],
  ]);
  expect(await rerun("d", "e", ["Rent"])).toEqual([["sum"], [["5"], ["900"], ["1,250"], ["700"]]]);
});

test.each([
  [{ each: undefined, task: "Read." }, "needs each"],
  [{ columns: ["Rent", "rent "] }, "twice"],
  [{ columns: [" "] }, "no name"],
])("a plan with a faulty grid is refused: %j", async (more, fault) => {
  const { run } = await harness({});
  await expect(run({ plan: { steps: [grid(["Rent"], more)] } })).rejects.toThrow(fault);
});

test("a revised report keeps its grid, with its citations and marks, until the writer drops it", async () => {
  const edit = (old, next) => use("edit_report", { edits: [{ old, new: next }] });
  const { run } = await leases({
    plan: [planOf(grid(["Rent"])), planOf(), planOf()],
    "terms-1": finish("Read.", { findings: [cell("Rent", "950", "Rent is 900.")] }),
    report: [
      say("# Leases\n\nRents differ."),
      edit("Rents differ.", "One rent is 700 [r:terms-3.1]."),
      edit("![](workspace/earlier/r/out/terms/grid.csv)", ""),
    ],
  });
  const revised = await run({ follow: "r", id: "b" });
  expect(revised.report).toMatch(/700 \[1\]\.\n\n\| Item[\s\S]*950 \[2\] \[unverified\][\s\S]*west.txt \| 700 \[1\]/);
  expect((await verifyRun(revised.dir)).problems.map(({ message }) => message)).toEqual([
    expect.stringContaining("950"),
  ]);
  expect((await run({ follow: "b", id: "c" })).report).not.toContain("| Item");
});

test("a value may leave its scale to its column's name, and no other scale passes", async () => {
  const columns = [
    "Sales 2024 (USD millions)",
    "Sales (USD billions)",
    "Sales (USD thousands)",
    "Margin (%)",
    "Notice",
  ];
  const quote = "Sales were $67,571 million, at a margin of 4.5%. Notice is thirty days.";
  const findings = ["67,571", "67.6", "67,571", "4.5", "30 days"].map((value, at) => cell(columns[at], value, quote));
  const script = { plan: planOf(grid(columns)), "terms-1": finish("Read.", { findings }) };
  const { result } = await leases(script, { "docs/fy2023.txt": quote });
  expect(result.grids[0].rows[0].cells.map(({ doubt }) => Boolean(doubt))).toEqual([false, false, true, false, false]);
});

test("a value that is one of a quoted row's several figures is judged, since it may be another year's", async () => {
  const files = { "docs/a.txt": "| | 2023 | 2022 |\n|---|---|---|\n| Rent | 900 | 850 |\n\nNotice is 30 days." };
  const findings = [cell("Latest rent", 850, "| Rent | 900 | 850 |"), cell("Notice", 30, "Notice is 30 days.")];
  const { read, model } = await leases(
    {
      plan: planOf(grid(["Latest rent", "Notice"])),
      "terms-1": finish("Read.", { findings }),
      check: judging([/850/, "contradicted", "That is 2022."]),
    },
    files,
  );
  expect(claimsIn(model.of("check")[0])).toHaveLength(1);
  expect(read("workspace/out/terms/grid.csv")).toContain("850 [unverified],30\n");
});

test("a claim that cites nothing is judged beside the grid's values", async () => {
  const report = say("# Leases\n\n![The terms](out/terms/grid.csv)\n\nThe west has the lowest rent.");
  const { model } = await leases({ plan: planOf(grid(["Rent", "End"])), report });
  expect(model.of("check").at(-1).text).toContain(
    "south.txt | Rent: 1,250 | End: 2026-01-15\ninputs/docs/west.txt | Rent: 700",
  );
});
