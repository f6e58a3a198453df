import type { Run } from "../run/run.js";
import { adapt, adaptToReply, boundIn } from "./adapt.js";
import { callOnce } from "./call.js";
import { faultOf, statedWindow } from "./faults.js";
import { memoryOf, usesResponses } from "./memory.js";
import { type Outgoing, overflow, prepare } from "./prepare.js";
import type { TextStream } from "./reply/reasoning.js";
import { readReply } from "./reply/reply.js";
import { withRetries } from "./retry.js";
import { wasCutSilently } from "./silent-cut.js";
import { labelOf, type Target } from "./targets.js";
import { type Message, type ModelRequest, Refused, type Reply } from "./types.js";
import { learnScale, learnWindow, windowOf } from "./window.js";
import { EndpointError } from "./wire/errors.js";

const MOST_SHRINKS = 8;
const MOST_REASKS = 2;

export interface Conversation {
  request: ModelRequest;
  text: TextStream;
  /** Seconds for which to retry an endpoint that fails. */
  patience: number;
}

/** Gets one reply from one target, changing the request for as long as the target's objections teach something new. */
export async function converse(run: Run, target: Target, { request, text, patience }: Conversation): Promise<Reply> {
  const { phase, step } = request;
  const memory = memoryOf(run, target);
  const adapted = new Set<string>();
  let [shrinks, reasks] = [0, 0];
  let note: Message[] = [];
  for (;;) {
    const sent = prepare(run, target, { ...request, messages: [...request.messages, ...note] });
    if (shrinks > MOST_SHRINKS) throw overflow(target, sent.tokens, sent.window);
    try {
      const raw = await withRetries(run, target, { phase, step, patience }, () => callOnce(run, target, sent, text));
      if (await wasCutSilently(run, target, sent, raw)) {
        shrinks++;
        continue;
      }
      const reply = readReply(run, request, raw, target.name);
      const change =
        target.via === "endpoint" && !usesResponses(target, memory) && adaptToReply(memory, sent.request, raw);
      // A small model would take its prose for results, and its second tool rests on a guess at what the first gave.
      if (change !== "call-schema" || new Set(reply.calls.map(({ name }) => name)).size === 1) return reply;
    } catch (error) {
      if (!(error instanceof EndpointError)) throw error;
      const fault = faultOf(error);
      if (fault === "shrink") {
        shrinks++;
        shrink(run, target, sent, error);
      } else if (fault === "re-ask" && reasks++ < MOST_REASKS) {
        note = [{ role: "user", content: run.prompts.render("model#call-rejected", { reason: error.message }) }];
      } else {
        const change = fault === "refusal" ? adapt(memory, error, sent) : undefined;
        if (!change || adapted.has(change))
          throw new Refused(`${labelOf(target)} refused the request: ${error.message}`);
        adapted.add(change);
        if (["reasoning_effort", "reasoning", "text-tools"].includes(change)) {
          run.emit({
            type: "notice",
            step,
            text: `${labelOf(target)} is asked without ${change === "text-tools" ? "tool calling" : "a reasoning effort"}, which it refuses: ${error.message}`,
          });
        }
      }
    }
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
