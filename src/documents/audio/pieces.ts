import type { Run } from "../../run/run.js";
import type { WorkspacePath } from "../../run/workspace.js";
import { Unreadable } from "../types.js";
import { runProgram } from "./program.js";

const RATE = 16_000;
const BYTES_A_SECOND = 2 * RATE;

/** Short enough for every endpoint's limits on upload and on reply: under 10 MB. */
const PIECE_SECONDS = 300;
const PIECE_BYTES = PIECE_SECONDS * BYTES_A_SECOND;
const PAUSE_SEARCH_BYTES = 10 * BYTES_A_SECOND;

/** Only true containers: a playlist would have ffmpeg open the files and addresses that it names. */
const CONTAINERS = "mp3,wav,aiff,flac,ogg,aac,mov,matroska,avi,asf,amr";

export interface Piece {
  wav: Buffer;
  /** In seconds from the recording's start. */
  end: number;
  last: boolean;
}

/** The part of a recording that begins at `start` and ends in a pause. Undefined where ffmpeg is not installed. */
export async function cutPiece(run: Run, file: WorkspacePath, start: number): Promise<Piece | undefined> {
  const allowed = ["-protocol_whitelist", "file", "-format_whitelist", CONTAINERS];
  const input = [...allowed, "-ss", `${start}`, "-i", `file:${file.real}`];
  const output = ["-t", `${PIECE_SECONDS + 1}`, "-vn", "-ac", "1", "-ar", `${RATE}`, "-f", "s16le", "-"];
  const result = await runProgram(run, "ffmpeg", ["-v", "error", "-nostdin", ...input, ...output]);
  if (!result) return undefined;
  const { output: sound, failure } = result;
  if (failure || (start === 0 && sound.length === 0)) {
    const cause = failure?.replaceAll(file.real, file.path) ?? "no samples";
    throw new Unreadable(file.path, `it is damaged or has no sound (${cause}).`);
  }
  const last = sound.length <= PIECE_BYTES;
  const kept = last ? sound : sound.subarray(0, quietestMoment(sound));
  return { wav: asWav(kept), end: start + kept.length / BYTES_A_SECOND, last };
}

/** Whether a piece holds nothing but faint noise. Whisper would invent words for it. */
export function isSilent(wav: Buffer): boolean {
  for (let at = 44; at + 2 <= wav.length; at += 2) if (Math.abs(wav.readInt16LE(at)) > 50) return false;
  return true;
}

/** The offset of the middle of the quietest fifth of a second near a full piece's end, so that no word is cut. */
function quietestMoment(sound: Buffer): number {
  const span = BYTES_A_SECOND / 5;
  let best = { offset: 0, loudness: Number.POSITIVE_INFINITY };
  for (let from = PIECE_BYTES - PAUSE_SEARCH_BYTES; from < PIECE_BYTES; from += span) {
    let loudness = 0;
    for (let at = from; at < from + span && at + 2 <= sound.length; at += 2)
      loudness += Math.abs(sound.readInt16LE(at));
    if (loudness <= best.loudness) best = { offset: from + span / 2, loudness };
  }
  return best.offset;
}

function asWav(sound: Buffer): Buffer {
  const header = Buffer.from("RIFF....WAVEfmt \x10\0\0\0\x01\0\x01\0........\x02\0\x10\0data....", "latin1");
  header.writeUInt32LE(36 + sound.length, 4);
  header.writeUInt32LE(RATE, 24);
  header.writeUInt32LE(BYTES_A_SECOND, 28);
  header.writeUInt32LE(sound.length, 40);
  return Buffer.concat([header, sound]);
}
