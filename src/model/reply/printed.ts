import { isRecord } from "../../run/record.js";
import type { ToolSpec } from "../types.js";
import type { RawCall } from "../wire/types.js";
import { conformArguments, hasShape, propertiesOf, requiredOf, typesOf, unwrapped } from "./arguments.js";
import { type Found, findJson } from "./json.js";
import { inCommonTags, markupAt } from "./markup.js";

export interface Printed {
  /** The text that is left. */
  content: string;
  calls: RawCall[];
}

const TAGGED =
  /<(tool_call|function_call)>([\s\S]*?)(?:<\/\1>|(?=<\1>)|$)|<function=[\s\S]*?(?:<\/function>|$)|<invoke name=[\s\S]*?(?:<\/invoke>|$)/g;
/** The name, and then each argument, of a call in tags of its own, as the various chat templates spell them. */
const NAME_TAG = /^\s*(?:<function=|<invoke name="|(?=[\w.-]+\s*<arg_key>))([\w.-]+)"?>?/;
const ARGUMENT_TAG =
  /<(?:parameter=|parameter name="|arg_key>)([\w-]+)(?:<\/arg_key>\s*<arg_value)?"?(?: string="\w+")?>\n?([\s\S]*?)\n?<\/(?:parameter|arg_value)>/g;
/** A tool's name right before its arguments: `name(`, `name[ARGS]`, or a line with the name and then a fence. */
const NAME_BEFORE = /([\w-]+)[`*:]*\s*(?:\(|\[ARGS]|```\w*)?\s*$/;
const OPENS_AS_CALL = /^\s*(?:```\w*\s*)?\{\s*"name"\s*:\s*"([\w-]+)"\s*,\s*"arguments"\s*:\s*/;

/**
 * The calls that a model printed in its own reply. In a reply that is itself a document, JSON counts only if the reply
 * holds nothing else, and markup only outside code. Markup that cannot be read is still a call, so it is never text.
 */
export function printedCalls(text: string, tools: ToolSpec[], isDocument: boolean): Printed | undefined {
  // What follows a result that the model made up rests on nothing.
  const own = text.replace(/(?<=<\/tool_call>\s*)<tool_response>[\s\S]*/, "");
  const printed = tagged(inCommonTags(own), tools) ?? broken(own, tools) ?? untagged(own, tools);
  const at = markupAt(own);
  if (at < 0) return printed && !(isDocument && printed.content) ? printed : undefined;
  const markup = own.slice(at);
  const name = tools.find((tool) => markup.includes(tool.name))?.name ?? "";
  return printed ?? { content: own.slice(0, at).trim(), calls: [{ name, args: markup }] };
}

/** Whether a text is nothing but the JSON of a call, of whatever tool. */
export function isBareCall(text: string): boolean {
  const found = findJson(text);
  return found.some(({ value }) => namedCalls(value, false).length > 0) && textAround(text, found) === "";
}

function tagged(text: string, tools: ToolSpec[]): Printed | undefined {
  const calls: RawCall[] = [];
  const content = text.replace(TAGGED, (whole: string, _: string, inner: string | undefined) => {
    const inside = callsInTag(inner ?? whole, tools);
    calls.push(...inside);
    return inside.length ? "" : whole;
  });
  return calls.length ? { content: content.trim(), calls } : undefined;
}

/** In a tag, even an unknown tool or broken JSON is a call, so that the model is told what was wrong with it. */
function callsInTag(inner: string, tools: ToolSpec[]): RawCall[] {
  const [opening = "", name] = NAME_TAG.exec(inner) ?? [];
  if (name) {
    const rest = inner.slice(opening.length).replace(/<\/(function|invoke)>\s*$/, "");
    const pairs = [...rest.matchAll(ARGUMENT_TAG)];
    return [{ name, args: pairs.length ? Object.fromEntries(pairs.map(([, key, value]) => [key, value])) : rest }];
  }
  const found = findJson(inner);
  const named = /"name"\s*:\s*"([^"]+)"/.exec(inner)?.[1];
  if (found[0]?.start !== inner.search(/[[{]/)) return named ? [{ name: named, args: inner }] : [];
  const calls = found.flatMap(({ value }) => namedCalls(value, true));
  return calls.length ? calls : (untagged(inner, tools)?.calls ?? []);
}

/** A reply that opens as a call of an offered tool is one, so that the model is told what is wrong with its JSON. */
function broken(text: string, tools: ToolSpec[]): Printed | undefined {
  const [opening = "", name = ""] = OPENS_AS_CALL.exec(text) ?? [];
  if (!tools.some((tool) => tool.name === name) || findJson(text)[0]?.start === text.indexOf("{")) return undefined;
  return { content: "", calls: [{ name, args: text.slice(opening.length) }] };
}

function untagged(text: string, tools: ToolSpec[]): Printed | undefined {
  const offered = (name: string | undefined): boolean => tools.some((tool) => tool.name === name);
  const found = findJson(text);
  const named = found.flatMap((part) => {
    const before = NAME_BEFORE.exec(text.slice(Math.max(0, part.start - 90), part.start))?.[1];
    const own = namedCalls(part.value, false).filter(({ name }) => offered(name));
    const labelled = tools.filter(({ name }) => name === before);
    const calls = own.length ? own : bareCall(part.value, labelled);
    return calls.length ? [{ part, calls }] : [];
  });
  // Of several bare objects, the earlier ones are drafts or examples.
  const bare = found.map((part) => ({ part, calls: bareCall(part.value, tools) })).filter(({ calls }) => calls.length);
  const chosen = named.length ? named : bare.slice(-1);
  if (!chosen.length) return undefined;
  const parts = chosen.map(({ part }) => part);
  return { content: textAround(text, parts), calls: chosen.flatMap(({ calls }) => calls) };
}

function namedCalls(value: unknown, inTag: boolean): RawCall[] {
  if (Array.isArray(value)) return value.flatMap((item) => namedCalls(item, inTag));
  if (!isRecord(value)) return [];
  const inner = value.tool_calls ?? value.tool_call ?? value.function_call ?? value.function;
  if (typeof inner === "object") return namedCalls(inner, inTag);
  const { name = value.tool ?? value.tool_name ?? value.action ?? inner, ...rest } = value;
  const args = value.arguments ?? value.parameters ?? value.args ?? value.input ?? value.action_input;
  if (typeof name !== "string" || (args === undefined && !inTag && Object.keys(rest).length > 0)) return [];
  return [{ name, args: args ?? rest }];
}

/** Arguments with no name are a call if they fit exactly one tool. */
function bareCall(value: unknown, tools: ToolSpec[]): RawCall[] {
  const fitting = tools.flatMap(({ name, parameters }): RawCall[] => {
    const properties = propertiesOf(parameters);
    const lists = requiredOf(parameters).filter((key) => isListOfObjects(properties[key]));
    const given = Array.isArray(value) && lists[0] ? { [lists[0]]: value } : value;
    if (!isRecord(given) || !Object.keys(given).length) return [];
    const args = conformArguments(unwrapped(given, parameters), parameters);
    // A list of the right objects is sign enough. Otherwise a stray field shows that this is other JSON.
    const telling = lists.some((key) => Array.isArray(args[key]) && args[key].length > 0);
    const fits = hasShape(args, parameters) && (telling || Object.keys(args).every((key) => key in properties));
    return fits ? [{ name, args }] : [];
  });
  return fitting.length === 1 ? fitting : [];
}

function isListOfObjects(schema: unknown): boolean {
  return isRecord(schema) && typesOf(schema.items).includes("object");
}

function textAround(text: string, parts: Found[]): string {
  const pieces = [0, ...parts.map(({ end }) => end)].map((start, at) => text.slice(start, parts[at]?.start));
  return pieces
    .join("")
    .replace(/```\w*\s*```|\[TOOL_CALLS]|<\|python_tag\|>/g, "")
    .trim();
}
