import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { getDefaultEnvironment } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ReadBuffer, serializeMessage } from "@modelcontextprotocol/sdk/shared/stdio.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js";
import { execa, type ResultPromise } from "execa";
import { ignoringErrors } from "../run/errors.js";
import type { ServerConfig } from "./config.js";

const EXIT_WAIT_MS = 1000;
const MAX_STDERR = 20_000;

/**
 * An MCP server as a child process. The SDK's own transport ends only the process that it started, which for `npx` or
 * `uvx` is a wrapper. This one ends the whole process group.
 */
export class ChildTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** The end of what the server wrote to standard error. */
  stderr = "";
  readonly #lines = new ReadBuffer();
  #child?: ResultPromise;
  #closing?: Promise<void>;

  constructor(
    private readonly command: string,
    private readonly config: ServerConfig,
  ) {}

  async start(): Promise<void> {
    const { args = [], env, cwd } = this.config;
    const options = { cwd, extendEnv: false, detached: process.platform !== "win32", buffer: false, reject: false };
    const child = execa(this.command, args, { ...options, env: { ...getDefaultEnvironment(), ...env } });
    if (child.pid === undefined) {
      const { code } = await child;
      throw new Error(`${this.command} cannot be run${cwd ? ` in ${cwd}` : ""} (${code}).`);
    }
    this.#child = child;
    // Many runs at once each have a listener, and that is no leak.
    process.setMaxListeners(process.getMaxListeners() && process.getMaxListeners() + 1).once("exit", this.#kill);
    child.stdout.on("data", (chunk: Buffer) => this.#read(chunk));
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.stderr = (this.stderr + text).slice(-MAX_STDERR);
    });
    child.once("exit", () => this.close());
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#child?.stdin?.write(serializeMessage(message));
  }

  close(): Promise<void> {
    this.#closing ??= this.#close();
    return this.#closing;
  }

  async #close(): Promise<void> {
    const child = this.#child;
    if (child) {
      const closed = once(child, "close").catch(() => undefined);
      for (const stop of [() => child.stdin?.end(), () => this.#signal("SIGTERM"), this.#kill]) {
        stop();
        await Promise.race([closed, child, sleep(EXIT_WAIT_MS, undefined, { ref: false })]);
      }
      for (const pipe of [child.stdout, child.stderr]) pipe?.destroy();
      process.off("exit", this.#kill).setMaxListeners(Math.max(0, process.getMaxListeners() - 1));
    }
    this.onclose?.();
  }

  #read(chunk: Buffer): void {
    try {
      this.#lines.append(chunk);
    } catch {
      this.stderr += "\nIt sent a message that is too large to read.";
      void this.close();
    }
    for (let message = this.#next(); message; message = this.#next()) this.onmessage?.(message);
  }

  /** Servers often print a banner or a log line among their messages. */
  #next(): JSONRPCMessage | null {
    for (;;) {
      try {
        return this.#lines.readMessage();
      } catch {}
    }
  }

  readonly #kill = (): void => this.#signal("SIGKILL");

  #signal(signal: NodeJS.Signals): void {
    const pid = this.#child?.pid;
    // It fails if all of the group has ended.
    if (pid) ignoringErrors(() => process.kill(process.platform === "win32" ? pid : -pid, signal));
  }
}
