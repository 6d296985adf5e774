// Lists, sliders and secondary actions, native and custom.
import { clock } from "../../../src/clock/real.ts";
import { describeTag } from "../read/flat-tree.ts";
import { inspect } from "../read/index.ts";
import { findAim } from "./aim.ts";
import type { Reached } from "./actionability.ts";
import { click } from "./click.ts";
import { closest, findAll, focusOf, inputType, isNativelyDisabled, isPickerField, styleOf } from "./elements.ts";
import { fireValue, withinFrames } from "./events.ts";
import { isFocusable, moveFocus } from "./focus.ts";
import { chordOf, press, emulateKeys } from "./keyboard.ts";
import { select, step } from "./native-controls.ts";
import { moveTo } from "./pointer.ts";
import { ActionRefused, type ActorState } from "./actor-state.ts";

const ADJUSTABLE =
  "input[inputmode=numeric],input[inputmode=decimal],input[type=range],input[type=number],[role=slider],[role=spinbutton],[role=scrollbar],[role=separator][tabindex]";

/** `true`, `false`, or null for a control that doesn't say. The older combobox says it on a wrapper. */
function expanded(control: Element): string | null {
  return (
    (control.hasAttribute("aria-expanded") ? control : control.closest("[role=combobox]"))?.getAttribute(
      "aria-expanded",
    ) ?? null
  );
}

export async function expand(state: ActorState, { element, aim }: Reached): Promise<void> {
  if (expanded(element) === "true" || element.matches("select,[role=listbox],[role=radiogroup]")) return;
  if (element.matches("input[list]:not([aria-expanded])")) {
    throw new ActionRefused("a <datalist> is drawn by the browser, out of any script's reach: use typeText");
  }
  await click(state, aim);
  // A combobox that takes text may open only for a key.
  if (!element.matches("input,[role=combobox]")) return;
  if (await withinFrames(state.window, 3, () => expanded(element) !== "false" || !element.isConnected)) return;
  if (findAll(element, (at) => at === focusOf(state.window)).length > 0)
    await emulateKeys(state, chordOf(state.window, "ArrowDown"), false);
}

export async function pick(state: ActorState, { element, aim }: Reached): Promise<void> {
  const list = element.closest("select");
  if (!list) {
    // In a list that takes several, a second click would take the choice back.
    const chosen = element.matches("[aria-selected=true],[aria-checked=true]");
    const several = closest(element, "[aria-multiselectable=true]") ?? element.matches("[role$=checkbox]");
    return chosen && several ? undefined : click(state, aim);
  }
  await moveTo(state, aim);
  moveFocus(state, list);
  await clock.yieldTask();
  // A list may fill itself afresh when it gets the focus.
  const { text } = element as HTMLOptionElement;
  const option = list.contains(element) ? element : [...list.options].find((each) => each.text === text);
  if (!option || !list.isConnected)
    throw new ActionRefused("the option went away as its list got the focus", "elementNotFound");
  if (isNativelyDisabled(option))
    throw new ActionRefused("the option was disabled as its list got the focus", "elementDisabled");
  if (select(option as HTMLOptionElement, true)) await fireValue(list);
}

export async function collapse(state: ActorState, control: Element): Promise<void> {
  const { window, reader } = state;
  if (expanded(control) === "false") return;
  const aim = reader.isExposed(control) ? findAim(state, { element: control, texts: [] }, true) : undefined;
  // A list that lies over its control is a layer of its own, and takes Escape for itself.
  if (!closest(control, "dialog,[role$=dialog],[popover]") || !aim || "by" in aim) {
    await emulateKeys(state, chordOf(window, "Escape"), !closest(control, "dialog,[popover]"));
    return;
  }
  // Otherwise Escape might reach the dialog.
  await click(state, aim);
  if (!(await withinFrames(window, 3, () => expanded(control) !== "true"))) moveFocus(state, undefined);
}

/** The web's custom actions are the controls that `aria-actions` points at. They often show only on hover. */
export function prepareCustom(state: ActorState, { element, aim }: Reached, name: string): () => Promise<void> {
  const ids = element.getAttribute("aria-actions")?.split(/\s+/) ?? [];
  const controls = ids.flatMap((id) => (element.getRootNode() as Document).getElementById(id) ?? []);
  const names = controls.map((control) => inspect(control).label || control.textContent.trim());
  const control = controls[names.findIndex((each) => each.toLowerCase() === name.toLowerCase())];
  if (!control)
    throw new ActionRefused(`${describeTag(element)} has no such action in its aria-actions: ${JSON.stringify(names)}`);
  if (isNativelyDisabled(control) || control.matches("[aria-disabled=true]")) {
    throw new ActionRefused(`${describeTag(control)} is disabled`, "elementDisabled");
  }
  return () => click(state, { ...aim, target: control });
}

export function prepareAdjust(state: ActorState, element: Element, sign: 1 | -1): () => Promise<void> {
  const found = findAll(element, (at) => at.matches(ADJUSTABLE) || isPickerField(at));
  const widget = found[0] === element || found.length === 1 ? found[0] : undefined;
  if (!widget || inputType(widget) === "color")
    throw new ActionRefused(`${describeTag(element)} has no value to adjust`);
  if (widget.matches("input[readonly]:not([type=range]),[aria-readonly=true]")) {
    throw new ActionRefused(`${describeTag(widget)} is read-only`, "elementDisabled");
  }
  const handle = findAll(widget, isFocusable)[0];
  if (!handle) throw new ActionRefused(`${describeTag(widget)} can't take the focus, so no key can adjust it`);

  return async () => {
    const { window } = state;
    const upOrDown = sign > 0 ? "ArrowUp" : "ArrowDown";
    moveFocus(state, handle);
    await clock.yieldTask();
    if (/number/.test(inputType(widget)) || isPickerField(widget)) {
      if (await emulateKeys(state, chordOf(window, upOrDown), false)) await step(widget as HTMLInputElement, sign);
      return;
    }
    const sideways = sign > 0 === (styleOf(widget).direction !== "rtl") ? "ArrowRight" : "ArrowLeft";
    if (widget.matches("[role=separator],[role=scrollbar]")) {
      const across = widget.matches(
        "[role=separator][aria-orientation=vertical],[role=scrollbar][aria-orientation=horizontal]",
      );
      return press(state, across ? sideways : sign > 0 ? "ArrowDown" : "ArrowUp");
    }
    const value = (): string => `${widget.getAttribute("aria-valuenow")} ${widget.getAttribute("aria-valuetext")}`;
    const before = value();
    const ignored = await emulateKeys(state, chordOf(window, upOrDown), false);
    if (ignored && !widget.matches("[role]")) throw new ActionRefused(`${describeTag(widget)} ignores the arrow keys`);
    // ARIA asks a slider for both pairs of arrows, but many know only the pair along their track.
    if (
      ignored &&
      widget.matches("[role=slider]") &&
      !(await withinFrames(window, 4, () => value() !== before || !widget.isConnected))
    ) {
      await emulateKeys(state, chordOf(window, sideways), false);
    }
  };
}
