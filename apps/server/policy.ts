import { type Layer, SETTINGS } from "../../src/run/config.js";
import { UsageError } from "../../src/run/errors.js";
import type { Settings } from "../../src/settings/index.js";
import { isWithin } from "../../src/web/domains.js";
import { CAPS, REQUESTABLE, requestablePart } from "../worker/requestable.js";
import type { Config } from "./schemas.js";

/**
 * A run's settings: the `requested` ones win over the `saved` ones. A request that exceeds the server's limits is
 * refused. A saved setting that exceeds them, as one from the command line may, is lowered to them.
 */
export function settingsFor(server: Settings, requested: Layer = {}, saved: Layer = {}): Layer {
  const wanted = { ...requestablePart(saved), ...requested };
  const caps = CAPS.map((name) => {
    const [ceiling = Number.POSITIVE_INFINITY, value] = [server[name], wanted[name]];
    if (Number(requested[name]) > ceiling)
      refuse(`${name} cannot be more than this server's ${ceiling}. Whoever runs it can raise that.`);
    return [name, typeof value === "number" ? Math.min(value, ceiling) : undefined];
  });
  if (server.offline && requested.offline === false) refuse("offline cannot be turned off on this server.");

  const allowed = (domain: string): boolean => !server.allowDomain.length || isWithin(domain, server.allowDomain);
  const outside = listOf(requested.allowDomain).find((domain) => !allowed(domain));
  if (outside) refuse(`allowDomain cannot add ${outside} to this server's ${server.allowDomain.join(", ")}.`);
  const domains = listOf(wanted.allowDomain).filter(allowed);

  const { sandbox, allowHost, shellNetwork, shellRead } = server;
  return {
    ...wanted,
    ...Object.fromEntries(caps),
    offline: server.offline || wanted.offline,
    allowDomain: domains.length ? domains : server.allowDomain,
    excludeDomain: [...new Set([...server.excludeDomain, ...listOf(wanted.excludeDomain)])],
    review: [...new Set([...server.review, ...listOf(wanted.review)])],
    ...{ sandbox, allowHost, shellNetwork, shellRead },
  };
}

/** What a request may set, for a form to be built from. */
export function describePolicy(server: Settings): Config["settings"] {
  const known = new Map(SETTINGS.map((info) => [info.name, info]));
  const ceilings = new Map<string, number | undefined>(CAPS.map((name) => [name, server[name]]));
  return REQUESTABLE.map((name) => {
    const { type = "string", description = "", enum: choices, items } = known.get(name) ?? {};
    const ceiling = ceilings.get(name);
    return { name, type, description, choices: choices ?? items?.enum, default: server[name], ceiling };
  });
}

function listOf(value: unknown): string[] {
  return Array.isArray(value) ? value.map(String) : [];
}

function refuse(message: string): never {
  throw new UsageError(message);
}
