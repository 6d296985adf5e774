// Infinite lists. They declare no size and load more rows when their end comes into view, so only scrolling there finds them.
import { Hooks } from "../../core/hooks.ts";
import { isBeforeApp } from "../work/watched-document.ts";
import { OURS } from "../../../src/clock/real.ts";
import type { RequestContext } from "../../core/platform.ts";
import { childElements, flatParent } from "../read/flat-tree.ts";
import { ancestryOf, type View, viewOf } from "./elements.ts";
import { nextFrame } from "./events.ts";
import type { ListSearch } from "./list-search.ts";
import { jumpTo, scrollerOf } from "./scrollers.ts";
import type { ActorState } from "./actor-state.ts";
import { screenOf, spansOf, type VirtualList } from "./virtual-lists.ts";

/** How long the next rows may take while the app has work open. */
export const LOADING_MS = 3000;

/** For each window that was watched from its start, the elements that have scroll listeners, and whether the app uses an IntersectionObserver. */
const scrollListeners = new WeakMap<Window, { listens: WeakSet<object>; observes: boolean }>();

/** Call before the app runs, so that a list that nobody watches needn't be scrolled. The result undoes it. */
export function watchScrollListeners(window: View): () => void {
  const hooks = new Hooks();
  if (isBeforeApp(window)) {
    const known = { listens: new WeakSet(), observes: false };
    scrollListeners.set(window, known);
    hooks.after(window.EventTarget.prototype, "addEventListener", (target, [type, listener]) => {
      if (/^scroll(end)?$/.test(type) && !(OURS in Object(listener))) known.listens.add(target ?? window);
    });
    hooks.after(window.IntersectionObserver?.prototype, "observe", () => (known.observes = true));
    hooks.onUndo(() => scrollListeners.delete(window));
  }
  return () => hooks.undo();
}

/** Whether the app may learn that a scroller has moved. */
function isWatched(scroller: Element): boolean {
  const view = viewOf(scroller);
  const known = scrollListeners.get(view);
  const path = [...ancestryOf(scroller), scroller.getRootNode() as Document, view.document, view];
  const listens = (stop: (typeof path)[number]): unknown =>
    known?.listens.has(stop) || (stop as Window).onscroll || (stop as Window).onscrollend;
  return !known || known.observes || path.some(listens);
}

/** Whether a row is like the two before it, and no part of running text or of a form. */
function isRow(row: Element): boolean {
  const before = [row.previousElementSibling, row.previousElementSibling?.previousElementSibling];
  return before.every((each) => each?.localName === row.localName) && !row.matches("p,td,th,br,option,input,svg *");
}

/** The distance from the top of the first row to the bottom of the last. The rows' parent may be stretched beyond them. */
function lengthOf({ firstElementChild, lastElementChild }: Element): number {
  // What comes last may be a marker with no box.
  const ends = [lastElementChild, lastElementChild?.previousElementSibling];
  const bottom = Math.max(...ends.map((row) => row?.getBoundingClientRect().bottom || -Infinity));
  return bottom - (firstElementChild?.getBoundingClientRect().top ?? 0);
}

/** Finds the candidates for an infinite list: in each scroller, the longest run of elements with the same tag. */
export function findFeeds(
  roots: readonly (Document | ShadowRoot)[],
  wanted: (track: Element) => boolean,
): VirtualList[] {
  const feeds = new Map<Element, VirtualList>();
  for (const row of roots.flatMap((root) => [...root.querySelectorAll(":nth-child(4)")])) {
    const track = isRow(row) && flatParent(row);
    const length = track ? lengthOf(track) : 0;
    const scroller = track && length > 100 && wanted(track) && scrollerOf(track, "y");
    if (!scroller || length < scroller.clientHeight / 2 || !isWatched(scroller)) continue;
    const longest = feeds.get(scroller)?.track;
    if (!longest || length > lengthOf(longest)) feeds.set(scroller, { scroller, track, axis: "y", declared: false });
  }
  return [...feeds.values()];
}

/** Scrolls to a list's end, and says whether that made it grow. It returns undefined if the app is still loading. */
export async function loadMore(
  { window }: ActorState,
  context: RequestContext,
  list: VirtualList,
  grew: () => boolean,
): Promise<boolean | undefined> {
  const { scroller, track } = list;
  // From here on, only what the app starts in answer to us is waited for.
  context.scrolled();
  // An observer must see the new rows push the end off the screen, or it would not report it again.
  const grown = (): Promise<true> => nextFrame(window).then(() => true);
  // An observer watches the list's end, and a scroll handler the scroller's. A long footer can lie between the two.
  const end = spansOf(list, [track])[0]?.end ?? 0;
  for (const position of [end - screenOf(list) / 2, scroller.scrollHeight]) {
    const before = scroller.scrollTop;
    jumpTo(scroller, "y", position);
    if (position < scroller.scrollHeight || scroller.scrollTop !== before) await nextFrame(window);
    if (grew()) return grown();
  }
  for (const strictness of ["outcome", "exhaustive"] as const) {
    const quiet = await context.quiet(strictness, LOADING_MS);
    if (grew()) return grown();
    if (!quiet) return undefined;
  }
  return false;
}

/** Asks a list for more until it gives none. */
export class FeedSearch implements ListSearch {
  showedNewRows = false;
  incomplete = false;
  private readonly origin: number;
  /** The next rows may join the track, or come as a group of their own beside it. */
  private readonly holders: Element[];
  private known: { rows: Element[]; all: Set<Element>; length: number };

  constructor(
    private readonly state: ActorState,
    private readonly list: VirtualList,
  ) {
    const ancestry = ancestryOf(list.track);
    this.origin = list.scroller.scrollTop;
    this.holders = ancestry.slice(0, Math.min(3, ancestry.indexOf(list.scroller) + 1));
    this.known = this.look();
  }

  async next(context: RequestContext): Promise<Element[] | undefined> {
    const { list } = this;
    const growth = (): number => list.scroller.scrollHeight - this.known.length;
    // A single short row may be only a loading indicator, so it doesn't count as growth.
    const grew = await loadMore(this.state, context, list, () => growth() > 100 && this.fresh().length > 1);
    const fresh = this.fresh();
    this.incomplete ||= grew === undefined || !list.track.isConnected;
    if (this.incomplete || fresh.length === 0 || growth() <= 0) return undefined;
    this.showedNewRows = true;
    this.known = this.look();
    return fresh;
  }

  restore(): void {
    jumpTo(this.list.scroller, "y", this.origin);
  }

  private look(): FeedSearch["known"] {
    const { track, scroller } = this.list;
    return {
      rows: childElements(track),
      all: new Set(this.holders.flatMap(childElements)),
      length: scroller.scrollHeight,
    };
  }

  private fresh(): Element[] {
    const { rows, all } = this.known;
    // If the app has rendered every row again, the new ones can only be told by their position.
    if (!rows[0]?.isConnected) return childElements(this.list.track).slice(rows.length);
    return this.holders.flatMap(childElements).filter((row) => !all.has(row));
  }
}
