// Lists, sliders and secondary actions, native and custom.
// Actions on composite widgets: the parts of `choose`, custom actions, and sliders and spin buttons.
import { describeTag, flatContains } from "../read/flat-tree.ts";
import { inspect } from "../read/index.ts";
import type { Reached } from "./actionability.ts";
import { type Acting, ActionRefused } from "./actor-state.ts";
import { findAim } from "./aim.ts";
import { click } from "./click.ts";
import { closest, findAll, focusOf, inputType, isNativelyDisabled, isPickerField, styleOf } from "./elements.ts";
import { nextFrame, runImmediateWork, withinFrames } from "./events.ts";
import { isFocusable, moveFocus } from "./focus.ts";
import { press, pressWithoutDefault } from "./keyboard.ts";
import { mouseOf } from "./mouse.ts";
import { step } from "./native-controls.ts";
import { openSelect, pickOption } from "./pickers.ts";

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

export async function expand(acting: Acting, reached: Reached): Promise<void> {
  const { state } = acting;
  const { element } = reached;
  if (element.localName === "select") return openSelect(acting, element as HTMLSelectElement, reached);
  if (expanded(element) === "true" || element.matches("[role=listbox],[role=radiogroup]")) return;
  if (element.matches("input[list]:not([aria-expanded])")) {
    throw new ActionRefused("a <datalist> is drawn by the browser, out of any script's reach: use typeText");
  }
  await click(acting, reached);
  // A combobox that takes text may open only for a key.
  if (!element.matches("input,[role=combobox]")) return;
  if (await withinFrames(state.window, 3, () => expanded(element) !== "false" || !element.isConnected)) return;
  if (flatContains(element, focusOf(state.window))) await pressWithoutDefault(state, "ArrowDown");
}

export async function pick(acting: Acting, reached: Reached): Promise<void> {
  const { element } = reached;
  if (element.localName === "option" && element.closest("select")) {
    return pickOption(acting, element as HTMLOptionElement, reached);
  }
  // In a list that takes several, a second click would take the choice back.
  const chosen = element.matches("[aria-selected=true],[aria-checked=true]");
  const several = closest(element, "[aria-multiselectable=true]") ?? element.matches("[role$=checkbox]");
  if (!chosen || !several) await click(acting, reached);
}

export async function collapse(acting: Acting, control: Element): Promise<void> {
  const { state } = acting;
  if (expanded(control) === "false") return;
  const subject = { element: control, texts: [] };
  const aim = state.reader.isExposed(control) ? findAim(state, subject, true) : undefined;
  if (!closest(control, "dialog,[role$=dialog],[popover]")) return press(state, "Escape");
  // A list that lies over its control is a layer of its own, and takes Escape for itself.
  if (!aim || "by" in aim) {
    await pressWithoutDefault(state, "Escape");
    return;
  }
  // Otherwise Escape might reach the dialog.
  await click(acting, { subject, aim });
  if (!(await withinFrames(state.window, 3, () => expanded(control) !== "true"))) moveFocus(state, undefined);
}

/** The web's custom actions are the controls that `aria-actions` points at. They often show only on hover. */
export function prepareCustom(acting: Acting, { element, aim }: Reached, name: string): () => Promise<void> {
  const ids = element.getAttribute("aria-actions")?.split(/\s+/) ?? [];
  const controls = ids.flatMap((id) => (element.getRootNode() as Document).getElementById(id) ?? []);
  const names = controls.map((control) => inspect(control).label || control.textContent.trim());
  const control = controls[names.findIndex((each) => each.toLowerCase() === name.toLowerCase())];
  if (!control)
    throw new ActionRefused(`${describeTag(element)} has no such action in its aria-actions: ${JSON.stringify(names)}`);
  if (isNativelyDisabled(control) || control.matches("[aria-disabled=true]")) {
    throw new ActionRefused(`${describeTag(control)} is disabled`, "elementDisabled");
  }
  return async () => {
    const subject = { element: control, texts: [] };
    let found = findAim(acting.state, subject, true);
    if ("by" in found || found.offScreen) {
      await mouseOf(acting).move(aim);
      await nextFrame(acting.state.window);
      found = findAim(acting.state, subject, true);
    }
    // Assistive technology offers the action even where its control is never drawn.
    await click(acting, { subject, aim: "target" in found ? found : { ...aim, target: control, offScreen: true } });
  };
}

export function prepareAdjust(acting: Acting, element: Element, sign: 1 | -1): () => Promise<void> {
  const { state } = acting;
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
    await runImmediateWork(acting);
    if (/number|range/.test(inputType(widget))) return press(state, upOrDown);
    if (isPickerField(widget)) {
      // The browser's own arrow would change whichever part of a date has the focus.
      if (await pressWithoutDefault(state, upOrDown)) await step(widget as HTMLInputElement, sign);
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
    const ignored = await pressWithoutDefault(state, upOrDown);
    if (ignored && !widget.matches("[role]")) throw new ActionRefused(`${describeTag(widget)} ignores the arrow keys`);
    // ARIA asks a slider for both pairs of arrows, but many know only the pair along their track.
    if (
      ignored &&
      widget.matches("[role=slider]") &&
      !(await withinFrames(window, 4, () => value() !== before || !widget.isConnected))
    ) {
      await pressWithoutDefault(state, sideways);
    }
  };
}
