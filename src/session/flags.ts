import { existsSync } from "node:fs";
import { readTextFile } from "../documents/encoding.js";
import { type Layer, layerFromEnv, mergeLayers, parseSettings } from "../run/config.js";
import { messageOf, UsageError } from "../run/errors.js";
import { type Settings, settingsSchema } from "../settings/index.js";

const CONFIG_FILE = "superplanner.config.json";

/** The config file in the working folder. The command and Studio read it; the library never does. */
export function configLayer(): Layer {
  try {
    const config: unknown = existsSync(CONFIG_FILE) ? JSON.parse(readTextFile(CONFIG_FILE)) : {};
    if (typeof config === "object" && config && !Array.isArray(config)) return { ...config };
    throw new Error("it must hold one object");
  } catch (error) {
    throw new UsageError(`${CONFIG_FILE} cannot be read: ${messageOf(error)}`);
  }
}

/** The settings among a command's flags. */
export function flagLayer(flags: object): Layer {
  return Object.fromEntries(Object.entries(flags).filter(([name]) => name in settingsSchema.shape));
}

/** A flag wins over a run's saved setting, then come the variable and the config file. */
export function settingsOf(flags: object, saved?: Layer): Settings {
  return parseSettings(mergeLayers(configLayer(), layerFromEnv(process.env), saved, flagLayer(flags)));
}
