import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { type AIMessage, AIMessageChunk } from "@langchain/core/messages";
import { codeOf, messageOf, stopsRun } from "../../run/errors.js";
import { isRecord } from "../../run/record.js";
import type { Memory } from "../memory.js";
import { Refused } from "../types.js";
import { type CacheMarks, EPHEMERAL, goesOn, isClaude, markAt } from "./cache.js";
import { checkEnding, EndpointError, errorFrom, isCut } from "./errors.js";
import { billedOf, callsOf, carryOf, finishOf, hiddenOf, textOf } from "./host-reply.js";
import { toDefinition, toLangChain, UNSTREAMED } from "./langchain.js";
import { forGemini } from "./schema.js";
import type { Exchange, RawReply } from "./types.js";

const TRANSIENT =
  /connection|network|time(d )?out|fetch failed|socket|terminated|overloaded|rate.?limit|throttl|unavailable|internal.?server|stream.?error|(parse|reading from the) stream|ECONN|EAI_AGAIN/i;
/** These always say why a reply ended, so one with no reason broke off. */
const SAY_WHY = ["anthropic", "chat_bedrock_converse"];

/** One try at a LangChain chat model. */
export async function askChatModel(chatModel: BaseChatModel, memory: Memory, exchange: Exchange): Promise<RawReply> {
  const streams = !memory.refused.has("stream");
  const cache = memory.refused.has("cache_control") ? {} : cacheOptions(chatModel, exchange);
  const sent = JSON.stringify({ ...cache, stream: streams || undefined });
  const { message, pieces, stopped } = await generate(chatModel, exchange, cache, streams).catch((error: unknown) => {
    const failure = stopsRun(error) ? error : asFailure(error);
    throw failure instanceof EndpointError ? Object.assign(failure, { sent }) : failure;
  });
  const said = message ?? new AIMessageChunk("");
  const [reason, billed, calls] = [finishOf(said), billedOf(said, pieces), callsOf(said)];
  const type = chatModel._llmType();
  // LangChain makes nothing of a whole reply to a streamed request, loses the calls of a stream whose pieces name no
  // role, and cannot tell a stream that broke off from a server that gives no reason. Unstreamed, all three are plain.
  const isUnclear = reason ? reason === "tool_calls" && !calls.length : /openai/.test(type) && !billed;
  if (streams && !stopped && !SAY_WHY.includes(type) && (!message || isUnclear))
    throw Object.assign(new EndpointError("Streaming gave no whole reply", { status: 400 }), { billed, sent });
  const failure = stopped ? undefined : checkEnding(reason ?? (SAY_WHY.includes(type) ? undefined : "stop"));
  if (failure) throw Object.assign(failure, { billed });
  return { content: textOf(said), calls, cut: stopped || isCut(reason), carry: carryOf(said), billed };
}

/** Claude caches only what it is asked to. `option` is a call option, from which a class sets marks of its own. */
function cacheOptions(chatModel: BaseChatModel, { request }: Exchange): CacheMarks & { option?: object } {
  const mark = { cache_control: EPHEMERAL };
  const atEnd = goesOn(request) ? mark : undefined;
  const [type, name] = [chatModel._llmType(), "model" in chatModel ? String(chatModel.model) : ""];
  if (type === "anthropic") return { shared: mark, option: atEnd };
  if (type === "chat_bedrock_converse") return isClaude(name) || /nova/.test(name) ? { option: atEnd } : {};
  return type === "openai" && isClaude(name) ? { shared: mark, last: atEnd } : {};
}

/** Chat models share no option for a bound on the reply, so it is streamed, and broken off where the budget ends. */
async function generate(
  chatModel: BaseChatModel,
  { request, signal, hear }: Exchange,
  cache: CacheMarks & { option?: object },
  streams: boolean,
): Promise<{ message?: AIMessage | AIMessageChunk; pieces: AIMessageChunk[]; stopped: boolean }> {
  const isGemini = /google|vertex/i.test(chatModel._llmType());
  const tools = request.tools?.map((tool) => (isGemini ? { ...tool, parameters: forGemini(tool.parameters) } : tool));
  const model = (tools && chatModel.bindTools?.(tools.map(toDefinition))) || chatModel;
  const messages = request.messages.map((message, at, all) => toLangChain(message, markAt(cache, all, at)));
  const stop = new AbortController();
  const options = {
    ...cache.option,
    signal: AbortSignal.any([signal, stop.signal]),
    tags: UNSTREAMED,
    metadata: { phase: request.phase, step: request.step },
  };
  if (!streams) {
    const message = await model.invoke(messages, options);
    hear(textOf(message), hiddenOf(message));
    return { message, pieces: [], stopped: false };
  }
  const pieces: AIMessageChunk[] = [];
  let message: AIMessageChunk | undefined;
  for await (const piece of await model.stream(messages, options)) {
    if (piece.usage_metadata) pieces.push(piece);
    message = message?.concat(piece) ?? piece;
    if (hear(textOf(piece), hiddenOf(piece))) continue;
    stop.abort();
    return { message, pieces, stopped: true };
  }
  return { message, pieces, stopped: false };
}

function asFailure(error: unknown): Error {
  const fields = isRecord(error) ? error : {};
  // LangChain wraps some errors of a provider's client.
  const inner = isRecord(fields.cause) ? fields.cause : {};
  const inMetadata = isRecord(fields.$metadata) ? fields.$metadata.httpStatusCode : undefined;
  const status = [fields.status, fields.status_code, fields.statusCode, inMetadata, inner.status].find(
    (code) => typeof code === "number",
  );
  const said = messageOf(error).replace(/\s*Troubleshooting URL: \S+\s*$/, "");
  const { headers } = fields;
  const header = (name: string): string | undefined => (headers instanceof Headers && headers.get(name)) || undefined;
  const given = isRecord(fields.error) ? fields.error : {};
  const body = isRecord(given.error) ? { message: said, ...given.error } : { ...given, message: said };
  if (status && status >= 300)
    return errorFrom({ error: { code: fields.code, type: fields.type, ...body } }, status, header);
  // An error within a stream has a body and no status.
  if (isRecord(given.error)) return errorFrom({ error: body });
  if (TRANSIENT.test(`${fields.name} ${codeOf(error)} ${said}`)) return new EndpointError(said);
  return /context|too long/i.test(said) ? errorFrom(said, 400) : new Refused(`The chat model failed: ${said}`);
}
