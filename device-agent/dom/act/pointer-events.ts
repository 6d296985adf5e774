// The events of an emulated pointer.
import type { Point } from "../../../src/protocol/input.ts";
import { ancestryOf } from "./elements.ts";
import { fire } from "./events.ts";
import type { ActorState } from "./actor-state.ts";

const POINTER_ID = 1;

export function coordinates({ x, y }: Point): MouseEventInit {
  return { clientX: x, clientY: y, screenX: x, screenY: y };
}

export function pointerEvent(target: Element, type: string, point: Point, init: PointerEventInit): boolean {
  // No button changes in a move.
  const button = /over|enter|out|leave|move/.test(type) ? -1 : 0;
  const pressure = init.buttons ? 0.5 : 0;
  const pointer = {
    pointerId: POINTER_ID,
    pointerType: "mouse",
    isPrimary: true,
    width: 1,
    height: 1,
    pressure,
    button,
  };
  return fire(target, "PointerEvent", type, { ...coordinates(point), ...pointer, ...init });
}

export function mouseEvent(target: Element, type: string, point: Point, init: MouseEventInit): boolean {
  // jsdom and happy-dom leave out `which`, by which older code knows the main button.
  return fire(
    target,
    "MouseEvent",
    type,
    { ...coordinates(point), ...init },
    init.detail ? { which: (init.button ?? 0) + 1 } : {},
  );
}

/** Sends the out, leave, over and enter events of the pointer coming to `target`. */
export function cross(state: ActorState, target: Element | undefined, point: Point, init: PointerEventInit = {}): void {
  const before = state.hovered.filter((element) => element.isConnected);
  const from = before[0] === state.hovered[0] ? before[0] : undefined;
  if (from === target && target) return;
  const after = (state.hovered = ancestryOf(target));
  const quiet = { ...init, bubbles: false, cancelable: false, composed: false };
  const related = (other: Element | undefined): MouseEventInit => ({
    relatedTarget: from?.ownerDocument === target?.ownerDocument ? (other ?? null) : null,
  });
  for (const [kind, send] of [
    ["pointer", pointerEvent],
    ["mouse", mouseEvent],
  ] as const) {
    if (from) send(from, `${kind}out`, point, { ...init, ...related(target) });
    for (const left of before)
      if (!after.includes(left)) send(left, `${kind}leave`, point, { ...quiet, ...related(target) });
    if (target) send(target, `${kind}over`, point, { ...init, ...related(from) });
    for (const met of after.toReversed()) {
      if (!before.includes(met)) send(met, `${kind}enter`, point, { ...quiet, ...related(from) });
    }
  }
}
