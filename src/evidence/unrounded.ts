import type { Step } from "../run/step.js";
import { restates } from "./figures/match.js";
import { type Figure, readFigures } from "./figures/read.js";
import { openLedger } from "./ledger.js";
import { locateIn } from "./locate.js";
import { Quote } from "./quotes/find.js";
import { selfVouching } from "./vouch.js";

const BARE_DECIMAL = /^-?[\d,]+\.\d+$/;
/** A result is looked for at the end of the step's latest outputs. */
const LATEST = { outputs: 10, characters: 4000 };

/** For a quote that is one decimal number: a longer figure that the step printed, rounds to it, and can be quoted. */
export function unrounded(step: Step, quote: Quote): string | undefined {
  const [figure] = BARE_DECIMAL.test(quote.text.trim()) ? readFigures(quote.text, ".") : [];
  if (!figure) return undefined;
  const isLonger = (held: Figure): boolean =>
    held.digits.length > figure.digits.length &&
    (held.sign === "-") === (figure.sign === "-") &&
    restates(figure, held, undefined);
  const ledger = step.run.use(openLedger);
  const outputs = ledger.sources.filter((source) => source.kind === "computed" && source.step === step.id);
  for (const source of outputs.slice(-LATEST.outputs).reverse()) {
    const figures = readFigures(ledger.texts.get(source.stored).plain.slice(-LATEST.characters), ".");
    for (const { sign = "", digits } of figures.filter(isLonger).reverse()) {
      const exact = new Quote(sign + digits);
      const located = locateIn(ledger, source, exact);
      if (located && !selfVouching(ledger, exact, located)) return exact.text;
    }
  }
  return undefined;
}
