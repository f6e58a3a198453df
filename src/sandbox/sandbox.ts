import { existsSync, lstatSync, mkdirSync, readlinkSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { cached } from "../run/cached.js";
import { ToolError } from "../run/errors.js";
import type { Run } from "../run/run.js";
import type { Step } from "../run/step.js";
import { type SandboxAccess, systemBackend } from "./backend.js";
import { allowedEnvironment, certificatesOf, hasNetwork, SYSTEM_PATH } from "./environment.js";
import { whyNoSandbox } from "./probe.js";
import { readScript, runHelper } from "./programs.js";
import { findPython, type Python } from "./python.js";

const PYTHON_PARTS = ["bin", "lib", "lib64", "include", "pyvenv.cfg"];

/** How a step's commands start. */
interface Sandbox {
  /** The arguments to put before a command to sandbox it. Empty with the sandbox off. */
  wrap: string[];
  env: Record<string, string>;
  /** The interpreter's path inside the sandbox. */
  python?: string;
}

/** Opens with `step.use`. The steps of a run share a home folder, and each has a temporary folder of its own. */
export async function openSandbox(step: Step): Promise<Sandbox> {
  const { run } = step;
  const [reason, python] = await Promise.all([whyNoSandbox(run), findPython(run)]);
  if (reason) throw new ToolError(reason);
  const access = accessOf(step, python);
  step.onClose(() => rm(access.temp, { recursive: true, force: true }));

  const backend = run.settings.sandbox === "on" ? systemBackend() : undefined;
  const { home, temp } = backend?.innerPaths(access) ?? access;
  const [program, ...argv] = backend?.wrap(access) ?? [];
  const wrap = program ? [onPath(program, run), ...argv] : [];
  const env = {
    ...allowedEnvironment(run.env, access.network),
    HOME: home,
    TMPDIR: temp,
    ...(python?.userBase && { PYTHONUSERBASE: python.userBase }),
  };
  const venv = python && access.network ? await venvFor(run, python, { wrap, env }, join(home, "python")) : undefined;
  const interpreters = [venv, python?.executable].filter((path) => path !== undefined);
  const PATH = [...interpreters.map(dirname), run.env.PATH ?? [], SYSTEM_PATH].flat().join(":");
  return { wrap, env: { ...env, PATH }, python: interpreters[0] };
}

function accessOf(step: Step, python: Python | undefined): SandboxAccess {
  const { folder, settings, env, workspace } = step.run;
  const network = hasNetwork(settings);
  const [home, temp] = [folder.path("sandbox/home"), folder.path("sandbox/tmp", step.id)];
  for (const path of [home, temp, join(workspace, "inputs")]) folder.guard(() => mkdirSync(path, { recursive: true }));
  const secret = [dirname(folder.dir), folder.dir, process.cwd(), env.HOME ?? "/"];
  return {
    workspace: realpathSync(workspace),
    skills: settings.skills ? step.skills : undefined,
    home: realpathSync(home),
    temp: realpathSync(temp),
    readable: [
      ...(python ? installationOf(python, env.HOME) : []),
      ...(network ? Object.values(certificatesOf(env)) : []),
      ...settings.shellRead,
      process.execPath,
    ].map((path) => resolve(path)),
    links: python ? linksFrom(python.executable) : [],
    hidden: [...new Set(secret.filter(existsSync).map((path) => realpathSync(path)))].sort(),
    network,
  };
}

/** Only the parts that Python needs: a prefix can be a project's folder, or the home folder itself. */
function installationOf({ executable, prefixes, sites }: Python, home = "/"): string[] {
  const parts = [...prefixes, ...prefixes.map((prefix) => realpathSync(prefix))].flatMap((prefix) => {
    const isPersonal = prefix === home || prefix === join(home, ".local");
    const names = isPersonal ? PYTHON_PARTS : [...PYTHON_PARTS, "ssl", "share", "etc/fonts"];
    return names.map((name) => join(prefix, name));
  });
  return [...parts, ...sites, realpathSync(executable)];
}

/** A virtual environment's `python` is a link, often to another link. */
function linksFrom(path: string): SandboxAccess["links"] {
  if (!lstatSync(path).isSymbolicLink()) return [];
  return [{ path, target: realpathSync(path) }, ...linksFrom(resolve(realpathSync(dirname(path)), readlinkSync(path)))];
}

/** Resolves the sandbox's program now, before PATH gains folders that commands can write to. */
function onPath(program: string, { env }: Run): string {
  const candidates = (env.PATH ?? SYSTEM_PATH).split(":").map((folder) => resolve(folder, program));
  return candidates.find(existsSync) ?? program;
}

/**
 * Makes a virtual environment in the run's home folder, which sees the user's packages and takes the run's installs,
 * and returns its interpreter. It is made inside the sandbox, because commands may have left links in that folder.
 */
async function venvFor(run: Run, python: Python, { wrap, env }: Sandbox, folder: string): Promise<string | undefined> {
  const argv = [...wrap, python.executable, "-I", "-c", readScript("create_venv.py"), folder, ...python.sites];
  const { ok, output } = await cached(run, ["venv"], () => runHelper(argv, env));
  if (!ok) run.warn("no-installs", `Commands cannot install Python packages: ${output.split("\n").at(-1)}`);
  return ok ? join(folder, "bin/python") : undefined;
}
