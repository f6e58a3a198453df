import { readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { sha256, writeAtomically } from "../run/files.js";
import { filesUnder } from "../run/inputs.js";
import { builtFile, packageFile } from "../run/package.js";
import type { Run } from "../run/run.js";
import type { DocumentText } from "./types.js";
import { unlessGone } from "./workspace/gone.js";

/** In a run folder, and beside the run folders under a name that no run can have. */
const OWN = "documents";
const SHARED = ".documents";

/**
 * The texts of parsed files. A run keeps its own copy of each, so that its offsets hold whatever happens to the copy
 * that runs share. A shared entry starts with a checksum of its text and of the readers that made it. Whatever is
 * wrong with a cache, it may cost only time.
 */
export class DocumentCache {
  readonly #shared: string;
  readonly #readers: string;

  constructor(private readonly run: Run) {
    const runsDir = dirname(run.folder.dir);
    this.#shared = join(runsDir, SHARED);
    this.#readers = run.shared.use(readerVersion);
    // A run that was deleted by hand has told nobody.
    run.onClose(() => pruneCache(runsDir));
  }

  get(key: string): DocumentText | undefined {
    const own = (path: string) => unlessGone(() => this.run.folder.readJson<DocumentText>(path), undefined);
    return own(`${OWN}/${key}.json`) ?? own(this.#cutShort(key)) ?? this.#adopt(key);
  }

  set(key: string, document: DocumentText): void {
    const json = JSON.stringify(document);
    // The run's copy comes first, since an entry that no run has is pruned.
    this.run.folder.write(document.late ? this.#cutShort(key) : `${OWN}/${key}.json`, json);
    if (document.late) return;
    const entry = `${this.#checksum(key, json)}\n${json}`;
    unlessGone(() => writeAtomically(join(this.#shared, `${key}.json`), entry), undefined);
  }

  #adopt(key: string): DocumentText | undefined {
    const [checksum, json] = unlessGone(() => readFileSync(join(this.#shared, `${key}.json`), "utf8"), "").split("\n");
    if (!json || checksum !== this.#checksum(key, json)) return undefined;
    this.run.folder.write(`${OWN}/${key}.json`, json);
    return JSON.parse(json);
  }

  /** A resume with more time reads the file again. */
  #cutShort(key: string): string {
    return `${OWN}/${key}-${this.run.settings.parseTimeout}s.json`;
  }

  #checksum(key: string, json: string): string {
    return sha256(this.#readers + key + json);
  }
}

export function openDocumentCache(run: Run): DocumentCache {
  return new DocumentCache(run);
}

/** Removes the shared texts that no run in this folder has used. */
export function pruneCache(runsDir: string): void {
  const namesIn = (...path: string[]): string[] => unlessGone(() => readdirSync(join(runsDir, ...path)), []);
  const unused = new Set(namesIn(SHARED).filter((name) => name.endsWith(".json")));
  for (const id of namesIn()) for (const name of namesIn(id, OWN)) unused.delete(name);
  for (const name of unused) unlessGone(() => rmSync(join(runsDir, SHARED, name), { recursive: true }), undefined);
}

/** A hash of the readers' code and of the libraries that they ask for, so that nobody has to remember to raise it. */
function readerVersion(): string {
  const code = filesUnder(builtFile("src"), "documents").filter((path) => path.endsWith(".js"));
  const files = [packageFile("package.json"), ...code.map((path) => builtFile(`src/${path}`))];
  return sha256(Buffer.concat(files.map((file) => readFileSync(file))));
}
