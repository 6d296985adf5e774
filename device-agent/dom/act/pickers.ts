// Native selects and date, colour and range fields. Their pickers are drawn by the browser, out of reach of any
// input, so the value is set by script. That comes only after the click that would have opened the picker.
import { Hooks } from "../../core/hooks.ts";
import { describeTag } from "../read/flat-tree.ts";
import { type Acting, ActionRefused } from "./actor-state.ts";
import { click, type Pressable } from "./click.ts";
import { hasLayout, isNativelyDisabled, setNative } from "./elements.ts";
import { fireValue, runImmediateWork, suppressDefault } from "./events.ts";
import { moveFocus } from "./focus.ts";
import { pressWithoutDefault } from "./keyboard.ts";
import { select } from "./native-controls.ts";

/** Clicks a control with its picker kept shut. It says which of the events that can open a picker the page let through. */
async function tryToOpen(
  acting: Acting,
  control: HTMLInputElement | HTMLSelectElement,
  target: Pressable,
): Promise<{ mousedown: boolean; click: boolean }> {
  const { aim } = target;
  // A drawing that stands in for the control opens it in its own way, if at all.
  if (aim.offScreen || !control.contains(aim.target)) {
    moveFocus(acting.state, control);
    return { mousedown: true, click: true };
  }
  const hooks = new Hooks();
  hooks.method(control as HTMLInputElement, "showPicker", () => {});
  const [stopMouseDown, stopClick] = [suppressDefault(aim.target, "mousedown"), suppressDefault(aim.target, "click")];
  try {
    await click(acting, target);
    const passed = { mousedown: stopMouseDown(), click: stopClick() };
    // The focus is a part of the default action that was suppressed.
    if (passed.mousedown) moveFocus(acting.state, control);
    return passed;
  } finally {
    stopMouseDown();
    stopClick();
    hooks.undo();
  }
}

function blocked(control: Element): ActionRefused {
  return new ActionRefused(`${describeTag(control)} can't be changed: the page cancels its events`, "elementDisabled");
}

/** Does what opens a drop-down, which is when some pages load its options. */
export async function openSelect(acting: Acting, list: HTMLSelectElement, target: Pressable): Promise<void> {
  // A click in a list box would land on an option.
  if (list.multiple || list.size > 1) moveFocus(acting.state, list);
  else if (!(await tryToOpen(acting, list, target)).mousedown) throw blocked(list);
  acting.state.openedSelect = list;
  await runImmediateWork(acting);
}

export async function pickOption(acting: Acting, meant: HTMLOptionElement, target: Pressable): Promise<void> {
  const list = meant.closest("select") as HTMLSelectElement;
  const { text } = meant;
  if (target.subject.element === list) {
    if (acting.state.openedSelect !== list) await openSelect(acting, list, target);
  } else if (!meant.selected && !(await tryToOpen(acting, list, target)).mousedown) {
    // A page that cancels the press on an option of a list box usually toggles the option itself.
    await runImmediateWork(acting);
    if (!meant.selected && hasLayout(acting.state.window)) throw blocked(list);
  }
  // A list may fill itself afresh when it gets the focus.
  const option = list.contains(meant) ? meant : [...list.options].find((each) => each.text === text);
  if (!option || !list.isConnected) {
    throw new ActionRefused("the option went away as its list got the focus", "elementNotFound");
  }
  if (isNativelyDisabled(option)) {
    throw new ActionRefused("the option was disabled as its list got the focus", "elementDisabled");
  }
  if (select(option, true)) await fireValue(list);
}

/** With no `target`, the field has the focus already. */
export async function setPickerValue(
  acting: Acting,
  field: HTMLInputElement,
  value: string,
  target?: Pressable,
): Promise<void> {
  const { state } = acting;
  const passed = target ? await tryToOpen(acting, field, target) : undefined;
  moveFocus(state, field);
  await runImmediateWork(acting);
  const opens = !passed || (field.type === "range" ? passed.mousedown : passed.click);
  // A date or a range can be changed with keys too, so the page has to cancel those as well to lock it.
  if (!opens && (field.type === "color" || !(await pressWithoutDefault(state, "ArrowRight")))) throw blocked(field);
  if (field.value === value) return;
  setNative(field, "value", value);
  await fireValue(field);
}
