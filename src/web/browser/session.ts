import type { Browser, BrowserContext, Page } from "playwright-core";
import { messageOf, stopsRun, ToolError } from "../../run/errors.js";
import { shorten } from "../../run/output.js";
import type { Run } from "../../run/run.js";
import type { Step } from "../../run/step.js";
import { unlessAborted } from "../../run/timeout.js";
import { sharedBrowser } from "../chromium.js";
import { contactAgent } from "../net/contact.js";
import { pageRefusal } from "../net/guard.js";
import { deadline, timedOut } from "../net/request.js";
import type { PageFacts } from "../page/blocked.js";
import { waitForHost } from "../page/host-rate-limit.js";
import type { GuardProxy } from "./proxy.js";
import { RequestTracker } from "./requests.js";
import { renderAriaTree } from "./snapshot.js";

/** A page as it is on the screen. */
export interface PageView extends PageFacts {
  title: string;
  /** The text with its controls and their refs. */
  snapshot: string;
  /** Its media type. */
  type: string;
}

interface Opened {
  context: BrowserContext;
  proxy: GuardProxy;
  requests: RequestTracker;
}

export function openBrowserSession(step: Step): BrowserSession {
  const session = new BrowserSession(step.run);
  step.onClose(() => session.close());
  return session;
}

/** A step's own browser context, behind its own proxy. Nothing starts until a page is wanted. */
export class BrowserSession {
  #opened?: Promise<Opened>;

  constructor(private readonly run: Run) {}

  /** Loads a URL in a page that is closed again. */
  async render(url: string): Promise<PageView> {
    const page = await this.newPage();
    try {
      await this.load(page, url);
      return await this.view(page);
    } finally {
      await page.close().catch(() => undefined);
    }
  }

  async newPage(): Promise<Page> {
    const known = this.#opened;
    const context = (await known?.catch(() => undefined))?.context;
    if (known && known === this.#opened && !context?.browser()?.isConnected()) await this.close();
    this.#opened ??= this.#open();
    const page = this.#opened.then((opened) => opened.context.newPage());
    return unlessAborted(page, this.run.toolSignal).catch((error) => {
      throw this.#toolError(error);
    });
  }

  /** A network error does not throw here: `view` reports it. */
  async load(page: Page, url: string): Promise<void> {
    const refusal = pageRefusal(this.run, new URL(url));
    if (refusal) throw refusal;
    await waitForHost(this.run, new URL(url));
    await this.withDeadline(page, async () => {
      await page.goto(url, { waitUntil: "domcontentloaded", timeout: 0 }).catch((error) => {
        if (!/net::ERR_(?!ABORTED)|interrupted by another navigation/.test(messageOf(error))) throw error;
      });
    });
  }

  /** The page once it has settled. */
  view(page: Page): Promise<PageView> {
    const look = async (): Promise<PageView> => {
      const requests = (await this.#opened)?.requests;
      await requests?.settle(page);
      const status = (await requests?.statusOf(page)) ?? 200;
      const [url, html, title] = [page.url(), await page.content(), await page.title()];
      const type = await page.evaluate(() => document.contentType);
      const texts = renderAriaTree(await page.ariaSnapshotJSON({ mode: "ai", timeout: 0 }), url);
      // What was read must belong to the URL that was checked.
      return page.url() === url ? { url, status, html, title, type, ...texts } : look();
    };
    const hasMoved = (error: unknown) => /navigating|context was destroyed/.test(messageOf(error));
    return this.withDeadline(page, () => look().catch((error) => (hasMoved(error) ? look() : Promise.reject(error))));
  }

  /** Runs work on a page within the time limit. A page that overruns it is closed, since it may be stuck for good. */
  async withDeadline<T>(page: Page, work: () => Promise<T>): Promise<T> {
    const signal = deadline(this.run);
    try {
      return await unlessAborted(work(), signal);
    } catch (error) {
      if (signal.aborted || /crashed/.test(messageOf(error))) await page.close().catch(() => undefined);
      throw this.#toolError(signal.aborted ? new Error(`the page ${timedOut(this.run)}`) : error);
    }
  }

  async cookiesFor(url: URL): Promise<Map<string, string>> {
    const cookies = await this.#opened?.then(({ context }) => context.cookies(url.href)).catch(() => undefined);
    return new Map(cookies?.map(({ name, value }) => [name, value]));
  }

  async close(): Promise<void> {
    const closing = this.#opened;
    this.#opened = undefined;
    const opened = await closing?.catch(() => undefined);
    await Promise.allSettled([opened?.context.close(), opened?.proxy.close()]);
  }

  #toolError(error: unknown): unknown {
    if (this.run.toolSignal.aborted) return this.run.toolSignal.reason;
    if (error instanceof ToolError || stopsRun(error)) return error;
    const cause = shorten(messageOf(error).split("\n")[0] ?? "", 200);
    return new ToolError(`The browser failed: ${cause}. Try again or use another source.`);
  }

  async #open(): Promise<Opened> {
    const [browser, { GuardProxy }] = await Promise.all([sharedBrowser(this.run), import("./proxy.js")]);
    const proxy = new GuardProxy(this.run);
    const server = await proxy.listen();
    try {
      const context = await browser.newContext({
        // Without that rule Chromium would reach loopback addresses directly.
        proxy: { server, bypass: "<-loopback>" },
        serviceWorkers: "block",
        userAgent: await userAgentOf(this.run, browser),
      });
      return { context, proxy, requests: new RequestTracker(this.run, context, proxy) };
    } catch (error) {
      await proxy.close();
      throw error;
    }
  }
}

/** Appends the contact, if there is one, to the browser's own User-Agent, by which pages choose their scripts. */
async function userAgentOf(run: Run, browser: Browser): Promise<string | undefined> {
  const declared = contactAgent(run);
  if (!declared) return undefined;
  const devtools = await browser.newBrowserCDPSession();
  const { userAgent } = await devtools.send("Browser.getVersion").finally(() => devtools.detach());
  return `${userAgent} ${declared}`;
}
