// An animation is work on the app's clock. It moves along with each jump, and the clock stops for a real
// frame wherever the animation has an event that the app listens for.
import { OURS } from "../../../src/clock/real.ts";
import { unhooked } from "../../core/hooks.ts";
import { appNow } from "../../core/time/app-clock.ts";
import { FRAME_MS, LONG_ANIMATION_MS } from "../../core/time/limits.ts";
import type { Cause } from "../../core/work/cause.ts";
import type { Work } from "../../core/work/work.ts";
import { afterFrame, awaitFrame, type WatchedDocument } from "../work/watched-document.ts";
import { trackAnimationListeners } from "./animation-listeners.ts";

/** Properties that take an element in or out of the interface, perhaps through a variable. */
const EXPOSING = /^(visibility|display|content|overlay|interactivity|--)/;

/** Allows for rounding when a jump is meant to land on an animation's end. */
const ROUNDING_MS = 0.5;

interface Running {
  readonly work: Work;
  /** Its keyframes show or hide something, so it moves one frame at a time, and the reader sees each frame. */
  readonly isStepped: boolean;
  /** The iteration that the app has been told of: -1 during the delay, and undefined before the first frame. */
  told?: number;
}

/** Whether it runs on the clock, and is neither paused nor driven by scrolling. */
function isTimed({ playState, currentTime, playbackRate }: Animation): boolean {
  return playState === "running" && typeof currentTime === "number" && playbackRate !== 0;
}

/** Milliseconds left to run. */
function remaining({ effect, currentTime, playbackRate }: Animation): number {
  const end = playbackRate > 0 ? Number(effect?.getComputedTiming().endTime) : 0;
  return (end - Number(currentTime)) / playbackRate;
}

/** Which iteration it is in, and how long until the next begins. The delay counts as iteration -1. */
function progressOf(animation: Animation): { iteration: number; nextInMs: number } {
  const { delay = 0, duration } = animation.effect?.getComputedTiming() ?? {};
  const time = Number(animation.currentTime) - delay + ROUNDING_MS;
  const iteration = time < 0 ? -1 : Math.floor(time / Number(duration));
  const next = (iteration + 1) * Number(duration) - time + ROUNDING_MS;
  return { iteration, nextInMs: animation.playbackRate > 0 ? next / animation.playbackRate : Infinity };
}

function exposes(animation: Animation): boolean {
  const frames = (animation.effect as KeyframeEffect).getKeyframes();
  return frames.some((frame) => Object.keys(frame).some((property) => EXPOSING.test(property)));
}

/** The result looks for new animations, and puts them down to `cause`, or else to the code that is running. */
export function trackAnimations(
  page: WatchedDocument,
  layoutChanged: () => void,
  roots: () => Iterable<DocumentOrShadowRoot>,
): (cause?: Cause) => void {
  const { tracker, hooks, window, origins, alive } = page;
  const isHeard = trackAnimationListeners(page);
  const running = new Map<Animation, Running>();
  /** A frame has sent their end events, and shown their end to the observers. */
  const reported = new WeakSet<Animation>();
  const onEnd = (event: Event): void => {
    const animation = event.target as Animation;
    if (animation.playState === "running") return;
    reported.add(animation);
    tracker.end(running.get(animation)?.work);
    running.delete(animation);
  };
  Object.assign(onEnd, { [OURS]: true });
  // This is taken now, so that the app's own wrappers don't see the call.
  const listen = unhooked(Reflect.get(window.EventTarget.prototype, "addEventListener"));

  function add(animation: Animation, parent: Cause): void {
    if (running.has(animation)) return;
    reported.delete(animation);
    // One of no length has ended already, but its event has yet to come.
    const ms = isTimed(animation) ? remaining(animation) : 0;
    const { animationName, transitionProperty } = animation as Partial<CSSAnimation & CSSTransition>;
    const name = `animation ${animationName ?? transitionProperty ?? animation.id}`.trim();
    const isEndless = ms === Infinity;
    const work = tracker.open(name, {
      cause: isEndless ? { step: -1, background: true } : tracker.follow(parent, Math.max(ms, 1), name),
      due: appNow() + ms,
      long: ms >= LONG_ANIMATION_MS,
      holds: alive,
      isMilestone: true,
      isEndless,
      onClock: true,
    });
    running.set(animation, { work, isStepped: !isEndless && transitionProperty === undefined && exposes(animation) });
    for (const type of ["finish", "cancel"]) listen.call(animation, type, onEnd);
    const target = (animation.effect as KeyframeEffect | null)?.target;
    if (!isEndless) for (const source of [animation, target]) if (source) origins.set(source, work.cause);
  }

  function look(cause = tracker.current()): void {
    for (const root of roots())
      for (const animation of root.getAnimations()) if (isTimed(animation)) add(animation, cause);
  }

  /** Brings each animation's work up to date, and asks for a frame if one has an event to send. */
  function review(): void {
    let sender: Work | undefined;
    for (const [animation, entry] of running) {
      const { work, isStepped } = entry;
      if (!isTimed(animation)) {
        const wasAwaited = tracker.holds(work);
        running.delete(animation);
        tracker.end(work);
        if (!animation.effect || reported.has(animation)) continue;
        if (isHeard(animation, "end") || exposes(animation)) sender = wasAwaited ? work : (sender ?? work);
        else if (wasAwaited) layoutChanged();
        continue;
      }
      const { iteration, nextInMs } = progressOf(animation);
      if (started.delete(animation)) entry.told = 0;
      const moment = (entry.told ?? -1) < 0 ? "start" : "iteration";
      // The reader learns of a CSS animation from its start event.
      if (entry.told !== iteration && (isHeard(animation, moment) || (isStepped && moment === "start")))
        sender = tracker.holds(work) ? work : (sender ?? work);
      entry.told = iteration;
      const left = remaining(animation);
      const stopsSooner = nextInMs < left - ROUNDING_MS && isHeard(animation, iteration < 0 ? "start" : "iteration");
      work.due = appNow() + Math.min(stopsSooner ? nextInMs : left, isStepped ? FRAME_MS : Infinity);
    }
    if (sender) awaitFrame(page, sender.name, sender.cause);
  }

  function move(ms: number): void {
    let hasEnded = false;
    for (const [animation, { work, isStepped }] of running) {
      if (!isTimed(animation)) continue;
      if (isStepped) tracker.host.changed();
      if (remaining(animation) > ms + ROUNDING_MS) {
        animation.currentTime = Number(animation.currentTime) + ms * animation.playbackRate;
        continue;
      }
      // Finishing resolves its promise, whose handlers run in this task.
      if (!hasEnded || tracker.isOwn(work.cause)) tracker.enter(work.cause, undefined, true);
      hasEnded = true;
      animation.finish();
    }
    if (hasEnded) tracker.host.changed();
  }

  // The frame that follows real input has often sent the start event already, which saves waiting for another.
  const started = new WeakSet<Animation>();
  hooks.listen<AnimationEvent>(window, "animationstart", ({ target, animationName, pseudoElement, isTrusted }) => {
    if (!tracker.active || !isTrusted || pseudoElement) return;
    for (const animation of (target as Element).getAnimations())
      if ((animation as CSSAnimation).animationName === animationName) started.add(animation);
  });
  hooks.join(tracker.onQuiet, () => {
    look();
    review();
  });
  // One that ends between two frames is no longer listed, though its event has yet to come.
  hooks.join(tracker.onWait, look);
  tracker.time.onJump.add(move);
  hooks.onUndo(() => tracker.time.onJump.delete(move));
  hooks.onUndo(() => running.forEach(({ work }) => tracker.end(work)));
  hooks.after(window.Element.prototype, "animate", (_, __, animation) => add(animation, tracker.current()));
  trackViewTransitions(page);
  return look;
}

/** Holds a step until a view transition's animations exist. Its promises get no handler, which would hide a rejection. */
function trackViewTransitions(page: WatchedDocument): void {
  const { tracker, hooks, window, alive } = page;
  hooks.method(window.Document.prototype, "startViewTransition", (proceed, _, [given]) => {
    const update = typeof given === "function" ? given : given?.update;
    if (update && typeof update !== "function") return proceed();
    const finish = (): void => afterFrame(page, () => tracker.end(work));
    const wrapped = (): unknown => {
      let result: unknown;
      try {
        return (result = tracker.run(work, () => update?.(), true));
      } finally {
        // The browser handles this promise itself, and rejects the transition's own promises with it.
        Promise.resolve(result).then(finish, finish);
      }
    };
    const transition = proceed([typeof given === "object" && given ? { ...given, update: wrapped } : wrapped]);
    const work = tracker.open("view transition", { holds: alive });
    return transition;
  });
}
