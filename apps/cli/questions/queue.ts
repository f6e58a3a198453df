import PQueue from "p-queue";
import type { StoredRun } from "../../../graphs/runs.js";
import type { Answerer, OpenQuestion } from "../../../src/run/questions.js";
import { counted } from "../../../src/run/text.js";
import { unicodeEscape } from "../../text/format.js";
import { printNote } from "../print.js";
import type { Progress } from "../progress/index.js";
import { coloured } from "../progress/screen.js";
import { dropTypedAhead } from "./line.js";
import { answerTo } from "./menus.js";

/** The last line of a review says how to answer in text. It is left out, since a menu follows. */
const INSTRUCTION = /\n+(Run this plan\? )?Answer "approve"[^\n]*$/;
/** Characters that change the direction of text, which can make a command look like another. */
const REORDERING = /[\u202a-\u202e\u2066-\u2069]/g;

/** Puts questions to the terminal, one after another, while the run goes on. */
export function terminalAnswerer(progress: Progress, run: () => StoredRun): Answerer {
  const queue = new PQueue({ concurrency: 1 });

  async function ask(question: OpenQuestion, signal: AbortSignal, since: number): Promise<string | undefined> {
    const { id, about, step, text } = question;
    await dropTypedAhead();
    if (signal.aborted) return undefined;
    const { askTimeout } = run().request().settings;
    const left = about === "task" && typeof askTimeout === "number" && askTimeout - (Date.now() - since) / 1000;
    const notes = [
      queue.size > 0 && `${counted(queue.size, "more question")} to come`,
      left && `it goes on by itself in ${Math.ceil(left)}s`,
    ].filter(Boolean);
    const heading = { plan: "The plan", step: `Step ${step}`, command: `Step ${step}`, task: `Step ${step} asks` }[
      about
    ];
    process.stderr.write(
      `\n${coloured("bold", `? ${heading}`)} ${coloured("dim", `(${[id, ...notes].join("; ")})`)}\n`,
    );
    printNote((about === "task" ? text : text.trimEnd().replace(INSTRUCTION, "")).replace(REORDERING, unicodeEscape));
    const answer = await answerTo(question, signal);
    if (answer === undefined) printNote(signal.aborted ? "No answer was given." : "The question stays open.");
    return answer;
  }

  return (question, signal) => {
    const since = Date.now();
    return queue.add(
      async () => (signal.aborted ? undefined : progress.suspendDuring(() => ask(question, signal, since))),
      { throwOnTimeout: true },
    );
  };
}
