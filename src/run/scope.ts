/** Things that are opened on first use and closed together: a graph's browser, a run's sandbox, a step's kernel. */
export class Scope {
  readonly #opened = new Map<unknown, unknown>();
  readonly #closers: (() => unknown)[] = [];

  /**
   * What `open` gave the first time that this key was used here. The key is the function itself, so pass a named one,
   * or else a key of its own, such as `question ${id}`.
   */
  use<T>(open: (scope: this) => T, key: unknown = open): T {
    if (!this.#opened.has(key)) this.#opened.set(key, open(this));
    return this.#opened.get(key) as T;
  }

  onClose(close: () => unknown): void {
    this.#closers.push(close);
  }

  /** Closes everything, the newest first. One that fails does not keep the others open. */
  async close(): Promise<void> {
    for (let close = this.#closers.pop(); close; close = this.#closers.pop()) {
      await Promise.resolve()
        .then(close)
        .catch(() => undefined);
    }
    this.#opened.clear();
  }
}
