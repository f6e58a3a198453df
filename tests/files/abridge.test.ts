import { expect, test } from "vitest";
import { abridged } from "../../src/files/abridge.js";

const HEAD = "Accounts\n\n| (Millions) | 2023 |\n| --- | --- |\n";
const filler = (count) => Array.from({ length: count }, (_, at) => `| Other item | ${at} |`);
const table = (...rows) => `${HEAD}${rows.flat().join("\n")}\n\nA note.`;

test("a long table keeps the rows asked for with their labels and sums, and counts the others", () => {
  const long = table(filler(3), "| Current assets: |  |", filler(2), "| Inventories | 7 |", "|  | 19 |", filler(9));
  expect(abridged(long, "inventory of other items")).toBe(
    table("[… 3 more]", "| Current assets: |  |", "[… 2 more]", "| Inventories | 7 |", "|  | 19 |", "[… 9 more]"),
  );
});

test("the rows under a label that is asked for stay with it", () => {
  const wanted = ["| Earnings per share: |  |", "| Basic | 4 |", "| Diluted | 3 |"];
  expect(abridged(table(filler(12), wanted), "earnings")).toBe(table("[… 12 more]", wanted));
});

test.for([
  ["is short", table("| Inventories | 7 |", filler(11))],
  ["has no row that is asked for", table(filler(30))],
])("a table that %s is shown whole", ([, text]) => {
  expect(abridged(text, "inventories")).toBe(text);
});
