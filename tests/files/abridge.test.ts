import { expect, test } from "vitest";
import { abridged } from "../../src/files/abridge.js";

const HEAD = "Accounts\n\n| (Millions) | 2023 |\n| --- | --- |\n";
const filler = (count) => Array.from({ length: count }, (_, at) => `| Other item | ${at} |`);
const table = (...rows) => `${HEAD}${rows.flat().join("\n")}\n\nA note.`;

test("a long table keeps the rows asked for with their labels and sums, and counts the others", () => {
  const long = table(filler(3), "| Current assets: |  |", filler(2), "| Inventories | 7 |", "|  | 19 |", filler(9));
  expect(abridged(long, "inventory of other items")).toBe(
    table(
      filler(1),
      "[… 2 more]",
      "| Current assets: |  |",
      "[… 2 more]",
      "| Inventories | 7 |",
      "|  | 19 |",
      "[… 9 more]",
    ),
  );
});

test("the rows under a label that is asked for stay with it", () => {
  const wanted = ["| Earnings per share: |  |", "| Basic | 4 |", "| Diluted | 3 |"];
  expect(abridged(table(filler(12), wanted), "earnings")).toBe(table(filler(1), "[… 11 more]", wanted));
});

test("a number picks out its row, and a row of other years stays above it", () => {
  const routes = (from) => Array.from({ length: 8 }, (_, at) => `| Route ${from + at} | 90 |`);
  expect(abridged(table(routes(1), "|  | 2021 |", routes(11)), "route 14")).toBe(
    table("| Route 1 | 90 |", "[… 7 more]", "|  | 2021 |", "[… 3 more]", "| Route 14 | 90 |", "[… 4 more]"),
  );
});

test.for([
  ["is short", table("| Inventories | 7 |", filler(11))],
  ["has no row that is asked for", table(filler(30))],
])("a table that %s is shown whole", ([, text]) => {
  expect(abridged(text, "inventories")).toBe(text);
});
