// Rich text and code editors, which keep a document and a selection of their own.
import { describeTag, flatContains } from "../read/flat-tree.ts";
import { type Acting, ActionRefused } from "./actor-state.ts";
import { caretToEnd } from "./editing.ts";
import { editorOf, focusOf, hasLayout, isEditorProxy, styleOf, viewOf } from "./elements.ts";
import { fire, nextFrame, runImmediateWork } from "./events.ts";
import { editorBoxOf } from "./hit-test.ts";
import { press } from "./keyboard.ts";
import { isApple } from "./keys.ts";
import { scrollerOf } from "./scrollers.ts";
import { enterText, insertText } from "./text-entry.ts";
import { createTransfer } from "./transfer.ts";

export function isEditor(element: Element): boolean {
  return isEditorProxy(element) || (!element.matches("input,textarea") && editorOf(element) !== undefined);
}

/** The text that an editor has in the page. A code editor may have only the lines that show. */
function textOf(editor: Element): string {
  const box = isEditorProxy(editor) ? editorBoxOf(editor) : editorOf(editor);
  return (box ?? editor).textContent.replace(/[\s\u200b\ufeff]+/g, "");
}

/** Whether any text that can be edited follows the caret. */
function hasTextAfterCaret(editor: Element): boolean {
  const document = editor.ownerDocument;
  const root = editorOf(editor);
  const { focusNode, focusOffset = 0 } = document.getSelection() ?? {};
  if (!root || !focusNode || !root.contains(focusNode)) return false;
  const range = document.createRange();
  range.selectNodeContents(root);
  range.setStart(focusNode, focusOffset);
  const rest = range.cloneContents();
  for (const widget of rest.querySelectorAll("[contenteditable=false],[aria-hidden=true]")) widget.remove();
  return /[^\s\u200b\ufeff]/.test(rest.textContent ?? "");
}

/** Editors follow the browser's selection when they hear that it moved, which the browser tells them only in a later task. */
async function announceSelection(acting: Acting, editor: Element): Promise<void> {
  editor.ownerDocument.dispatchEvent(new (viewOf(editor).Event)("selectionchange"));
  await runImmediateWork(acting, { frames: false });
}

/** Moves the caret to the end by the editor's own key, since a long document's last lines may not be in the page. */
export async function moveToEnd(acting: Acting, editor: Element): Promise<void> {
  const { state } = acting;
  if (!hasLayout(state.window)) {
    caretToEnd(editor);
    return announceSelection(acting, editor);
  }
  for (let tries = 0; tries < 3; tries++) {
    const scroller = scrollerOf(editor, "y");
    const scrolls = scroller && flatContains(editor.parentElement?.parentElement ?? editor, scroller);
    if (tries > 0 && scrolls) scroller.scrollTo({ top: scroller.scrollHeight, behavior: "instant" });
    if (tries > 0) await nextFrame(state.window);
    await press(state, isApple(state.window) ? "Meta+ArrowDown" : "Control+End");
    await announceSelection(acting, editor);
    // An editor that renders only what shows adds the lines that the move has scrolled to with the next frame.
    if (scroller) await nextFrame(state.window);
    if (!hasTextAfterCaret(editor)) return;
  }
  throw new ActionRefused(`the caret can't be moved to the end of ${describeTag(editor)}`);
}

/** Code editors indent and close brackets as each key is typed, so lines of code are pasted, as a person would. */
async function enterLines(acting: Acting, editor: Element, text: string): Promise<void> {
  const [, lines = "", lastBreak = ""] = /^([^]*?)(\r?\n)?$/.exec(text) ?? [];
  const isCode = isEditorProxy(editor) || (hasLayout(viewOf(editor)) && /mono/i.test(styleOf(editor).fontFamily));
  if (!isCode || !lines.includes("\n")) return enterText(acting, text);
  const clipboardData = createTransfer(editor);
  clipboardData.setData("text/plain", lines);
  // The real clipboard is shared with the user and with other tests, so the event carries the text itself.
  const target = focusOf(acting.state.window);
  if (fire(target, "ClipboardEvent", "paste", { clipboardData }, { clipboardData })) await insertText(acting, lines);
  await runImmediateWork(acting);
  await enterText(acting, lastBreak);
}

/** Types at the editor's caret, or over all of its text. It fails if text that was to be replaced is still there. */
export async function typeInEditor(acting: Acting, editor: Element, text: string, replace: boolean): Promise<void> {
  const { state } = acting;
  const old = replace ? textOf(editor) : "";
  if (replace) {
    await press(state, "ControlOrMeta+a");
    await announceSelection(acting, editor);
    if (!text) await press(state, "Backspace");
  }
  await enterLines(acting, editor, text);
  // A proxy's box also holds line numbers, so one or two characters of old text prove nothing.
  const remains = (): boolean => textOf(editor).includes(old) && !text.replace(/\s+/g, "").includes(old);
  if (old.length < 3 || !text || !remains()) return;
  await nextFrame(state.window);
  if (remains()) throw new ActionRefused(`${describeTag(editor)} kept the text that was to be replaced`);
}
