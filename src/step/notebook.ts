import type { Message, Reply } from "../model/types.js";
import type { Prompts } from "../run/prompts.js";
import { type Attempt, effects, type Turn } from "./transcript.js";

/** Written text leaves a history this many turns at a time, so that a provider's cache holds in between. */
const TURNS_KEPT = 5;
const SHORT_TEXT = 400;

export interface Notebook {
  finished: { subtask: string; outcome: string }[];
  /** The first is the one in hand. */
  open: string[];
}

export function subtasksOf(attempt: Attempt): Notebook {
  const notebook: Notebook = { finished: [], open: [] };
  for (const { subtasks, subtaskOutcome: outcome } of effects(attempt.turns)) {
    if (subtasks) notebook.open = [...subtasks];
    if (outcome !== undefined) notebook.finished.push({ subtask: notebook.open.shift() ?? "", outcome });
  }
  return notebook;
}

/** An attempt as the model sees it. Of a finished subtask only the turn that reported its outcome is left. */
export function historyOf(attempt: Attempt, prompts: Prompts): Message[] {
  const has = (turn: Turn, field: "subtasks" | "subtaskOutcome"): boolean =>
    effects([turn]).some((effect) => effect[field] !== undefined);
  const firstPlanned = attempt.turns.findIndex((turn) => has(turn, "subtasks"));
  const lastFinished = attempt.turns.findLastIndex((turn) => has(turn, "subtaskOutcome"));
  const recent = (Math.floor(attempt.turns.length / TURNS_KEPT) - 1) * TURNS_KEPT;
  const user = (content: string): Message => ({ role: "user", content });
  const feedback = (after: number): Message[] =>
    attempt.feedback.filter((given) => given.after === after).map(({ text }) => user(text));

  const turns = attempt.turns.flatMap((turn, index): Message[] => {
    const { reply, results } = turn;
    const notes = [...turn.notes.map(user), ...feedback(index + 1)];
    const folded =
      index > firstPlanned && index < lastFinished && !has(turn, "subtasks") && !has(turn, "subtaskOutcome");
    if (folded) return notes;
    if (!reply.calls.length) {
      const reminder = user(prompts.render(reply.cut ? "step#cut" : "step#no-action"));
      return [...(reply.content.trim() ? [reply] : []), reminder, ...notes];
    }
    const answers = reply.calls.map(
      ({ id }): Message => ({ role: "tool", call: id, content: results.get(id)?.text ?? "" }),
    );
    return [index < recent ? withoutWritten(turn, prompts) : reply, ...answers, ...notes];
  });
  return [user(attempt.brief), ...feedback(0), ...turns];
}

/** A reply less the long texts that it wrote to files. They are on disk, and every later turn would pay for them. */
function withoutWritten({ reply, results }: Turn, prompts: Prompts): Reply {
  const calls = reply.calls.map((call) => {
    const { content } = call.args;
    const written = call.name === "file_write" && results.get(call.id)?.outcome === "ok";
    if (!written || typeof content !== "string" || content.length <= SHORT_TEXT) return call;
    const note = prompts.render("step#written", { count: content.length });
    return { ...call, args: { ...call.args, content: note } };
  });
  return { ...reply, calls };
}
