import { createHash, type Hash } from "node:crypto";
import { isRecord } from "../run/record.js";
import type { Message, Reply, ToolSpec } from "./types.js";

/**
 * Claude and OpenAI's newer models sign their thinking together with all that came before it. After any change there,
 * Claude refuses the request and OpenAI drops the thinking without a word. So a reply notes what it followed, and its
 * thinking goes back only after exactly that.
 */
export function withValidThinking(messages: Message[], tools: ToolSpec[] = []): Message[] {
  if (!messages.some(hasThinking)) return messages;
  const prefix = prefixOf(tools);
  return messages.map((message) => {
    const isBroken = message.role === "assistant" && message.follows !== digestOf(prefix);
    const sent = isBroken ? withoutThinking(message) : message;
    prefix.update(JSON.stringify(sent));
    return sent;
  });
}

/** The reply with a note of what it followed, if it holds signed thinking. */
export function following(reply: Reply, messages: Message[], tools: ToolSpec[] = []): Reply {
  return hasThinking(reply) ? { ...reply, follows: digestOf(prefixOf(tools, messages)) } : reply;
}

export function hasThinking(message: Message): boolean {
  if (message.role !== "assistant" || !message.carry) return false;
  const { blocks, reasoning, reasoning_details, items } = message.carry;
  return Boolean(blocks || reasoning) || listOf(reasoning_details).some(isSigned) || listOf(items).some(isReasoning);
}

/** Plain reasoning and Gemini's signatures stay: they are bound to nothing, and their providers insist on them. */
export function withoutThinking(message: Message): Message {
  if (message.role !== "assistant" || !hasThinking(message)) return message;
  const { follows: _, carry = {}, ...reply } = message;
  const { blocks: _blocks, reasoning: _reasoning, reasoning_details: _details, items, ...rest } = carry;
  return { ...reply, carry: items ? { ...rest, items: listOf(items).filter((item) => !isReasoning(item)) } : rest };
}

function isSigned({ signature, data, format }: Record<string, unknown>): boolean {
  return Boolean(signature || data) && !String(format).includes("gemini");
}

function isReasoning({ type }: Record<string, unknown>): boolean {
  return type === "reasoning";
}

export function listOf(carried: unknown): Record<string, unknown>[] {
  return Array.isArray(carried) ? carried.filter(isRecord) : [];
}

/** A running hash of the tools and the messages so far. */
function prefixOf(tools: ToolSpec[], messages: Message[] = []): Hash {
  const prefix = createHash("sha256");
  for (const part of [tools, ...messages]) prefix.update(JSON.stringify(part));
  return prefix;
}

function digestOf(prefix: Hash): string {
  return prefix.copy().digest("hex").slice(0, 16);
}
