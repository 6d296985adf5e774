import { clock } from "../../../src/clock/real.ts";
import { unhooked } from "../../core/hooks.ts";
import { BACKGROUND, type Cause } from "../../core/work/cause.ts";
import type { Work } from "../../core/work/tracker.ts";
import { trackAnimationListeners } from "./animation-listeners.ts";
import { afterFrame, awaitFrame, type WatchedDocument } from "./watched-document.ts";

/** An animation this long is a countdown, such as the bar on a toast, and counts as a long timer. */
const LONG_MS = 3000;

/** Properties that take an element in or out of the interface, perhaps through a variable. */
const EXPOSING = /^(visibility|display|content|overlay|interactivity|--)/;

/** Milliseconds left to run: infinite if it is endless, or driven by scrolling. */
function remaining({ effect, currentTime, playbackRate }: Animation): number {
  const end = effect?.getComputedTiming().endTime;
  if (typeof end !== "number" || typeof currentTime !== "number" || playbackRate === 0) return Infinity;
  return (playbackRate > 0 ? end - currentTime : -currentTime) / playbackRate;
}

function targetOf(animation: Animation): Element | null | undefined {
  return (animation.effect as KeyframeEffect | null)?.target;
}

/** Whether anything happens part of the way through, which a jump to the end would pass over. */
function hasMiddle(animation: Animation, heard: boolean): boolean {
  const effect = animation.effect as KeyframeEffect;
  const { delay = 0, iterations = 1 } = effect.getTiming();
  if (heard && (iterations > 1 || Number(animation.currentTime) < delay)) return true;
  return !("transitionProperty" in animation) && exposes(animation);
}

function exposes(animation: Animation): boolean {
  const frames = (animation.effect as KeyframeEffect).getKeyframes();
  return frames.some((frame) => Object.keys(frame).some((property) => EXPOSING.test(property)));
}

/**
 * Holds a step for its finite animations, and jumps them to their end when nothing could tell.
 * The result looks for new ones, which it puts down to the code that is running.
 */
export function trackAnimations(
  page: WatchedDocument,
  layoutChanged: () => void,
  roots: () => Iterable<DocumentOrShadowRoot>,
): (cause?: Cause) => void {
  const { tracker, hooks, window, origins, alive } = page;
  const isHeard = trackAnimationListeners(page);
  const isNoticed = (animation: Animation): boolean => isHeard(animation) || exposes(animation);
  const running = new Map<Animation, Work>();
  const drawn = new WeakSet<Animation>();
  /** The app keeps time for these itself. Motion starts one again if it ends early. */
  const timed = new WeakSet<Animation>();
  /** A frame has sent their end events, and shown their end to the observers. */
  const reported = new WeakSet<Animation>();
  const report = (event: Event): void => {
    const animation = event.target as Animation;
    if (animation.playState !== "running") reported.add(animation);
  };
  // Taken now, so that the app's own wrappers don't see it and nothing takes it for the app's listener.
  const listen = unhooked(Reflect.get(window.EventTarget.prototype, "addEventListener"));

  const add = (animation: Animation, parent: Cause): void => {
    reported.delete(animation);
    const ms = remaining(animation);
    if (running.has(animation) || ms === Infinity) return;
    const { animationName, transitionProperty } = animation as Partial<CSSAnimation & CSSTransition>;
    const name = `animation ${animationName ?? transitionProperty ?? animation.id}`.trim();
    const cause = tracker.follow(parent, Math.max(ms, 1), name);
    // It is waited for only once all else is quiet: see `settle`.
    running.set(animation, { name, cause, long: ms >= LONG_MS, due: clock.now() + ms, holds: alive });
    for (const type of ["finish", "cancel"]) listen.call(animation, type, report);
    // Only those of style sheets have a start event, which comes with the first frame.
    if (!(animationName ?? transitionProperty)) drawn.add(animation);
    else if (tracker.isOwn(cause)) afterFrame(page, () => drawn.add(animation));
    for (const source of [animation, targetOf(animation)]) if (source) origins.set(source, cause);
  };

  const look = (cause = tracker.current()): void => {
    for (const root of roots())
      for (const animation of root.getAnimations()) if (animation.playState === "running") add(animation, cause);
  };

  /** Forgets those that have stopped. The result is one that may still have its end event to send. */
  const sweep = (): Work | undefined => {
    let ended: Work | undefined;
    for (const [animation, work] of running) {
      if (animation.playState === "running" && remaining(animation) < Infinity) continue;
      running.delete(animation);
      if (!tracker.holds(work) || !animation.effect || reported.has(animation)) continue;
      if (isNoticed(animation)) ended = work;
      else layoutChanged();
    }
    return ended;
  };

  /** Moves the step's animations on to the first moment at which the app or the reader could notice. */
  const skip = (own: Animation[]): boolean => {
    const noticed = own.filter(isNoticed);
    const jump = noticed.length > 0 ? Math.min(...noticed.map(remaining)) : Infinity;
    if (noticed.some((animation) => timed.has(animation) || hasMiddle(animation, isHeard(animation)))) return false;
    if (noticed.length > 0) {
      // Any timer, request or other animation that might have come first must still come first.
      const then = clock.now() + jump + 100;
      const others = [...running].filter(([animation]) => !own.includes(animation)).map(([, work]) => work);
      if ([...tracker.works, ...others].some((work) => (work.due ?? 0) < then && work.holds?.() !== false))
        return false;
    }
    for (const animation of own)
      if (remaining(animation) <= jump) animation.finish();
      else animation.currentTime = Number(animation.currentTime) + jump * animation.playbackRate;
    return true;
  };

  const settle = (): void => {
    look();
    const ended = sweep();
    if (ended) return awaitFrame(page, ended.name, ended.cause);
    const own = [...running].filter(([, work]) => tracker.holds(work));
    const [first] = own;
    if (!first || [...tracker.works].some((work) => tracker.holds(work))) return;
    const animations = own.map(([animation]) => animation);

    // Listeners hear of the start in the first frame, and may answer it with work of their own.
    const starting = animations.some((animation) => !drawn.has(animation) && isHeard(animation));
    for (const animation of animations) drawn.add(animation);
    const unnoticed = !animations.some(isNoticed);
    if (!starting && !own.some(([, work]) => work.long) && skip(animations)) {
      tracker.enter(first[1].cause, undefined, true);
      sweep();
      tracker.host.changed();
      // They are all at their end, and the next frame has no event for anyone.
      if (unnoticed) return tracker.stir();
    }
    // The app can pause, reverse or remove an animation without a word, so look at each frame.
    const work = first[1];
    tracker.works.add(work);
    afterFrame(page, () => tracker.end(work));
  };

  hooks.join(tracker.onQuiet, settle);
  // One that ends between two frames is no longer listed, though its event has yet to come.
  hooks.join(tracker.onWait, look);
  hooks.after(window.Element.prototype, "animate", (_, __, animation) => {
    sweep();
    add(animation, tracker.current());
  });
  hooks.setter(window.Animation.prototype, "startTime", (proceed, animation) => {
    proceed();
    timed.add(animation);
  });
  hooks.after(page.document, "startViewTransition", (_, __, transition) => {
    const work = tracker.open("view transition", { holds: alive });
    const end = (): void => tracker.end(work);
    transition.ready.then(end, end);
  });

  return (cause) => {
    look(cause);
    if (cause === BACKGROUND) sweep();
  };
}
