import { UsageError } from "../run/errors.js";
import type { Tally } from "../run/result.js";
import { labelOf, type Target } from "./targets.js";

/** US dollars a token. */
export interface Price {
  input: number;
  output: number;
  /** For input that is read from the provider's cache. */
  cached?: number;
  /** For input that is written to it. */
  written?: number;
}

/** What one call used. Tokens read from or written to the cache are a part of the input, and reasoning a part of the output. */
export type Billed = Omit<Tally, "calls">;

/** By model name; the empty name stands for every other model. */
export type Prices = Map<string, Price>;

const AMOUNT = String.raw`(\d+\.?\d*|\.\d+)`;
const ENTRY = new RegExp(`^(?:(.+)=)?${AMOUNT}/${AMOUNT}(?:/${AMOUNT})?(?:/${AMOUNT})?$`);
/** The most that an output token is taken to cost, in input tokens. */
const OUTPUT_FACTOR = 8;
/** What OpenAI and Anthropic charge for a token written to the cache, in input tokens. */
const WRITE_FACTOR = 1.25;

export function readPrices(entries: string[]): Prices {
  return new Map(
    entries.map((entry) => {
      const [, model = "", input, output, cached = input, written] = ENTRY.exec(entry.trim()) ?? [];
      if (!input) {
        const form = "[MODEL=]INPUT/OUTPUT[/CACHED[/WRITTEN]]";
        throw new UsageError(`--price ${entry}: give US dollars a million tokens as ${form}.`);
      }
      const price = { input: Number(input) / 1e6, output: Number(output) / 1e6, cached: Number(cached) / 1e6 };
      return [model, { ...price, written: written === undefined ? undefined : Number(written) / 1e6 }];
    }),
  );
}

export function priceOf(prices: Prices, { name, via }: Pick<Target, "name" | "via">): Price | undefined {
  return prices.get(name) ?? (via === "local" || via === "replay" ? { input: 0, output: 0 } : prices.get(""));
}

export function costAt(price: Price, billed: Billed): number {
  const { inputTokens, outputTokens, cachedTokens = 0, cacheWriteTokens = 0 } = billed;
  const plain = Math.max(0, inputTokens - cachedTokens - cacheWriteTokens);
  const cache = cachedTokens * (price.cached ?? price.input) + cacheWriteTokens * writePrice(price);
  return plain * price.input + cache + outputTokens * price.output;
}

/** The most that a call can cost: all of its prompt may be written to the cache. */
export function mostCostAt(price: Price, { inputTokens, outputTokens }: Billed): number {
  return inputTokens * Math.max(price.input, writePrice(price)) + outputTokens * price.output;
}

function writePrice({ input, written = input * WRITE_FACTOR }: Price): number {
  return written;
}

/** The highest prices that could have led to this cost, or to the costs seen before it. A cache's reads may be free. */
export function impliedPrice(cost: number, billed: Billed, before?: Price): Price {
  const { inputTokens, outputTokens, cachedTokens = 0 } = billed;
  const paid = inputTokens - cachedTokens;
  return {
    input: Math.max(before?.input ?? 0, cost / (paid + outputTokens || 1)),
    output: Math.max(before?.output ?? 0, cost / (paid / OUTPUT_FACTOR + outputTokens || 1)),
  };
}

export function noPrice(target: Target): UsageError {
  return new UsageError(
    `A cap on dollars (--max-cost) needs a price, and ${labelOf(target)} reports no cost. ` +
      "Give US dollars a million tokens as --price INPUT/OUTPUT, such as --price 2/12.",
  );
}
