import { unescape as unescapeUrl } from "node:querystring";
import type { Fetched } from "./fetch.js";

/** The name that a server gives a file, else the one in its URL, with an extension from its type if it has none. */
export function fileNameOf({ url, headers }: Fetched): string {
  const given = /filename\*?=(?:utf-8'')?"?([^";]+)/i.exec(headers.get("content-disposition") ?? "")?.[1];
  const name = safeName(unescapeUrl(given ?? url.pathname.replace(/\/+$/, "")));
  const extension = /^\w+\/(\w{3,4})(;|$)/.exec(headers.get("content-type") ?? "")?.[1];
  return /\.[a-z]\w{0,6}$/i.test(name) || !extension ? name : `${name}.${extension}`;
}

/** A name that a site chose, made fit to be one plain part of a path. */
export function safeName(name: string): string {
  const letters = name.replace(/^.*[/\\]/s, "").replace(/[^\p{L}\p{M}\p{N}._-]+/gu, "_");
  const end = [...letters].slice(-60).join("");
  return end.replace(/^[._-]+/, "") || "download";
}
