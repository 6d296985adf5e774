// The HTML parser attaches a declarative shadow root with no call that we could hook, and a late agent has missed
// `attachShadow`. If such a root is closed, no script can read it. Its host is marked, so that no absence is proved there.
import { internalsOf, setOf } from "./aria.ts";
import { type ElementBox, hasWords, isElementBox, walk } from "./box.ts";
import type { BoxTree } from "./boxes.ts";
import { findInternals, isAttachedByUs, mayCloneClosedRoots } from "./early.ts";
import { privateShadowRoot } from "./emulated.ts";
import { closedRoots, flatChildren, flatParent, isElement, isText, shadowRootOf, unreadHosts } from "./flat-tree.ts";

const hostTags = setOf("article aside blockquote div footer h1 h2 h3 h4 h5 h6 header main nav p section span");

/** Whether an element with no children has a size that only content could give it. */
function isSizedByContent(element: Element, window: Window): boolean {
  const { width, height } = element.getBoundingClientRect();
  if (width === 0 || height === 0) return false;
  const style = window.getComputedStyle(element);
  const sum = (...lengths: string[]): number => lengths.reduce((total, length) => total + parseFloat(length), 0);
  const { offsetWidth, offsetHeight } = element as HTMLElement;
  const innerWidth =
    offsetWidth - sum(style.paddingLeft, style.paddingRight, style.borderLeftWidth, style.borderRightWidth);
  const innerHeight =
    offsetHeight - sum(style.paddingTop, style.paddingBottom, style.borderTopWidth, style.borderBottomWidth);
  if (!(innerWidth > 1 && innerHeight > 1) || (element as HTMLElement).isContentEditable) return false;
  const generates = (side: string): boolean => window.getComputedStyle(element, side).content !== "none";
  if (generates("::before") || generates("::after") || style.content !== "normal") return false;
  if (style.display === "inline") return true;

  // The computed style gives used pixels. Only the typed map says whether a length is `auto`, and Firefox has none.
  const map = element.computedStyleMap?.();
  const unset = (property: string): boolean => /^(auto|none|normal|0(px)?)$/.test(String(map?.get(property)));
  const parent = flatParent(element);
  const outer = parent && window.getComputedStyle(parent);
  if (!/^(inline-)?(block|flex|flow-root)$/.test(style.display) || /grid|contents|box/.test(outer?.display ?? ""))
    return false;
  if (!["aspect-ratio", "contain-intrinsic-height", "flex-grow", "flex-basis"].every(unset)) return false;
  // A flex row stretches the height of its items, and insets stretch a positioned element.
  if (outer?.display.endsWith("flex") && outer.flexDirection.startsWith("row"))
    return unset("width") && unset("min-width") && !/absolute|fixed/.test(style.position);
  const stretched =
    /absolute|fixed/.test(style.position) && ["top", "bottom"].every((side) => String(map?.get(side)) !== "auto");
  return !stretched && unset("height") && unset("min-height") && style.writingMode === "horizontal-tb";
}

/** Makes sure that an element is a shadow host. The app can observe this, so it is done only with good reason. */
function dropsChild(element: Element, window: Window): boolean {
  const probe = element.ownerDocument.createElement("span");
  probe.slot = "button-heist-probe";
  element.append(probe);
  const dropped = window.getComputedStyle(probe).display === "";
  probe.remove();
  return dropped;
}

function hasUnreadContent({ node, first }: ElementBox, window: Window): boolean {
  // Most elements draw a child of their own, and so can be passed over without asking the browser.
  if (first && isElementBox(first) && !first.hidden) return false;
  const children = flatChildren(node);
  const child = children.find(isElement);
  // A host's child that no slot takes is outside the flat tree, and so has no computed style.
  if (child) return window.getComputedStyle(child).display === "";
  return (
    !children.some((each) => isText(each) && hasWords(each.data)) &&
    isSizedByContent(node, window) &&
    dropsChild(node, window)
  );
}

/** How many times the test process has said that a document's HTML declares a closed shadow root. */
let declarations = 0;

/** From now on every suspect is probed, whatever it looks like. */
export function expectClosedRoots(): void {
  declarations++;
}

/** Whether the page is known to have such roots. Any element that it adds may then be a copy of one's host. */
export function expectsClosedRoots(): boolean {
  return declarations > 0 || mayCloneClosedRoots();
}

/** The elements that could have a closed shadow root that we didn't see attached. */
export class ClosedRootSearch {
  private readonly suspects = new Set<Element>();
  /** Suspects that had no content and no height. A closed root inside one may get its content later. */
  private readonly empty = new Set<Element>();
  private declarations = 0;

  constructor(private readonly emulated: boolean) {}

  /** Call for each element that the parser made, that was there before the reader, or that may be a copy of a host. */
  suspect(element: Element, tag: string): void {
    if (!tag.includes("-") && !hostTags.has(tag)) return;
    if (!this.emulated) return void this.suspects.add(element);
    const root = privateShadowRoot(element);
    if (root?.mode === "closed") closedRoots.set(element, root);
  }

  /** Has the next `examine` look again at the suspects that were empty, and have a height now. */
  reconsider(): void {
    for (const element of this.empty) {
      const isEmpty = element.isConnected && !element.firstChild;
      if (isEmpty && element.getBoundingClientRect().height === 0) continue;
      this.empty.delete(element);
      if (isEmpty) this.suspects.add(element);
    }
  }

  /** Examines each suspect when it is first drawn. The result is those that must be read again. */
  examine(tree: BoxTree): Element[] {
    if (this.declarations < declarations) {
      this.declarations = declarations;
      walk(tree.root, (box) => (isElementBox(box) ? this.suspect(box.node, box.tag) : undefined));
    }
    const found: Element[] = [];
    for (const element of this.suspects) {
      const box = tree.boxOf(element);
      const window = element.isConnected && element.ownerDocument.defaultView;
      if (window && (!box || box.hidden)) continue;
      this.suspects.delete(element);
      if (!window || !box || box.hidesChildren) continue;
      const [root, internals] = [shadowRootOf(element), internalsOf.get(element)];
      // Internals can give an element a role, a name and states, so those that we can't get are unread too.
      const hidesInternals = box.tag.includes("-") && !findInternals(element);
      const isHost = (): boolean =>
        expectsClosedRoots() ? dropsChild(element, window) : hasUnreadContent(box, window);
      if (hidesInternals || (!shadowRootOf(element) && isHost())) unreadHosts.add(element);
      else if (!expectsClosedRoots() && !element.firstChild && element.getBoundingClientRect().height === 0)
        this.empty.add(element);
      const learnt =
        root !== shadowRootOf(element) || (internals !== internalsOf.get(element) && !isAttachedByUs(element));
      if (learnt || unreadHosts.has(element)) found.push(element);
    }
    return found;
  }
}
