import { Hooks } from "../../core/hooks.ts";
import { flatContains } from "../read/flat-tree.ts";
import { focusOf, hasLayout, isNativelyDisabled, ancestryOf, viewOf } from "./elements.ts";
import { runMicrotasks, fire } from "./events.ts";
import { focusByPointer } from "./focus.ts";
import type { Aim } from "./geometry.ts";
import { lightDismiss } from "./light-dismiss.ts";
import { coordinates, cross, mouseEvent, pointerEvent } from "./pointer.ts";
import type { ActorState } from "./actor-state.ts";
import { listOf } from "./transfer.ts";

/** A mouse button or a finger, from going down to coming up. */
export class Press {
  private readonly hooks = new Hooks();
  private readonly ancestry: Element[];
  private readonly popups: Element[];
  private captor: Element | undefined;
  /** False once the page has cancelled the events that would turn into mouse events. */
  private mouse = true;
  /** False once the page has kept the press from scrolling, dragging or, for a finger, clicking. */
  native = true;

  constructor(
    private readonly state: ActorState,
    target: Element,
    private readonly finger: boolean,
  ) {
    this.ancestry = ancestryOf(target);
    this.popups = state.reader.popups();
  }

  async down(aim: Aim): Promise<void> {
    this.lendCapture(aim);
    if (this.finger) cross(this.state, aim.target, aim, { pointerType: "touch", buttons: 1 });
    this.mouse = this.pointer("pointerdown", aim, { buttons: 1 });
    await runMicrotasks();
    if (this.finger) this.touch("touchstart", aim);
    else await this.mouseDown(aim);
    await runMicrotasks();
  }

  async move(aim: Aim): Promise<void> {
    const at = this.captured(aim);
    if (!this.finger) cross(this.state, at.target, at, { buttons: 1 });
    this.pointer("pointermove", at, { buttons: 1 });
    await runMicrotasks();
    if (this.finger) this.touch("touchmove", at);
    else if (this.mouse) mouseEvent(at.target, "mousemove", at, { buttons: 1 });
  }

  /** Lets go. A click goes to what holds both ends of the press, as in a browser. */
  async up(aim: Aim, clicks: boolean, pressed = this.ancestry[0]): Promise<void> {
    const at = this.captured(aim);
    if (clicks && at.target === pressed) lightDismiss(this.state, this.popups, at);
    this.pointer("pointerup", at, {});
    if (this.captor) this.pointer("lostpointercapture", at, { cancelable: false });
    this.end();
    await runMicrotasks();
    if (this.finger) {
      this.touch("touchend", at);
      if (!clicks || !this.native) return;
      await this.mouseDown(at);
    }
    if (this.mouse && !isNativelyDisabled(at.target)) mouseEvent(at.target, "mouseup", at, { detail: 1 });
    await runMicrotasks();
    // An icon that the press swapped for another leaves its button to take the click.
    const start = pressed?.isConnected ? pressed : undefined;
    const target = start && ancestryOf(at.target).find((element) => flatContains(element, start));
    if (!clicks || !target || ancestryOf(target).some(isNativelyDisabled)) return;
    const focus = focusOf(this.state.window);
    const through = this.pointer("click", { ...at, target }, { detail: 1 });
    // Only a real browser moves the focus from a label to its control.
    const label =
      through &&
      !hasLayout(this.state.window) &&
      ancestryOf(target).find(({ localName }) => /^(label|a|button|input|select|textarea)$/.test(localName));
    const control = label && (label as HTMLLabelElement).control;
    if (control && focusOf(this.state.window) === focus) focusByPointer(this.state, control);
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
    const target = this.captor ?? (this.finger ? this.ancestry[0] : undefined);
    return target?.isConnected ? { ...aim, target } : aim;
  }

  private pointer(type: string, aim: Aim, init: PointerEventInit): boolean {
    return pointerEvent(aim.target, type, aim, { pointerType: this.finger ? "touch" : "mouse", ...init });
  }

  private async mouseDown(aim: Aim): Promise<void> {
    const target = aim.target.isConnected ? aim.target : this.ancestry.find((element) => element.isConnected);
    if (!this.mouse || !target || isNativelyDisabled(target)) return;
    const focuses = mouseEvent(target, "mousedown", aim, { buttons: 1, detail: 1 });
    await runMicrotasks();
    this.native &&= focuses;
    if (focuses && target.isConnected) focusByPointer(this.state, target);
  }

  /** Desktop browsers and jsdom can't all make a `Touch`, so these are plain objects. */
  private touch(type: string, aim: Aim): void {
    const target = this.ancestry[0] ?? aim.target;
    const { scrollX, scrollY } = viewOf(target);
    const touch = { identifier: 0, target, ...coordinates(aim), pageX: aim.x + scrollX, pageY: aim.y + scrollY };
    const touches = listOf(type === "touchend" ? [] : [touch]);
    const lists = { touches, targetTouches: touches, changedTouches: listOf([touch]) };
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
        this.state.hooks.onUndo(() => Reflect.deleteProperty(prototype, name));
      }
      this.hooks.method(prototype, name, (_, self) => methods[name](self));
    }
  }
}
