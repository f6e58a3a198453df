import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { passageOf } from "../../src/evidence/passage.js";
import { referenceLine } from "../../src/evidence/references.js";
import { SourceLog } from "../../src/evidence/source-log.js";
import { addFileSource, addSource, noteAuthored } from "../../src/evidence/sources.js";
import { OWN_WORK } from "../../src/run/result.js";
import { testRun, testStep } from "../support/run.js";
import { judged, output, page } from "./support.js";

const FACT = "the port handled 1,284,500 tonnes of cargo";
const ARTICLE = `# Harbour\n\nIn 2025 ${FACT}, a rise of 12.46%.`;

/** Does what the graph and the tools do: notes a call, then stores what it printed. */
function ran(step, args, text, more) {
  noteAuthored(step, args);
  if (text) addSource(step, output(args.command ?? args.code ?? args.sql ?? args.expression, text, more));
}

describe("sources", () => {
  test("a text is stored once, under a name that its content gives", () => {
    const runs = [testRun(), testRun()];
    for (const run of runs) for (const id of ["a", "a", "b"]) addSource(testStep(run, { id }), page(ARTICLE));
    const [first, second] = runs.map((run) =>
      readdirSync(run.folder.path("sources")).filter((name) => name.endsWith(".txt")),
    );
    expect(first).toHaveLength(1);
    expect(second).toEqual(first);
    expect(runs[0].folder.read(`sources/${first[0]}`)).toBe(ARTICLE);
  });

  test("evidence has its line, or its page", async () => {
    const step = testStep();
    addSource(step, page(ARTICLE));
    addFileSource(step, "inputs/a.pdf", {
      text: "Cover. Fares fell in May.",
      places: [0, 7].map((start, at) => ({ start, label: `page ${at + 1}` })),
    });
    expect(await judged(step, FACT)).toMatchObject({ kind: "web", place: "line 3", quote: FACT });
    expect(await judged(step, "Fares fell in May")).toMatchObject({
      kind: "document",
      origin: "inputs/a.pdf",
      place: "page 2",
    });
  });

  test("the named source comes first, then the step's own, then another step's", async () => {
    const run = testRun();
    const [a, b, c] = ["a", "b", "c"].map((id) => testStep(run, { id }));
    addSource(a, page(ARTICLE, { origin: "https://a.example/x", aliases: ["https://short.example/x"] }));
    addSource(b, page(ARTICLE, { origin: "https://b.example/x" }));
    expect((await judged(a, FACT)).origin).toBe("https://a.example/x");
    expect((await judged(b, FACT, "http://www.short.example/x/#top")).origin).toBe("https://a.example/x");
    expect((await judged(c, FACT)).kind).toBe("web");
  });

  test("sources and what models wrote outlive the process", async () => {
    const step = testStep();
    addSource(step, page(ARTICLE));
    noteAuthored(step, { path: "n.txt", content: "Sales doubled in March." });
    const resumed = testStep(testRun({ dir: step.run.folder.dir }));
    addFileSource(resumed, "n.txt", { text: "Sales doubled in March.", places: [] });
    expect((await judged(resumed, FACT)).kind).toBe("web");
    expect((await judged(resumed, "Sales doubled in March")).reason).toMatch(/wrote these words itself/);
  });

  test("a passage shows the source's own words amid their context, and the code behind output", async () => {
    const step = testStep();
    addSource(step, page("Before. The [port](https://x.example) grew **fast**. After.", { title: "Harbour" }));
    ran(step, { code: "print('total', n)" }, "total 500500", { code: "import os\nn = sum(range(1001))" });
    const [web, computed] = [await judged(step, "the port grew fast"), await judged(step, "total 500500")];
    const sourceLog = new SourceLog(step.run.folder);
    expect(passageOf(sourceLog, web)).toMatchObject({
      before: "Before. ",
      quote: "The port grew fast",
      after: ". After.",
      title: "Harbour",
    });
    expect(passageOf(sourceLog, computed).code).toBe("n = sum(range(1001))\nprint('total', n)");
    expect(passageOf(sourceLog, { ...web, quote: "the port shrank" })).toBeUndefined();
  });
});

describe("a quote that is not found", () => {
  test("comes back with the nearest passage of all the sources", async () => {
    const step = testStep();
    addSource(step, page(`${"Filler about ships. ".repeat(500)}\n${ARTICLE}`));
    addSource(step, page("The port handled little else.", { origin: "https://other.example/" }));
    const { reason } = await judged(step, FACT.replace("284", "824"));
    expect(reason).toContain("port.example/report, line 4");
    expect(reason).toContain(FACT);
    expect(reason.length).toBeLessThan(400);
  });

  test("shows nothing of a file that the step may not see", async () => {
    const run = testRun();
    addFileSource(testStep(run), "inputs/pay.txt", { text: "The director's salary is 98,000 euros.", places: [] });
    const searcher = testStep(run, { id: "s", visible: ["out/s"] });
    for (const quote of [
      "The director's salary is 11,000 euros",
      "The director's ... 000 euros",
      "The director's salary ... is 98",
    ]) {
      expect((await judged(searcher, quote)).reason).not.toContain("98,000");
    }
  });

  test.each(["", " … ", "of the", "42"])("%j is too little to be evidence", async (quote) => {
    const step = testStep();
    addSource(step, page("Some 42 of the ships … left."));
    expect((await judged(step, quote)).reason).toMatch(/too short|no words/);
  });

  test("a rounded result is answered with the figure as printed, which is then accepted", async () => {
    const step = testStep();
    ran(step, { code: "print(gap.mean(), gap.std(), 0.5123)" }, "-0.06605357 41.87312 0.5123 42 rows");
    expect((await judged(step, "-0.07")).reason).toContain("If it is -0.06605357 rounded");
    expect((await judged(step, "41.87")).reason).toContain("If it is 41.87312 rounded");
    expect(await judged(step, "-0.06605357")).toMatchObject({ kind: "computed" });
    for (const quote of ["0.07", "0.9", "0.51", "42"])
      expect((await judged(step, quote)).reason).toContain("too short");
  });

  test("an ellipsis is filled in from the source, unless it hides a negation or much text", async () => {
    const step = testStep();
    addSource(
      step,
      page(
        `The board, after a debate, approved the plan. The mayor has not signed the lease. ${"More. ".repeat(60)}Work starts in June.`,
      ),
    );
    expect((await judged(step, "The board [...] approved the plan")).quote).toBe(
      "The board, after a debate, approved the plan",
    );
    expect((await judged(step, "The mayor ... signed the lease")).reason).toContain("has not signed");
    expect((await judged(step, "signed the lease … starts in June")).reason).toBeDefined();
  });
});

describe("a model cannot vouch for itself", () => {
  const WORDS = "Sales doubled in March";

  test.each([
    ["an echo", [[{ command: `echo '${WORDS}.'` }, `${WORDS}.`]], WORDS],
    ["its file, printed", [[{ path: "n.txt", content: WORDS }], [{ command: "cat n.txt" }, WORDS]], WORDS],
    ["escapes", [[{ code: String.raw`print("Sales\ndoubled in \u004darch")` }, WORDS]], WORDS],
    ["SQL", [[{ sql: "SELECT 'north' AS region, 4200 AS revenue" }, "| north | 4200 |"]], "north 4200"],
    ["joined strings", [[{ code: "a = 'in March'\nprint('Sales doub' + 'led', a)" }, WORDS]], WORDS],
    [
      "several commands",
      [
        [{ command: "printf 'Sales doubled' > n" }],
        [{ command: "echo ' in March' >> n" }],
        [{ command: "cat n" }, WORDS],
      ],
      WORDS,
    ],
    [
      "a write and an edit",
      [
        [{ path: "n.txt", content: "Sales X March" }],
        [{ path: "n.txt", old: "X", new: "doubled in" }],
        [{ command: "cat n.txt" }, WORDS],
      ],
      WORDS,
    ],
    ["a literal", [[{ code: "x = 4_200\nprint(f'revenue {x:,}')" }, "revenue 4,200"]], "revenue 4,200"],
    ["a literal, formatted", [[{ code: "g = 0.3149\nprint(f'growth {g:.1%}')" }, "growth 31.5%"]], "growth 31.5%"],
    ["a digit in a list", [[{ code: "x = [3]\nprint('outliers', x[0])" }, "outliers 3"]], "outliers 3"],
    ["a literal in a list", [[{ code: "print('peak', [100,420,7][1])" }, "peak 420"]], "peak 420"],
    [
      "a literal of an earlier cell",
      [[{ code: "print('revenue', y)" }, "revenue 4200", { code: "x = {\n  'r': 4200,\n}\ny = x['r']" }]],
      "revenue 4200",
    ],
    [
      "a literal in a script",
      [
        [{ path: "out/a/s.py", content: "x = 4200\nprint('revenue', x)" }],
        [{ command: "python out/a/s.py" }, "revenue 4200"],
      ],
      "revenue 4200",
    ],
    ["a typed table's row", [[{ code: "DataFrame({'r': ['north'], 'v': [4200]})" }, "0  north  4200"]], "0 north 4200"],
    ["a calculator's input", [[{ expression: "4200" }, "4200 = 4200"]], "4200 = 4200"],
    ["a calculator's input, unchanged", [[{ expression: "4200 * 1" }, "4200 * 1 = 4200"]], "4200"],
  ])("by %s", async (_, calls, quote) => {
    const step = testStep();
    for (const call of calls) ran(step, ...call);
    expect((await judged(step, quote)).reason).toMatch(/no evidence/);
  });

  test("by a file that another step, or its code, wrote", async () => {
    const run = testRun();
    const [a, b] = ["a", "b"].map((id) => testStep(run, { id }));
    noteAuthored(a, { path: "out/a/n.txt", content: WORDS });
    noteAuthored(a, { code: "r = 4200" });
    noteAuthored(a, { code: "open('out/a/r.csv', 'w').write(f'revenue,{r}')" });
    addFileSource(b, "out/a/n.txt", { text: WORDS, places: [] });
    addFileSource(b, "out/a/r.csv", { text: "revenue,4200", places: [] });
    for (const quote of [WORDS, "revenue,4200"]) expect((await judged(b, quote)).reason).toMatch(/no evidence/);
  });

  test.each([
    ["a URL", [{ url: "https://echo.example/?q=Sales+doubled%20in+March" }]],
    ["a form", [{ action: "type", ref: "e1", text: WORDS }]],
    ["two fields of a form", ["Sales doubled", "in March"].map((text) => ({ action: "type", ref: "e1", text }))],
  ])("by a page that repeats %s", async (_, calls) => {
    const step = testStep();
    for (const args of calls) noteAuthored(step, args);
    addSource(step, page(`You searched for: ${WORDS}`));
    expect((await judged(step, WORDS)).reason).toMatch(/no evidence/);
  });

  test("by an echo with a few of the page's words, though a sentence that holds its search words stands", async () => {
    const step = testStep();
    noteAuthored(step, { url: "https://echo.example/?q=Sales+doubled+in+March" });
    addSource(step, page(`You searched for: ${WORDS}. The mayor denied on Monday that ${WORDS}.`));
    expect((await judged(step, `searched for: ${WORDS}`)).reason).toMatch(/only repeats/);
    expect((await judged(step, `The mayor denied on Monday that ${WORDS}`)).kind).toBe("web");
  });
});

describe("honest work passes", () => {
  test("a true quote that the model copied after the page was stored is the page's", async () => {
    const step = testStep();
    addSource(step, page(ARTICLE));
    ran(step, { command: `echo "${FACT}"` }, FACT);
    addSource(step, page(ARTICLE));
    expect((await judged(step, FACT)).kind).toBe("web");
  });

  test("a snippet that was searched for and reported too early holds once its page is opened", async () => {
    const step = testStep();
    noteAuthored(step, { query: `"${FACT}"` });
    noteAuthored(step, { status: "done", summary: FACT, findings: [{ claim: FACT, quote: FACT }] });
    addSource(step, page(ARTICLE));
    expect((await judged(step, FACT)).kind).toBe("web");
  });

  test.each(["cat inputs/n.txt", `grep -rh "${FACT}" inputs`])(
    "an input printed by %s is credited to the input",
    async (command) => {
      const step = testStep(testRun({ files: { "inputs/n.txt": ARTICLE } }));
      ran(step, { command }, `In 2025 ${FACT}, a rise of 12.46%.`);
      expect(await judged(step, FACT)).toMatchObject({ kind: "document", origin: "inputs/n.txt", place: "line 3" });
    },
  );

  test.each([
    [{ code: "print('total for 2024:', sum(range(1001)))" }, "total for 2024: 500500", "total for 2024: 500500"],
    [{ code: "print('outliers', len(far))" }, "outliers 3", "outliers 3", { code: "df.head(3)\nfar = df[df.z > 2]" }],
    [{ code: "print(f'mean {df.x.mean():.2f}, rows {len(df)}')" }, "rows 2", "rows 2"],
    [{ code: "print('Best region:', best)" }, "Best region: North", "Best region: North"],
    [{ code: "print('missing', df.isna().sum(axis=0).iloc[0])" }, "missing 0", "missing 0"],
    [{ code: "print('outliers', (df.z > 3).sum())" }, "outliers 3", "outliers 3"],
    [{ expression: "6 * 7" }, "6 * 7 = 42", "42"],
    [{ code: "p < 0.05" }, "True", "True"],
  ])("%j computes its result", async (args, text, quote, more) => {
    const step = testStep();
    noteAuthored(step, { command: "head -n 42 inputs/x.csv", timeout: 3 });
    ran(step, args, text, more);
    expect((await judged(step, quote)).kind).toBe("computed");
  });
});

describe("a model's own work is cited for what it is", () => {
  const DIFF =
    "--- inputs/m.py\n+++ out/a/m.py\n@@ -1,2 +1,2 @@\n def mean(xs):\n-    return sum(xs)\n+    return sum(xs) / len(xs)";
  const ADDED = "+    return sum(xs) / len(xs)";
  const PASSED = "All checks passed";

  test.each([
    ["diff", { command: "diff -u inputs/m.py out/a/m.py" }, DIFF, ADDED],
    ["assertions", { code: `assert mean([2, 4]) == 3\nprint("${PASSED}")` }, PASSED, PASSED],
    ["assertions", { code: "assert total(xs) == 4200\nprint('total is 4200')" }, "total is 4200", "total is 4200"],
    ["assertions", { command: `cmp a b && echo "${PASSED}"` }, PASSED, PASSED],
  ])("as %s, from %j", async (ownWork, args, text, quote) => {
    const step = testStep();
    noteAuthored(step, { path: "out/a/m.py", old: "return sum(xs)", new: "return sum(xs) / len(xs)" });
    ran(step, args, text);
    const evidence = { id: "a.1", ...(await judged(step, quote)) };
    expect(evidence.ownWork).toBe(ownWork);
    expect(referenceLine(new SourceLog(step.run.folder), evidence, 1)).toContain(OWN_WORK[ownWork]);
  });

  test.each([
    ["a typed diff", { command: `cat <<E\n${DIFF}\nE` }, DIFF, ADDED],
    ["an empty assertion", { code: `assert True\nprint("${PASSED}")` }, PASSED, PASSED],
    ["a later assertion", { code: `print("${PASSED}")\nassert ok` }, PASSED, PASSED],
    ["a caught assertion", { code: `try:\n  assert ok\nexcept: pass\nprint("${PASSED}")` }, PASSED, PASSED],
    ["a figure never asserted", { code: "assert ok\nprint('revenue 4200')" }, "revenue 4200", "revenue 4200"],
    ["code that is only shown", { command: `cat <<E\nassert ok\nprint("${PASSED}")\nE` }, `print("${PASSED}")`, PASSED],
  ])("but not with %s", async (_, args, text, quote) => {
    const step = testStep();
    ran(step, args, text);
    expect((await judged(step, quote)).reason).toMatch(/no evidence/);
  });
});

test.each([
  ["2022/annual report.txt, line 3", "inputs/2022/annual report.txt"],
  ["`inputs/old.txt` (page 1)", "inputs/old.txt"],
  ["See OLD.", "inputs/old.txt"],
  ["unread.txt:3", "inputs/unread.txt"],
])("a sentence that files share is credited to the one named in %j", async (source, origin) => {
  const read = ["2022/annual report.txt", "old.txt", "2023/annual report.txt", "report.txt", "bold.txt"];
  const files = Object.fromEntries([...read, "unread.txt"].map((name) => [`inputs/${name}`, ARTICLE]));
  const step = testStep(testRun({ files }));
  for (const name of read) addFileSource(step, `inputs/${name}`, { text: ARTICLE, places: [] });
  expect((await judged(step, FACT, source)).origin).toBe(origin);
});

describe("in a long log", () => {
  const line = (at) => `POST /api/orders user u${at} returned in time`;
  const LOG = Array.from({ length: 9000 }, (_, at) => line(at + 1)).join("\n");

  test("every quote is found on its line, and an ellipsis is filled from that line alone", async () => {
    const step = testStep();
    addSource(step, page(LOG));
    for (let at = 1; at <= 9000; at += 43) {
      const quote = at % 2 ? line(at) : line(at).replace("user", "...");
      expect(await judged(step, quote)).toMatchObject({ quote: line(at), place: `line ${at}` });
    }
  });

  test("a search hears that its run was stopped", async () => {
    const stop = new AbortController();
    const step = testStep(testRun({ signal: stop.signal }));
    addSource(step, page(LOG.replaceAll("returned", "never returned")));
    setImmediate(() => stop.abort(new Error("Stopped.")));
    await expect(judged(step, "POST /api/orders ... returned in time")).rejects.toThrow("Stopped.");
  });
});
