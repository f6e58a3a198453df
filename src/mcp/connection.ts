import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StreamableHTTPClientTransport, StreamableHTTPError } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import {
  CallToolResultSchema,
  ErrorCode,
  ListToolsResultSchema,
  McpError,
  type Tool,
  ToolSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { messageOf, ToolError } from "../run/errors.js";
import { shorten } from "../run/output.js";
import { packageVersion } from "../run/package.js";
import { mapStrings } from "../run/record.js";
import type { Run } from "../run/run.js";
import { LONGEST_TIMER_MS, unlessAborted, withTimeout } from "../run/timeout.js";
import { ChildTransport } from "./child.js";
import { resolveServerConfig, type ServerConfig } from "./config.js";
import { textOfResult } from "./content.js";

const TERMINATE_MS = 1000;
/** Lifts the SDK's own limit on a request, so that the caller's signal decides. */
const NO_LIMIT = { timeout: LONGEST_TIMER_MS };

interface OpenClient {
  client: Client;
  transport: Transport;
  ready: Promise<void>;
}

/** One run's connection to an MCP server. The server's secrets are redacted from every result and error. */
export class Connection {
  readonly #config: ServerConfig;
  readonly #redact: (text: string) => string;
  #current?: OpenClient;

  constructor(
    private readonly run: Run,
    private readonly name: string,
    config: ServerConfig,
  ) {
    ({ config: this.#config, redact: this.#redact } = resolveServerConfig(name, config, run.env));
  }

  /** Connects, and lists the server's tools. Throws an error that says why it could not. */
  async list(seconds: number): Promise<Tool[]> {
    let open: OpenClient | undefined;
    try {
      open = this.#connect();
      const { client, ready } = open;
      const tools = await withTimeout(this.run.signal, seconds, async () => {
        await ready;
        const all: Tool[] = [];
        let cursor: string | undefined;
        do {
          const request = { method: "tools/list", params: { cursor } };
          const page = await client.request(request, ListToolsResultSchema, NO_LIMIT);
          all.push(...page.tools);
          cursor = page.nextCursor;
        } while (cursor);
        return all;
      });
      return ToolSchema.array().parse(mapStrings(tools, this.#redact));
    } catch (error) {
      await this.#disconnect(open);
      throw new Error(this.#explain(error, open));
    }
  }

  /** A tool's result as text. A lost connection fails this call, and the next one connects again. */
  async call(name: string, args: Record<string, unknown>, signal: AbortSignal): Promise<string> {
    const open = this.#connect();
    let connected = false;
    const result = await unlessAborted(open.ready, signal)
      .then(() => {
        connected = true;
        const request = { method: "tools/call", params: { name, arguments: args } };
        return open.client.request(request, CallToolResultSchema, { signal, ...NO_LIMIT });
      })
      .catch(async (error: unknown) => {
        const answered = error instanceof McpError && error.code !== ErrorCode.ConnectionClosed;
        if (connected && (answered || signal.aborted)) throw new ToolError(this.#redact(messageOf(error)));
        await this.#disconnect(open);
        signal.throwIfAborted();
        const fault = `The MCP server ${this.name} failed during ${name}. ${this.#explain(error, open)}`;
        this.run.warn("mcp-server", fault);
        throw new ToolError(`${fault} The call's outcome is unknown. The next call will connect again.`);
      });
    const text = textOfResult(result, this.#redact);
    if (result.isError) throw new ToolError(text || `${name} failed, and gave no reason.`);
    return text;
  }

  #connect(): OpenClient {
    this.run.toolSignal.throwIfAborted();
    if (this.#current) return this.#current;
    const client = new Client({ name: "superplanner", version: packageVersion() });
    const transport = transportTo(this.#config);
    const open = { client, transport, ready: client.connect(transport, NO_LIMIT) };
    client.onclose = () => this.#forget(open);
    this.run.onClose(() => this.#disconnect(open));
    this.#current = open;
    return open;
  }

  #forget(open: OpenClient | undefined): void {
    if (this.#current === open) this.#current = undefined;
  }

  async #disconnect(open: OpenClient | undefined): Promise<void> {
    this.#forget(open);
    if (open?.transport instanceof StreamableHTTPClientTransport) {
      const terminated = open.transport.terminateSession().catch(() => undefined);
      await Promise.race([terminated, sleep(TERMINATE_MS, undefined, { ref: false })]);
    }
    await open?.transport.close();
  }

  #explain(error: unknown, open: OpenClient | undefined): string {
    const closed = error instanceof McpError && error.code === ErrorCode.ConnectionClosed;
    const status = error instanceof StreamableHTTPError && (error.code ?? 0) > 0 ? `HTTP ${error.code}. ` : "";
    const cause = error instanceof Error && error.cause ? `: ${messageOf(error.cause)}` : "";
    const reason = shorten(this.#redact(closed ? "It closed the connection" : status + messageOf(error) + cause), 300);
    const stderr = open?.transport instanceof ChildTransport ? this.#redact(open.transport.stderr).trim() : "";
    return `${reason.replace(/\.?$/, ".")}${stderr && ` Its last output: ${shorten(stderr.slice(-600), 600)}`}`;
  }
}

function transportTo(config: ServerConfig): Transport {
  const { command, url = "", headers, type } = config;
  if (command) return new ChildTransport(command, config);
  if (!/^https?:/i.test(url) || !URL.canParse(url)) throw new Error("Its url is no http or https address.");
  const Http = type === "sse" ? SSEClientTransport : StreamableHTTPClientTransport;
  return new Http(new URL(url), { requestInit: { headers } });
}
