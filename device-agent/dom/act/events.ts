import { clock, OURS } from "../../../src/clock/real.ts";
import { Hooks, unhooked } from "../../core/hooks.ts";
import type { Acting } from "./actor-state.ts";
import { ancestryOf, hasLayout, type View, viewOf } from "./elements.ts";

type Maker = "Event" | `${"Mouse" | "Pointer" | "Keyboard" | "Input" | "Focus" | "Clipboard" | "Drag" | "UI"}Event`;

/**
 * Dispatches an event that bubbles and can be cancelled, and says whether it was let through.
 * `extra` is for members that some platform's constructor would drop or refuse.
 */
export function fire(target: Element, maker: Maker, type: string, init?: object, extra: object = {}): boolean {
  const view = viewOf(target);
  if (!view) return false;
  const Make = (view[maker] ?? (maker === "PointerEvent" ? view.MouseEvent : view.Event)) as typeof Event;
  // vitest's window is Node's global object, which jsdom refuses as a view.
  const real = hasLayout(view);
  const event = new Make(type, { bubbles: true, cancelable: true, composed: true, ...(real && { view }), ...init });
  for (const [key, value] of Object.entries(real ? extra : { view, ...extra })) {
    if (Reflect.get(event, key) !== value) Object.defineProperty(event, key, { value, configurable: true });
  }
  runListeners(() => target.dispatchEvent(Object.defineProperty(event, OURS, {})));
  return !event.defaultPrevented;
}

/** Under vitest, happy-dom throws a listener's error at whoever caused the event. This makes it uncaught, as in a browser. */
export function runListeners(causeEvent: () => unknown): void {
  try {
    causeEvent();
  } catch (error) {
    queueMicrotask(() => {
      throw error;
    });
  }
}

export function fireChange(target: Element): void {
  fire(target, "Event", "change", { cancelable: false, composed: false });
}

/** Tells the page that a control's value was set in one move. */
export async function fireValue(target: Element): Promise<void> {
  fire(target, "Event", "input", { cancelable: false });
  await runMicrotasks();
  fireChange(target);
}

/** Lets promise callbacks run, as they do between the events of one real input, with no task between. */
export async function runMicrotasks(): Promise<void> {
  for (let turn = 0; turn < 12; turn++) await Promise.resolve();
}

/**
 * Cancels the next events of a type at `target` once the app's last listener has had them, so that the browser
 * does nothing by default. The result stops that, and says whether the app itself let the first event through.
 */
export function suppressDefault(target: Element, type: string): () => boolean {
  const view = viewOf(target);
  const hooks = new Hooks();
  let first: Event | undefined;
  let passed: boolean | undefined;
  const cancel = (event: Event): void => {
    first ??= event;
    const isLastStop = event.cancelBubble || (event.currentTarget === view && event.eventPhase > event.CAPTURING_PHASE);
    if (!isLastStop) return;
    passed ??= !event.defaultPrevented;
    event.preventDefault();
  };
  for (const stop of [...ancestryOf(target), view.document, view]) {
    for (const capture of [true, false]) hooks.listen(stop, type, cancel, capture);
  }
  return () => {
    hooks.undo();
    return passed ?? first?.defaultPrevented === false;
  };
}

/**
 * Lets the work run that the last event began with no delay, as it would before a person's next move.
 * After real input Chromium runs no task until the next frame, so nothing is awaited unless such work is open.
 */
export async function runImmediateWork({ state, context }: Acting, { frames = true } = {}): Promise<void> {
  if (!state.real) await clock.yieldTask();
  let framesLeft = frames ? 1 : 0;
  // Such work may begin more of it, but a loop must not hold up the input for ever.
  for (let round = 0; round < 4; round++) {
    const work = context.immediateWork();
    if (work === "timer") await (context.runDueTimers() ?? pause(0));
    else if (work === "task") await clock.yieldTask();
    else if (work === "frame" && framesLeft-- > 0) await nextFrame(state.window);
    else return;
  }
}

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => clock.after(ms, resolve));
}

/** Resolves once the next frame's callbacks have run. An observer is used since no fake clock stops one. */
export async function nextFrame(window: View): Promise<void> {
  if (hasLayout(window)) {
    await new Promise<void>((resolve) => {
      const done = (): void => {
        cancel();
        observer.disconnect();
        resolve();
      };
      const observer = new (unhooked(window.IntersectionObserver))(done);
      // A hidden tab draws no frames.
      const cancel = clock.after(window.document.hidden ? 20 : 1000, done);
      unhooked(Reflect.get(observer, "observe")).call(observer, window.document.documentElement);
    });
  }
  await clock.yieldTask();
}

/** Waits up to `frames` frames for `done`, and says whether it came true. */
export async function withinFrames(window: View, frames: number, done: () => boolean): Promise<boolean> {
  await clock.yieldTask();
  for (let left = frames; left > 0 && !done(); left--) await (hasLayout(window) ? nextFrame(window) : pause(16));
  return done();
}
