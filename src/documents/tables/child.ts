import { Worker } from "node:worker_threads";
import { messageOf } from "../../run/errors.js";
import type { Answer, Order } from "./job.js";

/**
 * Ends this process when its parent dies, even while the main thread is deep in a large file. The parent names itself,
 * since it may be dead before this starts.
 */
const ORPHAN_WATCH = `
  const parent = require("node:worker_threads").workerData;
  setInterval(() => process.ppid !== parent && process.kill(process.pid, "SIGKILL"), 200);`;

process.once("message", async (order: Order) => {
  const send = (answer: Answer): unknown => process.send?.(answer);
  new Worker(ORPHAN_WATCH, { eval: true, execArgv: [], workerData: order.parent });
  // DuckDB's own limit leaves out some of what it allocates, such as long strings and lists.
  setInterval(() => process.memoryUsage.rss() > order.megabytes * 2 ** 20 && send({ outOfMemory: true }), 50);
  try {
    send({ texts: await perform(order) });
  } catch (error) {
    send(/^Out of Memory/i.test(messageOf(error)) ? { outOfMemory: true } : { error: messageOf(error) });
  }
});

async function perform(order: Order): Promise<string[]> {
  const { job } = order;
  if (job.type === "profile") return (await import("./describe.js")).describeFiles(order, job.files, job.detail);
  if (job.type === "query") return [await (await import("./answer.js")).answerQuery(order, job)];
  return [await (await import("./export.js")).exportTable(order, job.file, job.format, job.target)];
}
