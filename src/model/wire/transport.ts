import type { Dispatcher } from "undici";
import { UsageError } from "../../run/errors.js";
import type { Run } from "../../run/run.js";

/** The run's way to model endpoints, through the user's proxy if one is set. Opens with `run.use`. */
export async function openTransport(run: Run): Promise<Dispatcher> {
  const { EnvHttpProxyAgent } = await import("undici");
  const { noProxy, ...proxies } = proxiesOf(run);
  const dispatcher = new EnvHttpProxyAgent({
    ...proxies,
    noProxy: noProxy === "*" ? noProxy : `${noProxy},localhost,127.0.0.1,[::1]`,
    proxyTunnel: false,
    // A connection for each request. One that breaks on a kept connection could not be told from one that was billed.
    pipelining: 0,
    // Once connected, only its signal limits a request, since a slow model may take any time.
    headersTimeout: 0,
    bodyTimeout: 0,
  });
  run.onClose(() => dispatcher.destroy());
  return dispatcher;
}

export function proxiesOf(run: Run): { httpProxy: string; httpsProxy: string; noProxy: string } {
  const noProxy = variableOf(run, "NO_PROXY").trim();
  return { httpProxy: proxyOf(run, "HTTP_PROXY"), httpsProxy: proxyOf(run, "HTTPS_PROXY"), noProxy };
}

function proxyOf(run: Run, name: string): string {
  const address = variableOf(run, name).replace(/^(?!\w+:\/\/)(?=.)/, "http://");
  if (address && !URL.canParse(address)) throw new UsageError(`${name} is not an address, such as http://proxy:3128.`);
  return address;
}

function variableOf({ env }: Run, name: string): string {
  return env[name.toLowerCase()] || env[name] || "";
}
