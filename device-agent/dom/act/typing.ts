import { clock } from "../../../src/clock/real.ts";
import type { RequestContext } from "../../core/platform.ts";
import { describeTag, flatContains } from "../read/flat-tree.ts";
import type { Reached, ActionCall } from "./actionability.ts";
import { click } from "./click.ts";
import { caretToEnd, graphemes, isWritable, selectAll, textAndSelection } from "./editing.ts";
import { editorOf, findAll, focusOf, isNativelyDisabled, isTextField, isPickerField, setNative } from "./elements.ts";
import { fireValue, nextFrame, pause } from "./events.ts";
import { moveFocus } from "./focus.ts";
import { chordOf, press, emulateKeys } from "./keyboard.ts";
import { keyOfCharacter } from "./keys.ts";
import { enforceMinLength } from "./native-controls.ts";
import { ActionRefused, type ActorState } from "./actor-state.ts";

/** Widgets that read the keys themselves. */
const LISTENS =
  "select,canvas,[role=textbox],[role=searchbox],[role=combobox],[role=spinbutton],[role=application],[role=listbox],[role=option],[role=menu],[role^=menuitem],[role=tree],[role=treeitem],[role=grid],[role=gridcell]";

/** Fields that a browser judges otherwise once a real key has edited them: `minlength`, `:user-invalid`. */
const VALIDATED = "[minlength],[pattern],[required],[min],[max],[type=email],[type=url]";

const BETWEEN_KEYS_MS = 30;

function isField(element: Element): boolean {
  return isPickerField(element) || isTextField(element) || editorOf(element) === element;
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

/** Lets the page answer, as it can before a person's next key. With no work open, that takes no time. */
async function breathe(state: ActorState, context: RequestContext): Promise<void> {
  const frame = nextFrame(state.window);
  if (!(await context.quiet("outcome", BETWEEN_KEYS_MS))) await frame;
}

function isFull(field: Element): boolean {
  return isTextField(field) && field.hasAttribute("maxlength") && field.value.length >= field.maxLength;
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

function prepareWhole(state: ActorState, input: HTMLInputElement, text: string): () => Promise<void> {
  const value = wholeValue(input, text.replace(/\n$/, ""));
  return async () => {
    moveFocus(state, input);
    await clock.yieldTask();
    if (input.value !== value) {
      setNative(input, "value", value);
      await fireValue(input);
    }
    if (text.endsWith("\n")) await press(state, "Enter");
  };
}

/** Clicks into a field, and puts the caret at its end. Returns what then has the focus. */
async function enter(
  { state, context, request }: ActionCall<unknown>,
  field: Element,
  { aim }: Reached,
): Promise<Element> {
  const before = focusOf(state.window);
  if (isTextField(field)) caretToEnd(field);
  if (before !== field) {
    const until = clock.now() + request.withinMs / 2;
    const on = flatContains(field, aim.target) ? aim : { ...aim, target: field };
    await click(state, on);
    // A mask, or a field that selects its text, may set itself up a moment later.
    await breathe(state, context);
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
  if (isTextField(focus)) {
    // A mask that has moved the caret to its first gap knows best. A selection would be typed over.
    const { start, end } = textAndSelection(focus);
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
export function prepareTyping(call: ActionCall<{ text: string; replace: boolean }>): () => Promise<void> {
  const { state, reached, context } = call;
  const { text, replace } = call.input;
  const start = reached?.element ?? focusOf(state.window);
  if (!reached && start.matches("body,html") && !editorOf(start)) {
    throw new ActionRefused("nothing has the focus: say where the text goes, with `into`", "elementNotFound");
  }
  const field = fieldOf(state, start);
  // To keep autofill away, a text field may be read-only just until it is entered.
  if (!reached || !isTextField(field) || field === focusOf(state.window)) checkWritable(field);
  if (isPickerField(field)) return prepareWhole(state, field as HTMLInputElement, text);

  return async () => {
    const focus = reached ? await enter(call, field, reached) : field;
    // A text field may turn into a date field once it has the focus.
    if (isPickerField(focus)) return prepareWhole(state, focus as HTMLInputElement, text)();
    // Rich editors read the browser's own edits, so they get real keys where there are some.
    const driver = isTextField(focus) ? undefined : state.trusted;
    const characters = graphemes(text);
    const last = characters.findLastIndex((character) => !/[\r\n\t]/.test(character));
    const validator = focus.matches(VALIDATED) ? state.trusted : undefined;
    if (replace && isWritable(focus)) {
      if (driver) await press(state, "ControlOrMeta+a");
      else await selectIn(focus, selectAll);
      if (!text) await (validator ? press(state, "Backspace") : emulateKeys(state, chordOf(state.window, "Backspace")));
    }
    let full: Element | undefined;
    for (const [index, character] of characters.entries()) {
      // A box that has just been filled may be about to pass the focus on.
      const box = focusOf(state.window);
      if (index > 0 && box !== full && isFull(box)) {
        full = box;
        await breathe(state, context);
      }
      if (!context.live()) throw new ActionRefused("time ran out before all of the text was typed");
      const key = keyOfCharacter(character);
      const real = driver ?? (index === last ? validator : undefined);
      if (key.key === "Enter" || key.key === "Tab") await press(state, key.key);
      else if (real) await real({ kind: "type", text: character });
      else await emulateKeys(state, [key]);
      await clock.yieldTask();
      if (index === last && !real) enforceMinLength(state, focus);
    }
  };
}
