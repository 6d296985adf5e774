import type { Point } from "../../../src/protocol/input.ts";
import { lineOf } from "./elements.ts";
import { fire } from "./events.ts";
import { type Aim, outerPoint } from "./geometry.ts";
import type { Stage } from "./stage.ts";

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
export function cross(stage: Stage, target: Element | undefined, point: Point, init: PointerEventInit = {}): void {
  const before = stage.hovered.filter((element) => element.isConnected);
  const from = before[0] === stage.hovered[0] ? before[0] : undefined;
  if (from === target && target) return;
  const after = (stage.hovered = lineOf(target));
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
export async function leave(stage: Stage): Promise<void> {
  if (!stage.mouse) return cross(stage, undefined, { x: -1, y: -1 });
  stage.mouse = undefined;
  stage.hovered = [];
  await stage.trusted?.({ kind: "leave" });
}

/** Moves the driver's mouse, which alone sets `:hover`. */
export async function moveMouse(stage: Stage, aim: Aim, mouse: Stage["mouse"]): Promise<void> {
  // The browser knows nothing of our own pointer, so it would never say that it left.
  if (!stage.mouse)
    cross(
      stage,
      lineOf(aim.target).find((at) => stage.hovered.includes(at)),
      aim,
    );
  stage.mouse = mouse;
  stage.hovered = lineOf(aim.target);
  await stage.trusted?.({ kind: "move", ...outerPoint(stage.window, aim) });
}

/** Brings the pointer to the aim. */
export async function moveTo(stage: Stage, aim: Aim): Promise<void> {
  if (stage.mouse) {
    // A real move costs a frame, so the driver's mouse comes along only while it may hold a menu open.
    const shared = lineOf(aim.target).find((at) => at.matches(":hover"));
    if (stage.mouse === "hovering" || shared?.matches(":not(html,body,main,#root,#app)")) {
      return moveMouse(stage, aim, "following");
    }
    await leave(stage);
  }
  cross(stage, aim.target, aim);
  pointerEvent(aim.target, "pointermove", aim, {});
  mouseEvent(aim.target, "mousemove", aim, {});
}
