import type { Work } from "../../core/work/tracker.ts";
import { afterFrame, awaitFrame, type Page } from "./page.ts";

/** A smooth scroll can take a few frames to start. */
const SMOOTH_FRAMES = 5;
const SCROLL_FRAMES = 180;

/** Scroll events come with the next frame, and a smooth scroll goes on for many. */
export function trackScrolling(page: Page): void {
  const { tracker, hooks, window, document } = page;
  let work: Work | undefined;
  let framesLeft = 0;
  let patience = 0;

  const watch = (frames: number): void => {
    if (tracker.inBackground()) return;
    const idle = !work;
    tracker.end(work);
    work = tracker.open("scrolling");
    framesLeft = patience = Math.max(frames, idle ? 0 : patience);
    if (idle) tick(SCROLL_FRAMES);
  };
  const tick = (limit: number): void =>
    afterFrame(page, () => {
      if (--framesLeft > 0 && limit > 0) return tick(limit - 1);
      tracker.end(work);
      work = undefined;
    });
  const isSmooth = (element: Element | null): boolean =>
    element !== null &&
    (window.getComputedStyle(element).scrollBehavior === "smooth" || isSmooth(element.parentElement));
  const scrolled = (target: unknown, options?: unknown): void => {
    if (tracker.inBackground()) return;
    const behavior = (options as ScrollOptions | undefined)?.behavior;
    const element = target instanceof window.Element ? target : document.documentElement;
    watch(behavior === "smooth" || (behavior !== "instant" && isSmooth(element)) ? SMOOTH_FRAMES : 1);
  };

  for (const owner of [window, window.Element.prototype] as unknown as Record<string, (options: unknown) => void>[])
    for (const key of ["scroll", "scrollTo", "scrollBy", "scrollIntoView"])
      hooks.after(owner, key, (self, [options]) => scrolled(self, options));
  for (const key of ["scrollTop", "scrollLeft"] as const)
    hooks.setter(window.Element.prototype, key, (proceed, element) => {
      proceed();
      scrolled(element);
    });
  hooks.listen(window, "hashchange", () => scrolled(window));
  hooks.listen(window, "wheel", () => watch(SMOOTH_FRAMES));
  hooks.listen(window, "scroll", () => {
    if (work && patience > 1) framesLeft = patience;
  });
}

/** The result is called when the page has changed: its size observers may then have news. */
export function trackObservers(page: Page): () => void {
  const { tracker, hooks, window } = page;
  const observed = new Map<object, Set<WeakRef<Element>>>();
  const refs = new WeakMap<Element, WeakRef<Element>>();
  let waiting = false;
  const due = (): void => {
    if (waiting || tracker.inBackground()) return;
    // Later changes are drawn in the same frame, unless a new step has begun by then.
    waiting = true;
    void Promise.resolve().then(() => (waiting = false));
    awaitFrame(page, "layout observers");
  };

  for (const type of [window.ResizeObserver, window.IntersectionObserver]) {
    const prototype = type?.prototype as ResizeObserver | undefined;
    hooks.after(prototype, "observe", (observer, [element]) => {
      const ref = refs.get(element) ?? new WeakRef(element);
      refs.set(element, ref);
      observed.set(observer, (observed.get(observer) ?? new Set()).add(ref));
      due();
    });
    hooks.after(prototype, "unobserve", (observer, [element]) => {
      observed.get(observer)?.delete(refs.get(element) as WeakRef<Element>);
    });
    hooks.after(prototype, "disconnect", (observer) => observed.delete(observer));
  }

  return () => {
    for (const [observer, targets] of observed) {
      for (const ref of targets) {
        const element = ref.deref();
        if (element?.isConnected) return due();
        if (!element) targets.delete(ref);
      }
      if (targets.size === 0) observed.delete(observer);
    }
  };
}
