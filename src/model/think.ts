import { ToolError } from "../run/errors.js";
import type { Step } from "../run/step.js";
import { ask } from "./ask.js";
import { type Message, Refused } from "./types.js";

/** Asks the `think` model. Its answer is stored as no source, so no finding can quote it. */
export async function think(step: Step, problem: string): Promise<string> {
  const messages: Message[] = [
    { role: "system", content: step.run.prompts.render("think") },
    { role: "user", content: problem },
  ];
  const reply = await ask(step.run, { role: "think", phase: "tool", step: step.id, messages }).catch((error) => {
    if (!(error instanceof Refused)) throw error;
    throw new ToolError(
      `The reasoning model refused the problem: ${error.message} Shorten it, or work it out yourself.`,
    );
  });
  const answer = reply.content.trim();
  if (!answer) throw new ToolError("The reasoning model gave no answer. Split the problem, or work it out yourself.");
  const cut = reply.cut ? " The length limit cut it short." : "";
  return `${answer}\n[A lead, not a source: check its figures by calculation.${cut}]`;
}
