// Chooses between real and emulated input for a pointer action.
import type { Acting } from "./actor-state.ts";
import { hasLayout, type View } from "./elements.ts";
import { EmulatedPointer } from "./emulated-pointer.ts";
import type { HeldModifiers } from "./keys.ts";
import { cross } from "./pointer-events.ts";
import type { Pointer } from "./pointer.ts";
import { RealPointer } from "./real-pointer.ts";

/** A phone or tablet. A laptop with a touch screen isn't one, since its main pointer is still fine. */
export function isTouchDevice(window: View): boolean {
  return window.navigator.maxTouchPoints > 0 && hasLayout(window) && window.matchMedia("(pointer: coarse)").matches;
}

export function mouseOf(acting: Acting, held?: HeldModifiers): Pointer {
  const { real } = acting.state;
  return real ? new RealPointer(acting, real, "mouse") : new EmulatedPointer(acting, false, held);
}

/** A finger is real only on a touch device. `stays` says that it rests or moves before it lifts, which not every driver can do. */
export function fingerOf(acting: Acting, stays: boolean, held?: HeldModifiers): Pointer {
  const { real, window } = acting.state;
  const isReal = real && isTouchDevice(window) && (!stays || real.driver.holdsTouch);
  return isReal ? new RealPointer(acting, real, stays ? "finger" : "tap") : new EmulatedPointer(acting, true, held);
}

/** Takes the mouse off the page. */
export async function leavePage({ state }: Acting): Promise<void> {
  if (state.real) await state.real.driver.send([{ kind: "leave" }]);
  else cross(state, undefined, { x: -1, y: -1 });
}
