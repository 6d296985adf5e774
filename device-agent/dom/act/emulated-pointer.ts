import { clock } from "../../../src/clock/real.ts";
import { Hooks } from "../../core/hooks.ts";
import { flatContains } from "../read/flat-tree.ts";
import type { Acting } from "./actor-state.ts";
import { DragSession } from "./drag-and-drop.ts";
import { ancestryOf, focusOf, hasLayout, isNativelyDisabled, viewOf } from "./elements.ts";
import { fire, runImmediateWork, runMicrotasks } from "./events.ts";
import { focusByPointer } from "./focus.ts";
import { type Aim, aimAt, outerPoint } from "./geometry.ts";
import type { HeldModifiers } from "./keys.ts";
import { lightDismiss } from "./light-dismiss.ts";
import { coordinates, cross, mouseEvent, pointerEvent } from "./pointer-events.ts";
import type { Landing, Pointer, PressOptions } from "./pointer.ts";
import { listOf } from "./transfer.ts";

interface Press {
  readonly aim: Aim;
  /** The pressed element and its ancestors, as they were at the press. */
  readonly ancestry: readonly Element[];
  readonly popups: readonly Element[];
  /** The `button`, `buttons` and `detail` of its events. */
  readonly button: number;
  readonly buttons: number;
  readonly detail: number;
  moved: boolean;
  /** False once the page has cancelled `pointerdown`, which suppresses the mouse events that would follow. */
  firesMouseEvents: boolean;
}

/** A mouse or a finger made of dispatched events. Like a real one, it hits whatever is at its point at each event. */
export class EmulatedPointer implements Pointer {
  /** False once the page has kept the press from scrolling, dragging or, for a finger, clicking. */
  defaultAllowed = true;
  private readonly hooks = new Hooks();
  private at: Aim | undefined;
  private press: Press | undefined;
  private captor: Element | undefined;
  private drag: DragSession | undefined;

  constructor(
    private readonly acting: Acting,
    private readonly finger: boolean,
    private readonly held: HeldModifiers = {},
  ) {}

  async down(aimed: Aim, { button, count, accepts }: PressOptions): Promise<Landing> {
    const { state } = this.acting;
    const moves = !this.finger && count === 1;
    if (moves) {
      await this.move(aimed);
      await runImmediateWork(this.acting);
    }
    const aim = this.finger ? aimed : this.aimAgain(aimed);
    if (!aim || !accepts(aim.target)) return { hit: aim?.target, delivered: false };

    const press: Press = {
      aim,
      ancestry: ancestryOf(aim.target),
      popups: state.reader.popups(),
      ...(button === "left" ? { button: 0, buttons: 1 } : { button: 2, buttons: 2 }),
      detail: count,
      moved: false,
      firesMouseEvents: true,
    };
    this.press = press;
    this.at = aim;
    const buttons = { button: press.button, buttons: press.buttons };
    this.emulateCapture(aim);
    cross(state, aim.target, aim, this.finger ? { pointerType: "touch", buttons: 1 } : this.held);
    press.firesMouseEvents = this.pointer("pointerdown", aim, buttons);
    await runMicrotasks();
    if (this.finger) this.touch("touchstart", aim);
    else await this.mouseDown(press, aim);
    await runMicrotasks();
    const menuAim = button === "right" ? this.aimAgain(aim) : undefined;
    if (menuAim) this.pointer("contextmenu", menuAim, buttons);
    return { hit: aim.target, delivered: true };
  }

  async move(aim: Aim): Promise<void> {
    const { press, finger, held } = this;
    this.at = aim;
    if (this.drag) return this.drag.move(aim);
    const at = this.captured(aim);
    const init = { ...held, buttons: press?.buttons ?? 0 };
    if (!finger) cross(this.acting.state, at.target, at, init);
    this.pointer("pointermove", at, init);
    if (press) await runMicrotasks();
    if (finger) this.touch("touchmove", at);
    else if (press?.firesMouseEvents !== false) mouseEvent(at.target, "mousemove", at, init);
    if (!press || press.moved) return;

    press.moved = true;
    this.drag = !finger && this.defaultAllowed ? DragSession.start(press.aim, held) : undefined;
    if (!this.drag) return;
    this.pointer("pointercancel", press.aim, { cancelable: false });
    this.dispose();
    await clock.yieldTask();
    await this.drag.move(aim);
  }

  async up(allowed?: (hit: Element | undefined) => boolean): Promise<boolean> {
    const { press, at: last } = this;
    if (!press || !last) return false;
    if (this.drag) return this.drag.drop(last).then(() => true);
    const under = this.aimAgain(last) ?? this.nearestRemaining(press, last);
    if (allowed?.(under?.target) === false) return false;
    if (!under) return true;
    const { state } = this.acting;
    const at = this.captured(under);
    const init = { ...this.held, button: press.button, detail: press.detail };
    const isSwipe = this.finger && press.moved;
    if (!this.finger) cross(state, at.target, at, { ...this.held, buttons: press.buttons });
    if (!isSwipe && at.target === press.aim.target) lightDismiss(state, press.popups, at);
    this.pointer("pointerup", at, { button: press.button });
    if (this.captor) this.pointer("lostpointercapture", at, { cancelable: false });
    this.dispose();
    await runMicrotasks();
    if (this.finger) {
      this.touch("touchend", at);
      if (isSwipe || !this.defaultAllowed) return true;
      await this.mouseDown(press, at);
    }
    const end = (this.finger && this.aimAgain(at)) || at;
    if (press.firesMouseEvents && !isNativelyDisabled(end.target)) mouseEvent(end.target, "mouseup", end, init);
    await runMicrotasks();
    this.click(press, end, init);
    this.press = undefined;
    return true;
  }

  dispose(): void {
    this.hooks.undo();
    this.captor = undefined;
  }

  /** A click goes to the nearest element that holds both ends of the press. There is none if the pressed element was removed. */
  private click({ aim: { target: pressed }, button, detail }: Press, end: Aim, init: PointerEventInit): void {
    const { state } = this.acting;
    const target = pressed.isConnected && ancestryOf(end.target).find((element) => flatContains(element, pressed));
    if (!target || ancestryOf(target).some(isNativelyDisabled)) return;
    const at = { ...end, target };
    if (button !== 0) return void this.pointer("auxclick", at, init);
    const focus = focusOf(state.window);
    const through = this.pointer("click", at, init);
    if (detail === 2 && target.isConnected) mouseEvent(target, "dblclick", at, init);
    // jsdom and happy-dom don't move the focus from a label to its control, as a browser does.
    if (!through || hasLayout(state.window) || focusOf(state.window) !== focus) return;
    const label = ancestryOf(target).find(({ localName }) =>
      /^(label|a|button|input|select|textarea)$/.test(localName),
    );
    const control = (label as HTMLLabelElement | undefined)?.control;
    if (control) focusByPointer(state, control);
  }

  /** What is at the aim's point now. With no layout, that is its target for as long as it is in the document. */
  private aimAgain(aim: Aim): Aim | undefined {
    const { window } = this.acting.state;
    if (!hasLayout(window)) return aim.target.isConnected ? aim : undefined;
    return viewOf(aim.target) ? aimAt(window.document, outerPoint(window, aim)) : undefined;
  }

  private nearestRemaining({ ancestry }: Press, aim: Aim): Aim | undefined {
    const target = ancestry.find((element) => element.isConnected);
    return target && { ...aim, target };
  }

  /** A finger's events all go to the element that it first touched. */
  private captured(aim: Aim): Aim {
    const target = this.captor ?? (this.finger ? this.press?.aim.target : undefined);
    return target?.isConnected ? { ...aim, target } : aim;
  }

  private pointer(type: string, aim: Aim, init: PointerEventInit): boolean {
    return pointerEvent(aim.target, type, aim, { pointerType: this.finger ? "touch" : "mouse", ...this.held, ...init });
  }

  private async mouseDown(press: Press, aim: Aim): Promise<void> {
    const target = aim.target.isConnected ? aim.target : this.nearestRemaining(press, aim)?.target;
    if (!press.firesMouseEvents || !target || isNativelyDisabled(target)) return;
    const { button, buttons, detail } = press;
    const focuses = mouseEvent(target, "mousedown", aim, { ...this.held, button, buttons, detail });
    await runMicrotasks();
    this.defaultAllowed &&= focuses;
    if (focuses && target.isConnected) focusByPointer(this.acting.state, target);
  }

  /** Desktop browsers and jsdom can't all make a `Touch`, so these are plain objects. */
  private touch(type: string, aim: Aim): void {
    const target = this.press?.aim.target ?? aim.target;
    const { scrollX, scrollY } = viewOf(target);
    const touch = { identifier: 0, target, ...coordinates(aim), pageX: aim.x + scrollX, pageY: aim.y + scrollY };
    const touches = listOf(type === "touchend" ? [] : [touch]);
    const lists = { touches, targetTouches: touches, changedTouches: listOf([touch]) };
    if (!fire(target, "UIEvent", type, {}, lists)) this.defaultAllowed = false;
  }

  /** A browser won't capture a pointer that isn't really down, and jsdom has no pointer capture at all. */
  private emulateCapture(aim: Aim): void {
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
        this.acting.state.hooks.onUndo(() => Reflect.deleteProperty(prototype, name));
      }
      this.hooks.method(prototype, name, (_, self) => methods[name](self));
    }
  }
}
