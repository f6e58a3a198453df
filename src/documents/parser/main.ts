/**
 * The process that parses files. Parsers are native code and WebAssembly that can hang, crash or fill the memory,
 * and a thread can be neither stopped nor measured while it is inside them.
 */
import { readFile } from "node:fs/promises";
import { messageOf } from "../../run/errors.js";
import { parse } from "../parse.js";
import type { ReadContext } from "../reader.js";
import { Unreadable } from "../types.js";
import type { Answer, Job } from "./pool.js";
import { killSelf, startWatchdog } from "./watchdog.js";

const [scratch, parent] = process.argv.slice(2);
if (!scratch) throw new Error("The parser is started by its pool, with a scratch folder.");

const watchdog = startWatchdog(Number(parent), scratch);
watchdog.unref();
const engines: ReadContext["engines"] = new Map();

process.on("message", async (job: Job) => {
  watchdog.postMessage(job.settings.parseMemory);
  const answer: Answer<unknown> = await work(job).then(
    (value) => ({ value }),
    (error) => ({ reason: error instanceof Unreadable ? error.reason : `its reader failed (${messageOf(error)}).` }),
  );
  process.send?.(answer, () => undefined);
});

process.on("disconnect", () => killSelf(scratch));
// The parent may have died while this process was starting.
if (!process.connected) killSelf(scratch);

async function work({ path, name, settings, picture, opening }: Job): Promise<unknown> {
  const input = { name, bytes: await readFile(path) };
  if (opening) return (await import("../pdf/page.js")).readOpening(input);
  return picture ? (await import("../pages/picture.js")).makePicture(input, picture) : parse(input, settings, engines);
}
