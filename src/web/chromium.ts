import type { Browser, Page } from "playwright-core";
import { messageOf } from "../run/errors.js";
import { shorten } from "../run/output.js";
import type { Run } from "../run/run.js";
import { findChromium, NoBrowser } from "./browser/find.js";

/**
 * The browser itself cannot reach the network, since it cannot resolve its proxy's name. That stops its calls to its
 * vendor. Only a context that is given a `GuardProxy` reaches anything, and no UDP bypasses that proxy.
 */
const UNREACHABLE_PROXY = { server: "http://nowhere.invalid:1" };
const SWITCHES = [
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  "--webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--disable-quic",
  "--disable-gpu",
];
const INHERITED_ENV =
  /^(PATH|HOME|LANG|LC_\w+|TZ|TMPDIR|TE?MP|XDG_\w+|FONTCONFIG_\w+|SYSTEMROOT|LOCALAPPDATA|USERPROFILE)$/i;

interface Instance {
  browser: Promise<Browser>;
  runs: Set<Run>;
}

const openInstances = () => new Map<string, Instance>();

/** The browser that a graph's runs share. It starts on first use, again after a crash, and ends with its last run. */
export function sharedBrowser(run: Run): Promise<Browser> {
  const program = findChromium(run);
  const instances = run.shared.use(openInstances);
  const instance = instances.get(program) ?? { browser: launch(run, program), runs: new Set() };
  const forget = () => instances.get(program) === instance && instances.delete(program);
  if (!instances.has(program)) {
    instances.set(program, instance);
    instance.browser.then((browser) => browser.once("disconnected", forget), forget);
  }
  if (!instance.runs.has(run)) {
    instance.runs.add(run);
    run.onClose(async () => {
      instance.runs.delete(run);
      if (instance.runs.size > 0) return;
      forget();
      await (await instance.browser).close();
    });
  }
  return instance.browser;
}

/** Runs `use` on a page that can reach no network. */
export async function withOfflinePage<T>(run: Run, use: (page: Page) => Promise<T>): Promise<T> {
  const context = await (await sharedBrowser(run)).newContext({ offline: true, serviceWorkers: "block" });
  const close = () => context.close().catch(() => undefined);
  run.signal.addEventListener("abort", close);
  try {
    run.signal.throwIfAborted();
    return await use(await context.newPage());
  } catch (error) {
    run.signal.throwIfAborted();
    throw error;
  } finally {
    run.signal.removeEventListener("abort", close);
    await close();
  }
}

/** Starts the browser and opens a page in it. Says which browser it is, or throws with the fix. */
export async function probeBrowser(run: Run): Promise<string> {
  const version = await withOfflinePage(run, async (page) => page.context().browser()?.version());
  return `Chromium ${version} at ${findChromium(run)}`;
}

/** The browser is driven over a pipe, and exits when that closes, so it does not outlive even a killed process. */
async function launch(run: Run, executablePath: string): Promise<Browser> {
  const { chromium } = await import("playwright-core");
  const start = (chromiumSandbox: boolean) =>
    chromium.launch({
      executablePath,
      chromiumSandbox,
      args: SWITCHES,
      proxy: UNREACHABLE_PROXY,
      env: Object.fromEntries(Object.entries(run.env).filter(([name]) => INHERITED_ENV.test(name))),
      timeout: 60_000,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
  try {
    if (process.getuid?.() === 0) return await start(false);
    return await start(true).catch((error) => {
      if (!/sandboxing failed|no usable sandbox/i.test(messageOf(error))) throw error;
      run.emit({ type: "notice", text: "This system does not let Chromium use its own sandbox, so it runs without." });
      return start(false);
    });
  } catch (error) {
    const cause = shorten(messageOf(error).split("\n")[0] ?? "", 200);
    throw new NoBrowser(`Chromium did not start (${cause}). The user can reinstall it, or set --browser-path.`);
  }
}
