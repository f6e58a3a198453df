import { existsSync } from "node:fs";
import { WAITING } from "../../graphs/phase.js";
import type { Runner } from "../../graphs/runner.js";
import { HandedBack, messageOf, RunLost, UsageError } from "../../src/run/errors.js";
import { isPassing } from "../../src/run/events.js";
import { FolderReader } from "../../src/run/folder.js";
import { type Lock, liveOwner } from "../../src/run/lock.js";
import type { RunResult } from "../../src/run/result.js";
import { readStart } from "../../src/run/start.js";
import { readResult, runDir } from "../../src/run/store.js";
import type { Bus } from "./bus.js";
import { halt } from "./halt.js";
import { ownsRun, tryLock } from "./ownership.js";
import { log } from "./process.js";
import { requestablePart } from "./requestable.js";
import type { Ticket, Tickets } from "./tickets.js";

/** A run that brings down every process that takes it must not do so for ever. A finished step clears it. */
const MOST_CRASHES = 10;

/** `later`: the run is still owed, and cannot be worked on here and now. */
export type Verdict = "over" | "later";

export interface CrewParts {
  runner: Runner;
  runsDir: string;
  tickets: Tickets;
  bus: Bus;
  /** How long a worker may be silent before its run is taken from it. Without it, no live owner is deposed. */
  leaseMs?: number;
}

/** Works on the runs that a queue hands it, in `serve` or in a worker. */
export class Crew {
  readonly #held = new Map<string, { stop: AbortController; verdict: Promise<Verdict> }>();
  #closed = false;

  constructor(private readonly parts: CrewParts) {}

  /** Takes a run to its next stop. It never rejects. */
  async work({ run, key }: Pick<Ticket, "run" | "key">): Promise<Verdict> {
    while (this.#held.has(run)) await this.#held.get(run)?.verdict;
    if (this.#closed) return "later";
    const stop = new AbortController();
    const verdict = this.#honour(run, key, stop)
      .catch((error): Verdict => {
        const damaged = error instanceof UsageError && !liveOwner(runDir(this.parts.runsDir, run));
        log(`Run ${run} ${damaged ? "is given up" : "will be tried again"}: ${messageOf(error)}`);
        if (damaged) this.parts.tickets.remove(run, key);
        return damaged ? "over" : "later";
      })
      .finally(() => {
        this.#held.delete(run);
        this.parts.bus.publish(run, { type: "changed" });
      });
    this.#held.set(run, { stop, verdict });
    return verdict;
  }

  /** Hands every run back, still marked as running. */
  async close(): Promise<void> {
    this.#closed = true;
    const held = [...this.#held.values()];
    for (const { stop } of held) stop.abort(new HandedBack("This process is stopping."));
    await Promise.all(held.map(({ verdict }) => verdict));
  }

  async #honour(id: string, key: string, stop: AbortController): Promise<Verdict> {
    const { tickets, runsDir, leaseMs = Number.POSITIVE_INFINITY } = this.parts;
    const folder = new FolderReader(runDir(runsDir, id));
    const owed = (): Ticket | undefined =>
      existsSync(folder.path("run.json")) && readResult(folder).status === "running" ? tickets.of(id, key) : undefined;
    const seen = owed();
    if (seen) {
      // After an outage the queue also gives out jobs whose holders are well. Their tickets show it.
      const claim = tryLock(folder.dir, seen.taken > 0 && tickets.silenceMs(id) > leaseMs);
      if (!claim) return "later";
      try {
        // Until the lock was taken, the server could still cancel the run or give it a new ticket.
        const ticket = owed();
        if (ticket && !(await this.#hold(ticket, folder, claim, stop))) return "later";
      } finally {
        claim.release();
      }
    }
    tickets.remove(id, key);
    return "over";
  }

  /** Says whether the run came to a stop in this process's hands. */
  async #hold(ticket: Ticket, folder: FolderReader, claim: Lock, stop: AbortController): Promise<boolean> {
    const { tickets, leaseMs } = this.parts;
    const { run: id, key, taken } = ticket;
    const pulse = leaseMs ? setInterval(() => this.#pulse(id, folder, stop), leaseMs / 4) : undefined;
    try {
      if (taken >= MOST_CRASHES) throw new Error(`${taken} processes died working on this run.`);
      tickets.save({ ...ticket, taken: taken + 1 });
      log(`Run ${id} is taken ${taken ? "over" : "up"}.`);
      log(`Run ${id} is ${(await this.#drive(ticket, folder, true, stop)).status}.`);
      return true;
    } catch (error) {
      log(`Run ${id} ${error instanceof HandedBack ? "is handed back" : "was interrupted"}: ${messageOf(error)}`);
      claim.release();
      if (error instanceof RunLost || liveOwner(folder.dir)) return false;
      if (!(error instanceof HandedBack)) halt(folder.dir, messageOf(error));
      else if (tickets.of(id, key)) tickets.save({ ...ticket, taken: 0 });
      return !(error instanceof HandedBack);
    } finally {
      clearInterval(pulse);
    }
  }

  #pulse(id: string, folder: FolderReader, stop: AbortController): void {
    try {
      if (ownsRun(folder.dir)) this.parts.tickets.touch(id);
      else stop.abort(new RunLost(`This process no longer owns run ${id}.`));
    } catch (error) {
      log(`The lease of run ${id} was not renewed: ${messageOf(error)}`);
    }
  }

  /** With `takeOver`, the run's own lock replaces this crew's claim, and leaves no gap. */
  async #drive(ticket: Ticket, folder: FolderReader, takeOver: boolean, stop: AbortController): Promise<RunResult> {
    const { runner, bus, tickets } = this.parts;
    const { run: id } = ticket;
    let answer: ((answers: Record<string, string>) => void) | undefined;
    let answered = false;
    const unsubscribe = bus.subscribe(id, (message) => {
      if (message.type === "cancel") stop.abort();
      if (message.type !== "answers" || !answer) return;
      try {
        answer(message.answers);
        answered = true;
      } catch {
        // The sender finds in the folder that its answers were not taken.
      }
    });
    const result = await runner
      .run(
        { resume: id },
        {
          takeOver,
          signal: stop.signal,
          // What the request chose wins over this process's flags.
          settings: requestablePart(readStart(folder).settings),
          onOpen: (live) => {
            answer = live.answer;
          },
          onEvent: (event) => {
            if (event.type === "run-end") answer = undefined;
            if (event.type === "step-end" && ticket.taken) tickets.save({ ...ticket, taken: 1 });
            bus.publish(id, isPassing(event) ? { type: "passing", event } : { type: "changed" });
          },
        },
      )
      .finally(unsubscribe);
    // An answer may come when the run has already decided to pause for it.
    const missed = answered && !stop.signal.aborted && result.warnings.some(({ message }) => message === WAITING);
    return missed && !result.questions.length ? this.#drive(ticket, folder, false, stop) : result;
  }
}
