import { UsageError } from "../run/errors.js";
import type { Env } from "../run/run.js";
import type { Settings } from "../settings/index.js";

const OPENAI = { url: "https://api.openai.com/v1", model: "gpt-6.1-terra" };
const ANTHROPIC = { url: "https://api.anthropic.com", model: "claude-opus-5-5" };

type Vendor = "openai" | "azure" | "anthropic";

/** An endpoint's address, the setting that it came from, and the variable of its key. */
export interface Place {
  address: string;
  /** To name when the address is wrong. */
  urlSetting: string;
  keyVariable?: string;
  vendor?: Vendor;
}

/** Where the environment says that a model with no address of its own is. */
export function usualPlace(name: string, env: Env, api?: Settings["modelApi"]): Place {
  if (api === "anthropic" || (!hasOtherAddress(env) && isAnthropics(name, env))) {
    const address = env.ANTHROPIC_BASE_URL || ANTHROPIC.url;
    return { address, urlSetting: "ANTHROPIC_BASE_URL", keyVariable: "ANTHROPIC_API_KEY", vendor: "anthropic" };
  }
  if (env.OPENAI_BASE_URL || !env.AZURE_OPENAI_ENDPOINT) {
    return { address: env.OPENAI_BASE_URL || OPENAI.url, urlSetting: "OPENAI_BASE_URL", keyVariable: "OPENAI_API_KEY" };
  }
  const version = env.AZURE_OPENAI_API_VERSION || env.OPENAI_API_VERSION;
  const path = version ? `deployments/${encodeURIComponent(name)}?api-version=${version}` : "v1";
  const address = `${env.AZURE_OPENAI_ENDPOINT.replace(/(\/openai(\/v1)?)?\/*$/, "")}/openai/${path}`;
  return { address, urlSetting: "AZURE_OPENAI_ENDPOINT", keyVariable: "AZURE_OPENAI_API_KEY", vendor: "azure" };
}

export function defaultModel(env: Env): string {
  if (!hasOtherAddress(env) && !env.OPENAI_API_KEY) {
    if (env.ANTHROPIC_API_KEY) return ANTHROPIC.model;
    throw new UsageError(
      "No model is set. Set ANTHROPIC_API_KEY or OPENAI_API_KEY (with OPENAI_BASE_URL and --model for another " +
        "provider), or run the embedded model, which needs no account: --model local.",
    );
  }
  const { address, urlSetting } = usualPlace(OPENAI.model, env);
  const url = readUrl(address, urlSetting);
  if (vendorOf(url) === "openai") return OPENAI.model;
  throw new UsageError(
    `${urlSetting} points at ${url.host}, which has no default model. ` +
      "Name one that it serves with --model or SUPERPLANNER_MODEL.",
  );
}

export function readUrl(address: string, setting: string): URL {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new UsageError(
      `${setting} must be an http or https address with no password, such as http://localhost:11434/v1.`,
    );
  }
  url.pathname = url.pathname.replace(/(\/chat\/completions)?\/*$/, "");
  return url;
}

export function vendorOf({ hostname }: URL): Vendor | undefined {
  if (/(^|\.)api\.openai\.com$/.test(hostname)) return "openai";
  if (hostname === "api.anthropic.com") return "anthropic";
  return /\.(openai|cognitiveservices|services\.ai)\.azure\.com$/.test(hostname) ? "azure" : undefined;
}

function hasOtherAddress(env: Env): boolean {
  return Boolean(env.OPENAI_BASE_URL || env.AZURE_OPENAI_ENDPOINT);
}

/** A gateway that speaks Anthropic's API may give its models any name. */
function isAnthropics(name: string, env: Env): boolean {
  const isOnlyEndpoint = env.ANTHROPIC_BASE_URL && env.ANTHROPIC_API_KEY && !env.OPENAI_API_KEY;
  return name.startsWith("claude") || Boolean(isOnlyEndpoint && !name.startsWith("gpt"));
}
