import { type CallRecord, LEDGER_FILE } from "../model/spending.js";
import { tally } from "../model/usage.js";
import type { FolderReader } from "../run/folder.js";
import { type Entry, TRANSCRIPT } from "../step/transcript.js";
import type { StepDetail } from "./schemas.js";

/** All that a step has said and done so far. */
export function readStep(folder: FolderReader, id: string): StepDetail {
  const attempts: StepDetail["attempts"] = [];
  for (const entry of folder.readLog<Entry>(`steps/${id}/${TRANSCRIPT}`)) {
    if (entry.type === "attempt") {
      const { number, at, brief } = entry;
      attempts.push({ number, started: new Date(at).toISOString(), brief, turns: [] });
    }
    const attempt = attempts.at(-1);
    if (attempt) addEntry(attempt, entry);
  }
  // From the log of calls, since the result's totals lag while the step works.
  const billed = folder.readLog<CallRecord>(LEDGER_FILE).filter(({ step, state }) => step === id && state === "billed");
  return { id, attempts, usage: tally(billed) };
}

function addEntry(attempt: StepDetail["attempts"][number], entry: Entry): void {
  const turn = attempt.turns.at(-1);
  if (entry.type === "brief") attempt.brief = entry.brief;
  else if (entry.type === "reply") {
    const calls = entry.reply.calls.map(({ id, name, args }) => ({ id, tool: name, args }));
    attempt.turns.push({ text: entry.reply.content, calls, notes: [] });
  } else if (entry.type === "result") {
    const call = turn?.calls.find(({ id }) => id === entry.call);
    if (call) Object.assign(call, { outcome: entry.outcome, output: entry.text });
    const finish = entry.effect?.finish;
    if (finish?.status === "failed") attempt.failed = finish.summary;
  } else if (entry.type === "note") {
    turn?.notes.push(entry.text);
    if (entry.feedback) attempt.failed = undefined;
  } else if (entry.type === "message") turn?.notes.push(entry.text);
  else if (entry.type === "failed") attempt.failed = entry.lesson;
}
