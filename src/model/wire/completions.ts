import { z } from "zod";
import { parsed } from "../../run/folder.js";
import { isRecord } from "../../run/record.js";
import { checkEnding, EndpointError, errorFrom, isCut, isError } from "./errors.js";
import { DONE } from "./http.js";
import type { Exchange, RawCall, RawReply } from "./types.js";
import { billedSchema } from "./usage.js";

const lenient = <Schema extends z.ZodType>(schema: Schema) => schema.nullish().catch(undefined);
const text = lenient(z.string());
const record = z.record(z.string(), z.unknown());

const callSchema = z.object({
  index: lenient(z.number()),
  id: text,
  function: lenient(z.object({ name: text, arguments: z.unknown().optional() })),
  extra_content: lenient(record),
});
const deltaSchema = z.object({
  content: lenient(z.union([z.string(), z.array(z.object({ type: text, text, thinking: z.unknown().optional() }))])),
  refusal: text,
  reasoning: text,
  reasoning_content: text,
  reasoning_details: lenient(z.array(record)),
  extra_content: lenient(record),
  tool_calls: lenient(z.array(callSchema)),
});
const choiceSchema = z.object({
  delta: lenient(deltaSchema),
  message: lenient(deltaSchema),
  finish_reason: text,
  error: z.unknown().optional(),
});
const chunkSchema = z.object({
  choices: lenient(z.array(choiceSchema)),
  usage: billedSchema,
  system_fingerprint: text,
});

interface Draft extends RawReply {
  calls: (RawCall & { args: string; index?: number | null })[];
  carry: { reasoning_content?: string; reasoning_details?: Record<string, unknown>[]; extra_content?: object };
  refusal: string;
  finish?: string;
}

/** Joins the chunks of a chat completion, or reads a whole one. */
export async function readCompletion(events: AsyncIterable<unknown>, hear: Exchange["hear"]): Promise<RawReply> {
  const draft: Draft = { content: "", calls: [], cut: false, carry: {}, refusal: "" };
  let failure: EndpointError | undefined;
  try {
    for await (const event of events) {
      // Some servers give no finish reason, but only one that finished goes on to count the tokens and close.
      if (event === DONE && draft.billed) draft.finish ??= "stop";
      const chunk = chunkSchema.safeParse(event).data;
      const choice = chunk?.choices?.[0];
      const delta = choice?.delta ?? choice?.message;
      if (isError(event) || choice?.error) failure ??= errorFrom(choice?.error ?? event);
      draft.billed = chunk?.usage ?? draft.billed;
      draft.fromOllama ||= chunk?.system_fingerprint === "fp_ollama";
      draft.finish ??= choice?.finish_reason || (choice?.message && !choice.delta ? "stop" : undefined);
      const mayGoOn = !delta || hear(...addDelta(draft, delta, !choice?.delta));
      if (!mayGoOn && !draft.finish) return { ...draft, cut: true };
    }
  } catch (error) {
    if (!(error instanceof EndpointError)) throw error;
    if (!draft.finish) failure ??= error;
  }
  if (isCut(draft.finish)) return { ...draft, cut: true };
  failure ??= checkEnding(draft.finish, draft.refusal);
  if (failure) throw Object.assign(failure, { billed: draft.billed });
  return draft;
}

/** Returns the delta's text, and all else that the model wrote in it. */
function addDelta(draft: Draft, delta: z.infer<typeof deltaSchema>, whole: boolean): [string, string] {
  const { carry } = draft;
  const parts =
    typeof delta.content === "string"
      ? [{ type: "text", text: delta.content, thinking: undefined }]
      : (delta.content ?? []);
  const visible = parts.map((part) => (/think|reason/.test(part.type ?? "") ? "" : (part.text ?? ""))).join("");
  const thoughts = parts.map((part) => JSON.stringify(part.thinking) ?? "").join("");
  draft.content += visible;
  draft.refusal += delta.refusal ?? "";
  if (typeof delta.reasoning_content === "string")
    carry.reasoning_content = (carry.reasoning_content ?? "") + delta.reasoning_content;
  if (delta.extra_content) carry.extra_content = delta.extra_content;
  for (const detail of delta.reasoning_details ?? [])
    carry.reasoning_details = withDetail(carry.reasoning_details ?? [], detail);
  const pieces = (delta.tool_calls ?? []).map((call) => addCall(draft.calls, call, whole));
  const detailed = delta.reasoning_details?.map(({ text, summary }) => text ?? summary ?? "").join("");
  const reasoning = delta.reasoning_content || delta.reasoning || detailed || thoughts;
  return [visible, reasoning + (delta.refusal ?? "") + pieces.join("")];
}

/** Providers differ in which deltas bear an index, an id or a name, and in whether two calls may share them. */
function addCall(calls: Draft["calls"], delta: z.infer<typeof callSchema>, whole: boolean): string {
  const { index, id, extra_content } = delta;
  const name = delta.function?.name ?? "";
  const given = delta.function?.arguments ?? "";
  const piece = typeof given === "string" ? given : JSON.stringify(given);
  const same = calls.findLast((call) => (typeof index === "number" ? call.index === index : !id || call.id === id));
  const known = same ?? (name || typeof index === "number" ? undefined : calls.at(-1));
  const restarts =
    name &&
    known?.name &&
    (name !== known.name ||
      (id && known.id && id !== known.id) ||
      (/^\s*\{/.test(piece) && isRecord(parsed(known.args))));
  const call = known && !whole && !restarts ? known : { index, id: "", name: "", args: "", carry: undefined };
  if (call !== known) calls.push(call);
  call.id ||= id ?? "";
  call.name ||= name;
  // Some servers open a call with empty arguments, and then send them anew.
  call.args = call.args === "{}" && piece.startsWith("{") ? piece : call.args + piece;
  if (extra_content) call.carry = { extra_content };
  return name + piece;
}

/** A reasoning block arrives in pieces, with its signature last, and is valid only when whole. */
function withDetail(details: Record<string, unknown>[], piece: Record<string, unknown>): Record<string, unknown>[] {
  const last = details.at(-1);
  if (!last || last.type !== piece.type || last.index !== piece.index || "data" in piece) return [...details, piece];
  const filled = Object.entries(piece).filter(([, value]) => value);
  const joined = filled.map(([key, value]) => [
    key,
    key === "text" || key === "summary" ? `${last[key] ?? ""}${value}` : value,
  ]);
  return details.with(-1, { ...last, ...Object.fromEntries(joined) });
}
