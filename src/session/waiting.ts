import { setTimeout as sleep } from "node:timers/promises";
import { stopClock } from "../model/clock.js";
import { type OpenQuestion, openQuestions } from "../run/questions.js";
import type { Run } from "../run/run.js";
import { timerMs } from "../run/timeout.js";

const LOOK_EVERY_MS = 100;

/** The rest of the run, as one who waits for an answer sees it. */
export interface Others {
  atWork(): boolean;
  /** There is work that cannot begin until the waiting ends. */
  heldUp(): boolean;
}

const NOBODY: Others = { atWork: () => false, heldUp: () => false };

/**
 * Waits for an answer to any of these questions, and says whether one came. While other steps work it always
 * waits. After that it waits only while `onQuestion` or `askTimeout` may still close a question, and no other work is
 * held up. `onQuestion` keeps its question when the waiting ends. Time spent only waiting counts against no cap.
 */
export async function awaitAnswer(run: Run, asked: OpenQuestion[], others = NOBODY): Promise<boolean> {
  const questions = run.use(openQuestions);
  const pending = asked.map((question) => run.use(() => offer(run, question), `question ${question.id}`));
  const answered = Promise.race(asked.map(({ id }) => questions.closed(id)));
  try {
    while (asked.every(({ id }) => questions.isOpen(id))) {
      const idle = !others.atWork();
      if (idle && (!pending.some((mayClose) => mayClose()) || others.heldUp())) return false;
      stopClock(run, idle);
      await Promise.race([answered, sleep(LOOK_EVERY_MS)]);
      run.signal.throwIfAborted();
    }
    return true;
  } finally {
    stopClock(run, false);
  }
}

/** Whether a question may yet be closed in this process. It throws what `onQuestion` threw. */
type MayClose = () => boolean;

/** Gives a question to `onQuestion`, and starts its timeout. */
function offer(run: Run, question: OpenQuestion): MayClose {
  const { id } = question;
  const questions = run.use(openQuestions);
  if (!questions.isOpen(id)) return () => false;
  const over = new AbortController();
  const signal = AbortSignal.any([over.signal, run.signal]);
  questions.closed(id).then(() => over.abort());
  const seconds = question.about === "task" ? run.settings.askTimeout : undefined;
  const ms = seconds && timerMs(seconds);
  const timeout = ms && sleep(ms, undefined, { signal }).then(() => questions.withdraw(id));
  const asking = async (): Promise<void> => {
    const text = await run.onQuestion?.(question, signal);
    if (text?.trim() && !signal.aborted) questions.answer({ [id]: text });
  };

  let mayClose: MayClose = () => Boolean(run.onQuestion || seconds);
  Promise.all([asking(), timeout]).then(
    () => {
      mayClose = () => false;
    },
    (error) => {
      mayClose = () => {
        throw error;
      };
    },
  );
  return () => mayClose();
}
