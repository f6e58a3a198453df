import { rmSync } from "node:fs";
import { ignoringErrors } from "./errors.js";
import type { RunEvent } from "./events.js";
import { createOnce } from "./files.js";
import type { FolderReader } from "./folder.js";
import type { Run } from "./run.js";

const LOOK_EVERY_MS = 500;

/**
 * What the user says to a run under way. Any process may add to it, with no lock: a message is the next numbered file
 * in `inbox/`, which only one can create. The owner closes it with an empty file in that place. So a message is either
 * seen by the owner before the run ends, or refused.
 */
export class Inbox {
  /** How many messages are among the run's events. */
  #shown?: number;
  /** How many the run's answer takes into account. */
  #heeded = 0;

  constructor(private readonly run: Pick<Run, "folder" | "emit">) {}

  /** Every message so far. A new one becomes an event. */
  read(): string[] {
    const { folder } = this.run;
    const messages = messagesIn(folder);
    if (!messages.length) return messages;
    this.#shown ??= folder.readLog<RunEvent>("events.jsonl").filter(({ type }) => type === "message").length;
    for (const text of messages.slice(this.#shown)) {
      this.#shown++;
      this.run.emit({ type: "message", text });
    }
    return messages;
  }

  /** Closes it for an answer that heeds so many messages, unless another has come. */
  closeAfter(heeded: number): boolean {
    this.#heeded = heeded;
    return this.#closeAt(heeded);
  }

  /** Closes it in any case, and gives the messages that no answer heeds. */
  close(): string[] {
    let count = this.#heeded;
    while (!this.#closeAt(count)) count++;
    return this.read().slice(this.#heeded);
  }

  reopen(): void {
    const { folder } = this.run;
    const next = slotAfter(messagesIn(folder).length);
    if (folder.read(next) === "") folder.guard(() => rmSync(folder.path(next)));
  }

  #closeAt(count: number): boolean {
    const { folder } = this.run;
    folder.guard(() => createOnce(folder.path(slotAfter(count)), ""));
    return folder.read(slotAfter(count)) === "";
  }
}

/** It looks for messages by itself too, so that one shows in the events while a long call is under way. */
export function openInbox(run: Run): Inbox {
  const inbox = new Inbox(run);
  // The next read that matters meets the same trouble, and reports it.
  const look = (): void => ignoringErrors(() => inbox.read());
  const timer = setInterval(look, LOOK_EVERY_MS).unref();
  run.onClose(() => clearInterval(timer));
  return inbox;
}

export function messagesIn(folder: FolderReader): string[] {
  const messages: string[] = [];
  for (;;) {
    const text = folder.read(slotAfter(messages.length));
    if (!text) return messages;
    messages.push(text);
  }
}

/** The file of the message that follows so many others. */
export function slotAfter(count: number): string {
  return `inbox/${count + 1}`;
}
