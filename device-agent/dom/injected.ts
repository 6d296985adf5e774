import type { FromPage, ToPage } from "../../src/protocol/envelope.ts";
import type { NodeId } from "../../src/protocol/node.ts";
import type { InputDriver } from "../../src/protocol/real-input.ts";
import { Agent, helloOf } from "../core/agent.ts";
import { randomName } from "../core/dial.ts";
import { Hooks, listenAgain } from "../core/hooks.ts";
import { findVirtualLists, isOnlyPadded } from "./act/virtual-lists.ts";
import { offerInspect } from "./console.ts";
import { onDeparture } from "./departure.ts";
import { handToParent, type TrackedWork, trackWork, WebPlatform } from "./platform.ts";
import { expectClosedRoots } from "./read/closed-roots.ts";

type Binding = (payload: string) => unknown;

/** Playwright's binding sends its arguments as a JSON array, which a `toJSON` on arrays, such as Prototype.js adds, would spoil. */
function withoutArrayToJson(call: () => unknown): unknown {
  const arrays: object = Object.getPrototypeOf([]);
  const added = Object.getOwnPropertyDescriptor(arrays, "toJSON");
  if (!added?.configurable) return call();
  Reflect.deleteProperty(arrays, "toJSON");
  try {
    return call();
  } finally {
    Object.defineProperty(arrays, "toJSON", added);
  }
}

/** The agent that Playwright injects into a document. The test process finds it at `window[name + "Agent"]`. */
export class InjectedAgent {
  readonly document = window.document;
  private readonly id = randomName();
  private readonly hooks = new Hooks();
  private readonly calls = new Map<number, (result?: string, error?: string) => void>();
  readonly agent: Agent;
  private readonly platform: WebPlatform;
  private lastCall = 0;
  private devToolsBinding: Binding | undefined;

  constructor(
    private readonly name: string,
    hasDevTools: boolean,
    work: TrackedWork | undefined,
  ) {
    const { hooks } = this;
    const send: InputDriver["send"] = (inputs) => this.askForInput(inputs);
    const input = { send, holdsTouch: hasDevTools, dragsAndDrops: true };
    this.platform = new WebPlatform(window, { input, driven: true, work });
    this.agent = new Agent(this.platform, (messages) => this.post(messages));
    offerInspect(window, hooks);
    onDeparture(window, hooks, {
      // Chromium drops what a document says once the next has committed, `leaving` included.
      warn: () => this.agent.interrupt(),
      leave: (next) => {
        this.agent.report({ type: "leaving", next });
        this.agent.pause();
      },
    });
    this.watchDialogs();
    this.watchTabs();
  }

  greet(devToolsBinding: Binding | undefined): void {
    this.devToolsBinding ??= devToolsBinding;
    this.post([{ type: "hello", ...helloOf(this.platform) }]);
  }

  /** `to` is the document that the message was meant for, which may have gone since. */
  receive(to: string, message: ToPage): void {
    if (to !== this.id) return;
    if (message.type === "performed") this.calls.get(message.call)?.(message.result, message.error);
    else if (message.type === "closedRoots") expectClosedRoots();
    else this.agent.receive(message);
  }

  idOf(element: Element): NodeId | undefined {
    this.agent.report();
    return this.platform.reader?.idOf(element);
  }

  nodeOf(id: NodeId): Node | undefined {
    return this.platform.reader?.handleOf(id);
  }

  elementOf(id: NodeId): Element | null | undefined {
    const node = this.nodeOf(id);
    return node?.nodeType === Node.TEXT_NODE ? node.parentElement : (node as Element | undefined);
  }

  stop(): void {
    this.agent.pause();
    this.hooks.undo();
    this.platform.stop();
    Reflect.deleteProperty(window, `${this.name}Agent`);
  }

  private post(messages: readonly FromPage[]): void {
    const binding = this.devToolsBinding ?? (Reflect.get(window, this.name) as Binding | undefined);
    const payload = this.id + JSON.stringify(messages);
    const answer = withoutArrayToJson(() => binding?.(payload)) as Promise<void> | undefined;
    // A binding that is being removed rejects, and the app must not see that as an unhandled rejection.
    answer?.catch(() => {});
  }

  private askForInput(input: unknown): Promise<string | undefined> {
    const call = ++this.lastCall;
    return new Promise((resolve, reject) => {
      this.calls.set(call, (result, error) => {
        this.calls.delete(call);
        if (error === undefined) resolve(result);
        else reject(new Error(error));
      });
      this.agent.report();
      this.post([{ type: "trusted", call, input }]);
    });
  }

  /** A dialog blocks the page, so the changes before it must be sent before it opens. */
  private watchDialogs(): void {
    for (const dialog of ["alert", "confirm", "prompt"] as const) {
      this.hooks.method(window, dialog, (proceed) => {
        this.reportLists();
        this.agent.interrupt();
        return proceed();
      });
    }
  }

  /** Nothing can be scrolled while the page is blocked, so the link has to know which lists it can't have searched. */
  private reportLists(): void {
    const { reader } = this.platform;
    if (!reader) return;
    this.agent.report();
    const lists = findVirtualLists(reader.roots(), true).filter((list) => !isOnlyPadded(list));
    const rows = lists.flatMap(({ track }) => reader.idsWithin(track).slice(0, 1));
    this.post([{ type: "blockedLists", rows }]);
  }

  /** Playwright reports a tab or a download only once the server has answered, by when the step would have settled. */
  private watchTabs(): void {
    const isNewTab = (target: string | null | undefined): boolean => target?.toLowerCase() === "_blank";
    const warn = (): void => this.post([{ type: "tabs" }]);
    const seen = new WeakSet<object>([window]);
    this.hooks.after(window, "open", (_self, [, target], opened) => {
      if (!target || isNewTab(target) || (opened?.opener === window && !seen.has(opened))) warn();
      if (opened) seen.add(opened);
    });
    const { navigation } = window as { navigation?: EventTarget };
    this.hooks.listen<{ downloadRequest: string | null }>(navigation, "navigate", (event) => {
      if (typeof event.downloadRequest === "string") warn();
    });
    this.hooks.after(window, "close", () => window.closed && warn());
    const onDefault = (type: string, targetOf: (event: Event) => string | null | undefined): void =>
      this.hooks.listen(window, type, (event) => !event.defaultPrevented && isNewTab(targetOf(event)) && warn(), false);
    onDefault("submit", (event) => (event.target as Element).getAttribute("target"));
    onDefault("click", (event) => {
      const link = event.composedPath().find((each) => (each as Element).matches?.("a[href]:not([download])"));
      if (!(link instanceof Element)) return undefined;
      // A real click with Shift, or with the platform's command key, opens any link to a page in a new tab.
      const { isTrusted, shiftKey, metaKey, ctrlKey } = event as MouseEvent;
      const isModified = isTrusted && (shiftKey || (/Mac/.test(navigator.platform) ? metaKey : ctrlKey));
      return isModified && !/^\s*(javascript|mailto|tel):/i.test(link.getAttribute("href") ?? "")
        ? "_blank"
        : link.getAttribute("target");
    });
  }
}

/** Playwright can still evaluate in a document where script is turned off, but no listener or timer would run. */
function runsScript(): boolean {
  const target = new EventTarget();
  target.addEventListener("test", (event) => event.preventDefault());
  return !target.dispatchEvent(new Event("test", { cancelable: true }));
}

/**
 * Chromium runs a popup's init scripts in its blank document, while that is paused. A first page of the same origin then
 * takes over the window without running them again. So its work and errors are tracked from here, for the agent to come.
 */
function awaitFirstPage(name: string, hasDevTools: boolean): void {
  const work = trackWork(window, true);
  const resume = (): string | void => {
    Reflect.deleteProperty(window, `${name}Resume`);
    // The navigation that the blank document saw begin is over.
    work.settler.stayed?.([]);
    // The opener may have called `document.open()`, which erases every listener.
    listenAgain(window);
    return inject(name, hasDevTools, work);
  };
  Object.defineProperty(window, `${name}Resume`, { value: resume, configurable: true });
}

/** Starts this document's agent if it has none, and has it say hello through the binding `name`. A result says why it can't. */
export function inject(name: string, hasDevTools: boolean, work?: TrackedWork): string | void {
  const resume = Reflect.get(window, `${name}Resume`) as (() => string | void) | undefined;
  if (resume) return resume();
  const devToolsBinding = Reflect.get(window, `${name}Fast`) as Binding | undefined;
  Reflect.deleteProperty(window, `${name}Fast`);
  if (window.frameElement) return handToParent(window);
  if (!runsScript()) {
    if (window.opener && document.URL === "about:blank") awaitFirstPage(name, hasDevTools);
    return "The page has JavaScript turned off.";
  }

  const key = `${name}Agent`;
  let agent = Reflect.get(window, key) as InjectedAgent | undefined;
  // A new tab's first page takes over the window of its blank one.
  if (agent?.document !== document) {
    agent?.stop();
    agent = new InjectedAgent(name, hasDevTools, work);
    Object.defineProperty(window, key, { value: agent, configurable: true });
  }
  agent.greet(window === window.top ? devToolsBinding : undefined);
}
