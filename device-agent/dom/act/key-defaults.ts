// The default actions of keys. A browser performs them only for real keys, so emulated input does them here.
import { copy, paste } from "./clipboard.ts";
import { edit, graphemes, selectAll, textAndSelection } from "./editing.ts";
import {
  closest,
  editorOf,
  type Field,
  hasLayout,
  inputType,
  isNativelyDisabled,
  isTextField,
  isPickerField,
  styleOf,
  viewOf,
} from "./elements.ts";
import { fire, fireValue, runListeners } from "./events.ts";
import { moveFocus, radioGroup, tab } from "./focus.ts";
import type { HeldModifiers } from "./keys.ts";
import { requestClose } from "./light-dismiss.ts";
import { select, step } from "./native-controls.ts";
import { scrollBy, scrollerOf } from "./scrollers.ts";
import { ActionRefused, type ActorState } from "./actor-state.ts";

const BUTTON =
  "button,summary,input[type=button],input[type=submit],input[type=reset],input[type=image],input[type=file]";

const SHORTCUTS: Record<string, string> = {
  z: "historyUndo",
  y: "historyRedo",
  b: "formatBold",
  i: "formatItalic",
  u: "formatUnderline",
};

function keyboardClick(target: Element, held: HeldModifiers = {}): void {
  if (!isNativelyDisabled(target)) fire(target, "PointerEvent", "click", { pointerId: -1, ...held });
}

export async function afterKeyPress(
  state: ActorState,
  target: Element,
  key: string,
  held: HeldModifiers,
): Promise<void> {
  if (key !== "Enter") {
    if (isPickerField(target))
      throw new ActionRefused("a single key in this kind of field needs Playwright's keyboard");
    if (target.localName === "select") {
      await moveInList(target as HTMLSelectElement, (options, at) =>
        [...options.slice(at + 1), ...options].find((option) =>
          option.text.toLowerCase().startsWith(key.toLowerCase()),
        ),
      );
    } else if (key === " " && target.localName === "body" && !editorOf(target)) scrollByKey(target, "PageDown");
    else edit(state, target, "insertText", key);
  } else if (target.matches(`${BUTTON},a[href],area[href]`)) keyboardClick(target, held);
  else if (target.localName === "input") submit(state, target as HTMLInputElement);
  else edit(state, target, held.shiftKey || isTextField(target) ? "insertLineBreak" : "insertParagraph");
}

export function afterKeyUp(target: Element, key: string, held: HeldModifiers): void {
  if (key === " " && target.matches(`${BUTTON},input[type=checkbox],input[type=radio]`)) keyboardClick(target, held);
}

/** Implicit submission: by the form's first submit button, or with none, if it has one field. */
function submit(state: ActorState, input: HTMLInputElement): void {
  if (isTextField(input) && !fire(input, "InputEvent", "beforeinput", { inputType: "insertLineBreak" })) return;
  if (state.edited?.field === input) state.edited.commit();
  const { form } = input;
  if (!form) return;
  const controls = [...(form.getRootNode() as Document).querySelectorAll<HTMLInputElement>("button,input")].filter(
    (control) => control.form === form,
  );
  const button = controls.find((control) => /submit|image/.test(control.type));
  if (button) keyboardClick(button);
  else if (controls.filter((control) => isPickerField(control) || isTextField(control)).length < 2)
    runListeners(() => form.requestSubmit());
}

export async function afterKeyDown(
  state: ActorState,
  target: Element,
  key: string,
  held: HeldModifiers,
): Promise<void> {
  const command = held.ctrlKey || held.metaKey;
  const letter = key.toLowerCase();
  const editable = isTextField(target) || editorOf(target);
  if (key === "Escape") return escape(state, target);
  if (key === "ContextMenu") return void fire(target, "PointerEvent", "contextmenu");
  if (key === "Tab") return command || held.altKey ? undefined : tab(state, !!held.shiftKey);
  if (key === "Backspace" || key === "Delete") {
    if (isPickerField(target) || (editable && (command || held.altKey))) needsDriver(key);
    return edit(state, target, key === "Delete" ? "deleteContentForward" : "deleteContentBackward");
  }
  if (command && key.length === 1) {
    const type = letter === "z" && held.shiftKey ? SHORTCUTS["y"] : SHORTCUTS[letter];
    if (letter === "a") selectAll(target);
    else if (letter === "c" || letter === "x") copy(state, target, letter === "x");
    else if (letter === "v") paste(state, target);
    else if (type && editable && !(isTextField(target) && type.startsWith("format"))) {
      if (!hasLayout(state.window)) needsDriver(key);
      edit(state, target, type);
    }
  } else if (/^(Arrow|Page|Home|End)/.test(key)) await navigate(state, target, key, held);
}

function needsDriver(key: string): never {
  throw new ActionRefused(`what ${key} does here needs Playwright's keyboard`);
}

/** Closes the topmost popover or modal dialog, or clears a search field. */
function escape(state: ActorState, target: Element): void {
  if (inputType(target) === "search" && (target as Field).value) {
    selectAll(target);
    return edit(state, target, "deleteContentBackward");
  }
  const dialog = state.reader.layers().findLast((layer) => layer.localName === "dialog") as
    | HTMLDialogElement
    | undefined;
  if ("hidePopover" in target && hasLayout(state.window)) {
    const open = state.reader.roots().flatMap((root) => [...root.querySelectorAll<HTMLElement>(":popover-open")]);
    const popover = open.findLast((each) => each.popover !== "manual");
    if (popover) return popover.hidePopover();
  }
  const closing = dialog ?? (closest(target, "dialog[open][closedby]") as HTMLDialogElement | undefined);
  if (closing && closing.getAttribute("closedby") !== "none") requestClose(closing);
}

async function navigate(state: ActorState, target: Element, key: string, held: HeldModifiers): Promise<void> {
  const type = inputType(target);
  const forward = /Down|Right|End/.test(key);
  const arrow = key.startsWith("Arrow");
  const vertical = /Up|Down/.test(key);
  const input = target as HTMLInputElement;
  if (type === "range") {
    const up = /Up|End/.test(key) || key === (styleOf(input).direction === "rtl" ? "ArrowLeft" : "ArrowRight");
    await step(input, up ? 1 : -1, arrow ? 0 : vertical ? 0.1 : 1);
  } else if (type === "number" && arrow && vertical) await step(input, forward ? -1 : 1);
  else if (type === "radio" && arrow) {
    const group = radioGroup(input).filter((radio) => !isNativelyDisabled(radio));
    const next = group.at((group.indexOf(input) + (forward ? 1 : -1)) % group.length);
    moveFocus(state, next);
    if (next && next !== input) keyboardClick(next);
  } else if (target.localName === "select") {
    await moveInList(target as HTMLSelectElement, (options, at) =>
      arrow ? options[at + (forward ? 1 : -1)] : options.at(forward ? -1 : 0),
    );
  } else if (isPickerField(target)) needsDriver(key);
  else if (isTextField(target)) moveCaret(target, key, forward, held);
  else if (editorOf(target)) {
    const selection = target.ownerDocument.getSelection();
    const word = held.ctrlKey || held.altKey;
    const toEdge = arrow ? held.metaKey && vertical : held.ctrlKey;
    const unit = toEdge
      ? "documentboundary"
      : arrow
        ? vertical
          ? "line"
          : word
            ? "word"
            : "character"
        : "lineboundary";
    if (!selection?.modify) needsDriver(key);
    selection.modify(held.shiftKey ? "extend" : "move", forward ? "forward" : "backward", unit);
  } else scrollByKey(target, key);
}

async function moveInList(
  list: HTMLSelectElement,
  next: (options: HTMLOptionElement[], at: number) => HTMLOptionElement | undefined,
): Promise<void> {
  const options = [...list.options].filter(
    (option) => option.selected || (!isNativelyDisabled(option) && !option.hidden),
  );
  const option = next(
    options,
    options.findIndex((each) => each.selected),
  );
  if (option && !isNativelyDisabled(option) && select(option, false)) await fireValue(list);
}

function moveCaret(field: Field, key: string, forward: boolean, held: HeldModifiers): void {
  const { text, start, end } = textAndSelection(field);
  const sideways = /Left|Right/.test(key);
  const lines = field.localName === "textarea";
  const command = held.ctrlKey || held.metaKey || held.altKey;
  if (/number|email/.test(field.type) || (sideways && command) || (text.includes("\n") && /Up|Down/.test(key))) {
    if (text) needsDriver(key);
    return;
  }
  const [anchor, caret] = field.selectionDirection === "backward" ? [end, start] : [start, end];
  const [before, after] = [text.slice(0, caret), text.slice(caret)];
  let to = forward ? text.length : 0;
  if (sideways && start !== end && !held.shiftKey) to = forward ? end : start;
  else if (sideways)
    to = forward ? caret + (graphemes(after)[0]?.length ?? 0) : caret - (graphemes(before).at(-1)?.length ?? 0);
  else if (lines && !command) to = forward ? caret + `${after}\n`.indexOf("\n") : before.lastIndexOf("\n") + 1;
  const from = held.shiftKey ? anchor : to;
  field.setSelectionRange(Math.min(from, to), Math.max(from, to), to < from ? "backward" : "forward");
}

function scrollByKey(target: Element, key: string): void {
  const axis = /Left|Right/.test(key) ? "x" : "y";
  const scroller = hasLayout(viewOf(target)) ? scrollerOf(target, axis) : undefined;
  if (!scroller) return;
  const size = key.startsWith("Arrow")
    ? 40
    : key.startsWith("Page")
      ? scroller.clientHeight * 0.875
      : scroller.scrollHeight;
  scrollBy(scroller, axis, /Down|Right|End/.test(key) ? size : -size);
}
