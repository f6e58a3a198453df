import { resolve } from "node:path";
import { z } from "zod";
import { type Settings, settingsSchema } from "../settings/index.js";
import { UsageError } from "./errors.js";
import type { Env } from "./run.js";

/** Settings as one source gives them: unchecked, and only those that it names. */
export type Layer = Record<string, unknown>;

const propertySchema = z.object({
  type: z.string().catch("string"),
  description: z.string().default(""),
  default: z.unknown().optional(),
  enum: z.array(z.string()).optional(),
  items: z.object({ enum: z.array(z.string()).optional() }).optional(),
});

export type SettingInfo = z.infer<typeof propertySchema> & { name: string };

/** Settings that name a file or a folder. They are stored absolute, so that a run resumes from anywhere. */
const PATHS = ["runsDir", "prompts", "templates", "instructions", "skills", "wordTemplate"];

/** What the options and the config file hold besides settings. These may hold keys, so no merged layer has them. */
const EXTENSIONS = ["toolkits", "mcpServers", "subPlanners"];

const strictSchema = settingsSchema.strict();
const { properties = {} } = z.toJSONSchema(settingsSchema, { io: "input" });

export const SETTINGS: SettingInfo[] = Object.entries(properties).map(([name, property]) => ({
  name,
  ...propertySchema.parse(property),
}));

export function flagOf(name: string): string {
  return `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

export function variableOf(name: string): string {
  return `SUPERPLANNER_${name.replace(/[A-Z]/g, "_$&").toUpperCase()}`;
}

/** A setting's value from a flag or a variable. What does not convert is left as it is, for the schema to refuse. */
export function fromText({ type }: SettingInfo, text: string): unknown {
  if (type === "array") return text.split(",").flatMap((item) => item.trim() || []);
  if (type === "boolean") return /^(1|true|yes|on)$/i.test(text) || (/^(0|false|no|off)$/i.test(text) ? false : text);
  const number = Number(text.replaceAll("_", ""));
  return (type === "number" || type === "integer") && text.trim() && Number.isFinite(number) ? number : text;
}

export function layerFromEnv(env: Env): Layer {
  return Object.fromEntries(
    SETTINGS.flatMap((info) => {
      const text = env[variableOf(info.name)];
      return text ? [[info.name, fromText(info, text)]] : [];
    }),
  );
}

/** Later layers win. */
export function mergeLayers(...layers: (Layer | undefined)[]): Layer {
  const entries = layers
    .flatMap((layer) => Object.entries(layer ?? {}))
    .filter(([name, value]) => value != null && !EXTENSIONS.includes(name));
  return Object.fromEntries(
    entries.map(([name, value]) => [name, PATHS.includes(name) && typeof value === "string" ? resolve(value) : value]),
  );
}

export function parseSettings(layer: Layer): Settings {
  const parsed = strictSchema.safeParse(layer, { jitless: true });
  if (parsed.success) return { ...parsed.data, runsDir: resolve(parsed.data.runsDir) };
  const faults = parsed.error.issues.map((issue) => {
    if (issue.code === "unrecognized_keys") return `There is no setting called ${issue.keys.join(" or ")}.`;
    const name = String(issue.path[0]);
    return `${flagOf(name)} (the setting ${name}) cannot be ${JSON.stringify(layer[name])}. ${issue.message}.`;
  });
  throw new UsageError(faults.join("\n"));
}
