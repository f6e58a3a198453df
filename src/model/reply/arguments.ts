import { messageOf } from "../../run/errors.js";
import { isRecord } from "../../run/record.js";
import type { JsonSchema } from "../types.js";
import { parseLooseJson } from "./json.js";

/** A call's arguments as an object, decoded as often as they were encoded, or why they are none. */
export function decodeArguments(given: unknown): Record<string, unknown> | string {
  if (given === undefined || given === null) return {};
  if (isRecord(given)) return given;
  if (typeof given !== "string") return `they are ${Array.isArray(given) ? "a list" : `a ${typeof given}`}`;
  const text = given.trim().replace(/^```\w*\s([\s\S]*)```$/, "$1");
  if (!text) return {};
  try {
    const loose = parseLooseJson(text);
    return decodeArguments(loose === undefined ? JSON.parse(text) : loose);
  } catch (error) {
    return messageOf(error);
  }
}

/** Arguments out of a wrapper that the schema has no place for, as in `{ "plan": … }` or `{ "arguments": … }`. */
export function unwrapped(args: Record<string, unknown>, schema: JsonSchema): Record<string, unknown> {
  const properties = propertiesOf(schema);
  const [[key = "", value] = [], ...others] = Object.entries(args);
  const inner = others.length || key in properties ? undefined : decodeArguments(value);
  return isRecord(inner) && Object.keys(inner).some((name) => name in properties) ? inner : args;
}

/** Reads arguments as their schema wants them. What cannot be read so is left for validation to name. */
export function conformArguments(args: Record<string, unknown>, schema: JsonSchema): Record<string, unknown> {
  const [properties, required] = [propertiesOf(schema), requiredOf(schema)];
  const given = Object.entries(args).filter(
    ([name, value]) => value !== null || required.includes(name) || typesOf(properties[name]).includes("null"),
  );
  return Object.fromEntries(given.map(([name, value]) => [name, conform(value, properties[name])]));
}

function conform(value: unknown, schema: unknown): unknown {
  if (!isRecord(schema)) return value;
  const types = typesOf(schema);
  if (typeof value === "string") {
    const decoded = types.length === 1 && types[0] === "string" ? undefined : parseLooseJson(value);
    const wanted = types.includes(typeOf(decoded)) && (typeof decoded === "object" || !types.includes("string"));
    if (wanted && decoded !== null) return conform(decoded, schema);
  }
  if (Array.isArray(value)) return value.map((item) => conform(item, schema.items));
  if (types.length && !types.includes(typeOf(value))) {
    if (typeof value === "number" && types.includes("string")) return String(value);
    const isOneItem =
      typesOf(schema.items).includes(typeOf(value)) && !/^\s*(\[|$)/.test(typeof value === "string" ? value : "x");
    if (isOneItem) return [conform(value, schema.items)];
  }
  return isRecord(value) ? conformArguments(value, schema) : value;
}

/** Whether a value has a schema's shape. Inner objects may lack a few fields, so that the mistake can be named. */
export function hasShape(value: unknown, schema: unknown, isInner = false): boolean {
  if (!isRecord(schema)) return true;
  const types = typesOf(schema);
  if (types.length && !types.includes(typeOf(value))) return false;
  // One item of the right shape tells what the list is. Validation then names the others.
  if (Array.isArray(value)) return !value.length || value.some((item) => hasShape(item, schema.items, true));
  if (!isRecord(value)) return true;
  const [properties, required] = [propertiesOf(schema), requiredOf(schema)];
  const present = required.filter((name) => name in value).length;
  if (isInner) return present * 2 > required.length || required.length === 0;
  return (
    present === required.length && Object.entries(value).every(([name, item]) => hasShape(item, properties[name], true))
  );
}

export function propertiesOf(schema: JsonSchema): Record<string, unknown> {
  return isRecord(schema.properties) ? schema.properties : {};
}

export function requiredOf(schema: JsonSchema): string[] {
  return Array.isArray(schema.required) ? schema.required : [];
}

export function typesOf(schema: unknown): string[] {
  if (!isRecord(schema)) return [];
  if (Array.isArray(schema.anyOf)) return schema.anyOf.flatMap(typesOf);
  return [schema.type ?? []].flat().map((type) => (type === "integer" ? "number" : String(type)));
}

function typeOf(value: unknown): string {
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : typeof value;
}
