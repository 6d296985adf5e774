import type { Point } from "../../../src/protocol/input.ts";
import { ancestryOf } from "./elements.ts";
import { fire } from "./events.ts";
import { type Aim, outerPoint } from "./geometry.ts";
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
  return fire(target, "MouseEvent", type, { ...coordinates(point), ...init }, init.detail ? { which: 1 } : {});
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

/** Takes the pointer off the page. */
export async function leave(state: ActorState): Promise<void> {
  if (!state.mouse) return cross(state, undefined, { x: -1, y: -1 });
  state.mouse = undefined;
  state.hovered = [];
  await state.trusted?.({ kind: "leave" });
}

/** Moves the driver's mouse, which alone sets `:hover`. */
export async function moveMouse(state: ActorState, aim: Aim, mouse: ActorState["mouse"]): Promise<void> {
  // The browser knows nothing of our own pointer, so it would never say that it left.
  if (!state.mouse)
    cross(
      state,
      ancestryOf(aim.target).find((at) => state.hovered.includes(at)),
      aim,
    );
  state.mouse = mouse;
  state.hovered = ancestryOf(aim.target);
  await state.trusted?.({ kind: "move", ...outerPoint(state.window, aim) });
}

/** Brings the pointer to the aim. */
export async function moveTo(state: ActorState, aim: Aim): Promise<void> {
  if (state.mouse) {
    // A real move costs a frame, so the driver's mouse comes along only while it may hold a menu open.
    const shared = ancestryOf(aim.target).find((at) => at.matches(":hover"));
    if (state.mouse === "hovering" || shared?.matches(":not(html,body,main,#root,#app)")) {
      return moveMouse(state, aim, "following");
    }
    await leave(state);
  }
  cross(state, aim.target, aim);
  pointerEvent(aim.target, "pointermove", aim, {});
  mouseEvent(aim.target, "mousemove", aim, {});
}
