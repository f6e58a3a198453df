import { kindsOf } from "../../graphs/extensions.js";
import { messageOf } from "../../src/run/errors.js";
import type { Run } from "../../src/run/run.js";
import { counted } from "../../src/run/text.js";
import { configLayer } from "../../src/session/flags.js";

/** Connects to each MCP server in the config file, optional ones too. */
export async function probeServers(run: Run): Promise<string> {
  const servers = [...new Set(kindsOf(configLayer(), {}).flatMap(({ added = [] }) => added))];
  const opened = await Promise.allSettled(servers.map((server) => server.open(run)));
  const faults = [
    ...opened.flatMap((end) => (end.status === "rejected" ? messageOf(end.reason) : [])),
    ...run.warnings.flatMap(({ code, message }) => (code === "mcp-server" ? message : [])),
  ];
  if (faults.length) throw new Error(faults.join(" "));
  const toolkits = opened.flatMap((end) => (end.status === "fulfilled" && end.value) || []);
  return (
    toolkits.map(({ name, tools }) => `${name} has ${counted(tools.length, "tool")}.`).join(" ") ||
    "No server is named."
  );
}
