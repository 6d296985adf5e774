import type { EditAction } from "../../../src/protocol/input.ts";
import type { InputDriver } from "../../../src/protocol/real-input.ts";
import { Hooks } from "../../core/hooks.ts";
import { edit, selectedText } from "./editing.ts";
import { editorOf, focusOf, inputType, isTextField } from "./elements.ts";
import { fire } from "./events.ts";
import { chordInputs, chordOf } from "./keys.ts";
import { ActionRefused, type ActorState } from "./actor-state.ts";
import { createTransfer } from "./transfer.ts";

export const EDIT_KEYS: Record<Exclude<EditAction, "select">, string> = {
  copy: "ControlOrMeta+c",
  cut: "ControlOrMeta+x",
  paste: "ControlOrMeta+v",
  selectAll: "ControlOrMeta+a",
  delete: "Backspace",
};

export function copy(state: ActorState, target: Element, cut: boolean): void {
  if (inputType(target) === "password") return;
  const clipboardData = createTransfer(target);
  if (!fire(target, "ClipboardEvent", cut ? "cut" : "copy", {}, { clipboardData })) {
    state.pasteboard = { text: clipboardData.getData("text/plain"), html: clipboardData.getData("text/html") };
    return;
  }
  const text = selectedText(target);
  if (!text) return;
  state.pasteboard = { text };
  if (cut) edit(state, target, "deleteByCut");
}

function held({ pasteboard }: ActorState): NonNullable<ActorState["pasteboard"]> {
  if (pasteboard) return pasteboard;
  throw new ActionRefused(
    "nothing was copied on this page, and the system clipboard needs Playwright: use setPasteboard first",
  );
}

export function paste(state: ActorState, target: Element): void {
  const { text, html } = held(state);
  const data = createTransfer(target);
  data.setData("text/plain", text);
  if (html) data.setData("text/html", html);
  if (fire(target, "ClipboardEvent", "paste", {}, { clipboardData: data }) && text) {
    edit(state, target, "insertFromPaste", text, isTextField(target) ? {} : { dataTransfer: data });
  }
}

/** Selects the word at the caret. */
export function selectWord(target: Element): void {
  const selection = target.ownerDocument.getSelection();
  const field = isTextField(target) && target.selectionStart !== null ? target : undefined;
  const node = editorOf(target) && selection?.focusNode;
  const text = field?.value ?? node?.nodeValue;
  if (typeof text !== "string") throw new ActionRefused("there is no caret in text to select a word at");
  const caret = field?.selectionStart ?? selection?.focusOffset ?? 0;
  const words = [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(text)].filter(
    (part) => part.isWordLike,
  );
  const word = words.findLast((part) => part.index <= caret) ?? words[0];
  if (!word) return;
  const end = word.index + word.segment.length;
  if (field) field.setSelectionRange(word.index, end);
  else if (node) selection?.setBaseAndExtent(node, word.index, node, end);
}

/** Reads or writes the real clipboard by pressing its shortcut, which needs no permission. The page hears none of the events. */
async function borrowKey(
  state: ActorState,
  driver: InputDriver,
  type: "copy" | "paste",
  use: (data: DataTransfer) => void,
): Promise<void> {
  const hooks = new Hooks();
  const view = focusOf(state.window).ownerDocument.defaultView ?? undefined;
  let used = false;
  for (const name of ["keydown", "keyup"]) hooks.listen(view, name, (event) => event.stopImmediatePropagation());
  hooks.listen<ClipboardEvent>(view, type, (event) => {
    event.stopImmediatePropagation();
    event.preventDefault();
    if (event.clipboardData) use(event.clipboardData);
    used = true;
  });
  try {
    await driver.send(chordInputs(chordOf(state.window, EDIT_KEYS[type])));
  } finally {
    hooks.undo();
  }
  if (!used) throw new ActionRefused(`the browser allows no ${type} where the focus is`);
}

export async function setPasteboard(state: ActorState, text: string): Promise<void> {
  const { window } = state;
  const driver = state.real?.driver;
  state.pasteboard = { text };
  if (!driver) return;
  await driver.send([{ kind: "allowClipboard" }]);
  if (window.navigator.clipboard) await window.navigator.clipboard.writeText(text);
  else await borrowKey(state, driver, "copy", (data) => data.setData("text/plain", text));
}

export async function getPasteboard(state: ActorState): Promise<string> {
  if (!state.real) return held(state).text;
  let text = "";
  await borrowKey(state, state.real.driver, "paste", (data) => (text = data.getData("text/plain")));
  return text;
}

/**
 * Emulated clicks give the page no user activation, so the browser would refuse its clipboard calls.
 * From our first action on, those calls use our own pasteboard instead.
 */
export function shareClipboard(state: ActorState): void {
  const { window, hooks } = state;
  const { clipboard } = window.navigator;
  const prototype = clipboard && (Object.getPrototypeOf(clipboard) as Clipboard);
  hooks.method(prototype, "writeText", async (proceed, _, [text]) => {
    state.pasteboard = { text: String(text) };
    // A refusal is expected. A browser may also never answer.
    proceed().catch(() => {});
  });
  hooks.method(prototype, "write", async (proceed, _, [items]) => {
    proceed().catch(() => {});
    const item = items.find((each) => each.types.includes("text/plain"));
    state.pasteboard = { text: item ? await (await item.getType("text/plain")).text() : "" };
  });
  hooks.method(prototype, "readText", async (proceed) => state.pasteboard?.text ?? proceed());
  hooks.method(window.document, "execCommand", (proceed, _, [name]) => {
    if (!/^(copy|cut)$/i.test(name)) return proceed();
    copy(state, focusOf(window), /cut/i.test(name));
    return true;
  });
}
