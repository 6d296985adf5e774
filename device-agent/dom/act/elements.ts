import { deepActiveElement, flatChildren, flatClosest, isElement, pageParent, parentOf } from "../read/flat-tree.ts";
import { isEmulated } from "../work/emulation.ts";

export type View = Window & typeof globalThis;
export type Field = HTMLInputElement | HTMLTextAreaElement;

export const FOCUSABLE =
  "a[href],area[href],button,input:not([type=hidden]),select,textarea,summary,iframe,[tabindex],audio[controls],video[controls],[contenteditable]:not([contenteditable=false])";

/** Elements that handle a click themselves, so that a click on one isn't a click on the element around it. */
export const CONTROL =
  "a[href],button,input,select,textarea,summary,label,[role=button],[role=link],[role=checkbox],[role=radio],[role=switch],[role=tab],[role=option],[role^=menuitem],[role=treeitem],[role=slider],[role=combobox]";

export function viewOf(node: Node): View {
  return node.ownerDocument?.defaultView as View;
}

/** False in jsdom and happy-dom, where every box is empty. */
export function hasLayout(window: View): boolean {
  return !isEmulated(window);
}

export function closest(node: Node, selector: string): HTMLElement | undefined {
  return flatClosest(node, (element) => element.matches(selector)) as HTMLElement | undefined;
}

/** The element and its ancestors in its own document, innermost first. */
export function ancestryOf(element: Element | undefined): Element[] {
  const ancestry: Element[] = [];
  for (let at = element; at && at.ownerDocument === element?.ownerDocument; at = pageParent(at)) ancestry.push(at);
  return ancestry;
}

/** The elements at and under `root` that pass, in flat-tree order. */
export function findAll<Found extends Element = HTMLElement>(
  root: Element,
  passes: (element: Element) => unknown,
  found: Found[] = [],
): Found[] {
  if (passes(root)) found.push(root as Found);
  for (const child of flatChildren(root)) if (isElement(child)) findAll(child, passes, found);
  return found;
}

export function styleOf(element: Element, pseudo?: string): CSSStyleDeclaration {
  return viewOf(element).getComputedStyle(element, pseudo);
}

export function focusOf(window: View): HTMLElement {
  return (deepActiveElement(window.document) ?? window.document.documentElement) as HTMLElement;
}

/** As `closest("[name]")`. Starting jsdom's selector engine would take longer than the whole of a click. */
function closestWith(element: Element, name: string): HTMLElement | undefined {
  let at: Element | null = element;
  while (at && !at.hasAttribute(name)) at = parentOf(at);
  return (at as HTMLElement | null) ?? undefined;
}

/** Whether the browser itself treats the element as disabled, and so sends it no mouse events. */
export function isNativelyDisabled(element: Element): boolean {
  if (!closestWith(element, "disabled")) return false;
  return (
    element.matches(":disabled:not(fieldset)") ||
    (element.localName === "option" && !!element.closest("optgroup[disabled],select[disabled]"))
  );
}

export function inputType(element: Element): string {
  return element.localName === "input" ? (element as HTMLInputElement).type : "";
}

/** A field that takes text a character at a time. */
export function isTextField(element: Element): element is Field {
  return element.localName === "textarea" || /^(text|search|url|tel|email|password|number)$/.test(inputType(element));
}

/** A date, time, colour or range field, which discards a value that is typed only in part. */
export function isPickerField(element: Element): boolean {
  return /^(date|time|month|week|color|range)/.test(inputType(element));
}

/** The outermost editable element around `element`. jsdom has no `isContentEditable`. */
export function editorOf(element: Element): HTMLElement | undefined {
  const host = closestWith(element, "contenteditable");
  if (!host) return element.ownerDocument.designMode === "on" ? element.ownerDocument.body : undefined;
  if (host.getAttribute("contenteditable") === "false") return undefined;
  return (host.parentElement && editorOf(host.parentElement)) ?? host;
}

/**
 * Whether the element only takes the keys for an editor that draws its text elsewhere, as in Monaco,
 * Ace and xterm.js: it has an `EditContext`, or is a textarea that can't be seen.
 */
export function isEditorProxy(element: Element): boolean {
  if ((element as { editContext?: unknown }).editContext) return !element.hasChildNodes();
  if (element.localName !== "textarea" || !hasLayout(viewOf(element))) return false;
  const { width, height } = element.getBoundingClientRect();
  return width <= 2 || height <= 2 || styleOf(element).opacity === "0" || element.parentElement?.clientHeight === 0;
}

/** Writes past any setter that a framework has put on the element, as the browser's own edits do. */
export function setNative(element: Element, key: "value" | "checked", value: unknown): void {
  Reflect.set(Object.getPrototypeOf(element) as object, key, value, element);
}
