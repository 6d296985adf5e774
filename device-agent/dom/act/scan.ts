import type { NodeId } from "../../../src/protocol/node.ts";
import type { Actor, RequestContext } from "../../core/platform.ts";
import { flatContains } from "../read/flat-tree.ts";
import { ArrowPass, undrawnListbox } from "./arrow-pass.ts";
import { hasLayout } from "./elements.ts";
import { nextFrame } from "./events.ts";
import { FeedPass, findFeeds } from "./feeds.ts";
import type { Stage } from "./stage.ts";
import { findVirtualLists } from "./virtual-lists.ts";
import { VirtualPass } from "./virtual-pass.ts";

const MAX_SCREENS = 5000;

/** One search through one list. */
export interface Pass {
  /** It has shown rows that it didn't have. */
  readonly proven: boolean;
  /** Some of it could not be seen. */
  readonly partial: boolean;
  /** Shows the next rows, and returns those that are new. Nothing means that the pass is over. */
  next(context: RequestContext): Promise<Element[] | undefined>;
  /** Puts the list back, and waits for it to show what it showed. */
  restore(): Promise<void> | void;
}

interface Searchable {
  readonly track: Element;
  /** Its ARIA says that there are more rows than it has. */
  readonly declared: boolean;
  start(): Pass;
}

/** Enough of a list's state to tell that it has other rows now. */
function stateOf({ track }: Searchable): string {
  return `${track.scrollHeight} ${track.lastElementChild?.textContent}`;
}

/** Goes through the lists of a page that may have more rows than they show, a screen at a time. */
export class Scanner {
  /** Tracks that scrolling has shown to be ordinary, with the state that they had. */
  private readonly ordinary = new WeakMap<Element, string>();
  private search: { lists: Searchable[]; pass?: Pass | undefined; screens: number; partial: boolean } | undefined;

  constructor(private readonly stage: Stage) {}

  async next(scopes: readonly NodeId[] | undefined, context: RequestContext): ReturnType<Actor["scan"]> {
    const { stage } = this;
    context.flush();
    const search = (this.search ??= { lists: this.listsIn(scopes), screens: 0, partial: false });
    for (let list = search.lists[0]; list; list = search.lists[0]) {
      if (++search.screens > MAX_SCREENS) return { type: "scanned", rows: [], end: "bounded" };
      stage.scrolling = true;
      const pass = (search.pass ??= list.start());
      const rows = await pass.next(context);
      context.flush();
      if (rows) return { type: "scanned", rows: rows.flatMap((row) => stage.reader.idsWithin(row)) };
      if (!context.live()) return { type: "scanned", rows: [], end: "bounded" };
      search.partial ||= pass.partial;
      if (!pass.proven && !pass.partial && !list.declared) this.ordinary.set(list.track, stateOf(list));
      await pass.restore();
      context.flush();
      search.pass = undefined;
      search.lists.shift();
    }
    // Every list is back in its place, so no `endScan` need follow.
    await this.end(false);
    return { type: "scanned", rows: [], end: search.partial ? "bounded" : "complete" };
  }

  async end(restore: boolean): Promise<void> {
    const { search, stage } = this;
    this.search = undefined;
    if (!search?.screens) return;
    if (restore) await search.pass?.restore();
    // The browser's own scroll events must not fall into the next action.
    await nextFrame(stage.window);
    if (!this.search) stage.scrolling = false;
  }

  private listsIn(scopes: readonly NodeId[] | undefined): Searchable[] {
    const { stage } = this;
    const { reader, window } = stage;
    if (!hasLayout(window)) return [];
    const places = scopes?.flatMap((id) => reader.elementOf(id) ?? []);
    const wanted = (track: Element): boolean =>
      reader.isExposed(track) &&
      (places?.some((place) => flatContains(place, track) || flatContains(track, place)) ?? true);
    const roots = reader.roots();
    const virtual = findVirtualLists(roots).filter(({ track }) => wanted(track));
    const feeds = findFeeds(roots, wanted).filter(
      (feed) => !virtual.some(({ scroller }) => scroller === feed.scroller),
    );
    const lists: Searchable[] = [
      ...virtual.map((list) => ({ ...list, start: () => new VirtualPass(stage, list) })),
      ...feeds.map((list) => ({ ...list, start: () => new FeedPass(stage, list) })),
    ];
    const listbox = undrawnListbox(stage);
    if (listbox && wanted(listbox))
      lists.unshift({ track: listbox, declared: true, start: () => new ArrowPass(stage) });
    return lists.filter((list) => this.ordinary.get(list.track) !== stateOf(list));
  }
}
