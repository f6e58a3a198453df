import type { Run } from "../run/run.js";
import { memoryOf, seenOf } from "./memory.js";
import { HIGHEST_BOUND } from "./reserve.js";
import type { Target } from "./targets.js";
import type { EndpointError } from "./wire/errors.js";
import type { RawReply } from "./wire/types.js";

export const BOUNDS = ["max_tokens", "max_completion_tokens", "max_output_tokens"];

/** The range of providers' own bounds that are too low for a model that thinks. */
const LOW_DEFAULT = { least: 256, most: 16_384 };
/** A balance that pays for less than this is as good as spent. */
const LEAST_AFFORDABLE = 1000;

/** The bound that every request to this target must carry, budget aside. Most need none. */
export function neededBound(run: Run, target: Target): number | undefined {
  if (target.via !== "endpoint") return undefined;
  const always = target.api === "anthropic" ? HIGHEST_BOUND : undefined;
  const learned = [memoryOf(run, target).longestOutput, seenOf(run, target).affordableBound];
  const bounds = [always, ...learned].flatMap((one) => one ?? []);
  return bounds.length ? Math.min(...bounds) : undefined;
}

/** Whether a reply was cut by the provider's own low bound. Later requests then carry a high one. */
export function raiseLowDefault(run: Run, target: Target, { cut, bound, billed }: RawReply): boolean {
  const written = billed?.outputTokens ?? 0;
  const isLow = cut && bound === undefined && written >= LOW_DEFAULT.least && written <= LOW_DEFAULT.most;
  if (isLow && target.via === "endpoint") memoryOf(run, target).longestOutput ??= HIGHEST_BOUND;
  return isLow && target.via === "endpoint";
}

/** Lowers the bound to what the account's balance pays for, and says whether that is still worth a call. */
export function lowerToBalance(run: Run, target: Target, error: EndpointError): boolean {
  const stated = /afford\D{0,20}(\d[\d,]*)/i.exec(error.text)?.[1]?.replaceAll(",", "");
  const refused = boundIn(error) || (seenOf(run, target).affordableBound ?? 2 * HIGHEST_BOUND);
  const bound = Math.floor(Math.min(stated ? Number(stated) * 0.9 : Number.POSITIVE_INFINITY, refused / 2));
  if (target.via !== "endpoint" || bound < LEAST_AFFORDABLE) return false;
  seenOf(run, target).affordableBound = bound;
  return true;
}

/** The bound on the reply that a refused request held, or 0. */
export function boundIn({ sent }: EndpointError): number {
  return Number(new RegExp(`"(?:${BOUNDS.join("|")})":(\\d+)`).exec(sent)?.[1] ?? 0);
}
