import type { HiddenNode } from "../../../src/protocol/node.ts";
import { has, identifierOf } from "./aria.ts";
import { type ElementBox, isElementBox, collapseSpace, walk } from "./box.ts";
import type { BoxTree } from "./boxes.ts";
import { showsChild, undrawnTags } from "./classify.ts";
import { describe } from "./describe.ts";
import { describeTag, flatChildren, isElement, isText } from "./flat-tree.ts";
import { contentOf, nameSourceOf, unrenderedBox, type PageLookup } from "./names.ts";
import { controlRoles, hasOwnName, namedFromContent, wrapperRoles } from "./roles.ts";

const MOST_NODES = 2000;
/** The most nodes listed under one hidden element, so that one huge hidden list can't crowd out the rest. */
const MOST_PER_CAUSE = 500;

function causeOf(box: ElementBox): string | undefined {
  const tag = (): string => describeTag(box.node);
  if (box.style.display === "none") {
    if (box.tag === "dialog" && !has(box, "open")) return `a closed ${tag()}`;
    if (has(box, "hidden")) return `the hidden attribute on ${tag()}`;
    return has(box, "popover") ? `a closed popover ${tag()}` : `display: none on ${tag()}`;
  }
  if (box.hidden) return `${has(box, "inert") || box.style.inert ? "inert" : "aria-hidden"} on ${tag()}`;
  if (!box.style.visible) return `visibility: hidden on ${tag()}`;
  if (box.style.skipsContent) return `content-visibility: hidden on ${tag()}`;
  return box.tag === "details" && box.hidesChildren ? `a closed ${tag()}` : undefined;
}

/**
 * The elements that the page has but keeps out of the interface, each with what hides it. They are used
 * only to explain a miss.
 */
export function findHidden(tree: BoxTree, lookup: PageLookup): HiddenNode[] {
  const found: HiddenNode[] = [];
  let room = 0;

  function list(box: ElementBox, hiddenBy: string, children = flatChildren(box.node)): void {
    const direct = children.some((child) => isText(child) && collapseSpace(child.data));
    const phrases = direct && children.every((child) => !isElement(child) || !child.firstElementChild);
    const label = collapseSpace(
      children.map((child) => (isText(child) || (phrases && isElement(child)) ? child.textContent : "")).join(""),
    );
    if (label && !box.textConsumed && room-- > 0) found.push({ role: "text", label, traits: ["staticText"], hiddenBy });
    for (const child of children) if (isElement(child) && room > 0) visit(child, box, hiddenBy);
  }

  function visit(element: Element, parent: ElementBox | undefined, hiddenBy: string): void {
    const box = unrenderedBox(element, parent);
    if (undrawnTags.has(box.tag) || (box.tag === "input" && (element as HTMLInputElement).type === "hidden")) return;
    box.label = box.tag === "label" ? box : parent?.label;
    box.textConsumed =
      !!parent?.textConsumed ||
      !!box.label ||
      controlRoles.has(box.role) ||
      (namedFromContent.has(box.role) && box.role !== "row");
    const meaningful = !wrapperRoles.has(box.role) && box.role !== "paragraph" && box.role !== "row";
    if ((meaningful || identifierOf(box) || hasOwnName(box)) && room-- > 0)
      found.push({ ...describe(box, lookup), hiddenBy });
    list(box, hiddenBy);
  }

  walk(tree.root, (box) => {
    if (found.length >= MOST_NODES) return "stop";
    if (!isElementBox(box) || undrawnTags.has(box.tag)) return "skip";
    const cause = causeOf(box);
    const name = !cause && box.textConsumed && hasOwnName(box) && box.described?.label;
    const shown = name && contentOf(box, lookup);
    if (shown && shown !== name) {
      const hiddenBy = `the ${nameSourceOf(box, lookup)} of ${describeTag(box.node)}, which names it ${JSON.stringify(name)}`;
      found.push({ ...box.described, role: box.role, label: shown, hiddenBy });
    }
    if (!cause) return undefined;
    room = Math.min(MOST_PER_CAUSE, MOST_NODES - found.length);
    if (box.hidden || !box.style.visible) {
      visit(box.node, box.parent, cause);
      return "skip";
    }
    list(
      box,
      cause,
      flatChildren(box.node).filter((child) => !showsChild(box, child)),
    );
    return undefined;
  });
  return found;
}
