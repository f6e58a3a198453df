import { z } from "zod";
import type { Run } from "../run/run.js";
import { seenOf } from "./memory.js";
import type { Outgoing } from "./prepare.js";
import { type Endpoint, labelOf, type Target } from "./targets.js";
import { requestTokens, sum } from "./tokens.js";
import type { Message } from "./types.js";
import { learnScale, learnWindow, windowOf } from "./window.js";
import { getJson } from "./wire/http.js";
import type { RawReply } from "./wire/types.js";

/** No server cuts to less, so a lower count has another cause. */
const SMALLEST_CUT = 2000;
const FIX = "For more room in Ollama, raise OLLAMA_CONTEXT_LENGTH and pass the same number as --context-window.";

/**
 * Learns from a reply how its prompt was counted, and says whether the server cut that prompt without a word, as
 * Ollama does. The window is then known, and the request must be sent again.
 */
export async function wasCutSilently(run: Run, target: Target, sent: Outgoing, reply: RawReply): Promise<boolean> {
  const counted = reply.billed?.inputTokens;
  if (!counted || target.via === "host") return false;
  const seen = seenOf(run, target);
  if (reply.fromOllama && target.via === "endpoint") seen.statedWindow ??= askOllama(run, target);
  const window = cutTo(sent, counted, seen.longestPrompt, await seen.statedWindow);
  if (window !== undefined && window < sent.window) {
    if (window < windowOf(run, target)) learnWindow(run, target, window);
    run.warn(
      "context-window",
      `${labelOf(target)} cuts prompts to about ${window} tokens, so they were shortened to fit. ${FIX}`,
    );
    return true;
  }
  seen.longestPrompt = Math.max(seen.longestPrompt, counted);
  if (sent.isText && sent.tokens > 500 && !isTooFew(sent, counted)) learnScale(run, target, counted / sent.tokens);
  return false;
}

/** The window, if the prompt seems to have been cut to it. */
function cutTo(sent: Outgoing, counted: number, longest: number, stated: number | undefined): number | undefined {
  // Ollama drops whole messages, which a count cannot always show: past its window, only a close count clears it.
  if (stated)
    return sent.tokens > stated && (counted < sent.tokens * 0.9 || counted >= stated - 1) ? stated : undefined;
  if (counted < SMALLEST_CUT) return undefined;
  const isStuck = counted === longest && Number.isInteger(Math.log2(counted)) && counted < sent.tokens * 0.8;
  return isStuck || (isTooFew(sent, counted) && !isUncachedPart(sent, counted))
    ? Math.max(counted, longest)
    : undefined;
}

function isTooFew({ request, tokens }: Outgoing, counted: number): boolean {
  return counted < tokens * 0.65 && counted < fewestTokens(request.messages);
}

/** Some servers leave out what they had cached, and count only what is new since the last reply. */
function isUncachedPart({ request: { messages } }: Outgoing, counted: number): boolean {
  const lastReply = messages.findLastIndex(({ role }) => role === "assistant");
  const fresh = messages.slice(Math.max(1, lastReply));
  const answers = fresh.filter(({ role }) => role !== "assistant");
  return counted >= fewestTokens(answers) && counted <= requestTokens({ messages: fresh });
}

/** Fewer than any tokenizer would count: under one token a word, and at most one for every five characters. */
function fewestTokens(messages: Message[]): number {
  const calls = messages.flatMap((message) => (message.role === "assistant" ? message.calls : []));
  const texts = [...messages.map(({ content }) => content), ...calls.map(({ args }) => JSON.stringify(args))];
  const words = (text: string): number => text.match(/\p{Lo}{1,3}|[\p{L}\p{N}]{1,12}/gu)?.length ?? 0;
  return sum(texts.map((text) => Math.min(0.9 * words(text), text.length / 5)));
}

const loadedSchema = z.object({
  models: z.array(z.object({ name: z.string(), context_length: z.number().positive() })),
});

/** Ollama states the window of each model that it has loaded. */
async function askOllama(run: Run, endpoint: Endpoint): Promise<number | undefined> {
  const loaded = loadedSchema.safeParse(await getJson(run, endpoint, "../api/ps")).data?.models;
  const window = loaded?.find(({ name }) => [endpoint.name, `${endpoint.name}:latest`].includes(name))?.context_length;
  if (!window) return undefined;
  if (window < Math.min(windowOf(run, endpoint), run.settings.promptTokens)) {
    run.emit({ type: "notice", text: `${labelOf(endpoint)} has a window of ${window} tokens. ${FIX}` });
  }
  learnWindow(run, endpoint, window);
  return window;
}
