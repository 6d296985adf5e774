import { LONGEST_SCROLL_FRAMES, SMOOTH_SCROLL_FRAMES } from "../../core/time/limits.ts";
import type { Work } from "../../core/work/work.ts";
import { afterFrame, type WatchedDocument } from "./watched-document.ts";

/** Scroll events come with the next frame, and a smooth scroll goes on for many. */
export function trackScrolling(page: WatchedDocument): void {
  const { tracker, hooks, window, document } = page;
  let work: Work | undefined;
  let framesLeft = 0;
  /** How many frames without a scroll event end the wait. */
  let stillFrames = 0;

  const watch = (frames: number): void => {
    if (tracker.inBackground()) return;
    const idle = !work;
    tracker.end(work);
    work = tracker.open("scrolling");
    framesLeft = stillFrames = Math.max(frames, idle ? 0 : stillFrames);
    if (idle) tick(LONGEST_SCROLL_FRAMES);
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
  const scrolled = (target: unknown, options?: unknown, hasMoved = true): void => {
    if (tracker.inBackground()) return;
    const behavior = (options as ScrollOptions | undefined)?.behavior;
    const element = target instanceof window.Element ? target : document.documentElement;
    if (behavior === "smooth" || (behavior !== "instant" && isSmooth(element))) watch(SMOOTH_SCROLL_FRAMES);
    else if (hasMoved) watch(1);
  };
  const offsetOf = (target: unknown): string =>
    (target instanceof window.Element
      ? [target.scrollLeft, target.scrollTop]
      : [window.scrollX, window.scrollY]
    ).join();
  /** Apps often scroll to where they are already, which sends no event. */
  const scrollItself = <Result>(proceed: () => Result, self: unknown, [options]: readonly unknown[]): Result => {
    if (tracker.inBackground()) return proceed();
    const before = offsetOf(self);
    const result = proceed();
    scrolled(self, options, offsetOf(self) !== before);
    return result;
  };

  for (const owner of [window, window.Element.prototype] as unknown as Record<string, (options: unknown) => void>[])
    for (const key of ["scroll", "scrollTo", "scrollBy"]) hooks.method(owner, key, scrollItself);
  for (const key of ["scrollTop", "scrollLeft"] as const) hooks.setter(window.Element.prototype, key, scrollItself);
  hooks.after(window.Element.prototype, "scrollIntoView", (self, [options]) => scrolled(self, options));
  hooks.method(window.HTMLElement.prototype, "focus", (proceed, element, [options]) => {
    if (options?.preventScroll) return proceed();
    const before = element.getBoundingClientRect();
    proceed();
    const { x, y, right, bottom } = element.getBoundingClientRect();
    if (x !== before.x || y !== before.y) return scrolled(element);
    // WebKit scrolls a little later, and so does any browser if the scrolling is smooth.
    const outside = right < 0 || bottom < 0 || x > window.innerWidth || y > window.innerHeight;
    if (outside && element.matches(":focus")) watch(SMOOTH_SCROLL_FRAMES);
  });
  hooks.listen(window, "hashchange", () => scrolled(window));
  hooks.listen(window, "wheel", () => watch(SMOOTH_SCROLL_FRAMES));
  hooks.listen(window, "scroll", () => {
    if (work && stillFrames > 1) framesLeft = stillFrames;
  });
}
