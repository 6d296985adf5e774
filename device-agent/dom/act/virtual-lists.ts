// Finds lists that render only the rows near the viewport, and measures them.
import { flatChildren, flatContains, flatParent, isElement, shadowRootOf } from "../read/flat-tree.ts";
import { styleOf } from "./elements.ts";
import { type Axis, isRootScroller, scrollerOf, scrolls, viewportOf } from "./scrollers.ts";

export interface VirtualList {
  readonly scroller: Element;
  readonly axis: Axis;
  /** The element that is as long as all the rows would be. */
  readonly track: Element;
  /** Its ARIA says that there are more rows than it has. */
  readonly declared: boolean;
}

/** Where an element lies along an axis, in the scroller's content, so that scrolling doesn't change it. */
export interface Span {
  readonly element: Element;
  readonly start: number;
  readonly end: number;
}

type ScrollAxis = Pick<VirtualList, "scroller" | "axis">;

export function positionOf({ scroller, axis }: ScrollAxis): number {
  return axis === "y" ? scroller.scrollTop : scroller.scrollLeft;
}

export function screenOf({ scroller, axis }: ScrollAxis): number {
  return axis === "y" ? scroller.clientHeight : scroller.clientWidth;
}

export function spansOf(along: ScrollAxis, elements: readonly Element[]): Span[] {
  const down = along.axis === "y";
  const origin = viewportOf(along.scroller)[down ? "top" : "left"] - positionOf(along);
  const spans = elements.map((element) => {
    const overflow = down ? element.scrollHeight : element.scrollWidth;
    const style = element === along.scroller ? styleOf(element) : undefined;
    if (style) {
      const backwards = down ? style.flexDirection === "column-reverse" : style.direction === "rtl";
      const start = backwards ? screenOf(along) - overflow : 0;
      return { element, start, end: start + overflow };
    }
    const box = element.getBoundingClientRect();
    const start = (down ? box.top : box.left) - origin;
    const size = down ? box.height : box.width;
    const spills = overflow > size + screenOf(along) / 2 || size === 0;
    return { element, start, end: start + (spills && styleOf(element).overflow === "visible" ? overflow : size) };
  });
  return spans.filter((span) => span.end > span.start).sort((a, b) => a.start - b.start);
}

/** A wrapper with no box of its own only holds its children. */
function isBoxless(element: Element): boolean {
  return (
    !element.clientHeight &&
    !!element.firstElementChild &&
    !element.getBoundingClientRect().height &&
    styleOf(element).display !== "none" &&
    styleOf(element).overflow === "visible"
  );
}

function childrenOf(element: Element): Element[] {
  return flatChildren(element)
    .filter(isElement)
    .flatMap((child) => (isBoxless(child) || child.localName === "slot" ? childrenOf(child) : child));
}

/** Spacers and blank placeholders are not content. */
function hasContent(element: Element): boolean {
  return (
    !!shadowRootOf(element) ||
    /\S/.test(element.textContent) ||
    element.matches("img,[aria-label]") ||
    !!element.querySelector("img,svg,input,button,slot,canvas,[aria-label]")
  );
}

function contentOf(along: ScrollAxis, element: Element): Span[] {
  const children = childrenOf(element).filter(
    (child) => hasContent(child) && !/sticky|fixed/.test(styleOf(child).position),
  );
  return spansOf(along, children);
}

/** The rendered rows, in order: found by going down through whatever holds most of the content. */
export function rowsOf(along: ScrollAxis, track: Element): Span[] {
  const spans = contentOf(along, track);
  const total = spans.reduce((sum, span) => sum + span.end - span.start, 0);
  const holder = spans.find((span) => span.end - span.start > total * 0.6 && !span.element.matches(ROW));
  return holder ? rowsOf(along, holder.element) : spans;
}

const ROW = "li,tr,[role=row],[role=listitem],[role=option],[role=treeitem],[aria-posinset],[data-index]";

/** The longest stretch of `whole` with none of `parts` on it. */
export function largestGap(whole: Span, parts: readonly Span[]): number {
  let reached = whole.start;
  let gap = 0;
  for (const { start, end } of parts) {
    gap = Math.max(gap, start - reached);
    reached = Math.max(reached, end);
  }
  return Math.max(gap, whole.end - reached);
}

function declaresMore(rows: readonly Span[]): boolean {
  const row = rows.at(-1)?.element;
  const sized = row?.matches("[aria-setsize]") ? row : row?.querySelector("[aria-setsize]");
  const grid = row?.closest("[aria-rowcount]");
  const size = Number(sized?.getAttribute("aria-setsize") ?? grid?.getAttribute("aria-rowcount"));
  const rendered = sized || !grid ? rows.length : grid.querySelectorAll("tr,[role=row]").length;
  return size < 0 || size > rendered || (!sized && !!row?.closest("[role=feed]"));
}

/** A virtualiser sets the length of its track in an inline style, which tells it from a sidebar that CSS stretches. */
function isSizedByScript(track: Element, rows: readonly Span[], axis: Axis): boolean {
  const length = axis === "y" ? /height|padding|margin|translate|basis/ : /width|padding|margin|translate|basis/;
  const row = rows[0]?.element as Element;
  const rowParent = flatParent(row) as Element;
  const spacers = [...childrenOf(track), ...childrenOf(rowParent)].filter((child) => !hasContent(child));
  const sized = [track, rowParent, ...spacers, ...spacers.flatMap(childrenOf)];
  return (
    sized.some((element) => length.test(element.getAttribute("style") ?? "")) || styleOf(row).position === "absolute"
  );
}

function tracksIn(along: ScrollAxis, whole: Span, suspects: ReadonlySet<Element>, found: VirtualList[]): void {
  const screen = screenOf(along);
  const { element: track } = whole;
  // No virtualiser renders this many, and measuring them would be slow.
  if (track.childElementCount > 500) return;
  const parts = contentOf(along, track);
  const before = found.length;
  for (const part of parts) {
    const long = part.end - part.start > screen && suspects.has(part.element);
    if (long && !scrolls(part.element, along.axis)) tracksIn(along, part, suspects, found);
  }
  if (found.length > before || largestGap(whole, parts) < Math.min(screen / 4, 100)) return;
  const rows = rowsOf(along, track);
  const alike = rows.filter((row) => row.element.localName === rows[rows.length >> 1]?.element.localName);
  if (rows.length === 0 || alike.length < rows.length * 0.8) return;
  const declared = declaresMore(rows);
  const stacked = new Set(rows.map((row) => row.start)).size > 1;
  if (declared || (stacked && isSizedByScript(track, rows, along.axis))) found.push({ ...along, track, declared });
}

/**
 * For when a list can't be scrolled to find out. A short list in a box with a minimum height leaves room too, but a
 * virtualiser would have filled the screen before it left any.
 */
export function isOnlyPadded(list: VirtualList): boolean {
  const { start = 0, end = 0 } = spansOf(list, [list.track])[0] ?? {};
  const rows = rowsOf(list, list.track);
  const filled = (rows.at(-1)?.end ?? 0) - (rows[0]?.start ?? 0);
  return !list.declared && filled < screenOf(list) / 2 && end - start <= 3 * screenOf(list);
}

/** An open overlay often locks the scrolling of the page. With `isLocked`, the page counts as a scroller all the same. */
export function findVirtualLists(roots: readonly (Document | ShadowRoot)[], isLocked = false): VirtualList[] {
  const found: VirtualList[] = [];
  // Only what holds an inline style or a declared size can hold such a list, so the rest is never measured.
  const suspects = new Set<Element>();
  for (const root of roots) {
    for (const element of root.querySelectorAll("[style],[aria-setsize],[aria-rowcount]")) {
      let at = element.firstElementChild || shadowRootOf(element) ? element : flatParent(element);
      for (; at && !suspects.has(at); at = flatParent(at)) suspects.add(at);
    }
  }
  for (const scroller of suspects) {
    const before = found.length;
    for (const axis of ["y", "x"] as const) {
      const isLockedPage = isLocked && axis === "y" && isRootScroller(scroller);
      if (found.length > before || !(isLockedPage || scrolls(scroller, axis))) continue;
      const along = { scroller, axis };
      const [whole] = spansOf(along, [scroller]);
      if (whole) tracksIn(along, whole, suspects, found);
    }
  }
  // A feed leaves no room for the rows to come, and loads them when its end is reached.
  const rowParents = roots.flatMap((root) =>
    [
      ...root.querySelectorAll("[aria-setsize]:first-of-type,[role=feed]>:first-child"),
      ...[...root.querySelectorAll("[aria-rowcount]")].flatMap((grid) =>
        [...grid.querySelectorAll("tr,[role=row]")].slice(-1),
      ),
    ].map(flatParent),
  );
  for (const track of new Set(rowParents)) {
    if (!track || found.some((list) => flatContains(list.track, track) || flatContains(track, list.track))) continue;
    const scroller = scrollerOf(track, "y");
    // A partial list that scrolls with the window is most often paginated, and scrolling loads nothing.
    if (!scroller || (isRootScroller(scroller) && !track.closest("[role=feed]"))) continue;
    const along = { scroller, axis: "y" } as const;
    if (declaresMore(rowsOf(along, track))) found.push({ ...along, track, declared: true });
  }
  return found;
}
