import { z } from "zod";
import { checkEnding, EndpointError, errorFrom, isCut, isError } from "./errors.js";
import type { Exchange, RawReply } from "./types.js";
import { billedSchema } from "./usage.js";

const text = z.string().nullish();
const itemSchema = z.looseObject({
  type: z.string(),
  phase: text,
  call_id: text,
  name: text,
  arguments: text,
  encrypted_content: text,
  content: z.array(z.looseObject({ text, refusal: text })).nullish(),
});
const responseSchema = z.object({
  status: text,
  output: z.array(itemSchema).default([]),
  incomplete_details: z.object({ reason: text }).nullish(),
  error: z.unknown().optional(),
  usage: billedSchema,
});
const eventSchema = z.object({
  type: z.string(),
  delta: z.string().catch(""),
  item: z.object({ phase: text }).optional().catch(undefined),
  response: z.unknown().optional(),
});

type Item = z.infer<typeof itemSchema>;

/** Reads a reply of the Responses API, whole or as events. The last event holds all of it. */
export async function readResponse(events: AsyncIterable<unknown>, hear: Exchange["hear"]): Promise<RawReply> {
  let last: unknown;
  let content = "";
  let isCommentary = false;
  for await (const body of events) {
    const event = eventSchema.safeParse(body).data;
    if (isError(body)) throw errorFrom(body);
    if (event?.type === "response.output_item.added") isCommentary = event.item?.phase === "commentary";
    const [piece, isText] = [event?.delta ?? "", event?.type === "response.output_text.delta" && !isCommentary];
    if (isText) content += piece;
    if (!(isText ? hear(piece, "") : hear("", piece))) return { content, calls: [], cut: true };
    if (event ? /^response\.(completed|incomplete|failed)$/.test(event.type) : !last) last = event?.response ?? body;
  }
  const response = responseSchema.safeParse(last).data;
  if (!response || !(response.status || response.output.length))
    throw new EndpointError("the reply was missing, or ended before it was whole");
  const items = (type: string): Item[] => response.output.filter((item) => item.type === type);
  const refusal = items("message").flatMap((item) => item.content?.map((part) => part.refusal ?? "") ?? []);
  const reason = response.incomplete_details?.reason ?? response.status ?? "completed";
  const cut = isCut(reason) || reason === "incomplete";
  const failure = response.error ? errorFrom(response.error) : checkEnding(reason, refusal.join(""));
  if (failure && !cut) throw Object.assign(failure, { billed: response.usage });
  const kept = response.output.flatMap(keptOf);
  return {
    content: items("message")
      .flatMap((item) => (item.phase === "commentary" ? [] : textOf(item)))
      .join(""),
    calls: items("function_call").map((item) => ({
      id: item.call_id ?? "",
      name: item.name ?? "",
      args: item.arguments,
    })),
    cut,
    carry: kept.some(({ type, phase }) => type === "reasoning" || phase) ? { items: kept } : undefined,
    billed: response.usage,
  };
}

/** An item as it goes back. A call keeps only its place, and reasoning that is a bare id cannot be looked up. */
function keptOf({ status: _, ...item }: Item): Record<string, unknown>[] {
  const { type, phase } = item;
  if (type === "function_call") return [{ type }];
  if (type === "message") return [{ type, role: "assistant", content: textOf(item), ...(phase && { phase }) }];
  return type === "reasoning" && (item.encrypted_content || item.content?.length) ? [item] : [];
}

function textOf({ content }: Item): string {
  return content?.map((part) => part.text ?? "").join("") ?? "";
}
