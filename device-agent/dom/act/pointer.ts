import type { Point } from "../../../src/tree/input.ts";
import { clock } from "../../core/clock.ts";
import { Hooks } from "../../core/hooks.ts";
import { flatContains } from "../read/flat-tree.ts";
import { hasLayout, isDead, lineOf, viewOf } from "./elements.ts";
import { drain, fire } from "./events.ts";
import { focusByPointer } from "./focus.ts";
import { type Aim, hitAt, outerPoint } from "./geometry.ts";
import { lightDismiss } from "./light-dismiss.ts";
import { Refusal, type Stage } from "./stage.ts";

const POINTER_ID = 1;

export function coordinates({ x, y }: Point): MouseEventInit {
  return { clientX: x, clientY: y, screenX: x, screenY: y };
}

function pointerEvent(target: Element, type: string, point: Point, init: PointerEventInit): boolean {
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

function mouseEvent(target: Element, type: string, point: Point, init: MouseEventInit): boolean {
  return fire(target, "MouseEvent", type, { ...coordinates(point), ...init });
}

/** Sends the out, leave, over and enter events of the pointer coming to `target`. */
function cross(stage: Stage, target: Element | undefined, point: Point, init: PointerEventInit = {}): void {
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

/** The copy of a removed element that a re-render has put in its place. */
function twinOf(line: readonly Element[], point: Point): Element | undefined {
  const [gone] = line;
  const home = line.find((element) => element.isConnected);
  if (!gone || !home) return undefined;
  // Text tells two copies apart, so an icon is compared by way of its button.
  const says = (element: Element): string => element.textContent + (element.getAttribute("aria-label") ?? "");
  const model = line.find((element) => !element.isConnected && says(element)) ?? gone;
  const like = (element: Element): boolean => element.localName === model.localName && says(element) === says(model);
  if (hasLayout(viewOf(home))) {
    const hit = hitAt(home.ownerDocument, point);
    return lineOf(hit).some(like) ? hit : undefined;
  }
  const twins = [...(home.shadowRoot ?? home).querySelectorAll(model.localName)].filter(like);
  return twins.length === 1 ? twins[0] : undefined;
}

/** False also where there is no telling, as in jsdom. */
function isDrawn(element: Element): boolean {
  return hasLayout(viewOf(element)) && element.checkVisibility?.({ visibilityProperty: true });
}

/** A mouse button or a finger, from going down to coming up. */
export class Press {
  private readonly hooks = new Hooks();
  private readonly line: Element[];
  private readonly popups: Element[];
  private captor: Element | undefined;
  /** False once the page has cancelled the events that would turn into mouse events. */
  private mouse = true;
  /** False once the page has kept the press from scrolling, dragging or, for a finger, clicking. */
  native = true;

  constructor(
    private readonly stage: Stage,
    target: Element,
    private readonly finger: boolean,
  ) {
    this.line = lineOf(target);
    this.popups = stage.reader.popups();
  }

  async down(aim: Aim): Promise<void> {
    this.lendCapture(aim);
    if (this.finger) cross(this.stage, aim.target, aim, { pointerType: "touch", buttons: 1 });
    this.mouse = this.pointer("pointerdown", aim, { buttons: 1 });
    await drain();
    if (this.finger) this.touch("touchstart", aim);
    else await this.mouseDown(aim);
    await drain();
  }

  async move(aim: Aim): Promise<void> {
    const at = this.captured(aim);
    if (!this.finger) cross(this.stage, at.target, at, { buttons: 1 });
    this.pointer("pointermove", at, { buttons: 1 });
    await drain();
    if (this.finger) this.touch("touchmove", at);
    else if (this.mouse) mouseEvent(at.target, "mousemove", at, { buttons: 1 });
  }

  /** Lets go. A click goes to what holds both ends of the press, as in a browser. */
  async up(aim: Aim, clicks: boolean, pressed = this.line[0]): Promise<void> {
    const at = this.captured(aim);
    if (clicks && at.target === pressed) lightDismiss(this.stage, this.popups, at);
    this.pointer("pointerup", at, {});
    if (this.captor) this.pointer("lostpointercapture", at, { cancelable: false });
    this.end();
    await drain();
    if (this.finger) {
      this.touch("touchend", at);
      if (!clicks || !this.native) return;
      await this.mouseDown(at);
    }
    if (this.mouse && !isDead(at.target)) mouseEvent(at.target, "mouseup", at, { detail: 1 });
    await drain();
    // An icon that the press swapped for another leaves its button to take the click.
    const start = pressed?.isConnected ? pressed : undefined;
    const target = start && lineOf(at.target).find((element) => flatContains(element, start));
    if (clicks && target && !lineOf(target).some(isDead)) this.pointer("click", { ...at, target }, { detail: 1 });
  }

  /** The browser takes the pointer over, for a drag. */
  cancel(aim: Aim): void {
    this.pointer("pointercancel", aim, { cancelable: false });
    this.end();
  }

  end(): void {
    this.hooks.undo();
  }

  private captured(aim: Aim): Aim {
    const target = this.captor ?? (this.finger ? this.line[0] : undefined);
    return target?.isConnected ? { ...aim, target } : aim;
  }

  private pointer(type: string, aim: Aim, init: PointerEventInit): boolean {
    return pointerEvent(aim.target, type, aim, { pointerType: this.finger ? "touch" : "mouse", ...init });
  }

  private async mouseDown(aim: Aim): Promise<void> {
    const target = aim.target.isConnected ? aim.target : this.line.find((element) => element.isConnected);
    if (!this.mouse || !target || isDead(target)) return;
    const focuses = mouseEvent(target, "mousedown", aim, { buttons: 1, detail: 1 });
    await drain();
    this.native &&= focuses;
    if (focuses && target.isConnected) focusByPointer(this.stage, target);
  }

  /** Desktop browsers and jsdom can't all make a `Touch`, so these are plain objects. */
  private touch(type: string, aim: Aim): void {
    const target = this.line[0] ?? aim.target;
    const { scrollX, scrollY } = viewOf(target);
    const touch = { identifier: 0, target, ...coordinates(aim), pageX: aim.x + scrollX, pageY: aim.y + scrollY };
    const list = (items: object[]): object => Object.assign(items, { item: (index: number) => items[index] ?? null });
    const touches = list(type === "touchend" ? [] : [touch]);
    const lists = { touches, targetTouches: touches, changedTouches: list([touch]) };
    if (!fire(target, "UIEvent", type, {}, lists)) this.native = false;
  }

  /** The browser won't capture a pointer that isn't really down, and jsdom has no capture at all. */
  private lendCapture(aim: Aim): void {
    const prototype = viewOf(aim.target).Element.prototype;
    const methods = {
      setPointerCapture: (element: Element): void => {
        if (this.captor === element) return;
        this.captor = element;
        void Promise.resolve().then(() =>
          this.pointer("gotpointercapture", { ...aim, target: element }, { buttons: 1 }),
        );
      },
      releasePointerCapture: (element: Element): void => {
        if (this.captor === element) this.captor = undefined;
      },
      hasPointerCapture: (element: Element): boolean => this.captor === element,
    };
    for (const name of Object.keys(methods) as (keyof typeof methods)[]) {
      if (!(name in prototype)) {
        Object.defineProperty(prototype, name, { value() {}, configurable: true, writable: true });
        this.stage.hooks.onUndo(() => Reflect.deleteProperty(prototype, name));
      }
      this.hooks.method(prototype, name, (_, self) => methods[name](self));
    }
  }
}

/** Presses and releases. `hold` runs while the pointer is down. */
export async function click(stage: Stage, at: Aim, finger = false, hold = clock.yieldTask): Promise<void> {
  let aim = at;
  let line = lineOf(aim.target);
  /** Follows the element through a re-render that fell between two of our events. */
  const follow = (): boolean => {
    const target = aim.target.isConnected ? aim.target : twinOf(line, aim);
    if (target && target !== aim.target) [aim, line] = [{ ...aim, target }, lineOf(target)];
    return !!target;
  };

  if (!finger) {
    await moveTo(stage, aim);
    await clock.yieldTask();
    if (!follow()) {
      // Hovering may swap a part of the control, such as its icon, for another.
      const target = hasLayout(stage.window) ? hitAt(aim.target.ownerDocument, aim) : undefined;
      const home = line.find((element) => element.isConnected);
      if (
        !target ||
        !home ||
        !flatContains(home, target) ||
        !stage.reader.nodeOf(stage.reader.nearestId(home))?.actions
      ) {
        throw new Refusal("the element went away as the pointer reached it", "elementNotFound");
      }
      [aim, line] = [{ ...aim, target }, lineOf(target)];
    }
  }
  const press = new Press(stage, aim.target, finger);
  const drawn = isDrawn(aim.target);
  const remains = (element: Element): boolean => element.isConnected && (!drawn || isDrawn(element));
  try {
    await press.down(aim);
    // What the press itself removes or hides gets no click from a real mouse either.
    const survived = remains(aim.target);
    await hold();
    if (survived && follow()) return await press.up(aim, true, aim.target);
    const home = line.find(remains);
    const inControl = home && stage.reader.nodeOf(stage.reader.idOf(home) ?? 0)?.actions;
    if (home) await press.up({ ...aim, target: home }, !!inControl, home);
  } finally {
    press.end();
  }
}
