import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { SKILLS } from "../run/workspace.js";
import type { SandboxAccess, SandboxBackend } from "./backend.js";

const SANDBOX_EXEC = "/usr/bin/sandbox-exec";

const HOMEBREW = ["/usr/local", "/opt/homebrew"];
const PROGRAMS = [
  ...["/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/lib", "/usr/libexec", "/usr/share", "/System/Library"],
  ...["/System/Cryptexes", "/Library/Frameworks", "/Library/Developer", "/Library/Fonts", "/Library/Apple"],
  ...["/private/var/db/dyld", "/private/var/db/timezone", "/private/var/select", "/private/etc/ssl"],
  ...under(HOMEBREW, ["bin", "lib", "opt", "share", "Cellar"]),
];

/**
 * A command can see that a forbidden file exists, so a library that reads its configuration "if it is there" fails.
 * Python's `mimetypes`, which openpyxl loads, does so with each of these tables.
 */
const MIME_TABLES = ["", "apache", "apache2", "httpd", "httpd/conf"].map((folder) => join(folder, "mime.types"));
const CONFIGURATION = [
  ...under(["/private/etc", "/usr/local/etc"], MIME_TABLES),
  ...under(["/private/etc"], ["passwd", "group", "protocols", "services"]),
  ...under(HOMEBREW, ["etc/fonts", "etc/ca-certificates", "etc/openssl@3/openssl.cnf"]),
];
const DEVICES = ["null", "zero", "random", "urandom", "fd", "stdout", "stderr"].map((name) => `/dev/${name}`);

const BASE = `(version 1)
(deny default)
(allow process-exec process-fork sysctl-read file-read-metadata ipc-posix-sem ipc-posix-shm)
(allow signal process-info* (target same-sandbox))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow file-read* (literal "/"))`;

/**
 * matplotlib asks this program for the fonts, and crashes on the answer that it gives in a sandbox. If the program
 * cannot start, matplotlib reads the font folders itself.
 */
const NO_PROFILER = '(deny process-exec (literal "/usr/sbin/system_profiler"))';

const NETWORK = `(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow system-socket)
(allow file-read* (literal "/private/etc/hosts") (literal "/private/var/run/resolv.conf"))
(allow mach-lookup (global-name "com.apple.SystemConfiguration.configd") (global-name "com.apple.trustd.agent"))`;

/** The sandbox of macOS. This has not been tried on a Mac. */
export const seatbelt: SandboxBackend = {
  name: "the macOS sandbox (untried)",
  wrap: (access) => [SANDBOX_EXEC, "-p", profileOf(access)],
  innerPaths: (access) => access,
  probeCommand: [SANDBOX_EXEC, "-p", `${BASE}\n${rule("allow file-read*", PROGRAMS)}`, "/bin/bash", "-c", ":"],
  fix: (output) => `sandbox-exec cannot start (${output}). It does not run inside another sandbox.`,
};

/** The last rule that matches a path decides. */
function profileOf({ workspace, skills, home, temp, readable, hidden, network }: SandboxAccess): string {
  const shown = [...PROGRAMS, ...CONFIGURATION, ...readable].map((path) =>
    existsSync(path) ? realpathSync(path) : path,
  );
  const within = (path: string, folders: string[]) => folders.some((folder) => path.startsWith(`${folder}/`));
  const masks = hidden.filter((folder) => within(folder, shown));
  const shownInMasks = shown.filter((path) => within(path, masks));
  return [
    BASE,
    NO_PROFILER,
    rule("allow file-read*", shown),
    rule("deny file-read*", masks),
    rule("allow file-read*", shownInMasks),
    rule("allow file-read* file-write*", [workspace, home, temp, ...DEVICES]),
    rule("deny file-write*", [join(workspace, "inputs")]),
    rule("deny file-read* file-write*", skills ? [join(workspace, SKILLS)] : []),
    rule("allow file-read*", under([join(workspace, SKILLS)], skills ?? [])),
    network ? NETWORK : "",
  ].join("\n");
}

function under(roots: string[], names: string[]): string[] {
  return roots.flatMap((root) => names.map((name) => join(root, name)));
}

/** A rule with no paths would apply to every path, so it is left out. */
function rule(action: string, folders: string[]): string {
  return folders.length ? `(${action} ${folders.map((path) => `(subpath ${JSON.stringify(path)})`).join(" ")})` : "";
}
