import { randomUUID } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { fetchModelFile } from "../../model/local/download.js";
import { isDiskFull, messageOf, ToolError } from "../../run/errors.js";
import { readIfPresent } from "../../run/files.js";
import type { Run } from "../../run/run.js";
import { writeGgml } from "./ggml.js";
import { isSilent } from "./pieces.js";
import { runProgram } from "./program.js";

const PROGRAM = "whisper-cli";
const DEFAULT_MODEL = "openai/whisper-base";

export const INSTALL_WHISPER =
  `The user must install whisper.cpp, so that ${PROGRAM} is on the PATH: "brew install whisper-cpp", ` +
  '"conda install -c conda-forge whisper.cpp", or a build of https://github.com/ggml-org/whisper.cpp.';

export async function hasWhisper(run: Run): Promise<boolean> {
  return Boolean(await runProgram(run, PROGRAM, ["--help"]));
}

/** Transcribes a WAV of 16 kHz with whisper.cpp on this machine. `name` is what messages call the recording. */
export async function transcribeLocally(run: Run, wav: Buffer, name: string): Promise<string> {
  if (isSilent(wav)) return "";
  const failed = (cause: string) => new ToolError(`${name} was not transcribed by the local Whisper model: ${cause}`);
  // If the model cannot be fetched, this recording fails, and the run goes on.
  const model = await run.use(fetchWeights).catch((error) => {
    throw run.toolSignal.aborted || isDiskFull(error) ? error : failed(messageOf(error));
  });
  const threads = `${Math.min(availableParallelism(), 8)}`;
  // The text goes to a file: if /dev/stdout is a socket, the program cannot open it, yet exits with 0.
  const draft = run.folder.path(`transcript-${randomUUID()}`);
  const options = ["--model", model, "--language", "auto", "--threads", threads, "--no-prints"];
  const output = ["--output-file", draft, "--output-txt"];
  const result = await runProgram(run, PROGRAM, [...output, ...options, "--file", "-"], wav);
  const text = readIfPresent(`${draft}.txt`);
  rmSync(`${draft}.txt`, { force: true });
  if (result?.failure || text === undefined) throw failed(result?.failure ?? `${PROGRAM} wrote no transcript.`);
  return text.replaceAll("[BLANK_AUDIO]", "").replace(/\s*\n\s*/g, "\n");
}

/** The path of the model in whisper.cpp's format. One named on Hugging Face is downloaded and converted once. */
async function fetchWeights(run: Run): Promise<string> {
  const name = run.settings.whisper ?? DEFAULT_MODEL;
  if (name.endsWith(".bin")) {
    if (!existsSync(name)) throw new Error("the file that --whisper names does not exist.");
    return name;
  }
  const config = await fetchModelFile(run, name, "config.json");
  const target = join(dirname(config), "ggml.bin");
  if (existsSync(target)) return target;
  const vocabulary = await fetchModelFile(run, name, "vocab.json");
  const weights = await fetchModelFile(run, name, "model.safetensors");
  await writeGgml({ config, vocabulary, weights }, target, run.toolSignal);
  return target;
}
