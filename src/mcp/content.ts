import { isDeepStrictEqual } from "node:util";
import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/sdk/types.js";
import { parsed } from "../run/folder.js";
import { mapStrings } from "../run/record.js";

/** Structured content must be an object, so servers put any other value under one of these names. */
const WRAPPERS = ["result", "content"];

/** What an MCP tool returned, as text. A part that is not text is replaced by a note that says so. */
export function textOfResult({ content, structuredContent }: CallToolResult, redact: (text: string) => string): string {
  const parts = content.map(textOfBlock);
  if (structuredContent && !isRepeated(structuredContent, parts)) {
    const afterText = content.findLastIndex(({ type }) => type === "text") + 1;
    // Redact before stringifying, since a secret that is escaped twice would no longer match.
    parts.splice(afterText, 0, JSON.stringify(mapStrings(structuredContent, redact)));
  }
  return redact(parts.join("\n"));
}

/** Whether the parts hold this data already: as JSON in any layout, or as the value or the list that it wraps. */
function isRepeated(data: Record<string, unknown>, parts: string[]): boolean {
  const values = parts.map(jsonOrText);
  const wrapped = [...parts, ...values, parts, values].flatMap((value) => WRAPPERS.map((name) => ({ [name]: value })));
  return parts.length > 0 && [...values, ...wrapped].some((value) => isDeepStrictEqual(value, data));
}

function jsonOrText(text: string): unknown {
  const value = parsed(text);
  return value === undefined ? text : value;
}

function textOfBlock(block: ContentBlock): string {
  if (block.type === "text") return block.text;
  if (block.type === "resource_link") return `${block.name}: ${block.uri}`;
  if (block.type === "resource" && "text" in block.resource) return block.resource.text;
  return `[${block.type === "resource" ? block.resource.uri : block.mimeType} left out: it is not text]`;
}
