/** A wrong call or setting. The message names the cause and the fix; the command exits with 2. */
export class UsageError extends Error {
  override name = "UsageError";
}

/** A message was given to a run that can no longer hear it. */
export class RunEnded extends UsageError {}

/** A file of a run cannot be read. The message names it, and says what to do. */
export class Damaged extends UsageError {}

/** An expected failure of a tool. The model reads the message: the input, the fact found and the next move. */
export class ToolError extends Error {
  override name = "ToolError";
}

/** Trouble that time, money or disk space will mend. The run pauses, and `resume` goes on. */
export class Pause extends Error {
  override name = "Pause";
}

/** A cap on tokens, money or time leaves no room for this call. The message names the cap's flag. */
export class CapReached extends Error {
  override name = "CapReached";
}

/** Another process took the run over. Nothing more may be written to it. */
export class RunLost extends Error {
  override name = "RunLost";
}

/** As the reason of an abort, it leaves the run marked as running, for another process to take up. */
export class HandedBack extends Error {
  override name = "HandedBack";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The code of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

export function isDiskFull(error: unknown): boolean {
  return ["ENOSPC", "EDQUOT", "SQLITE_FULL", "SQLITE_IOERR_SHMSIZE"].includes(codeOf(error) ?? "");
}

/** Whether an error concerns the whole run. Code that turns errors into text for the model must let these pass. */
export function stopsRun(error: unknown): boolean {
  return [UsageError, Pause, CapReached, RunLost].some((kind) => error instanceof kind) || isDiskFull(error);
}

/** For work whose failure is harmless, or shows elsewhere. */
export function ignoringErrors(work: () => unknown): void {
  try {
    work();
  } catch {
    // Each caller says why it may.
  }
}
