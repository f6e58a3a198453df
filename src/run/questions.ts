import { EventEmitter, once } from "node:events";
import { z } from "zod";
import { UsageError } from "./errors.js";
import { questionSchema } from "./result.js";
import type { Run } from "./run.js";

export const openQuestionSchema = questionSchema.extend({
  about: z.enum(["plan", "step", "command", "task"]),
  step: z.string().optional(),
  editable: z.string().optional().describe("The plan as YAML. An answer that is this text, edited, replaces the plan"),
  subject: z.string().optional().describe("What is under review, without the words on how to answer"),
  fault: z.string().optional().describe("What is wrong with the plan or result under review"),
});

export type OpenQuestion = z.infer<typeof openQuestionSchema>;

/** Answers a question in place. Giving no answer leaves it open, and the run pauses when all else is done. */
export type Answerer = (question: OpenQuestion, signal: AbortSignal) => Promise<string | undefined>;

/** Work cannot go on until this question is answered. */
export class Unanswered extends Error {
  constructor(readonly question: OpenQuestion) {
    super(`Waiting for an answer to ${question.id}.`);
  }
}

/** A `null` answer is none: the question timed out, or was withdrawn. */
type Entry = OpenQuestion | { id: string; answer: string | null } | { id: string; retired: true };

const LOG = "questions.jsonl";

/** A run's questions and their answers. Asking is idempotent, so work that asked can be entered again. */
export class Questions {
  readonly #asked = new Map<string, OpenQuestion>();
  readonly #answers = new Map<string, string | null>();
  readonly #retired = new Set<string>();
  readonly #arrivals = new EventEmitter().setMaxListeners(0);

  constructor(private readonly run: Pick<Run, "folder" | "emit">) {
    for (const entry of run.folder.readLog<Entry>(LOG)) this.#take(entry);
  }

  get open(): OpenQuestion[] {
    return [...this.#asked.values()].filter(({ id }) => this.isOpen(id));
  }

  get answers(): ReadonlyMap<string, string | null> {
    return this.#answers;
  }

  isOpen(id: string): boolean {
    return this.#asked.has(id) && !this.#answers.has(id);
  }

  /** Settles when an open question is answered or withdrawn. */
  closed(id: string): Promise<unknown> {
    return once(this.#arrivals, `answer ${id}`);
  }

  /** Every answer given to a question in these words. */
  answersTo(text: string): string[] {
    return [...this.#asked.values()].flatMap((asked) => (asked.text === text && this.#answers.get(asked.id)) || []);
  }

  /** The answer, if there is one by now. Otherwise the question is put, and `Unanswered` is thrown. */
  ask(question: OpenQuestion): string | null {
    if (this.#retired.has(question.id)) return this.ask({ ...question, id: `${question.id}.2` });
    const answer = this.#answers.get(question.id);
    if (answer !== undefined) return answer;
    if (!this.#asked.has(question.id)) {
      this.#record(question);
      const { id, text, step, about, subject } = question;
      this.run.emit({ type: "question", id, text, step, about, command: about === "command" ? subject : undefined });
    }
    throw new Unanswered(question);
  }

  /** Takes all of these answers, or none. */
  answer(answers: Record<string, string>): void {
    const open = this.open.map(({ id }) => id);
    const fresh = Object.entries(answers).filter(([id, text]) => this.#answers.get(id) !== text);
    for (const [id, text] of fresh) {
      if (!open.includes(id))
        throw new UsageError(`No open question is called ${id}. Open: ${open.join(", ") || "none"}.`);
      if (!text.trim()) throw new UsageError(`The answer to ${id} is empty.`);
    }
    for (const [id, text] of fresh) this.#close(id, text);
  }

  /** Answers a question before it is put. */
  presume(id: string, answer: string | null): void {
    this.#record({ id, answer });
  }

  withdraw(id: string): void {
    this.#close(id, null);
  }

  /**
   * For steps that were dropped or changed: withdraws their open questions, and keeps what was approved of their
   * earlier work from approving any other. A question that comes again gets a new id.
   */
  retire(steps: ReadonlySet<string>): void {
    for (const { id, about, step = "" } of this.#asked.values()) {
      if (!steps.has(step) || this.#retired.has(id)) continue;
      if (about !== "task" || this.isOpen(id)) this.#record({ id, retired: true });
      if (this.isOpen(id)) this.withdraw(id);
    }
  }

  #close(id: string, answer: string | null): void {
    this.#record({ id, answer });
    this.run.emit({ type: "answer", id, text: answer ?? "" });
    this.#arrivals.emit(`answer ${id}`);
  }

  #record(entry: Entry): void {
    this.run.folder.append(LOG, entry);
    this.#take(entry);
  }

  #take(entry: Entry): void {
    if ("answer" in entry) this.#answers.set(entry.id, entry.answer);
    else if ("retired" in entry) this.#retired.add(entry.id);
    else this.#asked.set(entry.id, entry);
  }
}

export function openQuestions(run: Run): Questions {
  return new Questions(run);
}
