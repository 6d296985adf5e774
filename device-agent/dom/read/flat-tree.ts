// The flat tree is the page as it is drawn: a shadow root in place of its host's children, and
// slotted nodes under their slot. Nothing here uses globals or `instanceof`, which differ by window.
import { activeElementOf } from "./emulated.ts";

export function isElement(node: Node): node is Element {
  return node.nodeType === 1;
}

export function isText(node: Node): node is Text {
  return node.nodeType === 3;
}

/** The closed shadow roots that our hooks have seen. Assistive technology reads them like open ones. */
export const closedRoots = new WeakMap<Element, ShadowRoot>();

/** The elements that have a closed shadow root, or `ElementInternals`, that we can't reach. */
export const unreadHosts = new WeakSet<Element>();

/** An element's shadow root, open or closed. */
export function shadowRootOf(element: Element): ShadowRoot | undefined {
  return element.shadowRoot ?? closedRoots.get(element);
}

/** The host, when `node` is a shadow root. */
export function hostOf(node: Node): Element | undefined {
  return node.nodeType === 11 ? (node as ShadowRoot).host : undefined;
}

function isFrame(element: Element): element is HTMLIFrameElement {
  const tag = element.localName;
  return tag === "iframe" || tag === "frame" || tag === "object";
}

/** A frame's document, when the frame is of our origin. */
export function frameDocument(element: Element): Document | undefined {
  return (isFrame(element) && element.contentDocument) || undefined;
}

/** Whether a frame's content is out of reach: it is of another origin, or loads lazily and has yet to come into view. */
export function isUnreadFrame(frame: Element): boolean {
  const document = frameDocument(frame);
  if (!document) return true;
  const { loading, src, srcdoc } = frame as HTMLIFrameElement;
  return loading === "lazy" && document.URL === "about:blank" && (!!srcdoc || /^https?:/.test(src));
}

/**
 * A node's real parent, child or sibling. Stencil, which Ionic uses, imitates slots by overriding these
 * properties on a component and on the nodes put in it. A form's fields override them by name. The
 * browser's own getter is then borrowed from the document.
 */
export function nativeLink(
  node: Node,
  key: "firstChild" | "nextSibling" | "previousSibling" | "parentNode",
): Node | null {
  const overridden = Object.hasOwn(node, key) || (key === "firstChild" && isElement(node) && tagOf(node).includes("-"));
  return overridden
    ? (Reflect.get(Object.getPrototypeOf(node.ownerDocument ?? node) as object, key, node) as Node | null)
    : node[key];
}

/** The parent element. `parentElement` itself can be overridden: see `nativeLink`. */
export function parentOf(node: Node): Element | null {
  const parent = nativeLink(node, "parentNode");
  return parent && isElement(parent) ? parent : null;
}

/** The tag name in lower case. A form's `localName` is an element if the form has a field of that name. */
export function tagOf({ localName }: Element): string {
  return typeof localName === "string" ? localName.toLowerCase() : "form";
}

export function childElements(parent: Node): Element[] {
  const children: Element[] = [];
  for (let child = nativeLink(parent, "firstChild"); child; child = nativeLink(child, "nextSibling")) {
    if (isElement(child)) children.push(child);
  }
  return children;
}

/**
 * The first child with this tag, among the first `within` children. A caption or title comes early, so a
 * long list of rows is not searched for one.
 */
export function childNamed(element: Element, tag: string, within = 20): Element | undefined {
  for (let child = element.firstElementChild; child && within-- > 0; child = child.nextElementSibling) {
    if (child.localName === tag) return child;
  }
  return undefined;
}

function slotOf(node: Node, shadow: ShadowRoot): Element | undefined {
  const slot = (node as Element).assignedSlot;
  // happy-dom has no `assignedSlot`, and browsers hide the slots of a closed root from it.
  if (slot !== undefined && shadow.mode === "open") return slot ?? undefined;
  return [...shadow.querySelectorAll("slot")].find((each) => each.assignedNodes().includes(node));
}

/** The parent in the flat tree, within one document. For a child that no slot takes, it is the shadow host. */
export function flatParent(node: Node): Element | undefined {
  const parent = nativeLink(node, "parentNode");
  if (!parent) return undefined;
  if (!isElement(parent)) return hostOf(parent);
  const shadow = shadowRootOf(parent);
  return (shadow && slotOf(node, shadow)) || parent;
}

/** The parent in the flat tree. The parent of a frame's `<html>` is the frame element. */
export function pageParent(node: Node): Element | undefined {
  const parent = node.parentNode;
  if (parent?.nodeType === 9) return (parent as Document).defaultView?.frameElement ?? undefined;
  return flatParent(node);
}

/** The children in the flat tree, within one document. */
export function flatChildren(element: Element): Node[] {
  if (element.localName === "slot") {
    const assigned = (element as HTMLSlotElement).assignedNodes?.();
    // happy-dom gives the same nodes to every slot of a name, where only the first takes them.
    if (assigned?.[0] && slotOf(assigned[0], element.getRootNode() as ShadowRoot) === element) return assigned;
  }
  const children: Node[] = [];
  for (
    let child = nativeLink(shadowRootOf(element) ?? element, "firstChild");
    child;
    child = nativeLink(child, "nextSibling")
  ) {
    children.push(child);
  }
  return children;
}

/** The nearest element at or above `node` for which `passes` is true, through shadow roots and frames. */
export function flatClosest(node: Node, passes: (element: Element) => unknown): Element | undefined {
  let element = isElement(node) ? node : pageParent(node);
  while (element && !passes(element)) element = pageParent(element);
  return element;
}

/** Whether `node` is `ancestor` or under it, through shadow roots and frames. */
export function flatContains(ancestor: Node, node: Node): boolean {
  return ancestor === node || flatClosest(node, (element) => element === ancestor) !== undefined;
}

/** The element that has the focus, through shadow roots and frames. It is `body` when none has. */
export function deepActiveElement(document: Document): Element | undefined {
  let active = document.activeElement;
  while (active) {
    const inner = activeElementOf(shadowRootOf(active) ?? frameDocument(active));
    if (!inner) return active;
    active = inner;
  }
  return undefined;
}

/** An element as a person would find it in the source: `<div id="menu">`. */
export function describeTag(element: Element): string {
  const name = ["data-testid", "id", "class", "role"].find((each) => element.getAttribute(each));
  // A long class list is cut between words: the runtime couldn't recognise a secret that was cut in two.
  const detail = name ? ` ${name}="${element.getAttribute(name)?.replace(/(?<=^.{60,})\s.*/s, "")}"` : "";
  return `<${element.localName}${detail}>`;
}
