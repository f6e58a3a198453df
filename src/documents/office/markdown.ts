import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { type Format, initSync, toMarkdownBytes } from "@firecrawl/anydoc-wasm";
import { codeOf, messageOf } from "../../run/errors.js";
import { type Input, LOCKED } from "../reader.js";
import { Unreadable } from "../types.js";

const WASM = createRequire(import.meta.url).resolve("@firecrawl/anydoc-wasm/anydoc_wasm_bg.wasm");
initSync({ module: readFileSync(WASM) });

/** The body of a text document or a presentation, with its tables, lists, footnotes and formulas. */
export function officeMarkdown({ name, bytes }: Input, format?: Format): string {
  try {
    return toMarkdownBytes(bytes, format)
      .replace(/<a id="[^"]*"><\/a>/g, "")
      .trim();
  } catch (error) {
    if (codeOf(error) === "encrypted") throw new Unreadable(name, LOCKED);
    if (codeOf(error) === "resourceLimit")
      throw new Unreadable(name, `it is past a limit (${messageOf(error)}). Split it.`);
    throw error;
  }
}
