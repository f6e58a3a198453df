import type { Token } from "node-llama-cpp";
import type { Engine } from "./engine.js";

/** Qwen's advice for its instruction models, at a lower temperature: quotes and code must be copied exactly. */
const SAMPLING = { temperature: 0.4, topP: 0.8, topK: 20 };
/** The prompt is read in pieces, because an abort is noticed only between them. */
const PIECE_TOKENS = 128;
const LOOP = { longestPeriod: 200, fewestRounds: 4, fewestTokens: 256 };

interface Generation {
  prompt: Token[];
  grammar?: string;
  maxTokens: number;
  signal: AbortSignal;
  /** Called with the whole text so far. */
  onText: (text: string) => void;
}

export interface Generated {
  text: string;
  /** It reached `maxTokens`, or began to repeat itself. */
  cut: boolean;
  outputTokens: number;
  /** Tokens of the prompt that the last call had left in the cache. */
  cachedTokens: number;
}

export async function generate(engine: Engine, generation: Generation): Promise<Generated> {
  const { library, model, sequence } = engine;
  const { prompt, grammar, maxTokens, signal, onText } = generation;
  const cachedTokens = await readPrompt(engine, prompt.slice(0, -1), signal);
  const grammarEvaluationState = grammar
    ? new library.LlamaGrammarEvaluationState({ model, grammar: await model.llama.createGrammar({ grammar }) })
    : undefined;
  // The default seed is the clock's second, which would make a quick second try repeat the first.
  const seed = Math.floor(Math.random() * 2 ** 31);

  const tokens: Token[] = [];
  let text = "";
  let decoded = 0;
  let cut = false;
  for await (const token of sequence.evaluate(prompt.slice(-1), { ...SAMPLING, seed, grammarEvaluationState })) {
    signal.throwIfAborted();
    tokens.push(token);
    const piece = model.detokenize(tokens.slice(decoded), true, tokens.slice(0, decoded));
    // A character may span tokens.
    if (!piece.endsWith("\uFFFD")) {
      text += piece;
      decoded = tokens.length;
      onText(text);
    }
    cut = tokens.length >= maxTokens || isLooping(tokens);
    if (cut) break;
  }
  return { text, cut, outputTokens: tokens.length, cachedTokens };
}

/** Whether the tokens end in one sequence that repeats many times. */
export function isLooping(tokens: readonly number[]): boolean {
  for (let period = 1; period <= LOOP.longestPeriod; period++) {
    const start = tokens.length - Math.max(LOOP.fewestTokens, period * LOOP.fewestRounds);
    if (start < 0) return false;
    let at = tokens.length - 1;
    while (at - period >= start && tokens[at] === tokens[at - period]) at--;
    if (at - period < start) return true;
  }
  return false;
}

/** Loads these tokens into the cache, and returns how many of them it held already. */
async function readPrompt({ sequence }: Engine, tokens: Token[], signal: AbortSignal): Promise<number> {
  await sequence.adaptStateToTokens(tokens, false);
  const cached = sequence.nextTokenIndex;
  for (let at = cached; at < tokens.length; at += PIECE_TOKENS) {
    signal.throwIfAborted();
    await sequence.evaluateWithoutGeneratingNewTokens(tokens.slice(at, at + PIECE_TOKENS));
  }
  if (sequence.needsCheckpoints) await sequence.takeCheckpoint();
  return cached;
}
