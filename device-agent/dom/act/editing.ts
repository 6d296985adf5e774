import { Hooks } from "../../core/hooks.ts";
import {
  editorOf,
  type Field,
  findAll,
  hasLayout,
  inputType,
  isEditorProxy,
  isTextField,
  setNative,
  viewOf,
} from "./elements.ts";
import { fire, fireChange } from "./events.ts";
import type { ActorState } from "./actor-state.ts";

/** Script can't read the raw text or the selection of number and email fields, so emulated typing keeps them here. */
const drafts = new WeakMap<Field, { value: string; text: string; start: number }>();

export function graphemes(text: string): string[] {
  // A page's first segmenter takes about 10 ms to make, and each printable ASCII character is a grapheme of its own.
  if (/^[ -~]*$/.test(text)) return text.split("");
  return Array.from(new Intl.Segmenter().segment(text), (part) => part.segment);
}

export function textAndSelection(field: Field): { text: string; start: number; end: number } {
  const { value, selectionStart, selectionEnd } = field;
  if (!/number|email/.test(field.type)) return { text: value, start: selectionStart ?? 0, end: selectionEnd ?? 0 };
  const draft = drafts.get(field);
  const { text, start } = draft?.value === value ? draft : { text: value, start: value.length };
  return { text, start, end: text.length };
}

export function isWritable(element: Element): boolean {
  return isTextField(element) ? !element.readOnly && !element.disabled : !!editorOf(element) || isEditorProxy(element);
}

/** Selects all of a field, an editor or the page. */
export function selectAll(element: Element): void {
  if (isTextField(element)) {
    drafts.set(element, { ...textAndSelection(element), value: element.value, start: 0 });
    element.select();
  } else element.ownerDocument.getSelection()?.selectAllChildren(editorOf(element) ?? element.ownerDocument.body);
}

export function caretToEnd(element: Element): void {
  if (!isTextField(element)) {
    // Inside the last block, or the browser would start a new one.
    const blocks = findAll(element, (at) => at === element || at.matches("p,div,li,h1,h2,h3,h4,h5,h6,pre"));
    const last = blocks.findLast((block) => editorOf(block) && !block.nextSibling?.textContent?.trim()) ?? element;
    const atBreak = last.lastChild?.nodeName === "BR";
    element.ownerDocument.getSelection()?.collapse(last, last.childNodes.length - +atBreak);
    return;
  }
  const { text } = textAndSelection(element);
  drafts.set(element, { value: element.value, text, start: text.length });
  if (!/number|email/.test(element.type)) element.setSelectionRange(text.length, text.length);
  else if (hasLayout(viewOf(element)) && element.value) {
    // These fields have no selection to set, but a new value puts the caret after it.
    const { value } = element;
    setNative(element, "value", "");
    setNative(element, "value", value);
  }
}

export function selectedText(element: Element): string {
  if (!isTextField(element)) return String(element.ownerDocument.getSelection() ?? "");
  const { text, start, end } = textAndSelection(element);
  return text.slice(start, end);
}

/** Makes a field that we have edited fire one `change` when it loses the focus, unless the browser fires its own. */
function oweChange(state: ActorState, field: Field): void {
  if (state.edited?.field === field) return;
  let told = field.value;
  const hooks = new Hooks();
  const commit = (): void => {
    if (field.value !== told) fireChange(field);
  };
  // At the root, these run before the field's own listeners.
  const root = field.getRootNode();
  hooks.listen(root, "change", (event) => {
    if (event.target !== field) return;
    // We have already fired `change` for this value, on Enter, so the browser's own is stopped.
    if (event.isTrusted && field.value === told) event.stopImmediatePropagation();
    told = field.value;
  });
  // A value that the page sets outside an edit, as after a submit, is no change by the user.
  let typed = told;
  hooks.listen(root, "input", () => void Promise.resolve().then(() => (typed = field.value)));
  hooks.listen(root, "blur", (event) => {
    if (event.target !== field) return;
    if (field.value === typed) commit();
    forget();
  });
  const forget = (): void => {
    hooks.undo();
    state.edited = undefined;
  };
  state.edited?.forget();
  state.edited = { field, commit, forget };
}

const COMMANDS: Record<string, string> = {
  insertParagraph: "insertParagraph",
  insertLineBreak: "insertLineBreak",
  deleteContentBackward: "delete",
  deleteContentForward: "forwardDelete",
  deleteByCut: "delete",
  historyUndo: "undo",
  historyRedo: "redo",
  formatBold: "bold",
  formatItalic: "italic",
  formatUnderline: "underline",
};

/** Makes one edit at the caret, unless the page takes it over. `type` is an `inputType`. */
export function edit(
  state: ActorState,
  element: Element,
  type: string,
  data: string | null = null,
  extra?: object,
): void {
  if (!isWritable(element)) return;
  const view = viewOf(element);
  const { document } = view;
  const field = isTextField(element) ? element : undefined;
  const selection = document.getSelection();
  const ranges = !field && selection?.rangeCount ? [selection.getRangeAt(0).cloneRange()] : [];
  const init = { inputType: type, data };
  if (!fire(element, "InputEvent", "beforeinput", init, { getTargetRanges: () => ranges, ...extra })) return;
  // React's onBeforeInput listens to this older event.
  if (data && "TextEvent" in view && !fire(element, "InputEvent", "textInput", { data })) return;
  if (field) oweChange(state, field);
  if (!field && isEditorProxy(element)) return editThroughContext(element, type, data);

  if (hasLayout(view)) {
    // WebKit sends a `beforeinput` of its own.
    const hooks = new Hooks();
    hooks.listen(view, "beforeinput", (event) => event.stopImmediatePropagation());
    const done = document.execCommand(COMMANDS[type] ?? "insertText", false, data ?? undefined);
    hooks.undo();
    if (done) return;
  }
  if (/^(history|format)/.test(type)) return;
  const changed = field ? editField(field, type, data) : editRange(ranges[0], type, data);
  if (changed) fire(element, "InputEvent", "input", { ...init, cancelable: false });
}

interface EditContext extends EventTarget {
  readonly selectionStart: number;
  readonly selectionEnd: number;
  updateText(start: number, end: number, text: string): void;
  updateSelection(start: number, end: number): void;
}

/** For an element with an `EditContext`, the browser changes no DOM, and tells the context of the edit. */
function editThroughContext(element: Element, type: string, data: string | null): void {
  const context = Reflect.get(element, "editContext") as EditContext;
  if (!type.startsWith("insert") || data === null) return;
  const [start = 0, end = 0] = [context.selectionStart, context.selectionEnd].sort((a, b) => a - b);
  const caret = start + data.length;
  context.updateText(start, end, data);
  context.updateSelection(caret, caret);
  const TextUpdate = Reflect.get(viewOf(element), "TextUpdateEvent") as new (type: string, init: object) => Event;
  const range = { updateRangeStart: start, updateRangeEnd: end, selectionStart: caret, selectionEnd: caret };
  context.dispatchEvent(new TextUpdate("textupdate", { text: data, ...range }));
}

function editField(field: Field, type: string, data: string | null): boolean {
  let { text, start, end } = textAndSelection(field);
  let added = data ?? (type.startsWith("insert") ? "\n" : "");
  if (field.localName === "input") added = added.replace(/\n/g, " ");
  if (inputType(field) === "number") added = added.replace(/[^\d.eE+-]/g, "");
  else if (field.hasAttribute("maxlength") && field.maxLength >= 0) {
    const room = field.maxLength - (text.length - (end - start));
    while (added && added.length > room) added = graphemes(added).slice(0, -1).join("");
  }
  if (type.startsWith("insert") && !added) return false;
  if (start === end && !added) {
    if (type.endsWith("Backward")) start -= graphemes(text.slice(0, start)).at(-1)?.length ?? 0;
    if (type.endsWith("Forward")) end += graphemes(text.slice(end))[0]?.length ?? 0;
    if (start === end) return false;
  }
  text = text.slice(0, start) + added + text.slice(end);
  const caret = start + added.length;
  // A browser reads "1." as 1, where a setter would drop it.
  setNative(field, "value", field.type === "number" ? text.replace(/\.$/, "") : text);
  if (/number|email/.test(field.type)) drafts.set(field, { value: field.value, text, start: text.length });
  else field.setSelectionRange(caret, caret);
  return true;
}

function editRange(range: Range | undefined, type: string, data: string | null): boolean {
  const document = range?.startContainer.ownerDocument;
  if (!range || !document) return false;
  const { startContainer, startOffset } = range;
  const inText = startContainer.nodeType === 3;
  let before = inText ? startContainer : startContainer.childNodes[startOffset - 1];
  if (range.collapsed && type.startsWith("delete")) {
    while (before?.lastChild) before = before.lastChild;
    if (before?.nodeType !== 3) return false;
    const { data: text } = before as Text;
    const at = inText ? startOffset : text.length;
    const back = type.endsWith("Backward");
    const size = (back ? graphemes(text.slice(0, at)).at(-1) : graphemes(text.slice(at))[0])?.length ?? 0;
    range.setStart(before, back ? at - size : at);
    range.setEnd(before, back ? at : at + size);
  }
  range.deleteContents();
  const selection = document.getSelection();
  if (type.startsWith("delete")) selection?.collapse(range.startContainer, range.startOffset);
  else if (data && range.startContainer.nodeType === 3) {
    const { startContainer: text, startOffset: at } = range;
    (text as Text).insertData(at, data);
    selection?.collapse(text, at + data.length);
  } else {
    const node = data ? document.createTextNode(data) : document.createElement("br");
    range.insertNode(node);
    range.setStartAfter(node);
    if (data) selection?.collapse(node, data.length);
    else selection?.collapse(range.startContainer, range.startOffset);
  }
  return true;
}
