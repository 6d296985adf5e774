import { clock } from "../../../src/clock/real.ts";
import type { Actor, RequestContext, ScanRequest } from "../../core/platform.ts";
import { ownMode } from "../read/exposure.ts";
import type { NativeReader } from "../read/reader.ts";
import type { View } from "../read/view.ts";
import type { NativeWork } from "../work/index.ts";
import { canScroll, type ScrollTarget, outOfSight } from "./scroll.ts";
import { ListSearch } from "./search.ts";

/**
 * The most time to wait after scrolling a list back. That request has no deadline, and must not hang on a request
 * that a row began.
 */
const RESTORE_MS = 2000;

/**
 * Scrolls to reveal an element or to search lists. What this scrolling changes is never counted as a step's
 * outcome.
 */
export class Scroller {
  private readonly searches = new Map<View, ListSearch>();
  private moving = 0;

  constructor(
    private readonly reader: NativeReader,
    private readonly work: NativeWork,
    private readonly flush: () => void,
  ) {}

  get active(): boolean {
    return this.moving > 0;
  }

  /** Brings a view into sight. Returns the scroll view that won't allow it, if any. */
  async reveal(view: View, context: RequestContext): Promise<View | undefined> {
    const hiding = outOfSight(view);
    const locked = hiding.find(({ scroller }) => !canScroll(scroller));
    if (locked) return locked.scroller;
    for (const { scroller } of hiding) {
      // Moving an inner scroll view changes where the outer one has to go.
      const move = outOfSight(view).find((each) => each.scroller === scroller);
      if (move) await this.move(move, context);
    }
    return undefined;
  }

  async move({ track, offset }: ScrollTarget, context: RequestContext): Promise<void> {
    if (track.moveTo(offset)) await this.arrive(() => context.live());
  }

  async scan(request: ScanRequest, context: RequestContext): ReturnType<Actor["scan"]> {
    const searches = this.listsIn(request).flatMap((view) => {
      if (view.list && !this.searches.has(view)) this.searches.set(view, new ListSearch(view, view.list));
      return this.searches.get(view) ?? [];
    });
    // Inner lists go first: moving the outer one would unmount them.
    const innermost = searches.sort((a, b) => b.view.path().length - a.view.path().length);
    const search = innermost.find((each) => !each.bounded && each.advance());
    if (!search) {
      return { type: "scanned", rows: [], end: searches.some((each) => each.bounded) ? "bounded" : "complete" };
    }
    await this.arrive(() => context.live());
    return { type: "scanned", rows: search.newRows() };
  }

  async endScan(restore: boolean): Promise<void> {
    const mounted = [...this.searches.values()].filter(({ view }) => this.reader.lists.has(view));
    this.searches.clear();
    if (!restore || mounted.filter((search) => search.restore()).length === 0) return;
    const until = clock.now() + RESTORE_MS;
    await this.arrive(() => clock.now() < until);
  }

  private listsIn({ scopes, obscured }: ScanRequest): View[] {
    const views = scopes?.flatMap((id) => this.reader.handleOf(id) ?? []);
    return [...this.reader.lists].filter((list) => {
      if (ownMode(list, list.mode) !== "open" || !(obscured || this.reader.projection.isUncovered(list))) return false;
      return views?.some((scope) => list.path().includes(scope) || scope.path().includes(list)) ?? true;
    });
  }

  /** Waits for the native side to scroll, and for the app to render what that brings into view. */
  private async arrive(live: () => boolean): Promise<void> {
    const { tracker } = this.work;
    this.moving++;
    try {
      tracker.enter({ step: tracker.step });
      this.work.expectNativeEvents();
      await this.work.settler.settled({ strictness: "outcome", withinMs: 0 }, live);
      this.flush();
    } finally {
      this.moving--;
    }
  }
}
