import { sha256 } from "../run/files.js";
import { showCut } from "../run/output.js";
import { mapStrings } from "../run/record.js";
import type { Run } from "../run/run.js";
import { withoutThinking } from "./thinking.js";
import { estimateTokens, messageTokens, sum } from "./tokens.js";
import type { Message, ModelRequest, ToolMessage } from "./types.js";

/** Texts up to this many characters are not worth a pointer. */
const SMALL = 400;
const NOTES_KEPT = 8;

/**
 * Shortens a well-formed history to `room` tokens, as far as it can, or returns the same list. In order there give
 * way: signed thinking, old tool results, old replies' long parts, old turns, the latest turn's long parts and
 * results, and its last calls. The task never does.
 *
 * Each change costs the provider's cache, so old things give way, oldest first, until a third of the room is free.
 */
export function fitHistory(run: Run, request: ModelRequest, tokenBudget: number): Message[] {
  const slots = request.messages.map((message): Slot => ({ message, tokens: messageTokens(message) }));
  const excess = (): number => sum(slots.map((slot) => slot.tokens)) - tokenBudget;
  if (excess() <= 0) return request.messages;

  const start = request.messages.findIndex(({ role }) => role === "user") + 1;
  const lastReply = request.messages.findLastIndex(({ role }) => role === "assistant");
  const end = Math.max(start, lastReply);
  const [old, latest] = [slots.slice(start, end), slots.slice(end)];
  const spare = tokenBudget / 3;
  const free = (among: Slot[], shorten: Shorten): void => giveWay(among, excess() + spare, shorten);

  giveWay(slots, Number.POSITIVE_INFINITY, withoutThinking);
  free(old, (message) => (message.role === "tool" ? pointerTo(run, request, message) : message));
  free(old, (message) => abridged(run, request, message));
  if (old[0] && (excess() > 0 || sum(old.map(({ tokens }) => tokens)) > tokenBudget - spare)) {
    const notes = lastNotes(old);
    free(old, (message) =>
      notes.includes(message) || (message.role === "user" && message.pinned) ? message : undefined,
    );
    put(old[0], { role: "user", content: run.prompts.render("model#turns-gone") });
  }
  giveWay(latest, excess(), (message) => abridged(run, request, message));
  cutResults(run, request, latest, excess());
  dropLastCalls(run, latest, excess);
  const fitted = slots.flatMap((slot) => slot.message ?? []);
  return JSON.stringify(fitted) === JSON.stringify(request.messages) ? request.messages : fitted;
}

interface Slot {
  message?: Message;
  tokens: number;
}

type Shorten = (message: Message) => Message | undefined;

function put(slot: Slot, message: Message | undefined): number {
  const before = slot.tokens;
  slot.message = message;
  slot.tokens = message ? messageTokens(message) : 0;
  return before - slot.tokens;
}

/** Works through whole turns, so that no call is parted from its results. */
function giveWay(slots: Slot[], tokens: number, shorten: Shorten): void {
  let freed = 0;
  for (const slot of slots) {
    if (freed >= tokens && slot.message?.role !== "tool") return;
    if (slot.message) freed += put(slot, shorten(slot.message));
  }
}

/** A hint is said only once, and a user's feedback too, so the last few outlive the turns around them. */
function lastNotes(slots: Slot[]): Message[] {
  const notes = slots.flatMap(({ message }) =>
    message?.role === "user" && message.content.length <= SMALL ? message : [],
  );
  return notes.filter((note) => note === notes.findLast(({ content }) => content === note.content)).slice(-NOTES_KEPT);
}

function pointerTo(run: Run, request: ModelRequest, result: ToolMessage): ToolMessage {
  if (result.content.length <= SMALL) return result;
  return { ...result, content: run.prompts.render("model#result-gone", { path: stored(run, request, result) }) };
}

/** A reply with its long arguments cut and, in a step, its talk and plain reasoning. Elsewhere its text is a draft. */
function abridged(run: Run, { phase }: ModelRequest, message: Message): Message {
  if (message.role !== "assistant") return message;
  const cut = (text: string): string =>
    text.length <= SMALL
      ? text
      : text.slice(0, SMALL / 2) + run.prompts.render("model#argument-gone", { count: text.length - SMALL / 2 });
  const calls = message.calls.map((call) => ({ ...call, args: mapStrings(call.args, cut) }));
  if (phase !== "step") return { ...message, calls };
  const carry = message.carry && { ...message.carry };
  if (typeof carry?.reasoning_content === "string") carry.reasoning_content = cut(carry.reasoning_content);
  if (carry?.items) carry.items = mapStrings(carry.items, cut);
  return { ...message, calls, content: cut(message.content), carry };
}

/** Shares what room there is among the latest results. Those under an equal share stay whole. */
function cutResults(run: Run, request: ModelRequest, latest: Slot[], excess: number): void {
  if (excess <= 0) return;
  const results = latest.filter(({ message }) => message?.role === "tool").sort((a, b) => a.tokens - b.tokens);
  let tokenBudget = sum(results.map((slot) => slot.tokens)) - excess;
  for (const [at, slot] of results.entries()) {
    const share = tokenBudget / (results.length - at);
    if (slot.message?.role === "tool" && slot.tokens > share && slot.message.content.length > SMALL) {
      put(slot, cutTo(run, request, slot.message, share));
    }
    tokenBudget -= slot.tokens;
  }
}

/** A turn of many calls can be too long however its results are cut. Its first call always stays. */
function dropLastCalls(run: Run, [turn, ...after]: Slot[], excess: () => number): void {
  const reply = turn?.message;
  if (!turn || reply?.role !== "assistant") return;
  const note = after[reply.calls.length - 1];
  for (let kept = reply.calls.length - 1; note && kept > 0 && excess() > 0; kept--) {
    put(turn, { ...reply, calls: reply.calls.slice(0, kept) });
    for (const slot of after.slice(kept, reply.calls.length)) put(slot, undefined);
    put(note, { role: "user", content: run.prompts.render("model#calls-gone", { count: reply.calls.length - kept }) });
  }
}

function cutTo(run: Run, request: ModelRequest, result: ToolMessage, tokens: number): ToolMessage {
  const text = result.content;
  const rest = run.prompts.render("model#result-cut", { path: stored(run, request, result) });
  const whole = { size: `${text.length} characters`, lines: text.trimEnd().split("\n").length, rest };
  for (let kept = (text.length * tokens) / estimateTokens(text); ; kept *= 0.9) {
    const [head, tail] = [text.slice(0, Math.max(100, kept * 0.7)), text.slice(-Math.max(50, kept * 0.3))];
    const cut = { ...result, content: showCut({ head, tail, ...whole }) };
    if (kept < 150 || messageTokens(cut) <= tokens) return cut;
  }
}

/** A result is stored once, however many requests then point at it. */
function stored(run: Run, { spill, step }: ModelRequest, result: ToolMessage): string | undefined {
  if (!spill) return undefined;
  return run.use(() => spill(result), `spilled ${step} ${result.call} ${sha256(result.content)}`);
}
