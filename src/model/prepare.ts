import type { Run } from "../run/run.js";
import { fitHistory } from "./fit.js";
import { alternating, wellFormed, withoutSystem, withToolsInText } from "./history.js";
import { memoryOf } from "./memory.js";
import { labelOf, type Target } from "./targets.js";
import { requestTokens } from "./tokens.js";
import { type Message, type ModelRequest, Overflow, type SentRequest } from "./types.js";
import { promptShare, SMALL_WINDOW, scaleOf, windowOf } from "./window.js";

/** A request as one target can take it. */
export interface Outgoing {
  request: SentRequest;
  /** The estimate of its prompt. */
  tokens: number;
  /** The window and the scale that it was built for. */
  window: number;
  scale: number;
  isText: boolean;
}

/** The estimate errs high: a prompt that cannot be shortened is still sent if it may fit at this ratio. */
const HOPEFUL_SCALE = 0.8;
const SHORTEST_REPLY = 200;

/** Mends the history, fits it to the window, and gives it the form that the target is known to need. */
export function prepare(run: Run, target: Target, request: ModelRequest): Outgoing {
  const memory = memoryOf(run, target);
  const { needs } = memory;
  const [window, scale] = [windowOf(run, target), scaleOf(run, target)];
  const inText = needs.has("text-tools") || (target.via === "host" && !target.chatModel.bindTools);
  const tools = inText || !request.tools?.length ? undefined : request.tools;
  const shape = (history: Message[]): Message[] => {
    const messages = inText ? withToolsInText(run, history, request.tools ?? []) : history;
    if (needs.has("no-system")) return withoutSystem(messages);
    return needs.has("alternation") ? alternating(messages) : messages;
  };

  const room = Math.min(promptShare(window) / scale, promptCap(run, request.role));
  const history = { ...request, messages: wellFormed(run, request.messages, target.name) };
  const messages = shape(fitHistory(run, history, room - requestTokens({ messages: shape([]), tools })));
  const tokens = requestTokens({ messages, tools });
  if (tokens * (memory.scale ?? HOPEFUL_SCALE) > window - SHORTEST_REPLY)
    throw overflow(target, tokens * scale, window);
  const isText = !messages.some((message) => message.role === "user" && message.images?.length);
  const oneCall = Boolean(request.mustCall) && window <= SMALL_WINDOW;
  return { request: { ...request, messages, tools, oneCall }, tokens, window, scale, isText };
}

/** The planner's and the writer's prompts stay small, whatever the window. */
export function promptCap(run: Run, role: string): number {
  return role === "planner" || role === "writer" ? run.settings.promptTokens : Number.POSITIVE_INFINITY;
}

export function overflow(target: Target, tokens: number, window: number): Overflow {
  return new Overflow(
    `A request of about ${Math.round(tokens)} tokens leaves no room for a reply in the ${window}-token window of ` +
      `${labelOf(target)}. Give the model a larger window and pass it as --context-window.`,
  );
}
