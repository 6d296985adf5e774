import { clock } from "../../../src/clock/real.ts";
import { Hooks } from "../../core/hooks.ts";
import { BACKGROUND } from "../../core/work/cause.ts";
import { trackNetwork } from "../../core/work/network.ts";
import { trackTimers } from "../../core/time/timers.ts";
import type { WorkTracker } from "../../core/work/tracker.ts";
import { trackAnimations } from "./animations.ts";
import { trackEvents } from "./events.ts";
import { RESOURCES, trackLoad, trackNavigation, trackResources } from "./loading.ts";
import { trackObservers } from "./observers.ts";
import { awaitFrame, awaitQueued, type WatchedDocument, type WatchedWindow } from "./watched-document.ts";
import { trackScrolling } from "./scrolling.ts";
import { causeOfEvent, trackTasks } from "./tasks.ts";

/** Sent to a frame's element from inside it, before its scripts run, by whoever can. */
export const FRAME_EVENT = "buttonheist:frame";

const CHANGES = { subtree: true, childList: true, attributes: true, characterData: true };

interface Watched {
  readonly page: WatchedDocument;
  readonly lookForAnimations: ReturnType<typeof trackAnimations>;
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
    // Until the parser is done, the load event vouches for these, and some may have loaded already.
    if (document.readyState !== "loading") watchResource(element);
  };
  const observer = new window.MutationObserver((records) => {
    for (const { target, attributeName, addedNodes } of records) {
      const element = target as Element;
      if (attributeName === "open") {
        // A dialog's close event comes with the next frame.
        if (element.localName === "dialog" && !element.hasAttribute("open")) awaitFrame(page, "close event");
        else awaitQueued(page, "toggle event");
      } else if (/^(src|srcset|srcdoc|href)$/.test(attributeName ?? "") && element.matches(RESOURCES)) found(element);
      for (const node of addedNodes as NodeListOf<Element>) {
        if (node.nodeType !== 1) continue;
        if (node.matches(RESOURCES)) found(node);
        if (node.firstElementChild) node.querySelectorAll(RESOURCES).forEach(found);
      }
    }
    if (tracker.inBackground()) return;
    layoutChanged();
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
      if (!element.shadowRoot) continue;
      addShadow(element.shadowRoot);
      search(element.shadowRoot);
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

/** Tracks the work of a real browser's window, and of the same-origin frames in it. */
export function trackBrowser(tracker: WorkTracker, hooks: Hooks, top: WatchedWindow): void {
  const watched = new Map<Document, Watched>();
  const origins: WatchedDocument["origins"] = new WeakMap();
  const frames = new WeakSet<Element>();

  const prune = (all = false): void => {
    for (const [document, { page }] of watched) {
      if (!all && page.alive()) continue;
      page.hooks.undo();
      watched.delete(document);
    }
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
      // Quietened hooks would lose the timers that are already set, so they stay.
      watched.delete(earlier);
      hooks.onUndo(() => page.hooks.undo());
      const next = { ...page, document };
      trackLoad(next);
      watched.set(document, { page: next, lookForAnimations: trackChanges(next, watchFrame) });
      return;
    }
    const page: WatchedDocument = { tracker, hooks: new Hooks(), window, document, alive, origins };
    const entry = { page, lookForAnimations: (): void => {} };
    watched.set(document, entry);
    trackTimers(tracker, page.hooks, window, alive);
    trackNetwork(tracker, page.hooks, window, alive);
    for (const track of [trackEvents, trackTasks, trackLoad, trackNavigation, trackScrolling]) track(page);
    entry.lookForAnimations = trackChanges(page, watchFrame);

    const frame = window === top ? null : window.frameElement;
    page.hooks.listen(window, "pagehide", () => {
      if (!frame) return;
      // The next page in this frame is waited for, and hooked as soon as it is there.
      const work = tracker.open("frame load", { holds: () => frame.isConnected, expires: clock.now() + 30_000 });
      frame.addEventListener("load", () => tracker.end(work), { once: true });
      clock.after(0, () => tracker.stopped || watchFrame(frame));
    });
  }

  watch(top);
  hooks.onUndo(() => prune(true));
  tracker.onRefresh.add(prune);
  tracker.guess = () => {
    for (const { page } of watched.values()) {
      const cause = page.alive() ? causeOfEvent(page) : undefined;
      if (cause) return cause;
    }
    return undefined;
  };
  // Animations announce nothing as they start, so those found at an edge are the earlier side's.
  tracker.onEdge.add(() => {
    if (tracker.active) for (const { lookForAnimations } of watched.values()) lookForAnimations();
  });
  tracker.onBegin.add(() => {
    for (const { lookForAnimations } of watched.values()) lookForAnimations(BACKGROUND);
  });

  // A fake clock may be installed right after us. The parser runs observers before any script.
  const parser = new top.MutationObserver(() => {
    parser.disconnect();
    for (const refresh of tracker.onRefresh) refresh();
  });
  parser.observe(top.document, { childList: true, subtree: true });
  hooks.onUndo(() => parser.disconnect());
}
