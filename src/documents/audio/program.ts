import { shorten } from "../../run/output.js";
import type { Run } from "../../run/run.js";

/** Runs a program with no keys in its environment, under --parse-timeout. Undefined if it is not installed. */
export async function runProgram(
  run: Run,
  program: string,
  args: string[],
  input?: Uint8Array,
): Promise<{ output: Buffer; failure?: string } | undefined> {
  const { execa } = await import("execa");
  const result = await execa(program, args, {
    env: { PATH: run.env.PATH },
    extendEnv: false,
    input: input ?? "",
    encoding: "buffer",
    stripFinalNewline: false,
    timeout: run.settings.parseTimeout * 1000,
    cancelSignal: run.toolSignal,
    killSignal: "SIGKILL",
    reject: false,
  });
  run.toolSignal.throwIfAborted();
  if (result.code === "ENOENT") return undefined;
  const output = Buffer.from(result.stdout ?? []);
  if (!result.failed) return { output };
  const stderr = Buffer.from(result.stderr ?? []).toString();
  const lastErrorLine = stderr.trim().split("\n").at(-1);
  const ending = `${program} ended with ${result.signal ?? result.code ?? result.exitCode}`;
  return {
    output,
    failure: result.timedOut ? `${program} timed out; see --parse-timeout` : shorten(lastErrorLine || ending, 200),
  };
}
