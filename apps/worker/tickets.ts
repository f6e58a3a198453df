import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { readIfPresent, writeAtomically } from "../../src/run/files.js";
import { ID } from "../../src/run/store.js";
import { servicePath, unusableRunsDir } from "./folders.js";

export interface Ticket {
  run: string;
  /** Tells this start or resume of the run from the others. */
  key: string;
  issued: number;
  /** How often it was taken, and not given back, since it last finished a step. */
  taken: number;
}

/**
 * The runs that the service has promised to finish, one file each. They tell its runs from the command's after a
 * restart, and keep the promise while the queue's database is away.
 */
export class Tickets {
  readonly #dir: string;

  constructor(runsDir: string) {
    this.#dir = servicePath(runsDir, "tickets");
    try {
      mkdirSync(this.#dir, { recursive: true });
    } catch (error) {
      throw unusableRunsDir(runsDir, error);
    }
  }

  /** Makes any earlier ticket of the run void. */
  issue(run: string): Ticket {
    return this.save({ run, key: randomUUID(), issued: Date.now(), taken: 0 });
  }

  save(ticket: Ticket): Ticket {
    writeAtomically(join(this.#dir, ticket.run), JSON.stringify(ticket));
    return ticket;
  }

  /** With a `key`, only that very ticket. */
  of(run: string, key?: string): Ticket | undefined {
    const text = readIfPresent(join(this.#dir, run));
    const ticket: Ticket | undefined = text ? JSON.parse(text) : undefined;
    return key === undefined || ticket?.key === key ? ticket : undefined;
  }

  remove(run: string, key?: string): void {
    if (this.of(run, key)) rmSync(join(this.#dir, run), { force: true });
  }

  /** Shows that the run's holder is awake. */
  touch(run: string): void {
    utimesSync(join(this.#dir, run), new Date(), new Date());
  }

  silenceMs(run: string): number {
    return Date.now() - statSync(join(this.#dir, run)).mtimeMs;
  }

  runs(): string[] {
    return readdirSync(this.#dir).filter((name) => ID.test(name));
  }

  /** The oldest first. */
  all(): Ticket[] {
    return this.runs()
      .flatMap((run) => this.of(run) ?? [])
      .sort((a, b) => a.issued - b.issued);
  }
}
