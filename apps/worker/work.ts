import { existsSync } from "node:fs";
import { createPostgresBackend, DelayedError, type Job, Worker } from "bullmq";
import { Runner } from "../../graphs/runner.js";
import { Checkpoints } from "./checkpoints.js";
import { Crew } from "./crew.js";
import { openDatabase } from "./database.js";
import { servicePath } from "./folders.js";
import type { WorkerOptions } from "./options.js";
import { PostgresBus } from "./postgres-bus.js";
import { type Configuration, log, stopOnSignal } from "./process.js";
import { type Ticket, Tickets } from "./tickets.js";

const RETRY_MS = 1000;

/** Takes whole runs from the queue until a signal comes. */
export async function work(
  url: string,
  { maxRuns, lease }: WorkerOptions,
  { settings, flags, config }: Configuration,
): Promise<void> {
  const { runsDir } = settings;
  const tickets = new Tickets(runsDir);
  const database = await openDatabase(url, runsDir);
  const bus = await PostgresBus.open(database);
  const stopping = new AbortController();
  const leaseMs = Math.round(lease * 1000);
  const checkpointer = new Checkpoints(database, runsDir, leaseMs, stopping.signal);
  const runner = new Runner({ ...flags, checkpointer }, config);
  const crew = new Crew({ runner, runsDir, tickets, bus, leaseMs });

  async function take(job: Job<Pick<Ticket, "run" | "key">>, token?: string): Promise<void> {
    if ((await crew.work(job.data)) === "over") return;
    await job.moveToDelayed(Date.now() + (stopping.signal.aborted ? 0 : RETRY_MS), token);
    throw new DelayedError();
  }
  const options = {
    connection: database.connection,
    concurrency: maxRuns,
    lockDuration: leaseMs,
    stalledInterval: Math.ceil(leaseMs / 2),
    // The crew counts a run's crashes, and knows how to tell its user.
    maxStalledCount: 1000,
    runRetryDelay: RETRY_MS,
  };
  const worker = new Worker(database.name, take, options, createPostgresBackend).on("error", database.report);
  await worker.waitUntilReady();

  stopOnSignal(async () => {
    stopping.abort();
    await Promise.allSettled([worker.close(), crew.close()]);
    await Promise.allSettled([runner.close(), bus.close(), database.pool.end()]);
  });
  if (!existsSync(servicePath(runsDir, "scratch"))) {
    log(`No server has used ${runsDir} yet. A worker gets runs only from a server with the same --runs-dir.`);
  }
  log(`Waiting for runs in ${runsDir}, ${maxRuns} at a time.`);
}
