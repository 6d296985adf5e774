// `typeText`: finds the field, gets into it, and chooses how its text is entered.
import { clock } from "../../../src/clock/real.ts";
import { describeTag, flatContains } from "../read/flat-tree.ts";
import type { ActionCall, Reached } from "./actionability.ts";
import { type Acting, ActionRefused, type ActorState } from "./actor-state.ts";
import { findAim } from "./aim.ts";
import { click, type Pressable } from "./click.ts";
import { caretToEnd, isWritable, selectAll, textAndSelection } from "./editing.ts";
import { isEditor, moveToEnd, typeInEditor } from "./editors.ts";
import {
  editorOf,
  findAll,
  focusOf,
  isEditorProxy,
  isNativelyDisabled,
  isPickerField,
  isTextField,
} from "./elements.ts";
import { pause } from "./events.ts";
import { moveFocus } from "./focus.ts";
import { press } from "./keyboard.ts";
import { setPickerValue } from "./pickers.ts";
import { enterText, letPageAnswer } from "./text-entry.ts";

/** Widgets that read the keys themselves. */
const LISTENS =
  "select,canvas,[role=textbox],[role=searchbox],[role=combobox],[role=spinbutton],[role=application],[role=listbox],[role=option],[role=menu],[role^=menuitem],[role=tree],[role=treeitem],[role=grid],[role=gridcell]";

function isField(element: Element): boolean {
  return isPickerField(element) || isTextField(element) || editorOf(element) === element || isEditorProxy(element);
}

/** Where text meant for `element` goes: a wrapper stands for the field inside it. */
function fieldOf(state: ActorState, element: Element): Element {
  const inside = isField(element) ? [element] : findAll(element, (at) => isField(at) && state.reader.isExposed(at));
  // A row of one-character boxes, or a date in parts, starts at its first.
  const parts = inside.every((at) => at.matches("[maxlength='1'],[role=spinbutton],[autocomplete=one-time-code]"));
  const field = (inside.length === 1 || parts ? inside[0] : undefined) ?? editorOf(element) ?? element;
  const tag = describeTag(field);
  if (isNativelyDisabled(field)) throw new ActionRefused(`${tag} is disabled`, "elementDisabled");
  if (!isField(field) && !field.matches(LISTENS)) throw new ActionRefused(`${tag} takes no text`);
  return field;
}

function isReadOnly(field: Element): boolean {
  return (field as HTMLInputElement).readOnly || field.matches("[aria-readonly=true]");
}

function checkWritable(field: Element): void {
  if (isReadOnly(field)) throw new ActionRefused(`${describeTag(field)} is read-only`, "elementDisabled");
}

/** The value that a date, colour or range field would take `text` as. */
function wholeValue(field: HTMLInputElement, text: string): string {
  const spare = field.cloneNode() as HTMLInputElement;
  spare.value = text;
  const { type, value } = spare;
  const kept =
    type === "range"
      ? text !== "" && +value === +text
      : type === "color"
        ? value === text.toLowerCase()
        : value || !text;
  if (kept) return value;
  const forms: Record<string, string> = {
    date: "2031-03-09",
    time: "14:30",
    month: "2031-03",
    week: "2031-W10",
    color: "#336699",
    range: "a number in its range, on one of its steps",
  };
  throw new ActionRefused(`a ${type} field can't hold that text: write it as ${forms[type] ?? "2031-03-09T14:30"}`);
}

function preparePicker(acting: Acting, input: HTMLInputElement, text: string, target?: Pressable): () => Promise<void> {
  const value = wholeValue(input, text.replace(/\n$/, ""));
  return async () => {
    await setPickerValue(acting, input, value, target);
    if (text.endsWith("\n")) await press(acting.state, "Enter");
  };
}

/** Where to click for a field, which may be only a part of the element that the step names. */
function pressableOf(state: ActorState, field: Element, reached: Reached): Pressable {
  const subject = { element: field, texts: [] };
  const aim = flatContains(reached.element, field) && reached.element !== field && findAim(state, subject, true);
  return aim && "target" in aim ? { subject, aim } : reached;
}

/** Clicks into a field, unless it has the focus. It returns what then has the focus. */
async function enterField(call: ActionCall<unknown>, field: Element, target: Pressable): Promise<Element> {
  const { state, context, request } = call;
  const before = focusOf(state.window);
  if (before === field && isTextField(field) && !isEditor(field)) caretToEnd(field);
  if (before !== field) {
    const until = clock.now() + request.withinMs / 2;
    if (target.aim.offScreen) moveFocus(state, field);
    else await click(call, target);
    // A mask, or a field that selects its text, may set itself up a moment later.
    await letPageAnswer(call);
    // It may be read-only only until something has loaded.
    while (isReadOnly(field) && !isWritable(focusOf(state.window)) && context.live() && clock.now() < until)
      await pause(16);
    // The page may pass the focus on to another field, as a search box does to its palette.
    const now = focusOf(state.window);
    if (now === before || !isWritable(now)) moveFocus(state, field);
  }
  const focus = focusOf(state.window);
  const kept = flatContains(field, focus);
  if (kept || !isWritable(focus)) checkWritable(field);
  if (!kept && (focus === before || !isWritable(focus)))
    throw new ActionRefused(`${describeTag(field)} does not keep the focus`);
  if (isTextField(focus) && !isEditor(focus)) {
    // A mask that has moved the caret to its first gap knows best. A selection would be typed over.
    const { start, end } = textAndSelection(focus);
    if (start !== end || focus !== field || /number|email/.test(focus.type)) caretToEnd(focus);
  }
  return focus;
}

/** Checks that the text can be typed, and returns the typing. With no element it goes to the caret. */
export function prepareTyping(call: ActionCall<{ text: string; replace: boolean }>): () => Promise<void> {
  const { state, reached } = call;
  const { text, replace } = call.input;
  const start = reached?.element ?? focusOf(state.window);
  if (!reached && start.matches("body,html") && !editorOf(start)) {
    throw new ActionRefused("nothing has the focus: say where the text goes, with `into`", "elementNotFound");
  }
  const field = fieldOf(state, start);
  const target = reached && pressableOf(state, field, reached);
  // To keep autofill away, a text field may be read-only just until it is entered.
  if (!reached || !isTextField(field) || field === focusOf(state.window)) checkWritable(field);
  if (isPickerField(field)) return preparePicker(call, field as HTMLInputElement, text, target);

  return async () => {
    const focus = target ? await enterField(call, field, target) : field;
    // A text field may turn into a date field once it has the focus.
    if (isPickerField(focus)) return preparePicker(call, focus as HTMLInputElement, text)();
    if (isEditor(focus)) {
      if (target && !replace) await moveToEnd(call, focus);
      return typeInEditor(call, focus, text, replace);
    }
    if (replace && isWritable(focus)) {
      selectAll(focus);
      if (!text) await press(state, "Backspace");
    }
    await enterText(call, text);
  };
}
