import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { fileStep } from "./support.js";

test("files are listed with their sizes, without dot folders or loops", async () => {
  const { list, at } = fileStep({ "inputs/a.txt": "x".repeat(1500), "out/a/.results/long.txt": "x" });
  symlinkSync(at("."), at("out/loop"));
  expect(await list()).toBe(". holds 1 file, 1.5 kB.\ninputs/a.txt (1.5 kB)\nout/loop (not a file that can be read)");
  expect(await list({ path: "out/a" })).toBe("out/a holds no files.");
  await expect(list({ path: "nowhere" })).rejects.toThrow("does not exist");
});

test("a large folder is summed up, and its files come in pages", async () => {
  const { list } = fileStep(Object.fromEntries(Array.from({ length: 250 }, (_, n) => [`inputs/${1000 + n}.txt`, "x"])));
  expect(await list()).toBe(". holds 250 files, 250 bytes.\ninputs/ (250 files, 250 bytes)");
  expect(await list({ path: "inputs" })).toMatch(
    /1199\.txt \(1 byte\)\n\[50 more entries\. Go on with offset 200\. .*file_search\.\]$/,
  );
  expect(await list({ path: "inputs", offset: 200 })).toMatch(/bytes\.\ninputs\/1200\.txt[\s\S]*1249\.txt \(1 byte\)$/);
});

test("an offset past the last entry is refused, with the offsets that there are", async () => {
  const { list } = fileStep({ "a.txt": "x", "b.txt": "x" });
  await expect(list({ offset: 2 })).rejects.toThrow(/past the end.*below 2/);
});
