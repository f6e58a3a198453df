import type { Run } from "../run/run.js";
import { adapt, adaptToReply, suspectOf } from "./adapt.js";
import { boundIn, lowerToBalance, raiseLowDefault } from "./bound.js";
import { callOnce } from "./call.js";
import { faultOf, statedWindow } from "./faults.js";
import { apiOf, memoryOf, seenOf } from "./memory.js";
import { type Outgoing, overflow, prepare } from "./prepare.js";
import type { TextStream } from "./reply/reasoning.js";
import { readReply } from "./reply/reply.js";
import { noCredit, withRetries } from "./retry.js";
import { SentHistory } from "./sent-history.js";
import { wasCutSilently } from "./silent-cut.js";
import { labelOf, type Target } from "./targets.js";
import { following, hasThinking, withoutThinking } from "./thinking.js";
import { type ModelRequest, Refused, type Reply } from "./types.js";
import { learnScale, learnWindow, windowOf } from "./window.js";
import { EndpointError } from "./wire/errors.js";
import type { RawReply } from "./wire/types.js";

const MOST_SHRINKS = 8;
const MOST_REASKS = 2;
/** What the user is told that a model is asked without. */
const NOTICED: Record<string, string> = {
  "text-tools": "tool calling",
  reasoning_effort: "a reasoning effort",
  reasoning: "a reasoning effort",
  effort: "a reasoning effort",
  thinking: "thinking",
};

export interface Asking {
  request: ModelRequest;
  text: TextStream;
  /** Seconds for which to retry an endpoint that fails. */
  patience: number;
}

/** Gets one reply from one target, changing the request for as long as the target's objections teach something new. */
export async function converse(run: Run, target: Target, { request, text, patience }: Asking): Promise<Reply> {
  const { phase, step } = request;
  const memory = memoryOf(run, target);
  const history = new SentHistory(run, request, target.name);
  const adapted = new Set<string>();
  /** Parameters that were dropped on suspicion. They come back unless the request then succeeds. */
  const suspects: string[] = [];
  let shrinks = 0;
  let reasks = 0;

  try {
    for (;;) {
      const sent = prepare(run, target, request, history);
      if (shrinks > MOST_SHRINKS) throw overflow(target, sent.tokens, sent.window);
      const reply = await withRetries(run, target, { phase, step, patience }, () =>
        callOnce(run, target, sent, text),
      ).then(
        (raw) => accept(sent, raw),
        (error: unknown) => learnFrom(sent, error),
      );
      if (reply) return reply;
    }
  } catch (error) {
    for (const name of suspects) memory.refused.delete(name);
    throw error;
  }

  /** The reply, or nothing if it shows that the request must be sent again in another way. */
  async function accept(sent: Outgoing, raw: RawReply): Promise<Reply | undefined> {
    if (await wasCutSilently(run, target, sent, raw)) {
      shrinks++;
      return undefined;
    }
    const reply = readReply(run, request, raw, target.name);
    // Text that was cut can be continued. A cut call, or thinking alone, is of no use.
    const isWasted = reply.cut && (reply.calls.length > 0 || !reply.content);
    if (raiseLowDefault(run, target, raw) && isWasted) return undefined;
    if (isWasted && raw.bound !== undefined && raw.bound === seenOf(run, target).affordableBound)
      throw noCredit(target, `it pays for ${raw.bound} tokens of reply, which were too few`);
    const isChat = target.via === "endpoint" && apiOf(target, memory) === "chat";
    const change = isChat && adaptToReply(memory, sent.request, raw);
    // A small model would take its prose for results, and its second tool rests on a guess at what the first gave.
    if (change === "call-schema" && new Set(reply.calls.map(({ name }) => name)).size !== 1) return undefined;
    return following(reply, history.messages, request.tools);
  }

  /** Makes the next try differ in what the endpoint objects to, or throws. */
  function learnFrom(sent: Outgoing, error: unknown): undefined {
    if (!(error instanceof EndpointError)) throw error;
    const { messages } = history;
    const fault = faultOf(error);
    if (fault === "shrink") {
      shrinks++;
      shrink(run, target, sent, error);
    } else if (fault === "low-balance") {
      if (!lowerToBalance(run, target, error)) throw noCredit(target, error.message);
    } else if (fault === "re-ask" && reasks++ < MOST_REASKS) {
      history.add({
        role: "user",
        content: run.prompts.render("model#call-rejected", { reason: error.message }),
      });
    } else if (fault === "thinking" && messages.some(hasThinking)) {
      history.rewrite(messages.map(withoutThinking), "thinking");
    } else if (fault !== "refusal" || !adaptTo(sent, error)) {
      throw new Refused(`${labelOf(target)} refused the request: ${error.message}`);
    }
    return undefined;
  }

  function adaptTo(sent: Outgoing, error: EndpointError): boolean {
    const named = adapt(memory, error, sent);
    const change = named ?? suspectOf(error);
    if (!change || adapted.has(change)) return false;
    adapted.add(change);
    if (!named) {
      memory.refused.add(change);
      suspects.push(change);
    } else if (Object.hasOwn(NOTICED, change)) {
      const notice = `${labelOf(target)} is asked without ${NOTICED[change]}, which it refuses: ${error.message}`;
      run.emit({ type: "notice", step, text: notice });
    }
    return true;
  }
}

/**
 * Makes sure that the next try is smaller. If the stated window was known already, it was the estimate that was low.
 * With none stated, a bound on the reply that dwarfs the prompt is suspected first.
 */
function shrink(run: Run, target: Target, sent: Outgoing, error: EndpointError): void {
  const [stated, prompt] = [statedWindow(error), sent.tokens * sent.scale];
  // An image cannot be made smaller here, and its size says nothing about the room for text.
  if (!sent.isText) throw new Refused(`${labelOf(target)} finds the image too large: ${error.message}`);
  const bound = boundIn(error);
  if (!stated && bound > prompt * 2) {
    memoryOf(run, target).longestOutput = Math.floor(bound / 2);
    return;
  }
  const window = stated ?? Math.min(sent.window, prompt) * 0.9;
  if (window < windowOf(run, target)) learnWindow(run, target, window);
  if (window >= sent.window)
    learnScale(run, target, Math.max(sent.scale * 1.2, Math.min(window / sent.tokens, sent.scale * 1.5)));
}
