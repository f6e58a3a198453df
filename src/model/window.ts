import type { Run } from "../run/run.js";
import { localWindow } from "./local/source.js";
import { memoryOf } from "./memory.js";
import { idOf, type Target } from "./targets.js";

const FILE = "windows.json";
const ASSUMED = 128_000;
const SMALLEST = 1024;

/** By target: the window learned, and the setting under which it was. */
type Stored = Record<string, { learned: number; given?: number }>;

export function windowOf(run: Run, target: Target): number {
  const stored = run.use(openStored)[idOf(target)];
  const learned = memoryOf(run, target).window ?? (stored?.given === target.window ? stored?.learned : undefined);
  const given = target.via === "local" ? localWindow(run, target.name) : (target.window ?? ASSUMED);
  return Math.min(given, learned ?? given);
}

export function learnWindow(run: Run, target: Target, tokens: number): void {
  const learned = Math.max(SMALLEST, Math.floor(tokens));
  const stored = run.use(openStored);
  memoryOf(run, target).window = learned;
  if (stored[idOf(target)]?.learned === learned && stored[idOf(target)]?.given === target.window) return;
  stored[idOf(target)] = { learned, given: target.window };
  run.folder.writeJson(FILE, stored);
}

/** The model's tokens to one of our estimate, as far as replies have shown. */
export function scaleOf(run: Run, target: Target): number {
  return memoryOf(run, target).scale ?? 1;
}

export function learnScale(run: Run, target: Target, scale: number): void {
  const memory = memoryOf(run, target);
  memory.scale = Math.min(3, Math.max(scale, memory.scale ?? 0.7));
}

/** The part of a window that a prompt may take; the rest is for the reply. */
export function promptShare(window: number): number {
  return window - Math.min(window / 4, 16_000);
}

function openStored(run: Run): Stored {
  return run.folder.readJson<Stored>(FILE) ?? {};
}
