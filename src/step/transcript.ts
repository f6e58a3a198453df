import type { Reply, ToolCall } from "../model/types.js";
import type { Outcome } from "../plan/outcome.js";
import type { Evidence } from "../run/result.js";
import type { Step } from "../run/step.js";

export type Found = Omit<Evidence, "id">;

export interface Finish extends Pick<Outcome, "summary" | "files" | "replan" | "guessed" | "failure"> {
  status: "done" | "failed";
  retry?: boolean;
  /** Its evidence is the findings of its call, all of them and in their order. */
  inOrder?: boolean;
}

/** What a call of `plan_subtasks`, `finish_subtask` or `finish_step` did. It is stored with the call's result, so neither is kept without the other. */
export interface Effect {
  subtasks?: string[];
  subtaskOutcome?: string;
  finish?: Finish;
  evidence?: Found[];
  /** Findings that held, in a call that went back to the model for those that did not. */
  held?: Found[];
  /** Numbers typed into code that are in nothing the step was shown. With `held` they went back; with `evidence` they stand. */
  typedNumbers?: string[];
}

export interface CallResult {
  text: string;
  /** `refused`: the call was not run, or could not do its job. `failed`: a command ran and failed. */
  outcome: "ok" | "failed" | "refused" | "invalid";
  /** The same for the same call with the same result. */
  digest: string;
  effect?: Effect;
}

export type Entry =
  | { type: "attempt"; number: number; at: number; spec: string; brief: string }
  /** The brief written again, for a window that turned out smaller. */
  | { type: "brief"; brief: string }
  | { type: "reply"; reply: Reply }
  | { type: "started"; call: string }
  | ({ type: "result"; call: string } & CallResult)
  /** Words for the model after the last turn. Feedback from the user sends a finished step back to work. */
  | { type: "note"; text: string; feedback?: boolean }
  /** One of the user's messages to the run. Every attempt gets them all, in order. */
  | { type: "message"; text: string }
  /** What the next turn most needs to hear. It stays in the history like any message. */
  | { type: "hint"; text: string }
  | { type: "failed"; lesson: string };

export interface Turn {
  reply: Reply;
  started: Set<string>;
  results: Map<string, CallResult>;
}

/** Words for the model between turns. */
export interface Note {
  kind: "hint" | "message" | "feedback" | "other";
  text: string;
  /** The number of turns that came before it. */
  after: number;
}

export interface Attempt {
  number: number;
  at: number;
  /** A digest of the step as it was planned. An update that changes the step starts it afresh. */
  spec: string;
  brief: string;
  turns: Turn[];
  notes: Note[];
  failed?: string;
}

export const TRANSCRIPT = "transcript.jsonl";

/** All that a step has said and done, saved entry by entry. A step goes on from wherever this ends. */
export class Transcript {
  readonly attempts: Attempt[] = [];

  constructor(private readonly step: Step) {
    for (const entry of step.run.folder.readLog<Entry>(step.record(TRANSCRIPT))) this.#take(entry);
  }

  get attempt(): Attempt {
    const attempt = this.attempts.at(-1);
    if (!attempt) throw new Error(`Step ${this.step.id} has not begun.`);
    return attempt;
  }

  add(entry: Entry): void {
    this.step.run.folder.append(this.step.record(TRANSCRIPT), entry);
    this.#take(entry);
  }

  #take(entry: Entry): void {
    if (entry.type === "attempt") {
      if (entry.number === 1) this.attempts.length = 0;
      this.attempts.push({ ...entry, turns: [], notes: [] });
      return;
    }
    const { attempt } = this;
    const turn = attempt.turns.at(-1);
    const note = (kind: Note["kind"], text: string): unknown =>
      attempt.notes.push({ kind, text, after: attempt.turns.length });
    if (entry.type === "reply") attempt.turns.push({ reply: entry.reply, started: new Set(), results: new Map() });
    else if (entry.type === "brief") attempt.brief = entry.brief;
    else if (entry.type === "started") turn?.started.add(entry.call);
    else if (entry.type === "result") turn?.results.set(entry.call, entry);
    else if (entry.type === "failed") attempt.failed = entry.lesson;
    else if (entry.type === "hint" || entry.type === "message") note(entry.type, entry.text);
    else if (!entry.feedback) note("other", entry.text);
    else {
      note("feedback", entry.text);
      attempt.failed = undefined;
    }
  }
}

export function openTranscript(step: Step): Transcript {
  return new Transcript(step);
}

export function feedbackOf({ notes }: Attempt): Note[] {
  return notes.filter(({ kind }) => kind === "feedback");
}

/** The notes that have come since the last turn. */
export function latestNotes({ notes, turns }: Attempt): Note[] {
  return notes.filter(({ after }) => after === turns.length);
}

/** The turns since the user last sent the step back. Guards and limits count these. */
export function liveTurns(attempt: Attempt): Turn[] {
  return attempt.turns.slice(feedbackOf(attempt).at(-1)?.after ?? 0);
}

export function openCalls(attempt: Attempt): ToolCall[] {
  const turn = attempt.turns.at(-1);
  return turn?.reply.calls.filter(({ id }) => !turn.results.has(id)) ?? [];
}

/** The answered calls of these turns, in the order in which they were run. */
export function exchanges(turns: Turn[]): { call: ToolCall; result: CallResult }[] {
  return turns.flatMap(({ reply, results }) =>
    [...results].flatMap(([id, result]) =>
      reply.calls.filter((call) => call.id === id).map((call) => ({ call, result })),
    ),
  );
}

export function effects(turns: Turn[]): Effect[] {
  return turns.flatMap(({ results }) => [...results.values()].flatMap(({ effect }) => effect ?? []));
}
