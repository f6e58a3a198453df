import type { OpenQuestion } from "./questions.js";
import type { RunStatus, StepResult, StepStatus, Tally } from "./result.js";

/** What a model call is for. `tool` is a call that a tool makes. */
export type Phase = "plan" | "update" | "step" | "summarize" | "report" | "check" | "tool";

export type EventBody =
  | { type: "run-start"; goal: string; dir: string; resumed: boolean }
  | { type: "phase"; phase: Exclude<Phase, "step" | "tool"> }
  | { type: "plan"; revision: number; reason: string; title: string; steps: StepResult[] }
  | { type: "step-start"; step: string; attempt: number }
  | { type: "attempt-failed"; step: string; attempt: number; lesson: string }
  /** A step that ends as `todo` was set aside by a question, a cap or a pause, and goes on later. */
  | { type: "step-end"; step: string; status: StepStatus; summary?: string; reused?: boolean }
  /** `args` and `text` are cut short; the step's transcript has them whole. */
  | { type: "tool-start"; step: string; call: string; tool: string; args: Record<string, unknown> }
  | { type: "tool-end"; step: string; call: string; tool: string; ok: boolean; text: string }
  | ({ type: "usage"; phase: Phase; step?: string; model: string } & Omit<Tally, "calls">)
  /** A conversation goes on from a changed history: the window was full, or the provider refused earlier thinking. */
  | { type: "rewrite"; phase: Phase; step?: string; cause: "window" | "thinking" }
  | { type: "wait"; step?: string; cause: string; seconds: number }
  | { type: "download"; name: string; bytes: number; totalBytes: number }
  /** So many of the documents that searches wait for have been read. */
  | { type: "reading"; files: number; totalFiles: number }
  | { type: "notice"; step?: string; text: string }
  /** An earlier release stored no `about`, and no `command`. */
  | { type: "question"; id: string; text: string; step?: string; about?: OpenQuestion["about"]; command?: string }
  | { type: "answer"; id: string; text: string }
  /** What the user told the run. */
  | { type: "message"; text: string }
  | { type: "warning"; code: string; message: string }
  /** The report as it is written, before code has checked it. `restart` discards the draft so far. */
  | { type: "report-text"; text: string; restart?: boolean }
  | { type: "run-end"; status: RunStatus };

/** What every front end reads. `seq` is the event's line in `events.jsonl`; passing events repeat the last one's. */
export type RunEvent = EventBody & { run: string; seq: number; at: string };

/** Events that are streamed and not stored. */
export function isPassing(event: EventBody): boolean {
  return event.type === "report-text" || event.type === "download" || event.type === "reading";
}
