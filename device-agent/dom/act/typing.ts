import { clock } from "../../core/clock.ts";
import type { Turn } from "../../core/platform.ts";
import { describeTag, flatContains } from "../read/flat-tree.ts";
import type { Reached } from "./approach.ts";
import { caretToEnd, graphemes, isWritable, selectAll, stateOf } from "./editing.ts";
import { editorOf, findAll, focusOf, isDead, isTextField, isWholeField, setNative } from "./elements.ts";
import { fireValue } from "./events.ts";
import { moveFocus } from "./focus.ts";
import { press, strike } from "./keyboard.ts";
import { keyOfCharacter } from "./keys.ts";
import { click } from "./pointer.ts";
import { Refusal, type Stage } from "./stage.ts";

/** Widgets that read the keys themselves. */
const LISTENS =
  "select,canvas,[role=textbox],[role=searchbox],[role=combobox],[role=spinbutton],[role=application],[role=listbox],[role=option],[role=menu],[role^=menuitem],[role=tree],[role=treeitem],[role=grid],[role=gridcell]";

function isField(element: Element): boolean {
  return isWholeField(element) || isTextField(element) || editorOf(element) === element;
}

/** Where text meant for `element` goes: a wrapper stands for the field inside it. */
function fieldOf(stage: Stage, element: Element): Element {
  const inside = isField(element) ? [element] : findAll(element, (at) => isField(at) && stage.reader.isExposed(at));
  // A row of one-character boxes, or a date in parts, starts at its first.
  const parts = inside.every((at) => at.matches("[maxlength='1'],[role=spinbutton],[autocomplete=one-time-code]"));
  const field = (inside.length === 1 || parts ? inside[0] : undefined) ?? editorOf(element) ?? element;
  const tag = describeTag(field);
  if (isDead(field)) throw new Refusal(`${tag} is disabled`, "elementDisabled");
  if ((field as HTMLInputElement).readOnly || field.matches("[aria-readonly=true]")) {
    throw new Refusal(`${tag} is read-only`, "elementDisabled");
  }
  if (!isField(field) && !field.matches(LISTENS)) throw new Refusal(`${tag} takes no text`);
  return field;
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
  throw new Refusal(`a ${type} field can't hold that text: write it as ${forms[type] ?? "2031-03-09T14:30"}`);
}

/** Clicks into a field, and puts the caret at its end. Returns what then has the focus. */
async function enter(stage: Stage, field: Element, { aim }: Reached): Promise<Element> {
  const before = focusOf(stage.window);
  if (isTextField(field)) caretToEnd(field);
  if (before !== field) {
    const on = flatContains(field, aim.target) ? aim : { ...aim, target: field };
    await click(stage, on);
    await clock.yieldTask();
    // The page may pass the focus on to another field, as a search box does to its palette.
    const now = focusOf(stage.window);
    if (now === before || !isWritable(now)) moveFocus(stage, field);
  }
  const focus = focusOf(stage.window);
  if (!flatContains(field, focus) && (focus === before || !isWritable(focus))) {
    throw new Refusal(`${describeTag(field)} does not keep the focus`);
  }
  if (isTextField(focus)) {
    // A mask that has moved the caret to its first gap knows best. A selection would be typed over.
    const { start, end } = stateOf(focus);
    if (start !== end || focus !== field || /number|email/.test(focus.type)) caretToEnd(focus);
  } else if (editorOf(focus)) await selectIn(focus, caretToEnd);
  return focus;
}

/** Editors keep a selection of their own, and follow the browser's when they hear that it moved. */
async function selectIn(element: Element, move: (element: Element) => void): Promise<void> {
  move(element);
  const document = element.ownerDocument;
  if (!isTextField(element) && document.defaultView)
    document.dispatchEvent(new document.defaultView.Event("selectionchange"));
  await clock.yieldTask();
}

/** Checks that the text can be typed, and returns the typing. With no element it goes to the caret. */
export function prepareTyping(
  stage: Stage,
  reached: Reached | undefined,
  { text, replace }: { text: string; replace: boolean },
  turn: Turn,
): () => Promise<void> {
  const start = reached?.element ?? focusOf(stage.window);
  if (!reached && start.matches("body,html") && !editorOf(start)) {
    throw new Refusal("nothing has the focus: say where the text goes, with `into`", "elementNotFound");
  }
  const field = fieldOf(stage, start);

  if (isWholeField(field)) {
    const input = field as HTMLInputElement;
    const value = wholeValue(input, text.replace(/\n$/, ""));
    return async () => {
      moveFocus(stage, input);
      await clock.yieldTask();
      if (input.value !== value) {
        setNative(input, "value", value);
        await fireValue(input);
      }
      if (text.endsWith("\n")) await press(stage, "Enter");
    };
  }

  return async () => {
    const focus = reached ? await enter(stage, field, reached) : field;
    // Rich editors read the browser's own edits, so they get real keys where there are some.
    const driver = isTextField(focus) ? undefined : stage.trusted;
    if (replace && isWritable(focus)) {
      if (driver) await press(stage, "ControlOrMeta+a");
      else await selectIn(focus, selectAll);
      if (!text) await strike(stage, [{ key: "Backspace", code: "Backspace", keyCode: 8 }]);
    }
    for (const character of graphemes(text)) {
      if (!turn.live()) throw new Refusal("time ran out before all of the text was typed");
      const key = keyOfCharacter(character);
      if (key.key === "Enter" || key.key === "Tab") await press(stage, key.key);
      else if (driver) await driver({ kind: "type", text: character });
      else await strike(stage, [key]);
      await clock.yieldTask();
    }
  };
}
