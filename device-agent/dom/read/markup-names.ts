import type { HiddenNode } from "../../../src/protocol/node.ts";
import { type Box, type ElementBox, isElementBox } from "./box.ts";
import type { BoxTree } from "./boxes.ts";
import { describeTag, tagOf } from "./flat-tree.ts";

const MOST_ELEMENTS = 2000;
const MOST_SELECTORS = 20;
const NAMING_ATTRIBUTE = /^(id|name|title|alt|aria-label|icon|data-[\w-]+)$/;
const LETTER = /\p{L}/u;

function selectorsOf(element: Element): string[] {
  const selectors = element.getAttributeNames().flatMap((name) => {
    const value = element.getAttribute(name) ?? "";
    if (name === "class") return value.split(/\s+/).flatMap((each) => (/^[a-z_][\w-]*$/i.test(each) ? `.${each}` : []));
    // Anything longer or stranger than a few words is data, and not a name.
    const isName = NAMING_ATTRIBUTE.test(name) && /^[\p{L}\p{N} _.:-]{2,60}$/u.test(value);
    return isName ? `[${name}="${value}"]` : [];
  });
  return selectors.slice(0, MOST_SELECTORS);
}

/**
 * The rendered elements that have no words for assistive technology, such as icons, each with the selectors that its
 * classes and attributes give. The runtime looks in them for a name that it didn't find in the interface.
 */
export function findMarkupNames(tree: BoxTree): HiddenNode[] {
  const found: HiddenNode[] = [];
  /** Lists the wordless elements at or under a box. The result is whether the box has words. */
  function visit(box: Box): boolean {
    if (!isElementBox(box)) return LETTER.test(box.text);
    if (box.style.display === "none" || !box.style.visible) return false;
    // The icon in a control that has a name adds nothing.
    const named = LETTER.test(box.described?.label ?? "");
    let hasWords = named;
    if (!(named && box.textConsumed))
      for (let child = box.first; child; child = child.next) hasWords = visit(child) || hasWords;
    if (!hasWords) list(box);
    return hasWords;
  }
  function list({ node }: ElementBox): void {
    const selectors = found.length < MOST_ELEMENTS && !/^(html|body)$/.test(tagOf(node)) ? selectorsOf(node) : [];
    if (selectors.length > 0) found.push({ role: "generic", cssOnly: true, selectors, hiddenBy: describeTag(node) });
  }
  for (let child = tree.root.first; child; child = child.next) visit(child);
  return found;
}
