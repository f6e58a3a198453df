import type { Place } from "../documents/types.js";
import type { FolderReader, RunFolder } from "../run/folder.js";
import type { Evidence } from "../run/result.js";
import type { Run } from "../run/run.js";
import { Scope } from "../run/scope.js";
import { Lists, namesOfPath } from "./names.js";
import { SourceText } from "./quotes/text.js";
import { normalizedUrlsOf } from "./url.js";

export const LOG_FILE = "sources/ledger.jsonl";
/** The most characters of sources that stay in memory. Of the rest, only the last one read does. */
const MAX_CACHED_CHARS = 64_000_000;

/** What tells one source from another. */
export type SourceKey = Pick<Evidence, "stored" | "kind" | "origin">;

interface EntryBase {
  step: string;
  /** Microseconds since 1970, made strictly increasing, so that entries copied from another run keep their order. */
  order: number;
}

/** A text that a tool brought in. The same text from two origins is two sources and one file. */
export interface Source extends EntryBase, SourceKey {
  type: "source";
  /** When it was stored, as an ISO time. */
  at: string;
  /** SHA-256 of the stored file. */
  hash: string;
  title?: string;
  places?: Place[];
  method?: "ocr" | "transcript";
  /** For computed output: the code of the earlier cells. */
  code?: string;
  /** The added toolkit that returned it. Its origin is then the call. */
  toolkit?: string;
  /** Other URLs of the page. */
  aliases?: string[];
}

/** What a model wrote in one call, by argument. */
export interface ModelWriting extends EntryBase {
  type: "writing";
  args: Record<string, string>;
}

/** The key in `ModelWriting.args` for what was sent to an added toolkit. */
export function toolkitArgName(toolkit: string): string {
  return `sent to ${toolkit}`;
}

type Entry = Source | ModelWriting;

/** A run's sources and what its models wrote, in the order in which they came. It is the scope of their indexes. */
export class SourceLog extends Scope {
  readonly sources: Source[] = [];
  readonly writings: ModelWriting[] = [];
  readonly sourcesByStep = new Lists<Source>();
  readonly writingsByStep = new Lists<ModelWriting>();
  /** Files and pages, under the names that `namesIn` gives. */
  readonly byName = new Lists<Source>();
  readonly #same = new Map<string, Source[]>();
  readonly #texts = new Map<string, SourceText>();
  #lastRead?: { key: string; text: SourceText };
  #cachedChars = 0;
  #last = 0;

  constructor(readonly folder: FolderReader) {
    super();
    for (const entry of folder.readLog<Entry>(LOG_FILE)) this.index(entry);
  }

  /** The sources that an evidence entry may point to, the earliest first. */
  sourcesOf(entry: SourceKey): Source[] {
    return this.#same.get(identityOf(entry)) ?? [];
  }

  /** The text of a stored file, or of whatever `read` gives. A file that is missing reads as empty, so it holds no quote. */
  textOf(key: string, read = (): string => this.folder.read(key) ?? ""): SourceText {
    const cached = this.#lastRead?.key === key ? this.#lastRead.text : this.#texts.get(key);
    if (cached) return cached;
    const text = new SourceText(read());
    if (!text.text) return text;
    if (this.#cachedChars + text.text.length > MAX_CACHED_CHARS) this.#lastRead = { key, text };
    else {
      this.#cachedChars += text.text.length;
      this.#texts.set(key, text);
    }
    return text;
  }

  nextOrder(): number {
    return Math.max(Date.now() * 1000, this.#last + 1);
  }

  protected index(entry: Entry): void {
    this.#last = Math.max(this.#last, entry.order);
    if (entry.type === "writing") {
      this.writings.push(entry);
      this.writingsByStep.add([entry.step], entry);
      return;
    }
    this.sources.push(entry);
    this.sourcesByStep.add([entry.step], entry);
    const { kind, origin } = entry;
    const paths = kind === "web" || origin.includes("\n") ? [] : namesOfPath(origin);
    this.byName.add([...paths, ...normalizedUrlsOf(entry)], entry);
    const same = this.sourcesOf(entry);
    same.splice(same.findLastIndex(({ order }) => order <= entry.order) + 1, 0, entry);
    this.#same.set(identityOf(entry), same);
  }
}

function identityOf({ stored, kind, origin }: SourceKey): string {
  return `${stored} ${kind} ${origin}`;
}

class WritableSourceLog extends SourceLog {
  constructor(override readonly folder: RunFolder) {
    super(folder);
  }

  add(entry: Entry): void {
    this.folder.append(LOG_FILE, entry);
    this.index(entry);
  }
}

export function openSourceLog(run: Run): WritableSourceLog {
  return new WritableSourceLog(run.folder);
}
