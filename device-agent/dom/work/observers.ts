// ResizeObserver and IntersectionObserver report in the next real frame. A step waits for that frame
// only if what they watch has moved or changed size.
import { MOST_MEASURED_ELEMENTS } from "../../core/time/limits.ts";
import type { Work } from "../../core/work/work.ts";
import { flatParent } from "../read/flat-tree.ts";
import { awaitFrame, onFrame, type WatchedDocument } from "./watched-document.ts";

type Targets = Map<ResizeObserver | IntersectionObserver, Set<WeakRef<Element>>>;

function sizeOf(element: Element, { width, height, padding, border, display }: CSSStyleDeclaration): unknown[] {
  const box = element.getBoundingClientRect();
  return [width, height, padding, border, display, element.clientWidth, element.clientHeight, box.width, box.height];
}

/** What an intersection depends on. An ancestor that is not `watched` matters only if it clips. */
function placeOf(element: Element, style: CSSStyleDeclaration, watched: boolean): unknown[] {
  const clipping = [style.overflow, style.clipPath, style.clip, style.contain, style.contentVisibility].join();
  if (!watched && /^visible,none,auto,none,(visible)?$/.test(clipping)) return [];
  const { x, y } = element.getBoundingClientRect();
  return [clipping, x, y, sizeOf(element, style)];
}

/** All that the observers' reports depend on, as text; or nothing, if that can't be had cheaply. */
function layoutOf({ window, document }: WatchedDocument, observed: Targets): string | undefined {
  const sized = new Set<Element>();
  const placed = new Map<Element, boolean>();
  for (const [observer, targets] of observed) {
    // An observer that tracks visibility also reports what lies over its targets, which isn't measured here.
    if (Reflect.get(observer, "trackVisibility")) return undefined;
    for (const ref of targets) {
      const target = ref.deref();
      if (!target) continue;
      if ("root" in observer) {
        placed.set(target, true);
        for (let up = flatParent(target); up && !placed.has(up); up = flatParent(up)) placed.set(up, false);
        if (observer.root instanceof window.Element) placed.set(observer.root, true);
      } else sized.add(target);
      if (sized.size + placed.size > MOST_MEASURED_ELEMENTS) return undefined;
    }
  }
  return [
    [window.innerWidth, window.innerHeight, document.documentElement?.clientWidth],
    ...Array.from(sized, (element) => sizeOf(element, window.getComputedStyle(element))),
    ...Array.from(placed, ([element, watched]) => placeOf(element, window.getComputedStyle(element), watched)),
  ].join(";");
}

/**
 * The observers that we made. A frame's first page shares its window, and so its hooks, with the blank page before it.
 * If each took the other's observer for the app's, they would keep each other waiting for one more frame.
 */
const ours = new WeakSet<object>();

/** The result is called when the page has changed. */
export function trackObservers(page: WatchedDocument): () => void {
  const { tracker, hooks, window } = page;
  const observed: Targets = new Map();
  const refs = new WeakMap<Element, WeakRef<Element>>();
  /** The layout that the observers have last been told of, if that is known. */
  let told: string | undefined;
  /** Whether the layout differs from that, once it has been measured. */
  let moved: boolean | undefined;
  let waiting: Work | undefined;

  const hasNews = (): boolean => told === undefined || (moved ??= layoutOf(page, observed) !== told);
  const measure = (): void => {
    told = tracker.active && page.alive() ? layoutOf(page, observed) : undefined;
    moved = undefined;
  };
  // Observers are called in the order that they were made, so this one sees the layout that the app's are about to see.
  const firstObserver = new window.ResizeObserver(() => {
    firstObserver.disconnect();
    measure();
  });
  ours.add(firstObserver);
  const due = (): void => {
    moved = undefined;
    const cause = tracker.current();
    if (!tracker.isOwn(cause)) return void (told = undefined);
    // Later changes are drawn in the same frame, unless a new step has begun by then.
    if (waiting?.cause.step === cause.step) return;
    const work = awaitFrame(page, "layout observers", cause, hasNews);
    waiting = work;
    onFrame(page, () => {
      if (waiting === work) waiting = undefined;
      told = undefined;
      if (tracker.active && page.document.documentElement) firstObserver.observe(page.document.documentElement);
    });
  };
  const hasTargets = (): boolean => {
    for (const [observer, targets] of observed) {
      for (const ref of targets) {
        const element = ref.deref();
        if (element?.isConnected) return true;
        if (!element) targets.delete(ref);
      }
      if (targets.size === 0) observed.delete(observer);
    }
    return false;
  };

  let hadTargets = false;
  hooks.join(tracker.onBegin, () => {
    hadTargets = page.alive() && hasTargets();
    // A frame that is still awaited has news from before the action, which the layout of now would hide.
    if (!hadTargets) told = undefined;
    else if (!waiting) measure();
  });

  for (const type of [window.ResizeObserver, window.IntersectionObserver]) {
    const prototype = type?.prototype as ResizeObserver | undefined;
    hooks.after(prototype, "observe", (observer, [element]) => {
      if (ours.has(observer)) return;
      const ref = refs.get(element) ?? new WeakRef(element);
      refs.set(element, ref);
      observed.set(observer, (observed.get(observer) ?? new Set()).add(ref));
      // A new target is always reported.
      told = undefined;
      due();
    });
    hooks.after(prototype, "unobserve", (observer, [element]) => {
      observed.get(observer)?.delete(refs.get(element) as WeakRef<Element>);
    });
    hooks.after(prototype, "disconnect", (observer) => observed.delete(observer));
  }

  // A target that is taken out of the page is reported too.
  return () => {
    if (hasTargets() || (hadTargets && observed.size > 0)) due();
  };
}
