// Changes to native controls that a browser makes only for real input.
import { hasLayout, isTextField, setNative, viewOf } from "./elements.ts";
import { fire, fireValue } from "./events.ts";
import type { ActorState } from "./actor-state.ts";

/** Selects an option, and says whether that changed its list. `add` keeps the others of a multiple select. */
export function select(option: HTMLOptionElement, add: boolean): boolean {
  const list = option.closest("select");
  if (!list) return false;
  const others = list.multiple && !add ? [...list.selectedOptions].filter((other) => other !== option) : [];
  if (option.selected && others.length === 0) return false;
  if (list.multiple && add) option.selected = true;
  else list.selectedIndex = [...list.options].indexOf(option);
  return true;
}

/** Moves a number, range or date field one step, or by a share of its range if that is more. */
export async function step(input: HTMLInputElement, sign: 1 | -1, share = 0): Promise<void> {
  if (input.readOnly) return;
  const before = input.value;
  // A spare copy does the arithmetic, so that the page sees one write, and only of a new value.
  const spare = input.cloneNode() as HTMLInputElement;
  const range = input.type === "range";
  const span = (parseFloat(input.max) || (input.max ? 0 : 100)) - (parseFloat(input.min) || 0);
  if (input.step === "any") {
    spare.step = String(range ? span / 100 : 1);
    if (!range) spare.setAttribute("value", before);
  }
  // happy-dom steps numbers, but no ranges.
  if (range && !hasLayout(viewOf(input)))
    Object.assign(spare, { type: "number", min: input.min || "0", max: input.max || "100" });
  spare.value = before;
  const steps = Math.max(1, Math.round((span * share) / (parseFloat(spare.step) || 1)));
  if (sign > 0) spare.stepUp(steps);
  else spare.stepDown(steps);
  if (spare.value === before) return;
  setNative(input, "value", spare.value);
  await fireValue(input);
}

/** Browsers check `minlength` only after real typing, so this stops the form's submission while the field holds our too short text. */
export function enforceMinLength({ hooks }: ActorState, field: Element): void {
  if (!isTextField(field) || field.type === "number") return;
  const { value, form } = field;
  if (!form || !value || value.length >= field.minLength) return;
  hooks.listen<SubmitEvent>(field.getRootNode(), "submit", (event) => {
    const validates = !form.noValidate && !event.submitter?.hasAttribute("formnovalidate") && field.willValidate;
    if (event.target !== field.form || !validates || field.value !== value) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (fire(field, "Event", "invalid", { bubbles: false, composed: false })) field.focus();
  });
}
