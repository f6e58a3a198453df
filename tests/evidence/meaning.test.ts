import { expect, test } from "vitest";
import { checkDraft } from "../../src/evidence/check.js";
import { citeDraft } from "../../src/evidence/cite.js";
import { evaluate } from "../../src/evidence/figures/formula.js";
import { page, runWith } from "./support.js";

const ROWS = [
  "| Net sales | $ 24,576 | $ 21,162 |",
  "| Inventory | 6,854 | 7,367 |",
  "| Gross margin | 41.5% | 39.0% |",
];
const filler = Array.from({ length: 200 }, (_, at) => `| Item ${"x".repeat(at % 7)} | ${at + 300}.5 | ${at + 900}.5 |`);
const TABLE = [
  "# Results",
  "",
  "Dollars in millions.",
  "",
  "| | 2023 | 2022 |",
  "|---|---|---|",
  ...filler,
  ...ROWS,
  "| Total assets | 51,000 | 48,200 |",
].join("\n");
const LEASE = "The lease began on 1 March 2021 and runs for 18 months. It covers Oslo, Riga, Kiel and Bergen.";
const ENTRIES = [...ROWS.map((row) => [page(TABLE), row]), LEASE];

async function reasonsFor(draft, parts) {
  const { run, evidence } = await runWith(ENTRIES, { settings: { checkClaims: "off" }, ...parts });
  return (await checkDraft(run, draft, evidence)).faults.map(({ reason }) => reason).join(" ");
}

test.for([
  "In 2023, net sales came to $24.6 billion [a.1].",
  "Net sales were $24,576 million and $21,162 million in 2023 and 2022, respectively [a.1].",
  "In 2023 net sales rose from $21,162 million to $24,576 million [a.1].",
  "Net sales were $24,576 million, up from 2022 [a.1].",
  "Net sales reached $24,576 million in 2023, against $21,162 million a year earlier [a.1].",
  "The 2022 figure of $21,162 million was passed in 2023 with $24,576 million [a.1].",
  "Between 2022 and 2023, inventory fell from $7,367 million to $6,854 million [a.2].",
  "Net sales grew 16.1% to $24,576 million in 2023 [a.1].",
  "Net sales rose by $3.4 billion, or 16%, from $21,162 million to $24,576 million [a.1].",
  "Inventory of $6,854 million was 27.9% of net sales of $24,576 million [a.2] [a.1].",
  "Revenue was 3.6 times inventory, at $24,576 million against $6,854 million [a.1] [a.2].",
  "Gross margin widened 2.5 points, from 39.0% to 41.5% [a.3].",
  "Gross margin rose 250 basis points, from 39.0% to 41.5% [a.3].",
  "Stock of $6,854 million is a small part of total assets [a.2].",
  "Within total assets, goods on hand were $6,854 million [a.2].",
  "Stock turned 3.46 times [=24576/((6854+7367)/2)] [a.1] [a.2]. A rate of 3.46 is low.",
  "## A slow 3.5 turns\n\nStock turned 3.46 times [=24576/((6854+7367)/2)] [a.1] [a.2].",
  'It is covered by "The Port Leases Act of the Baltic States" [a.4].',
  "Gross profit was $10.2 billion [=24576*41.5%] [a.1] [a.3].",
  "Stock lasts 102 days [=365*6.854/24.576] [a.1] [a.2].",
  "Net sales were $24.6 billion [a.1]. That 24.6 is a record [a.1].",
  "| | 2022 | 2023 | Change |\n|---|---|---|---|\n| Net sales [a.1] | 21,162 | 24,576 | +16.1% |",
  "Despite lower prices, net sales went from $21,162 million in 2022 to $24,576 million in 2023 [a.1].",
  "As costs fell, net sales came to $24,576 million in 2023, compared with $21,162 million in 2022 [a.1].",
  "Higher net sales lifted stock to $6,854 million [a.2].",
  "In 2023 net sales passed their old record of $21,162 million [a.1].",
  "Inventory fell to $6,854 million in 2023 [a.2].",
  "Inventory of $6,854 million was 27.9% of net sales in 2023 [a.1] [a.2].",
  "Net sales grew 16.1% [a.1]. Growth of 16.1% is rare.",
  "3M's net sales were $24,576 million [a.1].",
  "The lease ended on 1 September 2022, and covers 4 ports [a.4].",
  String.raw`The rate is $r = \sqrt[3]{A/P} - 17$, and net sales were $24,576 million [a.1].`,
])("a true claim passes: %s", async (draft) => expect(await reasonsFor(draft)).toBe(""));

test.for([
  ["Net sales were $21,162 million in 2023 [a.1].", /figure for 2022, not 2023, which has \$ 24,576/],
  ["In fiscal 2022, net sales totalled $24.6 billion [a.1].", /for 2023, not 2022/],
  ["2022 net sales: $24,576 million [a.1].", /for 2023, not 2022/],
  ["At December 31, 2023 the firm held inventory of $7,367 million [a.2].", /for 2022, not 2023/],
  ["Net sales were $21,162 million and $24,576 million in 2023 and 2022, respectively [a.1].", /not 2023.*not 2022/],
  ["| | 2022 | 2023 |\n|---|---|---|\n| Net sales [a.1] | 24,576 | 21,162 |", /not 2022.*not 2023/],
  ["Total assets stood at $6,854 million in 2023 [a.2].", /row “Inventory”, while “Total assets” has 51,000/],
  ["The firm reported $6,854 million of total assets [a.2].", /row “Inventory”/],
  ["Net sales were $24,576 thousand [a.1].", /wrong scale, since the table says “Dollars in millions”/],
  ["Net sales were $24.6 trillion [a.1].", /wrong scale, since the table says “Dollars in millions”/],
  ["Net sales grew 16.1% [a.1]. Inventory grew 16.1% [a.2].", /^16.1% is not in the quotes/],
  ["Net sales grew 16.1% [a.1]. Then they fell 16.1%.", /^16.1% is in no evidence/],
  ["Net sales fell 16.1% [=(24576-21162)/21162] [a.1].", /the other way than “fell”/],
  ["Stock rose 7.0% [=(6854-7367)/7367] [a.2].", /the other way than “rose”/],
  ["Net sales were $24,576 million [=24576] in 2022 [a.1].", /for 2023, not 2022/],
  ["Profit was $9,000 million [=9*1000] [a.1].", /no figure of the evidence/],
  ["Inventory rose to $6,854 million in 2023 [a.2].", /“rose” does not fit the table, which has 7,367/],
  ["Net sales were lower at $24,576 million in 2023 than at $21,162 million in 2022 [a.1].", /“lower” does not fit/],
  ["Inventory was €6,854 million [a.2].", /is in \$ in the source/],
  ["Net sales were €24,576 million [a.1].", /is in \$ in the source/],
  ["Net sales declined to $24,576 million from $21,162 million [a.1].", /“declined” does not fit a rise/],
  ["Inventory was $6,854 million in 2023, up from $7,367 million [a.2].", /“up” does not fit a fall/],
  ["Net sales fell 16.1% in 2023 [a.1].", /the other way than “fell” says/],
  ["Net sales rose 13.9%, from $21,162 million to $24,576 million [a.1].", /13.9% is not in/],
  ["Stock turned 3.64 times [=24576/((6854+7367)/2)] [a.1] [a.2].", /formula, which gives 3.456/],
  ["Stock turned 3.59 times [=25476/((6854+7367)/2)] [a.1] [a.2].", /formula with 25476/],
  ["Stock fell $513 billion [=7367-6854] [a.2].", /does not follow from its formula/],
  ["Stock is 5 [=process.exit(1)] [a.2].", /not plain arithmetic/],
  ["The lease ended on 1 October 2022 [a.4].", /is not in/],
])("a false claim is named for what is wrong: %s", async ([draft, reason]) => {
  expect(await reasonsFor(draft)).toMatch(reason);
});

test("a part of a fiscal year may end in the calendar year before", async () => {
  const headings = ["Three", "Six"].flatMap((n) => [2023, 2022].map((year) => `${n} Months Ended July 29, ${year}`));
  const row = "| Revenue | 9,583 | 10,329 | 19,050 | 20,976 |";
  const { run, evidence } = await runWith([
    [page(`| | ${headings.join(" | ")} |\n|---|---|---|---|---|\n${row}`), row],
  ]);
  const reasons = async (years) => {
    const draft = `| | ${years} |\n|---|---|---|\n| Revenue [a.1] | 19,050 | 20,976 |`;
    return (await checkDraft(run, draft, evidence)).faults.map(({ reason }) => reason);
  };
  expect(await reasons("H1 FY24 | H1 FY23")).toEqual([]);
  expect(await reasons("H1 2022 | H1 2023")).toEqual([
    "19,050 is the table's figure for 2023, not 2022.",
    "20,976 is the table's figure for 2022, not 2023.",
  ]);
});

test("rows of years are no headings, and a unit in brackets stays whole", async () => {
  const unit = "($ and shares in millions, except per share amounts)";
  const rows = [..."ABCDEF"].map((name, at) => `| ${name} | ${2020 + at} | ${name === "D" ? "(5)" : 2030} |`);
  const source = `Patents ${unit}:\n\n| Product | US | Japan |\n|---|---|---|\n${rows.join("\n")}`;
  const { evidence } = await runWith([[page(source), rows[5]]]);
  expect(evidence[0].context).toBe(`${unit}; columns: Product | US | Japan`);
});

test("a repeated amount keeps its currency", async () => {
  const first = "Net sales were $24.6 billion [a.1].";
  expect(await reasonsFor(`${first} That is $24.6 billion in all.`)).toBe("");
  expect(await reasonsFor(`${first} That is €24.6 billion in all [a.1].`)).toContain("24.6 billion");
});

test("a number of the goal may stand in a cited sentence, but proves nothing", async () => {
  const parts = { goal: "Over a 36-month horizon, did sales grow 45%?" };
  expect(await reasonsFor("Over the 36-month horizon, start from sales of $24,576 million [a.1].", parts)).toBe("");
  expect(await reasonsFor("Sales grew 45% [a.1].", parts)).toMatch(/45%/);
});

test("a row's evidence and its reference have its section, unit and headings, from far above", async () => {
  const { run, evidence } = await runWith(ENTRIES);
  expect(evidence[0].context).toBe("Results; Dollars in millions; columns: | 2023 | 2022");
  expect((await citeDraft(run, "Sales rose [a.1].", evidence)).references).toMatch(
    /in millions.*2023.*2022.*Net sales/,
  );
});

test("a formula is published so that Markdown leaves it alone", async () => {
  const { run, evidence } = await runWith(ENTRIES);
  const { body } = await citeDraft(run, "It is 98,304 [=2*24576*2] [a.1].", evidence);
  expect(body).toBe("It is 98,304 [=2×24576×2] [1].");
});

test.for([
  ["2+3*4", 14],
  ["-2^2", -4],
  ["(1,000 − 250) ÷ 5", 150],
  ["2^3^2", 512],
  ["sqrt(16)/8-1-1", -1.5],
  ["$200×5%", 10],
  ["1/0", undefined],
  ["2 3", undefined],
  ["(2", undefined],
  ["sqrt 4", undefined],
])("the formula %s", ([expression, value]) => expect(evaluate(expression)?.value).toBe(value));

test("a model's number is a name, and no amount that could fall", async () => {
  const table = "| | 737 | 787 |\n|---|---|---|\n| 2018 | 580 | 145 |\n| 2022 | 387 | 31 |";
  const stock = "We hold 250 aircraft of the 737 program.";
  const entries = [[page(table), "| 2018 | 580 | 145 |\n| 2022 | 387 | 31 |"], stock];
  const { run, evidence } = await runWith(entries, { settings: { checkClaims: "off" } });
  const draft =
    "The 737 fell from 580 to 387, and the 787 from 145 to 31 [a.1]. It holds 250 737s [a.2]. The 747 is gone [a.1].";
  const { faults } = await checkDraft(run, draft, evidence);
  expect(faults.map(({ reason }) => reason)).toEqual(["747 is not in the quotes cited with it."]);
});

test("output takes the unit of the table that its code's figures are from, and a late table its document's", async () => {
  const debt = "| Debt | $5,128 | $4,306 |";
  const notes = `Notes (Dollars in millions)\n\n${"Some words. ".repeat(300)}See (b).\n\n| | 2023 | 2024 |\n|---|---|---|\n${debt}`;
  const output = { kind: "computed", origin: "print('due', 5128 + 4306)", text: "due 9434" };
  const { run, evidence } = await runWith(
    [
      [page(notes), debt],
      [output, "due 9434"],
    ],
    { settings: { checkClaims: "off" } },
  );
  const draft = "It owes $5.1 billion [a.1], and $9.4 billion in all [a.2]. That is $9,434 thousand [a.2].";
  const { faults } = await checkDraft(run, draft, evidence);
  expect(faults.map(({ reason }) => reason)).toEqual([expect.stringMatching(/^9,434 thousand has .*scale/)]);
});

test("a segment's row, a rate of growth and a short fiscal year raise no alarm", async () => {
  const rows = "| Adjusted EBIT by segment | | |\n| Flexibles | 1,429 | 1,517 |\n| Adjusted EBIT | 1,608 | 1,701 |";
  const entries = [[page(`| | 2023 | 2022 |\n|---|---|---|\n${rows}`), rows], "Sales growth FY22 13.1%, FY23 1.0%"];
  const { run, evidence } = await runWith(entries, { settings: { checkClaims: "off" } });
  const draft = "Adjusted EBIT fell to 1,429 from 1,517 [a.1]. Growth slowed from 13.1% in FY22 to 1.0% in FY23 [a.2].";
  expect((await checkDraft(run, draft, evidence)).faults).toEqual([]);
});

test.for([
  ["Europe grew 10.1% in 2023 [a.1].", /^$/],
  ["Europe had sales of 765 in 2023 [a.1].", /column “Asia”, while “Europe” has 1,694/],
  ["Revenue rose 5.1% quarter on quarter [a.2].", /^$/],
  ["Revenue was 874.2 in the third quarter of 2024 [a.2].", /for Q2, not Q3/],
  ["The net income of the firm was 12.6 in Q2 2024 [a.2].", /is a loss in the source/],
  ["It made a net loss of 12.6 in Q2 2024 [a.2].", /^$/],
  ["It made a net loss of 45.7 in Q3 2024 [a.2].", /is no loss in the source/],
])("tables of years in rows, of quarters and of losses are read as such: %s", async ([draft, expected]) => {
  const regions = "| Year | Europe | Asia |\n|---|---|---|\n| 2022 | 1,538 | 812 |\n| 2023 | 1,694 | 765 |";
  const quarters =
    "| | Q3 2024 | Q2 2024 |\n|---|---|---|\n| Revenue | 918.4 | 874.2 |\n| Net income (loss) | 45.7 | (12.6) |";
  const { run, evidence } = await runWith([regions, quarters], { settings: { checkClaims: "off" } });
  expect((await checkDraft(run, draft, evidence)).faults.map(({ reason }) => reason).join(" ")).toMatch(expected);
});

test("a short heading is a claim if it has a verb", async () => {
  const { run, evidence } = await runWith([LEASE], { settings: { checkClaims: "off" } });
  const { unchecked } = await checkDraft(run, "## The lease\n\n## Acme is bankrupt\n\n**Labor.** It ended.", evidence);
  expect(unchecked.map(({ text }) => text)).toEqual(["Acme is bankrupt", "It ended."]);
});

test("a row is cited where it stands whole, not where another row ends with it", async () => {
  const text =
    "| | Europe | Asia |\n|---|---|---|\n| Total revenues | 812 | 765 |\n\n| | 2023 | 2022 |\n|---|---|---|\n| Revenues | 812 | 765 |";
  const { run, evidence } = await runWith([[page(text), "| Revenues | 812 | 765 |"]], {
    settings: { checkClaims: "off" },
  });
  expect(evidence[0]).toMatchObject({ place: "line 7", context: "columns: | 2023 | 2022" });
  expect((await checkDraft(run, "Revenues were 765 in 2023 [a.1].", evidence)).faults[0].reason).toMatch(/for 2022/);
});

test("an amount that looks like a year is an operand, and a result", async () => {
  const text =
    "| | 2018 | 2017 |\n|---|---|---|\n| Cash flow | 3,685 | 3,346 |\n| Capex | (1,722) | (1,739) |\n| Tax | 15,322 | 9 |";
  const rows = text.split("\n").slice(2);
  const { run, evidence } = await runWith(
    rows.map((row) => [page(text), row]),
    { settings: { checkClaims: "off" } },
  );
  const faultsOf = async (row) =>
    (await checkDraft(run, `| Report | From | Less | Left |\n|---|---|---|---|\n| Acme 2018 | ${row} |`, evidence))
      .faults;
  expect(await faultsOf("15322 [a.3] | 1722 [a.2] | 13600")).toEqual([]);
  expect(await faultsOf("3685 [a.1] | 1722 [a.2] | 1963")).toEqual([]);
  expect(await faultsOf("15322 [a.3] | 1722 [a.2] | 13700")).toHaveLength(1);
});

test.for([
  ["Amounts are in US$ millions. Buybacks were 3412 [a.1].", "3412"],
  ["Inventories were 2213 [a.2].", "2213"],
  ["Buybacks were 3412 [a.1].", undefined],
  ["Amounts are in US$ millions. Buybacks were 3450 [a.1].", undefined],
  ["Inventories were 2317 [a.2].", undefined],
])("in %j, the checker may clear %s", async ([draft, left]) => {
  const rows = ["| Buybacks | 3,412,033 | 5 |", "| Raw | 992 | 1,114 |\n| Finished | 1,221 | 1,325 |"];
  const text = `In thousands.\n\n| | 2023 | 2022 |\n|---|---|---|\n${rows.join("\n")}`;
  const { run, evidence } = await runWith(
    rows.map((row) => [page(text), row]),
    { settings: { checkClaims: "off" } },
  );
  const { faults, unchecked } = await checkDraft(run, draft, evidence);
  expect([faults.length, unchecked.flatMap(({ unprinted }) => unprinted)[0]]).toEqual([1, left]);
});

test("an amount that looks like a year gives itself no period", async () => {
  const text = "| | 2019 | 2018 |\n|---|---|---|\n| Dividends | (1,953) | (3,183) |";
  const { run, evidence } = await runWith([[page(text), "| Dividends | (1,953) | (3,183) |"]], {
    settings: { checkClaims: "off" },
  });
  for (const draft of [
    "| Item | Paid |\n|---|---|\n| Dividends | 1953 [a.1] |",
    "Dividends of 1953 were paid in 2019 [a.1].",
  ])
    expect((await checkDraft(run, draft, evidence)).faults).toEqual([]);
});

test("a number that its source uses as a name, or that counts the only thing, is left to the checker", async () => {
  const quote = "The rate will rise to 38 a month.";
  const entries = [[page(`The 737 program goes on. We sold 640 parts. ${quote}`), quote], "Drugs is the only segment."];
  const { run, evidence } = await runWith(entries, { settings: { checkClaims: "off" } });
  const draft = "737: it rises to 38 [a.1].\n\n640: it rises to 38 [a.1].\n\nSegments: 1 [a.2].\n\nSegments: 2 [a.2].";
  const { faults } = await checkDraft(run, draft, evidence);
  expect(faults.map(({ mayBeOwn }) => mayBeOwn)).toEqual(["737", undefined, "1", undefined]);
});

test("a formula may count from a year of its quote", async () => {
  const entries = ["We have been its auditor since 1975, and signed this in 2023."];
  const { run, evidence } = await runWith(entries, { settings: { checkClaims: "off" } });
  const draft = "Twice its tenure is 96 [=2*(2023-1975)] [a.1]. Thrice is 141 [=3*(2023-1976)] [a.1].";
  const { faults } = await checkDraft(run, draft, evidence);
  expect(faults.map(({ reason }) => reason)).toEqual([expect.stringMatching(/^141 has a formula with 1976/)]);
});
