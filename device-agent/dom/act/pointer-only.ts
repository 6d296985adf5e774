import { closest, CONTROL, findAll } from "./elements.ts";
import { isFocusable } from "./focus.ts";

const isStop = (element: Element): boolean =>
  isFocusable(element) && !element.getAttribute("tabindex")?.startsWith("-");

/** Whether neither Tab nor a widget's arrows lead to an element. */
export function isPointerOnly(element: Element): boolean {
  if (isStop(element)) return false;
  const owner = closest(element, `${CONTROL},[tabindex]:not(main,dialog,[role=tabpanel],[role=region],[role$=dialog])`);
  if (owner && (isStop(owner) || (owner as HTMLLabelElement).control)) return false;
  // A popup's keys may be read by the control that opened it.
  if (closest(element, "[role=listbox],[role=menu],[role=option],[role^=menuitem]")) return false;
  const widget = closest(element, "[role=tablist],[role=radiogroup],[role=toolbar],[role=tree],[role$=grid]");
  return widget
    ? !widget.matches("[tabindex]") && findAll(widget, isFocusable).length === 0
    : findAll(element, isStop).length === 0;
}
