import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { z } from "zod";
import { UsageError } from "../run/errors.js";
import type { Env, Run } from "../run/run.js";
import type { Settings } from "../settings/index.js";
import { apiSchema, profileSchema } from "../settings/model.js";
import { isLocalModel } from "./local/source.js";
import { defaultModel, type Place, readUrl, usualPlace, vendorOf } from "./places.js";

const OWN_API = { openai: "responses", anthropic: "anthropic", azure: "chat" } as const;

interface Model {
  name: string;
  /** The flag that chose it. */
  setting: string;
  window?: number;
  profile?: Settings["modelProfile"];
}

export interface Endpoint extends Model, Omit<Place, "address"> {
  via: "endpoint";
  url: URL;
  api: z.infer<typeof apiSchema>;
  effort?: string;
}

/** A model, and the way to it. */
export type Target =
  | Endpoint
  | (Model & { via: "local" })
  | (Model & { via: "replay" })
  | (Model & { via: "host"; chatModel: BaseChatModel });

export interface Targets {
  main: Target;
  roles: Map<string, Target>;
  fallback?: Target;
}

export function targetOf(run: Run, role: string): Target {
  const { main, roles } = run.use(openTargets);
  return roles.get(role) ?? main;
}

export function openTargets(run: Run): Targets {
  return readTargets(run.settings, run.env, run.chatModel);
}

/** Throws a `UsageError` for settings that name no model, or name one wrongly. */
export function readTargets(settings: Settings, env: Env, chatModel?: BaseChatModel): Targets {
  const { contextWindow: window, modelProfile: profile } = settings;
  const replayed = replayedBy(settings, chatModel);
  // A replay answers for every role, so no other model's key is needed.
  if (replayed !== undefined)
    return {
      main: { via: "replay", name: `replay:${replayed}`, setting: "--model", window, profile },
      roles: new Map(),
    };
  const read = (spec: string, setting: string): Target => readSpec(spec, setting, settings, env);
  const roles = settings.roleModel.map((entry): [string, Target] => {
    const [, role, spec] = /^\s*([\w-]+)=(\S.*)$/.exec(entry) ?? [];
    if (!role || !spec) throw new UsageError("--role-model takes ROLE=NAME, such as writer=my-large-model.");
    return [role, read(spec, `--role-model ${role}`)];
  });
  return {
    main: chatModel
      ? { via: "host", chatModel, name: nameOf(chatModel), setting: "model", window, profile }
      : read(settings.model ?? (env.SUPERPLANNER_MODEL || defaultModel(env)), "--model"),
    roles: new Map(roles),
    fallback: settings.fallbackModel ? read(settings.fallbackModel, "--fallback-model") : undefined,
  };
}

/** The run or folder that `--model replay:RUN` names. */
export function replayedBy({ model }: Settings, chatModel?: BaseChatModel): string | undefined {
  return chatModel ? undefined : /^replay:(.*)/s.exec(model ?? "")?.[1];
}

const optionsSchema = z.strictObject({
  url: z.string().optional(),
  key: z
    .string()
    .regex(/^[A-Z_][A-Z0-9_]*$/, "give the name of the variable that holds the key, never the key")
    .optional(),
  window: z.coerce.number().int().positive().optional(),
  effort: z.string().min(1).optional(),
  api: apiSchema.optional(),
  profile: profileSchema.optional(),
});

function readSpec(spec: string, setting: string, settings: Settings, env: Env): Target {
  if (spec.startsWith("replay:")) throw new UsageError(`${setting} cannot be a replay. Give that as --model.`);
  const [name = "", ...pairs] = spec.trim().split(/\s+(?=[a-z]+=)/);
  const parsed = optionsSchema.safeParse(Object.fromEntries(pairs.map((pair) => pair.split(/=(.*)/))));
  if (!parsed.success) {
    const problems = parsed.error.issues.map(({ path, message }) => [...path, message].join(": "));
    throw new UsageError(`${setting}: ${problems.join("; ")}.`);
  }
  const { url: ownUrl, key, window = settings.contextWindow, effort = settings.reasoningEffort } = parsed.data;
  const { api = settings.modelApi, profile = settings.modelProfile } = parsed.data;
  const model = { name, setting, window, profile };
  if (!ownUrl && isLocalModel(name)) return { via: "local", ...model };
  if (key && !env[key]) throw new UsageError(`The variable that key= names in ${setting} is not set.`);
  // The usual key goes to the usual address only.
  const place: Place = ownUrl ? { address: ownUrl, urlSetting: `url= in ${setting}` } : usualPlace(name, env, api);
  const { urlSetting } = place;
  const url = readUrl(place.address, urlSetting);
  const keyVariable = key ?? place.keyVariable;
  const vendor = place.vendor ?? vendorOf(url);
  if (vendor && !env[keyVariable ?? ""]) {
    const fix = keyVariable ? `Set ${keyVariable}` : "Name its variable with key=";
    throw new UsageError(`${url.host} needs a key for ${setting}. ${fix}, or use the embedded model: --model local.`);
  }
  // `--model-api` is meant for the endpoints of OpenAI's kind, also where a role has a model of Anthropic's.
  const given = place.vendor === "anthropic" ? undefined : api;
  const used = given ?? (vendor ? OWN_API[vendor] : "chat");
  return { via: "endpoint", ...model, url, urlSetting, keyVariable, vendor, effort, api: used };
}

function nameOf(chatModel: BaseChatModel): string {
  return "model" in chatModel && typeof chatModel.model === "string" ? chatModel.model : chatModel._llmType();
}

/** Tells targets apart, in what is learned and stored. */
export function idOf(target: Target): string {
  return `${target.name} at ${target.via === "endpoint" ? target.url.origin + target.url.pathname : target.via}`;
}

/** How a message names a target. */
export function labelOf(target: Target): string {
  return target.via === "endpoint" ? `${target.name} at ${target.url.host}` : target.name;
}
