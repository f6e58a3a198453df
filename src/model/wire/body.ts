import { isRecord } from "../../run/record.js";
import type { Memory } from "../memory.js";
import type { Endpoint } from "../targets.js";
import type { Message, SentRequest } from "../types.js";
import { contentOf, toDefinition, toLangChain } from "./langchain.js";
import type { Exchange } from "./types.js";

type Body = Record<string, unknown>;

const CARRIED = ["reasoning_content", "reasoning_details", "extra_content"];

/** A chat request, with what the provider needs back and without what the endpoint refuses. */
export function chatBody(endpoint: Endpoint, memory: Memory, { request, limit }: Exchange): Body {
  const { refused } = memory;
  const bounds = endpoint.vendor ? ["max_completion_tokens", "max_tokens"] : ["max_tokens", "max_completion_tokens"];
  const bound = bounds.find((name) => !refused.has(name));
  return without(refused, {
    model: endpoint.name,
    messages: request.messages.map((message) => chatMessage(message, memory)),
    tools: pruned(request.tools?.map(toDefinition), refused),
    ...callRules(request, memory),
    reasoning_effort: endpoint.effort,
    ...(bound && { [bound]: limit }),
    stream: true,
    stream_options: refused.has("stream") ? undefined : { include_usage: true },
  });
}

/** The endpoint is asked to store nothing, so reasoning travels back and forth sealed. */
export async function responsesBody(
  endpoint: Endpoint,
  { refused }: Memory,
  { request, limit }: Exchange,
): Promise<Body> {
  const { convertMessagesToResponsesInput } = await import("@langchain/openai");
  const messages = request.messages.map(toLangChain);
  // This API takes a schema as strict unless told otherwise, and then every argument as required.
  const tools = request.tools?.map((tool) => ({ type: "function", ...toDefinition(tool).function, strict: false }));
  return without(refused, {
    model: endpoint.name,
    input: convertMessagesToResponsesInput({ messages, zdrEnabled: true, model: endpoint.name }),
    tools: pruned(tools, refused),
    tool_choice: request.tools && request.mustCall ? "required" : undefined,
    parallel_tool_calls: request.tools && request.oneCall ? false : undefined,
    reasoning: endpoint.effort && { effort: endpoint.effort },
    max_output_tokens: limit,
    store: false,
    include: ["reasoning.encrypted_content"],
    stream: true,
  });
}

/**
 * A small model is not sent `tool_choice`: it often prints its call as text, and llama.cpp's server then lets it never
 * stop. Once it has failed to call, a schema holds its whole reply to one call, which is read like any printed one.
 */
function callRules({ tools, mustCall, oneCall, strict }: SentRequest, { needs, refused }: Memory): Body {
  if (!tools || !mustCall) return {};
  if (!oneCall) return { tool_choice: "required" };
  if (refused.has("response_format") || !(strict || needs.has("call-schema"))) return { parallel_tool_calls: false };
  const anyOf = tools.map(({ name, parameters }) => ({
    type: "object",
    properties: { name: { enum: [name] }, arguments: parameters },
    required: ["name", "arguments"],
    additionalProperties: false,
  }));
  return { response_format: { type: "json_schema", json_schema: { name: "call", schema: { anyOf } } } };
}

function chatMessage(message: Message, { refused, needs }: Memory): Body {
  const { role } = message;
  if (role === "tool") return { role, content: contentOf(message), tool_call_id: message.call };
  if (role !== "assistant") return { role, content: contentOf(message) };
  const carried = (carry: Body = {}): Body =>
    without(refused, Object.fromEntries(CARRIED.flatMap((name) => (name in carry ? [[name, carry[name]]] : []))));
  const calls = message.calls.map(({ id, name, args, carry }) => ({
    id,
    type: "function",
    function: { name, arguments: JSON.stringify(args) },
    ...carried(carry),
  }));
  return {
    role,
    content: contentOf(message),
    ...(calls.length > 0 && { tool_calls: calls }),
    ...(needs.has("reasoning-field") && { reasoning_content: "" }),
    ...carried(message.carry),
  };
}

function without(refused: Set<string>, fields: Body): Body {
  return Object.fromEntries(Object.entries(fields).filter(([name]) => !refused.has(name)));
}

/** Takes refused keywords out of tool schemas. The keys of `properties` are arguments' names, and stay. */
function pruned(value: unknown, refused: Set<string>, areNames = false): unknown {
  if (refused.size && Array.isArray(value)) return value.map((item) => pruned(item, refused));
  if (!refused.size || !isRecord(value)) return value;
  const kept = Object.entries(areNames ? value : without(refused, value));
  return Object.fromEntries(kept.map(([key, item]) => [key, pruned(item, refused, !areNames && key === "properties")]));
}
