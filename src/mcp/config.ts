import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { z } from "zod";
import { UsageError } from "../run/errors.js";
import { mapStrings } from "../run/record.js";
import type { Env } from "../run/run.js";

const stringMap = z.record(z.string(), z.string());

/** How to reach an MCP server, in the fields that other MCP clients' config files use. */
export const serverConfigSchema = z.object({
  type: z.enum(["stdio", "http", "streamable-http", "sse"]).optional(),
  command: z.string().min(1).optional(),
  args: z.array(z.string()).optional(),
  env: stringMap.optional(),
  cwd: z.string().min(1).optional(),
  url: z.string().min(1).optional(),
  headers: stringMap.optional(),
});

export type ServerConfig = z.infer<typeof serverConfigSchema>;

const VARIABLE = /\$\{(\w+)(?::-([^}]*))?\}/g;
const SECRET_NAME = /key|token|secret|passw|pwd|auth|credential|cookie/i;
const MIN_LENGTH = { named: 4, other: 16 };

/** A config with its variables filled in, and a function that removes its secrets from any text. */
export function resolveServerConfig(
  name: string,
  given: ServerConfig,
  env: Env,
): { config: ServerConfig; redact: (text: string) => string } {
  const values: [string, string][] = [];
  const fill = (_: string, variable: string, fallback?: string): string => {
    const value = env[variable] || fallback;
    if (value === undefined) throw new UsageError(`The MCP server ${name} needs ${variable}, which is not set.`);
    values.push([variable, value]);
    return value;
  };
  const filled = mapStrings(serverConfigSchema.parse(given), (text) => text.replace(VARIABLE, fill));
  const config = serverConfigSchema.parse(filled);
  const { args = [], url = "" } = config;
  const flags = args.map((arg, at): [string, string] => {
    const [, flag, value] = /^(-[\w-]+)=(.*)$/s.exec(arg) ?? [];
    return [flag ?? /^-[\w-]+$/.exec(args[at - 1] ?? "")?.[0] ?? "", value ?? arg];
  });
  values.push(...Object.entries(config.env ?? {}), ...Object.entries(config.headers ?? {}), ["url", url]);
  const parts = [...values, ...flags].flatMap(partsOf);
  const secrets = [...values, ...flags.filter(([flag]) => SECRET_NAME.test(flag)), ...parts]
    .filter(isSecret)
    .flatMap(([, key]) => [key, JSON.stringify(key).slice(1, -1), encodeURIComponent(key)])
    .sort((a, b) => b.length - a.length);
  return { config, redact: (text) => secrets.reduce((rest, key) => rest.replaceAll(key, "[hidden]"), text) };
}

/** Parts of a secret that a server may echo alone: the token of `Bearer token`, a URL's password and fields. */
function partsOf([, value]: [string, string]): [string, string][] {
  const token = /^(?:bearer|basic|token) +(\S+)$/i.exec(value)?.[1];
  if (token) return [["token", token]];
  if (!URL.canParse(value)) return [];
  const { password, searchParams, pathname } = new URL(value);
  const codes = pathname.split("/").filter((part) => /^(?=.*\d)[\w-]+$/.test(part));
  return [["password", password], ...searchParams, ...codes.map((code): [string, string] => ["path", code])];
}

/** Hiding `info`, a count or a folder's path would garble the server's results, and protect nothing. */
function isSecret([name, value]: [string, string]): boolean {
  if (isAbsolute(value) && existsSync(value)) return false;
  if (SECRET_NAME.test(name)) return value.length >= MIN_LENGTH.named && !/^(true|false|none|\d{1,6})$/i.test(value);
  return value.length >= MIN_LENGTH.other;
}
