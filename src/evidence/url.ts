import type { Source } from "./source-log.js";

/** Drops what does not change the page: the scheme, `www.`, the fragment, a last slash, tracking, encoding. */
export function normalizeUrl(url: string): string {
  const address = /^https?:/i.test(url) ? url : `http://${url}`;
  if (!URL.canParse(address)) return url;
  const { host, pathname, searchParams } = new URL(address);
  const query = [...searchParams].filter(([name]) => !name.startsWith("utm_")).map((pair) => pair.join("="));
  return `${host.replace(/^www\./, "")}${percentDecode(pathname).replace(/\/+$/, "")}?${query.join("&")}`;
}

export function normalizedUrlsOf({ kind, origin, aliases = [] }: Source): string[] {
  return [...(kind === "web" ? [origin] : []), ...aliases].map(normalizeUrl);
}

/** Undoes percent-encoding wherever it is valid. */
export function percentDecode(text: string): string {
  return text.replace(/(?:%[\da-f]{2})+/gi, (bytes) => Buffer.from(bytes.replaceAll("%", ""), "hex").toString());
}
