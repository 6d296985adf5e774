// Finds the elements that match the selectors of a plan's `css` checks. Those that the interface leaves out become
// nodes beside it, so that using `css` never changes what another target matches.
import { type NodeId, NONE, type TreeNode } from "../../../src/protocol/node.ts";
import { collapseSpace, contains, type ElementBox } from "./box.ts";
import type { BoxTree } from "./boxes.ts";
import { undrawnTags } from "./classify.ts";
import { describe } from "./describe.ts";
import { flatClosest, flatParent, hostOf, pageParent, tagOf } from "./flat-tree.ts";
import { contentOf, type PageLookup, unrenderedBox } from "./names.ts";
import { entriesWithin, isRun } from "./order.ts";
import type { Root } from "./sheets.ts";

/** An element with more children than this is a container, and its text is not its label. */
const MOST_TEXTS = 20;

export interface Match {
  readonly selectors: string[];
  /** For each selector, the element's place among that selector's matches. */
  readonly ranks: number[];
}

/** Nothing if the selector is not valid. jsdom may notice that only once the page has an element to test it on. */
function queryAll(roots: readonly Root[], selector: string): Element[][] | undefined {
  try {
    return roots.map((root) => Array.from(root.querySelectorAll(selector))).filter((list) => list.length > 0);
  } catch {
    return undefined;
  }
}

/** The element, preceded by the shadow hosts and frames that it is inside, outermost first. */
function hostPath(element: Element): Element[] {
  const root = element.getRootNode();
  const host = hostOf(root) ?? (root as Document).defaultView?.frameElement;
  return host ? [...hostPath(host), element] : [element];
}

function inPageOrder(a: Element, b: Element): number {
  const [left, right] = [hostPath(a), hostPath(b)];
  const depth = left.findIndex((element, index) => element !== right[index]);
  const [x, y] = [left[depth], right[depth]];
  if (!x || !y) return left.length - right.length;
  return x.compareDocumentPosition(y) & x.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
}

/** The box of the element, or of its nearest ancestor that has one. */
export function boxAround(element: Element, tree: BoxTree): ElementBox | undefined {
  return tree.boxOf(flatClosest(element, (each) => tree.boxOf(each)) ?? element);
}

/** Whether the browser draws the element. `aria-hidden` and `inert` don't stop it. */
function isRendered(element: Element, tree: BoxTree): boolean {
  // Apps hide a file input behind a button of their own, and `upload` still needs it.
  if (tagOf(element) === "input" && (element as HTMLInputElement).type === "file") return true;
  const box = boxAround(element, tree);
  if (!box || box.style.display === "none") return false;
  if (box.node === element) return box.style.visible;
  if (!box.hidden) return false;
  // The elements under `aria-hidden` have no boxes, so their styles have not been read.
  const window = element.ownerDocument.defaultView as Window;
  for (let at: Element | undefined = element; at && at !== box.node; at = flatParent(at)) {
    const { display, visibility } = window.getComputedStyle(at);
    if (undrawnTags.has(tagOf(at)) || display === "none" || (at === element && /hidden|collapse/.test(visibility)))
      return false;
    const parent = flatParent(at);
    const closed = parent && tagOf(parent) === "details" && !parent.hasAttribute("open");
    if (closed && tagOf(at) !== "summary") return false;
  }
  return true;
}

/** The rendered elements that match. A selector is tested in each document and shadow root on its own. */
export function findMatches(
  selectors: readonly string[],
  roots: readonly Root[],
  tree: BoxTree,
  onInvalid: (selector: string) => void,
): Map<Element, Match> {
  const matches = new Map<Element, Match>();
  for (const selector of selectors) {
    const lists = queryAll(roots, selector);
    if (!lists) onInvalid(selector);
    const found = (lists ?? []).flat().filter((element) => isRendered(element, tree));
    if (lists && lists.length > 1) found.sort(inPageOrder);
    found.forEach((element, rank) => {
      const match = matches.get(element) ?? { selectors: [], ranks: [] };
      matches.set(element, match);
      match.selectors.push(selector);
      match.ranks.push(rank);
    });
  }
  return matches;
}

/** The node for a match that the interface leaves out. `idOf` gives the id of any element that is a node. */
export function cssOnlyNode(
  element: Element,
  tree: BoxTree,
  lookup: PageLookup,
  idOf: (element: Element) => NodeId | undefined,
): TreeNode {
  const built = tree.boxOf(element);
  const box = built ?? unrenderedBox(element);
  const above = pageParent(element);
  const parent = above && flatClosest(above, idOf);
  // A run of text that only begins in this element is not inside it.
  const inside = built ? entriesWithin(built).filter((entry) => !isRun(entry) || contains(built, entry.container)) : [];
  const onlyText = inside.length <= MOST_TEXTS && inside.every(isRun);
  const shown = built && !built.hidden;
  const label = onlyText && (shown ? contentOf(built, lookup) : collapseSpace(element.textContent));
  const { value, hint, identifier, traits, url, placeholder, secret } = describe(box, lookup, { text: "" });
  const optional = { label, value, hint, identifier, traits, url, placeholder, secret };
  return {
    id: idOf(element) ?? NONE,
    parent: (parent && idOf(parent)) || NONE,
    after: NONE,
    role: "generic",
    cssOnly: true,
    ...Object.fromEntries(Object.entries(optional).filter(([, each]) => each)),
    ...(inside.length > 0 && { holds: inside.map(({ id }) => id) }),
  };
}
