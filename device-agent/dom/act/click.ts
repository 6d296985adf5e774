import type { MouseButton } from "../../../src/protocol/real-input.ts";
import { Hooks, unhooked } from "../../core/hooks.ts";
import { describeTag } from "../read/flat-tree.ts";
import type { Reached } from "./actionability.ts";
import { type Acting, PressMissed } from "./actor-state.ts";
import { describeCover, isAsGoodAs } from "./aim.ts";
import { caretToEnd } from "./editing.ts";
import { focusOf, isEditorProxy, isTextField, viewOf } from "./elements.ts";
import { fire, nextFrame, runImmediateWork } from "./events.ts";
import { moveFocus } from "./focus.ts";
import { press, whileHolding } from "./keyboard.ts";
import { fingerOf, isTouchDevice, mouseOf } from "./mouse.ts";
import type { Pointer, PressOptions } from "./pointer.ts";

export interface ClickOptions {
  readonly button?: MouseButton;
  readonly count?: 1 | 2;
  /** Keys that stay down meanwhile. */
  readonly holding?: readonly string[] | undefined;
  /** Runs between the press and the release, for a long press. */
  readonly hold?: () => Promise<void>;
}

export type Pressable = Pick<Reached, "subject" | "aim">;

/** Presses on the subject. If the page has changed so that the press would miss, the app gets none, and this throws. */
export async function pressOn(
  { state, context }: Acting,
  pointer: Pointer,
  { subject, aim }: Pressable,
  button: MouseButton = "left",
): Promise<void> {
  const accepts: PressOptions["accepts"] = (hit) => isAsGoodAs(state, subject, aim, hit);
  const { hit, delivered } = await pointer.down(aim, { button, count: 1, accepts });
  if (delivered) return;
  if (subject.element.isConnected) context.covered(hit ? describeCover(state, { by: hit }) : "another frame");
  await nextFrame(state.window);
  throw new PressMissed();
}

/** Returns a test for whether work other than the action's own has removed `element`, as a ticker that redraws a list does. */
function watchBackgroundRemoval({ context }: Acting, element: Element, hooks: Hooks): () => boolean {
  let removedByBackground: boolean | undefined;
  const observer = new (unhooked(viewOf(element).MutationObserver))(() => {
    if (!element.isConnected) removedByBackground ??= !context.isOwnWork();
  });
  unhooked(Reflect.get(observer, "observe")).call(observer, element.getRootNode(), { childList: true, subtree: true });
  hooks.onUndo(() => observer.disconnect());
  return () => removedByBackground === true;
}

/**
 * A person who clicks into a field to type clicks after its text, but our point is the field's middle. The
 * result moves the caret to the end, unless a timer of the app's, such as a mask's, has already placed it.
 */
function prepareCaret(field: Element, hooks: Hooks): () => void {
  if (!isTextField(field) || isEditorProxy(field)) return () => {};
  const view = viewOf(field);
  let placed = false;
  hooks.after(field, "setSelectionRange", () => (placed ||= !view.event));
  return () => {
    if (!placed && focusOf(view) === field && isTextField(field)) caretToEnd(field);
  };
}

/** No pointer can hit the element, so it gets the focus and its key, or else the bare click that a screen reader sends. */
async function activateOffScreen(acting: Acting, element: Element, { button, count }: ClickOptions): Promise<void> {
  const { state } = acting;
  moveFocus(state, element);
  await runImmediateWork(acting);
  const hasFocus = focusOf(state.window) === element;
  if (button === "right") fire(element, "PointerEvent", "contextmenu");
  else if (count === 2) fire(element, "MouseEvent", "dblclick", { detail: 2 });
  else if (hasFocus && element.matches("a[href],button,summary")) await press(state, "Enter");
  else if (hasFocus && element.matches("[type=checkbox],[type=radio]")) await press(state, "Space");
  else fire(element, "PointerEvent", "click", { pointerId: -1 });
}

/** Presses and releases, with a finger on a touch device and otherwise with the mouse. */
export async function click(acting: Acting, target: Pressable, options: ClickOptions = {}): Promise<void> {
  const { state, context } = acting;
  const { subject, aim } = target;
  const { button = "left", count = 1, holding, hold } = options;
  if (aim.offScreen) return activateOffScreen(acting, aim.target, options);
  const isPlain = button === "left" && count === 1;

  await whileHolding(state, holding, async (held) => {
    const pointer = isPlain && isTouchDevice(state.window) ? fingerOf(acting, !!hold, held) : mouseOf(acting, held);
    const hooks = new Hooks();
    // How long real input takes to arrive depends on the machine, and must not decide whether a timer fires in mid-click.
    if (!hold) hooks.onUndo(context.holdTimers());
    const wasRedrawn = watchBackgroundRemoval(acting, aim.target, hooks);
    const placeCaret =
      isPlain && !subject.at && !holding
        ? prepareCaret(isTextField(subject.element) ? subject.element : aim.target, hooks)
        : undefined;
    try {
      await pressOn(acting, pointer, target, button);
      placeCaret?.();
      await (hold?.() ?? runImmediateWork(acting));
      // A browser sends no click once the pressed element is gone. If that was bad luck, a person presses again.
      const delivered = await pointer.up((hit) => {
        if (wasRedrawn()) return false;
        if (!aim.target.isConnected)
          context.explain("The page removed the element while it was pressed, so no click followed.");
        else if (hit && !isAsGoodAs(state, subject, aim, hit)) {
          context.explain(
            `The page changed while the element was pressed, and the release landed on ${describeTag(hit)}.`,
          );
        }
        return true;
      });
      if (!delivered) throw new PressMissed();
      if (count === 1) return;
      await runImmediateWork(acting);
      await pointer.down(aim, { button, count, accepts: () => true });
      await runImmediateWork(acting);
      await pointer.up();
    } finally {
      pointer.dispose();
      hooks.undo();
    }
  });
}
