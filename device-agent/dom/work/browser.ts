// Tracks the work of a real browser's window, and of the same-origin frames in it.
import { clock } from "../../../src/clock/real.ts";
import { Hooks } from "../../core/hooks.ts";
import { sharedTime } from "../../core/time/app-clock.ts";
import { LOAD_MS } from "../../core/time/limits.ts";
import { hasShiftedDate } from "../../core/time/readings.ts";
import { hasTestClock, trackTimers } from "../../core/time/timers.ts";
import { BACKGROUND, type Cause } from "../../core/work/cause.ts";
import { trackConsole, UncaughtErrors } from "../../core/work/errors.ts";
import { trackNetwork } from "../../core/work/network.ts";
import type { WorkTracker } from "../../core/work/tracker.ts";
import { mutationObserverOf } from "../mutations.ts";
import { shadowRootOf } from "../read/flat-tree.ts";
import { trackAbortTimeouts } from "../time/abort-timeout.ts";
import { trackAnimations } from "../time/animations.ts";
import { carrySkippedTime, shiftWindow } from "../time/readings.ts";
import { trackEvents } from "./events.ts";
import { trackLoad, trackStart } from "./loading.ts";
import { trackNavigation } from "./navigation.ts";
import { trackObservers } from "./observers.ts";
import { causeOfUntracedPost, trackPeers } from "./peers.ts";
import { ADDRESSES, RESOURCES, trackResources } from "./resources.ts";
import { trackScrolling } from "./scrolling.ts";
import { trackServices } from "./services.ts";
import {
  awaitFrame,
  awaitQueued,
  bringIdlePeriods,
  isBeforeApp,
  type WatchedDocument,
  type WatchedWindow,
} from "./watched-document.ts";

/** An agent that starts in a same-origin frame sends this to the frame's element, so that the parent's agent hooks it in time. */
export const FRAME_EVENT = "buttonheist:frame";

const CHANGES = { subtree: true, childList: true, attributes: true, characterData: true };

/** Events that the page's own streams and endless animations send. */
const STREAMED = /^(animationiteration|timeupdate|storage)$/;

interface Watched {
  readonly page: WatchedDocument;
  readonly lookForAnimations: ReturnType<typeof trackAnimations>;
}

/** The cause of the event that is being dispatched, for listeners that none of ours precedes. */
function causeOfEvent({ tracker, window, origins }: WatchedDocument): Cause | undefined {
  const event = window.event;
  const target = event?.target;
  if (!event || !target) return undefined;
  if (STREAMED.test(event.type) || target instanceof window.EventSource) {
    tracker.noteBackground();
    return BACKGROUND;
  }
  if (target instanceof window.MessagePort) return causeOfUntracedPost();
  // An element's origin is that of its load or its animation, and says nothing about a click on it.
  if (target instanceof window.Node && !/^(load|error|animation|transition)/.test(event.type)) return undefined;
  return origins.get((target as IDBRequest).transaction ?? target) ?? origins.get(target);
}

/** Whether a frame runs scripts that this agent can't hook, and so keeps a clock of its own. */
function isForeign(frame: HTMLIFrameElement): boolean {
  const runsScripts = !frame.hasAttribute("sandbox") || frame.sandbox.contains("allow-scripts");
  return frame.isConnected && frame.contentWindow !== null && frame.contentDocument === null && runsScripts;
}

/** Follows a document's changes, shadow roots included, for the work that they begin. */
function trackChanges(page: WatchedDocument, watchFrame: (frame: Element) => void): Watched["lookForAnimations"] {
  const { tracker, hooks, window, document } = page;
  const watchResource = trackResources(page);
  const layoutChanged = trackObservers(page);
  const shadows = new Set<WeakRef<ShadowRoot>>();
  const known = new WeakSet<ShadowRoot>();

  const found = (element: Element): void => {
    if (element.localName === "iframe") watchFrame(element);
    // What the parser adds is covered by the document's load event, and may have loaded already.
    if (document.readyState !== "loading") watchResource(element);
  };
  const parsedFrames = document.getElementsByTagName("iframe");
  const observer = mutationObserverOf(window, (records) => {
    // The parser makes a record for every node, and only its frames matter.
    const isParsing = document.readyState === "loading" && shadows.size === 0;
    if (isParsing) for (const frame of parsedFrames) watchFrame(frame);
    for (const { target, attributeName, addedNodes } of isParsing ? [] : records) {
      const element = target as Element;
      if (attributeName === "open") {
        // A dialog's close event comes with the next frame.
        if (element.localName === "dialog" && !element.hasAttribute("open")) {
          if (!tracker.inBackground()) awaitFrame(page, "close event");
        } else awaitQueued(page, "toggle event");
      } else if (ADDRESSES.test(attributeName ?? "") && element.matches(RESOURCES)) found(element);
      for (const node of addedNodes as NodeListOf<Element>) {
        if (node.nodeType !== 1) continue;
        if (node.matches(RESOURCES)) found(node);
        if (node.firstElementChild) node.querySelectorAll(RESOURCES).forEach(found);
      }
    }
    layoutChanged();
    if (tracker.inBackground()) return;
    // A removal may have ended a load that would otherwise never report.
    tracker.stir();
  });
  observer.observe(document, CHANGES);
  hooks.onUndo(() => observer.disconnect());
  // A click can change the layout through CSS alone, and focus can scroll.
  for (const type of ["input", "focusin"]) hooks.listen(window, type, layoutChanged);

  const addShadow = (root: ShadowRoot): void => {
    if (known.has(root)) return;
    known.add(root);
    shadows.add(new WeakRef(root));
    observer.observe(root, CHANGES);
  };
  const search = (root: ParentNode): void => {
    for (const element of root.querySelectorAll("*")) {
      if (element.localName === "iframe") watchFrame(element);
      const shadow = shadowRootOf(element);
      if (!shadow) continue;
      addShadow(shadow);
      search(shadow);
    }
  };
  hooks.after(window.Element.prototype, "attachShadow", (_, __, root) => addShadow(root));
  if (document.readyState === "loading") hooks.listen(document, "DOMContentLoaded", () => search(document));
  else search(document);

  return trackAnimations(page, layoutChanged, function* () {
    yield document;
    for (const ref of shadows) {
      const root = ref.deref();
      if (!root) shadows.delete(ref);
      else if (root.isConnected) yield root;
    }
  });
}

export function trackBrowser(tracker: WorkTracker, hooks: Hooks, top: WatchedWindow): void {
  const watched = new Map<Document, Watched>();
  const origins: WatchedDocument["origins"] = new WeakMap();
  const frames = new Set<Element>();
  const errors = new UncaughtErrors(tracker);

  const prune = (all = false): void => {
    for (const [document, { page }] of watched) {
      if (!all && page.alive()) continue;
      page.hooks.undo();
      watched.delete(document);
      // The work of a frame that has gone would otherwise keep that frame in memory.
      for (const work of tracker.works) {
        const mayOutlast = work.onClock ?? work.pushes ?? work.isRequest ?? work.answerBy ?? work.holds === page.alive;
        if (mayOutlast && work.holds?.() === false) tracker.end(work);
      }
    }
    for (const frame of frames) if (!frame.isConnected) frames.delete(frame);
  };

  function watchFrame(element: Element): void {
    const adopt = (): void => {
      const window = (element as HTMLIFrameElement).contentDocument?.defaultView;
      if (window) watch(window);
    };
    adopt();
    if (frames.has(element)) return;
    frames.add(element);
    for (const type of ["load", FRAME_EVENT]) element.addEventListener(type, () => tracker.stopped || adopt());
  }

  function watch(window: WatchedWindow): void {
    const { document } = window;
    if (watched.has(document)) return;
    prune();
    // A frame's first page takes over the window of the blank one, and with it our hooks.
    const realm = window.EventTarget;
    const alive = (): boolean => {
      try {
        return !window.closed && window.EventTarget === realm;
      } catch {
        return false;
      }
    };
    for (const [earlier, { page }] of watched) {
      if (page.window !== window) continue;
      // The window's hooks stay, because new ones would not know of the timers that are already set.
      watched.delete(earlier);
      const next = { ...page, document };
      trackLoad(next);
      watched.set(document, { page: next, lookForAnimations: trackChanges(next, watchFrame) });
      return;
    }
    const page: WatchedDocument = { tracker, hooks: new Hooks(), window, document, alive, origins };
    const entry = { page, lookForAnimations: (): void => {} };
    watched.set(document, entry);
    const origin = window === top ? tracker.time : { inheritedMs: sharedTime.skippedMs };
    if (!hasTestClock(window)) shiftWindow(page.hooks, window, origin);
    trackTimers(tracker, page.hooks, window, {
      alive,
      origin,
      awaitsIdlePeriod: (work) => bringIdlePeriods(page, work),
    });
    trackAbortTimeouts(tracker, page.hooks, window, alive);
    trackNetwork(tracker, page.hooks, window, alive);
    trackConsole(tracker, page.hooks, window);
    trackEvents(page, errors);
    for (const track of [trackPeers, trackServices, trackLoad, trackNavigation, trackScrolling]) track(page);
    entry.lookForAnimations = trackChanges(page, watchFrame);

    const frame = window === top ? null : window.frameElement;
    page.hooks.listen(window, "pagehide", () => {
      if (!frame) return;
      // The next page in this frame is waited for, and hooked as soon as it is there.
      const work = tracker.open("frame load", { holds: () => frame.isConnected, expires: clock.now() + LOAD_MS });
      frame.addEventListener("load", () => tracker.end(work), { once: true });
      clock.after(0, () => {
        // A frame that was removed loads nothing more, and its open work would keep it in memory.
        if (!frame.isConnected) tracker.end(work);
        else if (!tracker.stopped) watchFrame(frame);
      });
    });
  }

  const isEarly = isBeforeApp(top);
  carrySkippedTime(tracker, hooks, top);
  watch(top);
  const first = watched.get(top.document)?.page;
  if (first && top.parent === top) trackStart(first);

  // Work that no hook sees may end at any time, like a push. Playwright's link sees a native `import()`.
  const mayImport = ({ type, src, text }: HTMLScriptElement): boolean =>
    src ? type === "module" : text.includes("import(");
  tracker.hasUnseenWork = () => !isEarly || (!tracker.host.driven && [...top.document.scripts].some(mayImport));

  // Windows that talk to each other but have separate agents can't jump together, so they keep real time.
  const opened: Window[] = [];
  hooks.after(top, "open", (_, __, window) => window && opened.push(window));
  const isAlone = (): boolean =>
    top.parent === top &&
    [top.opener as Window | null, ...opened].every((window) => !window || window.closed) &&
    ![...frames].some((frame) => isForeign(frame as HTMLIFrameElement));
  tracker.skipConditions.add(() => isEarly && !hasTestClock(top) && hasShiftedDate(top) && isAlone());

  hooks.onUndo(() => prune(true));
  tracker.onRefresh.add(prune);
  // A popup's first page takes over the window of the blank one too.
  tracker.onRefresh.add(() => watch(top));
  tracker.guess = () => {
    for (const { page } of watched.values()) {
      const cause = page.alive() ? causeOfEvent(page) : undefined;
      if (cause) return cause;
    }
    return undefined;
  };
  // Nothing announces that a CSS animation has started. Those that are found when the running code changes
  // between a step's and the background's were started by the code that ran before.
  tracker.onEdge.add(() => {
    if (tracker.active) for (const { lookForAnimations } of watched.values()) lookForAnimations();
  });
  tracker.onBegin.add(() => {
    for (const { lookForAnimations } of watched.values()) lookForAnimations(BACKGROUND);
  });

  // Playwright's clock may be installed right after the agent. The parser calls this observer before any script runs.
  const parser = new top.MutationObserver(() => {
    parser.disconnect();
    for (const refresh of tracker.onRefresh) refresh();
  });
  parser.observe(top.document, { childList: true, subtree: true });
  hooks.onUndo(() => parser.disconnect());
}
