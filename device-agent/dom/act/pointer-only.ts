import { closest, CONTROL, findAll } from "./elements.ts";
import { isFocusable } from "./focus.ts";

const isStop = (element: Element): boolean =>
  isFocusable(element) && !element.getAttribute("tabindex")?.startsWith("-");

const isSkipped = (element: Element): boolean => element.matches("a[href][tabindex^='-'],button[tabindex^='-']");

/**
 * Whether the element is one of several links or buttons that a navigation took out of the Tab order, while it kept
 * a Tab stop. That is how a sidebar without a widget's role, such as Storybook's, leaves them to the arrow keys.
 */
function isInRovingNavigation(element: Element): boolean {
  const navigation = closest(element, "nav,[role=navigation]");
  if (!navigation || !isSkipped(element)) return false;
  return findAll(navigation, isSkipped).length > 1 && findAll(navigation, isStop).length > 0;
}

/** Whether neither Tab nor a widget's arrows lead to an element. */
export function isPointerOnly(element: Element): boolean {
  if (isStop(element)) return false;
  const owner = closest(element, `${CONTROL},[tabindex]:not(main,dialog,[role=tabpanel],[role=region],[role$=dialog])`);
  if (owner && (isStop(owner) || (owner as HTMLLabelElement).control)) return false;
  if (isInRovingNavigation(owner ?? element)) return false;
  // A popup's keys may be read by the control that opened it.
  if (closest(element, "[role=listbox],[role=menu],[role=option],[role^=menuitem]")) return false;
  const widget = closest(element, "[role=tablist],[role=radiogroup],[role=toolbar],[role=tree],[role$=grid]");
  return widget
    ? !widget.matches("[tabindex]") && findAll(widget, isFocusable).length === 0
    : findAll(element, isStop).length === 0;
}
