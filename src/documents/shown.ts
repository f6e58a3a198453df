import { isSmall } from "../model/window.js";
import type { Step } from "../run/step.js";

const USUAL = { entries: 200, rows: 200, passages: 10 };
const SMALL: typeof USUAL = { entries: 20, rows: 12, passages: 5 };

/** How much of a list, a query's result or a search one call shows. A small model's window would fill in a few calls. */
export function mostShown({ run, kind }: Step): typeof USUAL {
  return isSmall(run, kind) ? SMALL : USUAL;
}
