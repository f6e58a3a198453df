import { statSync } from "node:fs";
import { extname } from "node:path";
import { decodeLoosely } from "../evidence/address.js";
import { ToolError } from "../run/errors.js";
import { locate, type WorkspacePath } from "../run/workspace.js";

const PICTURE_TYPES: Record<string, string> = {
  ".png": "image/png",
  ".jpg": "image/jpeg",
  ".jpeg": "image/jpeg",
  ".gif": "image/gif",
  ".webp": "image/webp",
  ".svg": "image/svg+xml",
};

/** The workspace file that an address in a report names, whether from the workspace or from the run folder. */
export function findFile(workspace: string, address: string): WorkspacePath | undefined {
  const given = [address, decodeLoosely(address)].map((path) => path.replace(/^sandbox:/, ""));
  for (const path of [...given.map((path) => path.replace(/^\.?\/?workspace\//, "")), ...given]) {
    try {
      const found = locate(workspace, path);
      if (statSync(found.real, { throwIfNoEntry: false })?.isFile()) return found;
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
    }
  }
  return undefined;
}

/** The address of a workspace file as seen from the run folder. */
export function addressOf(path: string): string {
  return `workspace/${path.replace(/[^\p{L}\p{N}\p{M}/._-]/gu, percentEncode)}`;
}

export function percentEncode(sign: string): string {
  return Buffer.from(sign).toString("hex").replace(/../g, "%$&");
}

/** The media type of a picture that a report can show. */
export function pictureType(path: string): string | undefined {
  return PICTURE_TYPES[extname(path).toLowerCase()];
}

export function isTable(path: string): boolean {
  return /\.[ct]sv$/i.test(path);
}
