import type { Run } from "../../run/run.js";
import type { Scope } from "../../run/scope.js";
import { type ModelRequest, Overflow } from "../types.js";
import type { RawCall } from "../wire/types.js";
import { conversationOf, readReply, textSoFar } from "./conversation.js";
import { type Engine, loadEngine, loadLibrary } from "./engine.js";
import { type Generated, generate } from "./generate.js";
import { replyGrammar } from "./grammar.js";
import { Queue } from "./queue.js";
import { localWindow, modelFile } from "./source.js";

const LONGEST_REPLY = 2048;
const SHORTEST_REPLY = 256;

interface LocalLimits {
  maxOutputTokens?: number;
  signal: AbortSignal;
}

interface LocalReply extends Omit<Generated, "text"> {
  content: string;
  calls: RawCall[];
  inputTokens: number;
}

/** The one model in memory, and the calls that wait for it. */
interface ModelSlot {
  queue: Queue;
  loaded?: { file: string; window: number; engine: Engine };
}

/**
 * One reply of the embedded model, which is downloaded and loaded on first use. Throws `Overflow`, `Refused` for an
 * image, `UsageError`, `Pause` for a download that keeps failing, or the abort reason.
 */
export async function completeLocally(
  run: Run,
  name: string,
  request: ModelRequest,
  { maxOutputTokens = LONGEST_REPLY, signal }: LocalLimits,
): Promise<LocalReply> {
  const wanted = localWindow(run, name);
  const chatHistory = conversationOf(run.prompts, request);
  const grammar = request.tools?.length ? replyGrammar(request.tools, Boolean(request.mustCall)) : undefined;
  const { queue } = run.shared.use(openSlot);

  return queue.run(`${run.id}/${request.step ?? ""}`, signal, async () => {
    const engine = await engineFor(run, name, wanted, signal);
    const prompt = engine.wrapper.generateContextState({ chatHistory }).contextText.tokenize(engine.model.tokenizer);
    const window = Math.min(wanted, engine.sequence.contextSize);
    // A full sequence would silently drop its first tokens, so one token stays free.
    const tokensLeft = window - prompt.length - 1;
    if (tokensLeft < Math.min(SHORTEST_REPLY, maxOutputTokens)) {
      throw new Overflow(`A prompt of ${prompt.length} tokens leaves no room to reply in a window of ${window}.`);
    }
    const maxTokens = Math.min(maxOutputTokens, LONGEST_REPLY, tokensLeft);
    const onText = streamText(request);
    const { text, ...counts } = await generate(engine, { prompt, grammar, maxTokens, signal, onText });
    return { ...(grammar ? readReply(text) : { content: text, calls: [] }), inputTokens: prompt.length, ...counts };
  });
}

function openSlot(shared: Scope): ModelSlot {
  const slot: ModelSlot = { queue: new Queue() };
  shared.onClose(() => unload(slot));
  return slot;
}

async function engineFor(run: Run, name: string, window: number, signal: AbortSignal): Promise<Engine> {
  const slot = run.shared.use(openSlot);
  // A missing library is better found before a download of gigabytes than after it.
  await loadLibrary();
  const file = await modelFile(run, name, signal);
  if (slot.loaded?.file === file && slot.loaded.window >= window) return slot.loaded.engine;
  await unload(slot);
  const engine = await loadEngine(run, file, window, signal);
  slot.loaded = { file, window, engine };
  return engine;
}

async function unload(slot: ModelSlot): Promise<void> {
  const llama = slot.loaded?.engine.model.llama;
  slot.loaded = undefined;
  await llama?.dispose();
}

/** Streams the new text of a reply to `onText`, without its tool call. */
function streamText({ onText }: ModelRequest): (text: string) => void {
  let sent = 0;
  return (text) => {
    const fresh = textSoFar(text).slice(sent);
    if (fresh) onText?.(fresh, sent === 0);
    sent += fresh.length;
  };
}
