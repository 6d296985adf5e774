import { flatChildren, flatClosest, flatContains, frameDocument, isElement, shadowRootOf } from "../read/flat-tree.ts";
import { caretToEnd } from "./editing.ts";
import {
  editorOf,
  FOCUSABLE,
  focusOf,
  inputType,
  isNativelyDisabled,
  isTextField,
  styleOf,
  viewOf,
} from "./elements.ts";
import { fire, runListeners } from "./events.ts";
import type { ActorState } from "./actor-state.ts";

export function isFocusable(element: Element): boolean {
  const takes = element.localName === "button" || element.matches(FOCUSABLE) || shadowRootOf(element)?.delegatesFocus;
  return !!takes && !isNativelyDisabled(element);
}

/** Moves the focus to `next`, or to nowhere. */
export function moveFocus(state: ActorState, next: Element | undefined, scroll = false): void {
  const before = focusOf(state.window);
  if (next === before) return;
  const document = (next ?? before).ownerDocument;
  // A window that isn't focused fires no focus events. A user's window would, so they are dispatched below if none was heard.
  let heard = false;
  const hear = (): boolean => (heard = true);
  const involved = [before, next ?? before];
  for (const each of involved) for (const type of ["focus", "blur"]) each.addEventListener(type, hear, true);
  if (state.edited?.field === before && !document.hasFocus()) state.edited.commit();
  runListeners(() => (next ? (next as HTMLElement).focus({ preventScroll: !scroll }) : before.blur()));
  for (const each of involved) for (const type of ["focus", "blur"]) each.removeEventListener(type, hear, true);

  const after = focusOf(state.window);
  if (heard || after === before || document.hasFocus()) return;
  const tell = (target: Element, other: Element, plain: string, bubbling: string): void => {
    if (target.localName === "body") return;
    const init = { cancelable: false, relatedTarget: other.localName === "body" ? null : other };
    fire(target, "FocusEvent", plain, { ...init, bubbles: false });
    fire(target, "FocusEvent", bubbling, init);
  };
  tell(before, after, "blur", "focusout");
  tell(after, before, "focus", "focusin");
}

/** Moves the focus as a press on `target` would. */
export function focusByPointer(state: ActorState, target: Element): void {
  const next = flatClosest(target, (at) => at.ownerDocument === target.ownerDocument && isFocusable(at));
  const held = next && shadowRootOf(next)?.delegatesFocus && flatContains(next, focusOf(state.window));
  if (held || next === focusOf(state.window)) return;
  // A click in a field's blank part puts the caret after the text. `focus()` puts it before.
  if (next && isTextField(next)) caretToEnd(next);
  moveFocus(state, next);
  if (next && editorOf(next) === next && focusOf(state.window) === next) caretToEnd(next);
}

function tabIndexOf(element: Element): number {
  return parseInt(element.getAttribute("tabindex") ?? "") || 0;
}

/** The radio buttons that share a name with `radio`. */
export function radioGroup(radio: HTMLInputElement): HTMLInputElement[] {
  const all = (radio.getRootNode() as Document).querySelectorAll<HTMLInputElement>("input[type=radio]");
  return radio.name ? [...all].filter((other) => other.name === radio.name && other.form === radio.form) : [radio];
}

/** The Tab stops under `root`, with `from` in its place. Each shadow root, slot and frame orders its own. */
function tabOrder(root: Element, from: Element): Element[] {
  const groups: { index: number; stops: Element[] }[] = [];
  const visit = (parent: Element): void => {
    const closed = parent.matches("details:not([open])");
    for (const element of flatChildren(parent).filter(isElement)) {
      const style = styleOf(element);
      const shut = closed && element.localName !== "summary";
      if (shut || style.display === "none" || element.matches("[hidden],[inert],dialog:not([open])")) continue;
      const index = tabIndexOf(element);
      const frame = frameDocument(element)?.documentElement;
      const stop =
        element.matches(FOCUSABLE) &&
        !isNativelyDisabled(element) &&
        index >= 0 &&
        style.visibility !== "hidden" &&
        !shadowRootOf(element)?.delegatesFocus &&
        !frame &&
        !isPassedRadio(element, from);
      const stops = stop || element === from ? [element] : [];
      const scoped = frame ?? ((shadowRootOf(element) ?? element.localName === "slot") ? element : undefined);
      if (scoped && (index >= 0 || flatContains(element, from))) stops.push(...tabOrder(scoped, from));
      if (stops.length > 0) groups.push({ index: index > 0 ? index : 1e9, stops });
      if (!scoped) visit(element);
    }
  };
  visit(root);
  return groups.sort((a, b) => a.index - b.index).flatMap((group) => group.stops);
}

/** A group of radio buttons is one stop: the checked one. */
function isPassedRadio(element: Element, from: Element): boolean {
  if (inputType(element) !== "radio") return false;
  const group = radioGroup(element as HTMLInputElement);
  return group.includes(from as HTMLInputElement) || group.some((radio) => radio.checked && radio !== element);
}

export function tab(state: ActorState, backwards: boolean): void {
  const from = focusOf(state.window);
  const modal = state.reader.layers().findLast((layer) => layer.localName === "dialog");
  const order = tabOrder(modal ?? state.window.document.documentElement, from);
  const stops = backwards ? order.reverse() : order;
  // With nothing focused, Tab starts at the first stop and Shift+Tab at the last.
  const next = stops[from.localName === "body" && !editorOf(from) ? +(stops[0] === from) : stops.indexOf(from) + 1];
  moveFocus(state, next, true);
  if (next && isTextField(next) && next.localName === "input" && focusOf(viewOf(next)) === next) next.select();
}
