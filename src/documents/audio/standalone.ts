import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { withBareRun } from "../../run/bare-run.js";
import { Step } from "../../run/step.js";
import { type Settings, settingsSchema } from "../../settings/index.js";
import { type DocumentText, Unreadable } from "../types.js";
import { transcribe } from "./transcribe.js";

/** Transcribes a recording outside any run. Only a local model is used, so nothing is sent anywhere. */
export async function transcribeStandalone(path: string, given: Partial<Settings>): Promise<DocumentText> {
  const settings = settingsSchema.parse(given);
  if (!settings.whisper) {
    const advice = "To transcribe it on this machine, add --whisper openai/whisper-base.";
    throw new Unreadable(path, `it is a recording. ${advice}`);
  }
  const dir = mkdtempSync(join(tmpdir(), "superplanner-read-"));
  try {
    return await withBareRun(dir, { goal: "", started: new Date().toISOString(), settings }, (run) =>
      transcribe(new Step(run, { id: "read", kind: "file", task: "" }), { path, real: path }),
    );
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
