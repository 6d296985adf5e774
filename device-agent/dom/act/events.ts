import { clock, OURS } from "../../../src/clock/real.ts";
import { unhooked } from "../../core/hooks.ts";
import { hasLayout, type View, viewOf } from "./elements.ts";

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
  return target.dispatchEvent(Object.defineProperty(event, OURS, {}));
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
