import type { Capability } from "../../src/protocol/input.ts";
import type { InputDriver } from "../../src/protocol/real-input.ts";
import { clock } from "../../src/clock/real.ts";
import { Hooks, listenAgain } from "../core/hooks.ts";
import type { Host, Platform, Settler } from "../core/platform.ts";
import { EarlyHost } from "../core/work/early-host.ts";
import { actorCapabilities, createActor, InputGate, watchScrollListeners } from "./act/index.ts";
import type { RealInputTools } from "./act/actor-state.ts";
import type { DomReader } from "./read/dom-reader.ts";
import { startMeter } from "./meter.ts";
import { documentError, HISTORY_KINDS, LOADING_KINDS, withNavigation } from "./navigate.ts";
import { startReader, watchInternals } from "./read/index.ts";
import { isEmulated } from "./work/emulation.ts";
import { FRAME_EVENT, startSettler } from "./work/index.ts";

export type AppWindow = Window & typeof globalThis;

/** A document that is streamed, or written and never closed, is read as it stands after this long. */
const PARSE_MS = 2000;

export interface WebOptions {
  /** Sends real input, where the link can. */
  readonly input?: InputDriver | undefined;
  /** Whether Playwright drives the page. */
  readonly driven?: boolean;
  /** Whether actions may navigate the page. They must not when the test itself runs in it. */
  readonly navigates?: boolean;
  /** The tracking of this window's work, if that began in an earlier document. */
  readonly work?: TrackedWork | undefined;
}

export interface TrackedWork {
  readonly earlyHost: EarlyHost;
  readonly settler: Settler;
}

export function trackWork(window: AppWindow, driven: boolean): TrackedWork {
  const earlyHost = new EarlyHost({ driven });
  return { earlyHost, settler: startSettler(window, earlyHost) };
}

/** Tells the agent of the page around a same-origin frame to hook it. That agent reads the frame, so it needs none of its own. */
export function handToParent(window: AppWindow): void {
  window.frameElement?.dispatchEvent(new window.Event(FRAME_EVENT));
}

/** A window as a platform. It watches the app's work from the moment it is made, and reads once started. */
export class WebPlatform implements Platform<Node> {
  readonly platform: string;
  readonly capabilities: readonly Capability[];
  readonly startMeter = startMeter;
  reader: DomReader | undefined;
  private host: Host | undefined;
  private readonly earlyHost: EarlyHost;
  private readonly hooks = new Hooks();
  private readonly settler: Settler;
  private readonly navigates: boolean;
  private readonly real: RealInputTools | undefined;

  constructor(
    private readonly window: AppWindow,
    options: WebOptions = {},
  ) {
    const emulated = isEmulated(window);
    this.platform = emulated ? "jsdom" : "web";
    // An emulated window has a history of its own, but loads no other document.
    this.navigates = emulated || options.navigates === true;
    this.capabilities = [
      ...actorCapabilities(window),
      ...(this.navigates ? HISTORY_KINDS : []),
      ...(this.navigates && !emulated ? LOADING_KINDS : []),
      ...(emulated ? [] : (["measure", "visibility"] as const)),
      "css",
      "url",
      "placeholder",
      "level",
      "focus",
      "notifications",
      "skipping",
    ];
    this.real = options.input && { driver: options.input, gate: new InputGate(window, this.hooks) };
    this.hooks.onUndo(watchInternals(window));
    if (!emulated) this.hooks.onUndo(watchScrollListeners(window));
    const { earlyHost, settler } = options.work ?? trackWork(window, options.driven === true);
    this.earlyHost = earlyHost;
    this.settler = settler;
    const error = emulated ? undefined : documentError(window);
    if (error) this.earlyHost.report({ type: "error", ...error });
    this.hooks.onUndo(() => this.settler.stop());
    this.surviveRewrites();
  }

  name(): string {
    const { document, location } = this.window;
    return document.title || location.host + location.pathname;
  }

  async start(host: Host): ReturnType<Platform<Node>["start"]> {
    this.host = host;
    this.earlyHost.connect(host);
    await this.parsed();
    const { window, settler, real } = this;
    const reader = startReader(window, host);
    const actor = createActor(window, { reader, real });
    if (this.host === host) this.reader = reader;
    return { reader, settler, actor: this.navigates ? withNavigation(window, isEmulated(window), actor) : actor };
  }

  stop(): void {
    this.host = this.reader = undefined;
    this.earlyHost.connect(undefined);
    this.hooks.undo();
  }

  private parsed(): Promise<void> {
    const { document } = this.window;
    return new Promise((resolve) => {
      if (document.readyState !== "loading") return resolve();
      const cancel = clock.after(PARSE_MS, resolve);
      this.hooks.onUndo(cancel);
      // The app's own listeners come first, so that the requests that they send are under way during the reading.
      this.hooks.listen(document, "readystatechange", () => clock.post(() => resolve(cancel())));
    });
  }

  /** `document.open()`, which Playwright's `setContent` uses, erases every listener. */
  private surviveRewrites(): void {
    const { window } = this;
    const observer = new window.MutationObserver(() => [window, window.document].forEach(listenAgain));
    observer.observe(window.document, { childList: true });
    this.hooks.onUndo(() => observer.disconnect());
  }
}
