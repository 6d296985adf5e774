import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type { BrowserContext, Disposable, Frame, Page } from "playwright-core";

export type Inbox = (frame: Frame, payload: string) => void;

let source: string | undefined;

function agentSource(): string {
  const root = dirname(createRequire(import.meta.url).resolve("button-heist/package.json"));
  return readFileSync(join(root, "dist/injected.js"), "utf8");
}

/** Swallows the failure of a call into a page that may have gone. The page's own events report that. */
export function ignore(): void {}

const injections = new WeakMap<BrowserContext, Injection>();

/**
 * The agent's script and binding, in every document of a context for as long as any of its pages
 * is attached. A page's own init script would come too late for the tabs that it opens.
 */
export class Injection {
  readonly name = `__buttonHeist${randomBytes(4).toString("hex")}`;
  readonly script: string;
  readonly hasDevTools: boolean;
  private readonly ready: Promise<Disposable[]>;
  private readonly inboxes = new Map<Page, Inbox>();
  private readonly covered: WeakSet<Page>;
  private readonly released = new WeakSet<Page>();

  private constructor(private readonly context: BrowserContext) {
    this.hasDevTools = context.browser()?.browserType().name() === "chromium";
    const start = `buttonHeist.inject("${this.name}", ${this.hasDevTools})`;
    // The script's result is the reason why no agent started, if none did.
    const failure = `"The agent couldn't start in the page: " + error`;
    const run = `(() => { ${(source ??= agentSource())}\nreturn ${start}; })()`;
    this.script = `(() => { try { return ${run}; } catch (error) { return ${failure}; } })()`;
    this.covered = new WeakSet(context.pages());
    this.ready = this.install();
  }

  static of(context: BrowserContext): Injection {
    const injection = injections.get(context) ?? new Injection(context);
    injections.set(context, injection);
    return injection;
  }

  /**
   * Resolves when each new document of `page` is sure to get the script. Playwright gives a context's init script
   * to the pages that are open and to those opened later, but misses one that is opening as it is added. So a
   * page that may have been gets a copy of its own. Running the script twice starts no second agent.
   */
  async cover(page: Page): Promise<void> {
    const parts = await this.ready;
    if (this.covered.has(page) || (await page.opener())) return;
    this.covered.add(page);
    parts.push(await page.addInitScript({ content: this.script }));
  }

  /** An expression for the document's agent. */
  get agent(): string {
    return `window.${this.name}Agent`;
  }

  open(page: Page, inbox: Inbox): void {
    this.released.delete(page);
    this.inboxes.set(page, inbox);
  }

  async release(page: Page): Promise<void> {
    this.inboxes.delete(page);
    this.released.add(page);
    const last = this.inboxes.size === 0;
    if (last) {
      injections.delete(this.context);
      await this.ready.then((parts) => Promise.all(parts.map((part) => part.dispose().catch(ignore)))).catch(ignore);
    }
    const frames = (last ? this.context.pages() : [page]).flatMap((each) => each.frames());
    await Promise.all(frames.map((frame) => this.stop(frame)));
  }

  /** The binding must be added first: init scripts run in the order they were added, and the agent calls it at once. */
  private async install(): Promise<Disposable[]> {
    const binding = await this.context.exposeBinding(this.name, ({ page, frame }, payload: unknown) => {
      if (this.released.has(page)) void this.stop(frame);
      else if (typeof payload === "string") this.inboxes.get(page)?.(frame, payload);
    });
    return [binding, await this.context.addInitScript({ content: this.script })];
  }

  private async stop(frame: Frame): Promise<void> {
    if (hasDocument(frame)) await frame.evaluate(`${this.agent}?.stop()`).catch(ignore);
  }
}

/** A lazy frame has no document until it is scrolled to, and a call into it would wait for that. */
export function hasDocument(frame: Frame): boolean {
  return !frame.parentFrame() || frame.url() !== "";
}
