import { clock } from "../../../src/clock/real.ts";
import { Hooks } from "../../core/hooks.ts";
import type { Host } from "../../core/platform.ts";
import { appNow } from "../../core/time/app-clock.ts";
import { FRAME_MS, OWN_TIMER_MS, REPLY_MS } from "../../core/time/limits.ts";
import { BACKGROUND, type Cause } from "../../core/work/cause.ts";
import { trackNetwork } from "../../core/work/network.ts";
import { hasShiftedDate, shiftDate, shiftPerformance } from "../../core/time/readings.ts";
import { hasTestClock, trackTimers } from "../../core/time/timers.ts";
import { WorkSettler } from "../../core/work/settler.ts";
import { WorkTracker } from "../../core/work/tracker.ts";
import type { Work } from "../../core/work/work.ts";
import { Animated, hasReanimated } from "../native.ts";
import { hasEffectsDue, hasRenderDue, mountedRoots, onCommit, onEffectsRun } from "../react-internals.ts";
import type { View } from "../read/view.ts";
import { trackErrors } from "./errors.ts";
import { hasExpo, trackExpoFetch } from "./expo.ts";
import { trackNativeCalls } from "./native-calls.ts";

/** A render that suspends ends without a commit, so a pending render is checked again after this long. */
const RECHECK_MS = 50;
/** The nominal length of an animation, for telling a loop from a short chain. */
const ANIMATION_MS = 250;
/** Longer than either platform takes to show or hide a modal. */
const MODAL_MS = 700;

/**
 * Here `setImmediate` is a microtask, so it is no work to wait for. Off Hermes, promises are built
 * on it, and the tracker's own would feed a hook on it for ever.
 */
class HooksSparingImmediates extends Hooks {
  override method: Hooks["method"] = (owner, key, around) => {
    if (key !== "setImmediate") super.method(owner, key, around);
  };
}

class NativeTracker extends WorkTracker {
  /** Called when a callback of the step's, and its microtasks, have run. */
  afterOwnCode: (cause: Cause) => void = () => {};

  override enter(...args: Parameters<WorkTracker["enter"]>): void {
    super.enter(...args);
    const [cause] = args;
    if (this.isOwn(cause)) void this.microtasksDone().then(() => this.isOwn(cause) && this.afterOwnCode(cause));
  }
}

/** The app's open work: what any JavaScript has, and React's renders, animations and native replies. */
export class NativeWork {
  readonly tracker: NativeTracker;
  readonly settler: WorkSettler;
  private render: Work | undefined;
  private effects: Work | undefined;
  private reply: Work | undefined;
  private firstScreen: Work | undefined;
  private isStarting = true;

  /** `isEarly` says that the app has not rendered yet, so that its components' timers will all be on our clock. */
  constructor(host: Host, isEarly: boolean) {
    const hooks = new HooksSparingImmediates();
    this.tracker = new NativeTracker(host);
    this.settler = new WorkSettler(this.tracker);
    this.tracker.onStop.add(() => hooks.undo());
    trackTimers(this.tracker, hooks, globalThis);
    trackNetwork(this.tracker, hooks, globalThis);
    trackExpoFetch(this.tracker, hooks);
    trackNativeCalls(this.tracker, hooks);
    trackErrors(this.tracker, hooks);
    shiftDate(hooks, globalThis);
    shiftPerformance(hooks, globalThis, this.tracker.time);
    // Reanimated's animations and the calls to Expo's modules can't be seen, so a jump could overtake them.
    const seesAllWork = (): boolean => isEarly && !hasReanimated() && !hasExpo();
    this.tracker.skipConditions.add(() => seesAllWork() && !hasTestClock(globalThis) && hasShiftedDate(globalThis));
    this.trackReact(hooks);
    this.trackAnimations(hooks);
  }

  /** The native side answers a command or a new view (`onFocus`, `onLayout`) on one of its next frames. */
  expectNativeEvents(): void {
    if (this.tracker.inBackground()) return;
    this.tracker.end(this.reply);
    this.reply = this.tracker.open("native events", { expires: clock.now() + 3 * FRAME_MS });
  }

  /** An app that has yet to show anything, as while its fonts load, is still starting, and no absence is proved on it. */
  awaitFirstScreen(isBlank: () => boolean): void {
    const { tracker } = this;
    tracker.end(this.firstScreen);
    const holds = (): boolean => (this.isStarting &&= tracker.step === 0 && isBlank());
    this.firstScreen = tracker.open("the app's first screen", { cause: { step: 0 }, onlyForAbsence: true, holds });
  }

  viewUpdated(view: View, isNew: boolean): void {
    const { kind, props } = view;
    if (isNew && (kind === "modal" || props["onLayout"] || props["autoFocus"])) this.expectNativeEvents();
    if (kind !== "modal") return;
    const expires = clock.now() + MODAL_MS;
    // iOS unmounts a modal, and calls `onDismiss`, once it has slid away. We can't see when `onShow` is called, so
    // that gets a fixed time.
    if (props["visible"] === false) this.tracker.open("closing modal", { expires, holds: () => view.mounted });
    else if (isNew && props["onShow"] && props["animationType"] !== "none")
      this.tracker.open("opening modal", { expires });
  }

  /** Lets React show the last input before the next is sent. */
  async rendered(live: () => boolean): Promise<void> {
    const busy = (): boolean => this.effects !== undefined || mountedRoots().some(hasRenderDue);
    // The wait is limited, since a person would go on typing during a long transition too.
    const until = clock.now() + REPLY_MS;
    do await clock.yieldTask();
    while (busy() && live() && clock.now() < until);
  }

  /**
   * Tracks React's pending renders and effects. React Native's scheduler is native code, whose tasks we can't
   * hook, so the pending work is read from each root.
   */
  private trackReact(hooks: Hooks): void {
    const { tracker } = this;
    const noteRender = (cause?: Cause): void => {
      if (this.render && tracker.works.has(this.render)) return;
      this.render = mountedRoots().some(hasRenderDue)
        ? tracker.open("React render", { cause, shared: true, expires: clock.now() + RECHECK_MS })
        : undefined;
    };
    tracker.onEdge.add(noteRender);
    // A render that is due once the step's code has run is the step's, and must not pass for a change of unknown cause.
    tracker.afterOwnCode = (cause) => noteRender(tracker.follow(cause, 0));
    tracker.onQuiet.add(() => {
      if (this.render && !mountedRoots().some(hasRenderDue)) tracker.works.delete(this.render);
      noteRender();
    });
    tracker.guess = () => (this.effects?.cause.background ? BACKGROUND : undefined);

    const finish = (work: Work | undefined): void => {
      if (work && tracker.works.has(work)) tracker.run(work, () => {});
    };
    onCommit(hooks, (root) => {
      finish(this.render);
      tracker.end(this.effects);
      this.effects = hasEffectsDue(root)
        ? tracker.open("React effects", { expires: clock.now() + REPLY_MS })
        : undefined;
      noteRender();
      if (this.isStarting || !tracker.inBackground()) tracker.stir();
    });
    onEffectsRun(hooks, () => {
      finish(this.effects);
      this.effects = undefined;
      noteRender();
    });
  }

  /** An animation on the native driver runs no JavaScript until it ends. */
  private trackAnimations(hooks: Hooks): void {
    const { tracker } = this;
    hooks.method(Animated.Value.prototype, "animate", (proceed, _value, [animation, done]) => {
      if (animation.__isLooping || animation.__iterations === -1) {
        const cause = tracker.current();
        tracker.enter(BACKGROUND);
        proceed();
        return tracker.enter(cause);
      }
      const delay = animation._delay ?? 0;
      const work = tracker.open("animation", {
        ms: ANIMATION_MS,
        long: delay > OWN_TIMER_MS,
        due: appNow() + delay,
        onClock: animation._useNativeDriver === false,
      });
      return proceed([animation, (result) => tracker.run(work, () => done?.(result))]);
    });
  }
}
