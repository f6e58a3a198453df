import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import { ToolError } from "../../run/errors.js";
import type { Run } from "../../run/run.js";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge"];
const USUAL_PLACES = [
  "/usr/bin/chromium",
  "/usr/bin/google-chrome",
  "/opt/google/chrome/chrome",
  "/snap/bin/chromium",
  ...["Google Chrome", "Chromium", "Microsoft Edge"].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`),
];
const WINDOWS_ROOTS = ["PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"];
const WINDOWS_PLACES = ["Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe"];

/** There is no browser, or it does not start. The message gives the fix. */
export class NoBrowser extends ToolError {}

export function findChromium({ settings, env }: Run): string {
  const folders = (env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  const onPath = (name: string) => folders.map((folder) => join(folder, name));
  const given = settings.browserPath;
  const onWindows = WINDOWS_ROOTS.flatMap((name) => env[name] ?? []).flatMap((root) =>
    WINDOWS_PLACES.map((place) => join(root, place)),
  );
  const candidates = given
    ? [resolve(given), ...onPath(given)]
    : [...NAMES.flatMap(onPath), ...USUAL_PLACES, ...onWindows];
  const found = candidates.find(isProgram);
  if (found) return found;
  if (given) throw new NoBrowser(`There is no Chromium at ${given}. The user can correct --browser-path.`);
  const fix = "The user can install it or Chrome (apt install chromium), or set --browser-path.";
  throw new NoBrowser(`Chromium is not installed. ${fix}`);
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
