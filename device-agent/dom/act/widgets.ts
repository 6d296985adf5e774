// Lists, sliders and secondary actions, native and custom.
import { clock } from "../../../src/clock/real.ts";
import { describeTag } from "../read/flat-tree.ts";
import { inspect } from "../read/index.ts";
import { probe } from "./aim.ts";
import type { Reached } from "./approach.ts";
import { click } from "./click.ts";
import { closest, findAll, focusOf, inputType, isDead, isWholeField, styleOf } from "./elements.ts";
import { fireValue, soon } from "./events.ts";
import { isFocusable, moveFocus } from "./focus.ts";
import { chordOf, press, strike } from "./keyboard.ts";
import { select, step } from "./native.ts";
import { moveTo } from "./pointer.ts";
import { Refusal, type Stage } from "./stage.ts";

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

export async function expand(stage: Stage, { element, aim }: Reached): Promise<void> {
  if (expanded(element) === "true" || element.matches("select,[role=listbox],[role=radiogroup]")) return;
  if (element.matches("input[list]:not([aria-expanded])")) {
    throw new Refusal("a <datalist> is drawn by the browser, out of any script's reach: use typeText");
  }
  await click(stage, aim);
  // A combobox that takes text may open only for a key.
  if (!element.matches("input,[role=combobox]")) return;
  if (await soon(stage.window, 3, () => expanded(element) !== "false" || !element.isConnected)) return;
  if (findAll(element, (at) => at === focusOf(stage.window)).length > 0)
    await strike(stage, chordOf(stage.window, "ArrowDown"), false);
}

export async function pick(stage: Stage, { element, aim }: Reached): Promise<void> {
  const list = element.closest("select");
  if (!list) {
    // In a list that takes several, a second click would take the choice back.
    const chosen = element.matches("[aria-selected=true],[aria-checked=true]");
    const several = closest(element, "[aria-multiselectable=true]") ?? element.matches("[role$=checkbox]");
    return chosen && several ? undefined : click(stage, aim);
  }
  await moveTo(stage, aim);
  moveFocus(stage, list);
  await clock.yieldTask();
  // A list may fill itself afresh when it gets the focus.
  const { text } = element as HTMLOptionElement;
  const option = list.contains(element) ? element : [...list.options].find((each) => each.text === text);
  if (!option || !list.isConnected)
    throw new Refusal("the option went away as its list got the focus", "elementNotFound");
  if (isDead(option)) throw new Refusal("the option was disabled as its list got the focus", "elementDisabled");
  if (select(option as HTMLOptionElement, true)) await fireValue(list);
}

export async function collapse(stage: Stage, control: Element): Promise<void> {
  const { window, reader } = stage;
  if (expanded(control) === "false") return;
  const aim = reader.isExposed(control) ? probe(stage, { element: control, texts: [] }, true) : undefined;
  // A list that lies over its control is a layer of its own, and takes Escape for itself.
  if (!closest(control, "dialog,[role$=dialog],[popover]") || !aim || "by" in aim) {
    await strike(stage, chordOf(window, "Escape"), !closest(control, "dialog,[popover]"));
    return;
  }
  // Otherwise Escape might reach the dialog.
  await click(stage, aim);
  if (!(await soon(window, 3, () => expanded(control) !== "true"))) moveFocus(stage, undefined);
}

/** The web's custom actions are the controls that `aria-actions` points at. They often show only on hover. */
export function prepareCustom(stage: Stage, { element, aim }: Reached, name: string): () => Promise<void> {
  const ids = element.getAttribute("aria-actions")?.split(/\s+/) ?? [];
  const controls = ids.flatMap((id) => (element.getRootNode() as Document).getElementById(id) ?? []);
  const names = controls.map((control) => inspect(control).label || control.textContent.trim());
  const control = controls[names.findIndex((each) => each.toLowerCase() === name.toLowerCase())];
  if (!control)
    throw new Refusal(`${describeTag(element)} has no such action in its aria-actions: ${JSON.stringify(names)}`);
  if (isDead(control) || control.matches("[aria-disabled=true]")) {
    throw new Refusal(`${describeTag(control)} is disabled`, "elementDisabled");
  }
  return () => click(stage, { ...aim, target: control });
}

export function prepareAdjust(stage: Stage, element: Element, sign: 1 | -1): () => Promise<void> {
  const found = findAll(element, (at) => at.matches(ADJUSTABLE) || isWholeField(at));
  const widget = found[0] === element || found.length === 1 ? found[0] : undefined;
  if (!widget || inputType(widget) === "color") throw new Refusal(`${describeTag(element)} has no value to adjust`);
  if (widget.matches("input[readonly]:not([type=range]),[aria-readonly=true]")) {
    throw new Refusal(`${describeTag(widget)} is read-only`, "elementDisabled");
  }
  const handle = findAll(widget, isFocusable)[0];
  if (!handle) throw new Refusal(`${describeTag(widget)} can't take the focus, so no key can adjust it`);

  return async () => {
    const { window } = stage;
    const upOrDown = sign > 0 ? "ArrowUp" : "ArrowDown";
    moveFocus(stage, handle);
    await clock.yieldTask();
    if (/number/.test(inputType(widget)) || isWholeField(widget)) {
      if (await strike(stage, chordOf(window, upOrDown), false)) await step(widget as HTMLInputElement, sign);
      return;
    }
    const sideways = sign > 0 === (styleOf(widget).direction !== "rtl") ? "ArrowRight" : "ArrowLeft";
    if (widget.matches("[role=separator],[role=scrollbar]")) {
      const across = widget.matches(
        "[role=separator][aria-orientation=vertical],[role=scrollbar][aria-orientation=horizontal]",
      );
      return press(stage, across ? sideways : sign > 0 ? "ArrowDown" : "ArrowUp");
    }
    const value = (): string => `${widget.getAttribute("aria-valuenow")} ${widget.getAttribute("aria-valuetext")}`;
    const before = value();
    const ignored = await strike(stage, chordOf(window, upOrDown), false);
    if (ignored && !widget.matches("[role]")) throw new Refusal(`${describeTag(widget)} ignores the arrow keys`);
    // ARIA asks a slider for both pairs of arrows, but many know only the pair along their track.
    if (
      ignored &&
      widget.matches("[role=slider]") &&
      !(await soon(window, 4, () => value() !== before || !widget.isConnected))
    ) {
      await strike(stage, chordOf(window, sideways), false);
    }
  };
}
