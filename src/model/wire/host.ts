import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { type AIMessage, AIMessageChunk } from "@langchain/core/messages";
import { codeOf, messageOf, stopsRun } from "../../run/errors.js";
import { isRecord } from "../../run/record.js";
import { Refused } from "../types.js";
import { EndpointError, errorFrom } from "./errors.js";
import { checkEnding, isCut } from "./finish.js";
import { toDefinition, toLangChain, UNSTREAMED } from "./langchain.js";
import type { Exchange, RawCall, RawReply } from "./types.js";

const TRANSIENT =
  /connection|network|time(d )?out|fetch failed|socket|terminated|overloaded|rate.?limit|ECONN|EAI_AGAIN/i;

/** One try at a host's LangChain chat model. */
export async function askChatModel(chatModel: BaseChatModel, exchange: Exchange): Promise<RawReply> {
  const { message, stopped } = await generate(chatModel, exchange).catch((error: unknown) => {
    throw stopsRun(error) ? error : asFailure(error);
  });
  const metadata = { ...message.additional_kwargs, ...message.response_metadata };
  const incomplete = isRecord(metadata.incomplete_details) ? metadata.incomplete_details.reason : undefined;
  const reason = String(
    metadata.finish_reason ??
      metadata.finishReason ??
      metadata.stop_reason ??
      metadata.stopReason ??
      metadata.done_reason ??
      incomplete ??
      "stop",
  );
  const usage = message.usage_metadata;
  const billed = usage?.input_tokens
    ? {
        inputTokens: usage.input_tokens,
        outputTokens: usage.output_tokens,
        cachedTokens: usage.input_token_details?.cache_read,
      }
    : undefined;
  const failure = checkEnding(reason);
  if (failure) throw Object.assign(failure, { billed });
  const { tool_calls, function_call, ...kept } = message.additional_kwargs;
  const blocks = Array.isArray(message.content)
    ? message.content.filter(({ type }) => /thinking|reasoning/.test(type))
    : [];
  const carry = blocks.length ? { ...kept, blocks } : kept;
  return { content: textOf(message), calls: callsOf(message), cut: stopped || isCut(reason), carry, billed };
}

/** Chat models share no option for a bound on the reply, so where the budget needs one, the stream is broken off. */
async function generate(
  chatModel: BaseChatModel,
  { request, limit, signal, hear }: Exchange,
): Promise<{ message: AIMessage | AIMessageChunk; stopped: boolean }> {
  const model = (request.tools && chatModel.bindTools?.(request.tools.map(toDefinition))) || chatModel;
  const messages = request.messages.map(toLangChain);
  const stop = new AbortController();
  const options = {
    signal: AbortSignal.any([signal, stop.signal]),
    tags: UNSTREAMED,
    metadata: { phase: request.phase, step: request.step },
  };
  const listen = (piece: AIMessage | AIMessageChunk): number =>
    hear(
      textOf(piece),
      callsOf(piece)
        .map(({ name, args }) => name + (typeof args === "string" ? args : JSON.stringify(args)))
        .join(""),
    );
  if (limit === undefined && !request.onText) {
    const message = await model.invoke(messages, options);
    listen(message);
    return { message, stopped: false };
  }
  let message: AIMessageChunk | undefined;
  for await (const chunk of await model.stream(messages, options)) {
    const [isFirst, heard] = [!message, listen(chunk)];
    message = message?.concat(chunk) ?? chunk;
    if (isFirst || limit === undefined || heard <= limit) continue;
    stop.abort();
    return { message, stopped: true };
  }
  return { message: message ?? new AIMessageChunk(""), stopped: false };
}

/** Gemini's thoughts are text parts with a mark. */
function textOf({ content, text }: AIMessage | AIMessageChunk): string {
  if (typeof content === "string" || !content.some(({ thought }) => thought)) return text;
  return new AIMessageChunk({ content: content.filter(({ thought }) => !thought) }).text;
}

/** A streamed call is read from its own text, since LangChain completes a broken one by guessing. */
function callsOf(message: AIMessage | AIMessageChunk): RawCall[] {
  const chunks = "tool_call_chunks" in message ? message.tool_call_chunks : undefined;
  const calls = chunks?.length ? chunks : [...(message.tool_calls ?? []), ...(message.invalid_tool_calls ?? [])];
  return calls.map(({ id, name = "", args = "" }) => ({ id, name, args }));
}

function asFailure(error: unknown): Error {
  const fields = isRecord(error) ? error : {};
  const inMetadata = isRecord(fields.$metadata) ? fields.$metadata.httpStatusCode : undefined;
  const status = [fields.status, fields.status_code, fields.statusCode, inMetadata].find(
    (code) => typeof code === "number",
  );
  const said = messageOf(error);
  const { headers } = fields;
  const header = (name: string): string | undefined => (headers instanceof Headers && headers.get(name)) || undefined;
  const body = { ...(isRecord(fields.error) && fields.error), message: said };
  if (status) return errorFrom({ error: { code: fields.code, type: fields.type, ...body } }, status, header);
  if (TRANSIENT.test(`${fields.name} ${codeOf(error)} ${said}`)) return new EndpointError(said);
  return /context|too long/i.test(said) ? errorFrom(said, 400) : new Refused(`The chat model failed: ${said}`);
}
