/** Reads something that a running command may remove or spoil at any moment. */
export function unlessGone<T>(read: () => T, otherwise: T): T {
  try {
    return read();
  } catch {
    return otherwise;
  }
}
