import type { Run } from "../run/run.js";
import { openSpending } from "./ledger.js";
import { completeLocally } from "./local/index.js";
import { memoryOf } from "./memory.js";
import type { Outgoing } from "./prepare.js";
import { noPrice } from "./prices.js";
import type { TextStream } from "./reply/reasoning.js";
import { reserve } from "./reserve.js";
import type { Target } from "./targets.js";
import { estimateTokens } from "./tokens.js";
import { Refused } from "./types.js";
import { watched } from "./watch.js";
import { EndpointError } from "./wire/errors.js";
import type { Exchange, RawReply } from "./wire/types.js";

/** Sends a request once, within the budget, and settles what it cost whatever happens. */
export async function callOnce(run: Run, target: Target, outgoing: Outgoing, text: TextStream): Promise<RawReply> {
  const { request, tokens, window, scale, isText } = outgoing;
  const { phase, step } = request;
  const send = await senderFor(run, target);
  const output = Math.min(Math.max(200, window - tokens * scale), memoryOf(run, target).longestOutput ?? window);
  const reservation = await reserve(run, { model: target, phase, step, input: tokens, output, isText });
  const silence = target.via === "local" ? Number.POSITIVE_INFINITY : run.settings.modelTimeout;
  let heard = 0;
  text.begin();
  const reply = await watched(run, phase, silence, ({ signal, alive }) => {
    const hear = (visible: string, hidden: string): number => {
      alive();
      heard += estimateTokens(visible + hidden);
      if (!signal.aborted) text.add(visible);
      return heard;
    };
    return send({ request, limit: reservation.limit, signal, hear });
  }).catch((error: unknown) => {
    const failure = error instanceof EndpointError ? error : undefined;
    if (failure?.billed) reservation.bill(failure.billed);
    else if (!heard && (failure?.free || error instanceof Refused)) reservation.release();
    else reservation.lose(heard);
    throw error;
  });
  const { billed } = reply;
  const written = heard || estimateTokens(reply.content + reply.calls.map(({ args }) => args).join(""));
  reservation.bill({
    ...billed,
    inputTokens: billed?.inputTokens || tokens,
    outputTokens: billed?.outputTokens || written,
  });
  if (run.settings.maxCost !== undefined && !run.use(openSpending).hasPrice(target)) throw noPrice(target);
  return reply;
}

async function senderFor(run: Run, target: Target): Promise<(exchange: Exchange) => Promise<RawReply>> {
  if (target.via === "endpoint") {
    const { askEndpoint } = await run.use(loadOpenAi);
    return (exchange) => askEndpoint(run, target, exchange);
  }
  if (target.via === "host") {
    const { askChatModel } = await import("./wire/host.js");
    return (exchange) => askChatModel(target.chatModel, exchange);
  }
  return async ({ request, limit, signal, hear }) => {
    const listened = { ...request, onText: (piece: string) => hear(piece, "") };
    const { content, calls, cut, ...billed } = await completeLocally(run, target.name, listened, {
      maxOutputTokens: limit,
      signal,
    });
    return { content, calls, cut, billed };
  };
}

function loadOpenAi(): Promise<typeof import("./wire/openai.js")> {
  return import("./wire/openai.js");
}
