import { parentOf } from "./flat-tree.ts";
import { unescape } from "./selectors.ts";

const PART =
  /url\((?:"[^"]*"|[^)])*\)|"((?:\\[^]|[^"\\])*)"|'((?:\\[^]|[^'\\])*)'|(attr|counter)s?\(\s*([^\s,)]+)[^)]*\)|\//g;

/** The value of a counter at one of an element's pseudo-elements, found by walking back to its reset. */
function counterAt(name: string, element: Element, side: string): number {
  const view = element.ownerDocument.defaultView;
  let total = 0;
  /**
   * Adds the effect of one element or pseudo-element on the counter. The result is true if it sets or
   * resets the counter, which ends the search.
   */
  const settles = (each: Element, pseudo?: string, resets = true): boolean => {
    const style = view?.getComputedStyle(each, pseudo);
    if (!style || style.display === "none" || (pseudo && style.content === "none")) return false;
    const amount = (list: string): number | undefined => {
      const parts = list.split(" ");
      return parts.includes(name) ? Number(parts[parts.indexOf(name) + 1]) : undefined;
    };
    const set = amount(style.counterSet ?? "");
    const reset = resets ? amount(style.counterReset) : undefined;
    total += set ?? (amount(style.counterIncrement) ?? 0) + (reset ?? 0);
    return (set ?? reset) !== undefined;
  };
  if (settles(element, `::${side}`) || (side === "after" && settles(element, "::before"))) return total;
  for (let at: Element | null = element; at; at = parentOf(at)) {
    if ((at !== element && settles(at, "::before")) || settles(at)) break;
    for (let earlier = at.previousElementSibling; earlier; earlier = earlier.previousElementSibling) {
      if (settles(earlier, "::after", false) || settles(earlier, "::before", false) || settles(earlier)) return total;
    }
  }
  return total;
}

/**
 * The spoken text of a CSS `content` value, which is its alternative text if it has one. As in Chromium, a
 * counter is spoken only in alternative text. An icon font's private-use characters can't be spoken, and
 * are left out.
 */
export function generatedText(content: string, element: Element, side: string): { text: string; counts: boolean } {
  let text = "";
  let counts = false;
  let alternative = false;
  for (const [part, double, single, source, name = ""] of content.matchAll(PART)) {
    if (part === "/") [text, alternative] = ["", true];
    else if (source === "attr") text += element.getAttribute(name) ?? "";
    else if (!source) text += unescape(double ?? single ?? "");
    else if (alternative) [text, counts] = [text + counterAt(name, element, side), true];
  }
  text = text.replace(/\p{Co}/gu, "");
  return { text: alternative && text ? ` ${text} ` : text, counts };
}
