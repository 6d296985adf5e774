import type { Actor, RequestContext, ScanRequest } from "../../core/platform.ts";
import { flatContains } from "../read/flat-tree.ts";
import { ArrowSearch, undrawnListbox } from "./arrow-search.ts";
import { hasLayout } from "./elements.ts";
import { nextFrame } from "./events.ts";
import { FeedSearch, findFeeds } from "./feeds.ts";
import type { ActorState } from "./actor-state.ts";
import type { ListSearch } from "./list-search.ts";
import { isRootScroller } from "./scrollers.ts";
import { findVirtualLists, type VirtualList } from "./virtual-lists.ts";
import { VirtualSearch } from "./virtual-search.ts";

const MAX_SCREENS = 5000;

interface Searchable {
  readonly track: Element;
  /** Its ARIA says that there are more rows than it has. */
  readonly declared: boolean;
  start(): ListSearch;
}

/** A text that changes when a list's rows change. */
function fingerprintOf({ track }: Searchable): string {
  return `${track.scrollHeight} ${track.lastElementChild?.textContent}`;
}

/** Goes through the lists of a page that may have more rows than they show, a screen at a time. */
export class Scanner {
  /** Lists that a search found not to be virtualised, with their fingerprint then. They aren't searched again until it changes. */
  private readonly ordinary = new WeakMap<Element, string>();
  private search:
    | { lists: Searchable[]; current?: ListSearch | undefined; screens: number; incomplete: boolean }
    | undefined;

  /** The targets of the scroll events since the last action began. */
  private scrolled = new WeakSet<EventTarget>();

  constructor(private readonly state: ActorState) {
    state.hooks.listen(state.window, "scroll", ({ target }) => target && this.scrolled.add(target));
  }

  /** Call as an action begins. */
  forgetScrolling(): void {
    this.scrolled = new WeakSet();
  }

  async next(request: ScanRequest, context: RequestContext): ReturnType<Actor["scan"]> {
    const { state } = this;
    if (!this.search) state.reader.lookForUnread();
    context.flush();
    const search = (this.search ??= { lists: this.listsIn(request), screens: 0, incomplete: false });
    for (let list = search.lists[0]; list; list = search.lists[0]) {
      if (++search.screens > MAX_SCREENS) return { type: "scanned", rows: [], end: "bounded" };
      state.scrolling = true;
      const current = (search.current ??= list.start());
      const rows = await current.next(context);
      context.flush();
      if (rows) return { type: "scanned", rows: rows.flatMap((row) => state.reader.idsWithin(row)) };
      if (!context.live()) return { type: "scanned", rows: [], end: "bounded" };
      search.incomplete ||= current.incomplete;
      if (!current.showedNewRows && !current.incomplete && !list.declared)
        this.ordinary.set(list.track, fingerprintOf(list));
      await current.restore();
      context.flush();
      search.current = undefined;
      search.lists.shift();
    }
    // Every list is back in its place, so no `endScan` need follow.
    await this.end(false);
    return { type: "scanned", rows: [], end: search.incomplete ? "bounded" : "complete" };
  }

  async end(restore: boolean): Promise<void> {
    const { search, state } = this;
    this.search = undefined;
    if (!search?.screens) return;
    if (restore) await search.current?.restore();
    // The browser fires scroll events with the next frame, and they must not be counted as the next action's doing.
    await nextFrame(state.window);
    if (!this.search) state.scrolling = false;
  }

  /** The scroll events of frames and shadow roots don't reach the window. */
  private mayHaveScrolled(scroller: Element): boolean {
    const { document } = this.state.window;
    return scroller.getRootNode() !== document || this.scrolled.has(isRootScroller(scroller) ? document : scroller);
  }

  private listsIn({ scopes, obscured, onlyScrolled }: ScanRequest): Searchable[] {
    const { state } = this;
    const { reader, window } = state;
    if (!hasLayout(window)) return [];
    const places = scopes?.flatMap((id) => reader.elementOf(id) ?? []);
    const isInScope = (track: Element): boolean =>
      places?.some((place) => flatContains(place, track) || flatContains(track, place)) ?? true;
    const wanted = (track: Element): boolean => reader.isExposed(track) && isInScope(track);
    const isWantedBehind = (track: Element): boolean => !!obscured && reader.isObscured(track) && isInScope(track);
    const roots = reader.roots();
    const virtual = findVirtualLists(roots, obscured).filter(({ track }) => wanted(track) || isWantedBehind(track));
    const searchable = (list: VirtualList): Searchable => ({ ...list, start: () => new VirtualSearch(state, list) });
    if (onlyScrolled) return virtual.filter(({ scroller }) => this.mayHaveScrolled(scroller)).map(searchable);
    const feeds = findFeeds(roots, wanted).filter(
      (feed) => !virtual.some(({ scroller }) => scroller === feed.scroller),
    );
    const lists: Searchable[] = [
      ...virtual.map(searchable),
      ...feeds.map((list) => ({ ...list, start: () => new FeedSearch(state, list) })),
    ];
    const listbox = undrawnListbox(state);
    if (listbox && wanted(listbox))
      lists.unshift({ track: listbox, declared: true, start: () => new ArrowSearch(state) });
    return lists.filter((list) => this.ordinary.get(list.track) !== fingerprintOf(list));
  }
}
