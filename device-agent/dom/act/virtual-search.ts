import { clock } from "../../../src/clock/real.ts";
import type { RequestContext } from "../../core/platform.ts";
import { nextFrame, pause } from "./events.ts";
import { LOADING_MS, loadMore } from "./feeds.ts";
import type { ListSearch } from "./list-search.ts";
import { jumpTo, scrolls } from "./scrollers.ts";
import type { ActorState } from "./actor-state.ts";
import { largestGap, positionOf, rowsOf, screenOf, type Span, spansOf, type VirtualList } from "./virtual-lists.ts";

/** How long to wait for rows: where there must be more, where there may be, and at an end that may be only padding. */
const RENDER_WAIT_MS = { sure: 2000, unsure: 550, atEnd: 60 };

interface Row extends Span {
  readonly text: string;
  /** Its place in the list, where the library writes that down; else NaN. */
  readonly index: number;
}

/**
 * Searches one virtualised list: from where it stands to its end, then from its start back to there.
 * It moves only as far as rows have been seen, so a list that renders late loses none.
 */
export class VirtualSearch implements ListSearch {
  private readonly origin: { x: number; y: number };
  private readonly first: Row[];
  private readonly length: number;
  /** Where the rows that were on screen at first begin. */
  private readonly home: number;
  /** Its columns are virtualised too. */
  private readonly wide: boolean;
  /** The furthest row seen, with nothing unseen before it. */
  private last: Row | undefined;
  private wrapped = false;
  private done = false;
  private slowest = 0;
  showedNewRows = false;
  incomplete = false;

  constructor(
    private readonly state: ActorState,
    private readonly list: VirtualList,
  ) {
    const { scroller } = list;
    this.origin = { x: scroller.scrollLeft, y: scroller.scrollTop };
    this.first = this.rows();
    const track = this.track();
    this.length = track.end - track.start;
    // A focused row may be kept far from the rest.
    const middle = this.first[this.first.length >> 1];
    const run = this.first
      .map((row) => this.runFrom(this.first, row.start))
      .find((rows) => rows.includes(middle as Row));
    this.home = run?.[0]?.start ?? 0;
    this.last = run?.at(-1);

    const across = { scroller, axis: "x" } as const;
    const [width] = list.axis === "y" && scrolls(scroller, "x") ? spansOf(across, [scroller]) : [];
    const cells = this.first.filter((row) => row.start === middle?.start).map((row) => row.element);
    const parts = cells.length === 1 ? rowsOf(across, cells[0] as Element) : spansOf(across, cells);
    this.wide = !!width && parts.length > 2 && largestGap(width, parts) > scroller.clientWidth / 2;
  }

  async next(context: RequestContext): Promise<Element[] | undefined> {
    const { list } = this;
    if (!list.track.isConnected) {
      this.incomplete = true;
      return undefined;
    }
    if (this.wide && (await this.sweep())) return [];
    const screen = screenOf(list);

    while (!this.done && context.live()) {
      const track = this.track();
      const edge = (): number => this.refreshed()?.end ?? track.start;
      // At the end of a list with a known size, the last row says so.
      const left = this.last ? track.end - edge() : this.home - track.start;
      const feeds = list.declared && !this.wrapped && !this.isFinal();
      let fresh: Row[] = [];
      if (left > 2 || feeds) {
        jumpTo(list.scroller, list.axis, Math.max(this.last?.start ?? -Infinity, edge() - screen / 2));
        if (!this.last) {
          // A library that measures rows may correct a jump backwards.
          await nextFrame(this.state.window);
          jumpTo(list.scroller, list.axis, edge() - screen / 2);
        }
        const sure = left > screen / 2 && (this.showedNewRows || list.declared);
        const short = left <= screen / 2 && this.showedNewRows && !feeds;
        const waitMs = sure
          ? RENDER_WAIT_MS.sure
          : short
            ? RENDER_WAIT_MS.atEnd + this.slowest * 2
            : RENDER_WAIT_MS.unsure;
        const ready = (): boolean => {
          const rows = this.rows();
          fresh = this.byIndex(rows) ?? this.runFrom(rows, edge(), this.last ? screen / 2 : screen);
          const ahead = this.last ?? (fresh[0]?.start ?? Infinity) < this.home - 2;
          return !!ahead && fresh.length > 0 && !this.arePlaceholders(fresh);
        };
        let came = await this.until(context, waitMs, ready);
        if (!came && (feeds || sure)) {
          // The next rows may be behind a slow request or a long timer.
          const quiet = await context.quiet("exhaustive", LOADING_MS);
          came = ready();
          this.incomplete ||= !came && !quiet;
        }
        if (!came) fresh = [];
        if (!came && sure) this.incomplete = true;
      }
      if (fresh.length > 0) {
        const unseen = fresh.filter((row) => !this.wasFirst(row));
        this.showedNewRows ||= unseen.length > 0;
        this.last = fresh.at(-1);
        this.done = this.wrapped && fresh.some((row) => row.start >= this.home - this.drift() && this.wasFirst(row));
        return unseen.map((row) => row.element);
      }
      if (!this.wrapped && !list.declared && !this.incomplete && list.axis === "y") {
        // A list that is also a feed makes its track longer.
        const grew = await loadMore(this.state, context, list, () => this.track().end > track.end + 2);
        if (grew) continue;
        this.incomplete = grew === undefined;
      }
      this.done = this.wrapped;
      this.wrapped = true;
      this.last = undefined;
    }
    return undefined;
  }

  async restore(): Promise<void> {
    const { scroller, axis, track } = this.list;
    if (scroller.scrollLeft === this.origin.x && scroller.scrollTop === this.origin.y) return;
    for (const each of ["x", "y"] as const) jumpTo(scroller, each, this.origin[each]);
    const middle = Math.max(this.origin[axis] + screenOf(this.list) / 2, this.home);
    const near = screenOf(this.list) / 2;
    const covers = (): boolean => this.rows().some((row) => row.start <= middle + near && row.end >= middle - near);
    if (this.showedNewRows && track.isConnected)
      await this.until({ live: () => true }, RENDER_WAIT_MS.atEnd + this.slowest * 2, covers);
  }

  private track(): Span {
    return spansOf(this.list, [this.list.track])[0] ?? { element: this.list.track, start: 0, end: 0 };
  }

  private rows(): Row[] {
    return rowsOf(this.list, this.list.track).map((span) => ({
      ...span,
      text: span.element.textContent,
      index: parseInt(span.element.getAttribute("data-index") ?? span.element.getAttribute("aria-rowindex") ?? ""),
    }));
  }

  /** The rows that follow on from a position with no hole between them. */
  private runFrom(rows: readonly Row[], from: number, slack = screenOf(this.list) / 2): Row[] {
    let reached = from;
    return rows.filter((row) => {
      if ((row.start + row.end) / 2 < from || row.start > reached + slack) return false;
      reached = Math.max(reached, row.end);
      return true;
    });
  }

  /** The next rows by their index, which is more reliable than their position. If none is rendered, it scrolls to where they should be. */
  private byIndex(rows: readonly Row[]): Row[] | undefined {
    const { last, list } = this;
    const numbered = (some: readonly Row[]): boolean =>
      some.length > 1 && new Set(some.map((row) => row.index || 0)).size === some.length;
    if (!last || Number.isNaN(last.index) || !numbered(this.first)) return undefined;
    let next = last.index + 1;
    const fresh = rows.filter((row) => row.index === next && ++next);
    if (fresh.length > 0) return fresh;
    const before = rows.findLast((row) => row.index <= last.index);
    const after = rows.find((row) => row.index > last.index);
    // The last row and a later one are both rendered, so the indexes between them belong to a header or to no row.
    if (before?.index === last.index && after) return undefined;
    const anchor = before
      ? Math.max(before.start, before.end - screenOf(list) / 2)
      : after && after.start - screenOf(list) / 2;
    if (anchor !== undefined && Math.abs(anchor - positionOf(list)) > 2) jumpTo(list.scroller, list.axis, anchor);
    return [];
  }

  /** The last row where it is now: rows shift as a library measures them. */
  private refreshed(): Row | undefined {
    const { last } = this;
    const same = last?.element.isConnected && last.element.textContent === last.text;
    const [span] = same ? spansOf(this.list, [last.element]) : [];
    // A recycled node may show the same text far away.
    if (last && span && Math.abs(span.start - last.start) <= this.drift()) this.last = { ...last, ...span };
    return this.last;
  }

  /** How far a row may have shifted since the search began. */
  private drift(): number {
    const { start, end } = this.track();
    return 2 + Math.abs(end - start - this.length);
  }

  private wasFirst(row: Row): boolean {
    const same = this.first.filter(({ text }) => text === row.text);
    return same.some(({ start }) => Math.abs(start - row.start) <= (same.length > 1 ? 2 : this.drift()));
  }

  private isFinal(): boolean {
    const row = this.last?.element;
    const sized = row?.matches("[aria-setsize]") ? row : row?.querySelector("[aria-setsize]");
    const size = sized?.getAttribute("aria-setsize") ?? row?.closest("[aria-rowcount]")?.getAttribute("aria-rowcount");
    const index = sized?.getAttribute("aria-posinset") ?? row?.getAttribute("aria-rowindex");
    return !!size && size !== "-1" && (!index || index === size);
  }

  /** Whether the rows are placeholders for ones that are loading: they are busy, or all have the same text where real rows differ. */
  private arePlaceholders(rows: readonly Row[]): boolean {
    const same = (some: readonly Row[]): boolean => some.every((row) => row.text === some[0]?.text);
    const tail = rows.slice(-3);
    return (
      rows.some((row) => row.element.matches("[aria-busy=true]")) ||
      (tail.length > 2 && same(tail) && /load|^\W*$/i.test(tail[0]?.text ?? "") && !same(this.first))
    );
  }

  /** Moves on by a screen of columns, and says whether there was one. */
  private async sweep(): Promise<boolean> {
    const { scroller } = this.list;
    const across = { scroller, axis: "x" } as const;
    const before = positionOf(across);
    // Rows are told apart by position, so the cells of later columns go uncounted.
    this.incomplete = true;
    jumpTo(scroller, "x", before + scroller.clientWidth * 0.9);
    const moved = positionOf(across) > before + 1;
    if (!moved) jumpTo(scroller, "x", -scroller.scrollWidth);
    await nextFrame(this.state.window);
    return moved;
  }

  /** Most libraries render within a task or two. The rest wait for a frame, a timer or a request. */
  private async until(context: Pick<RequestContext, "live">, waitMs: number, ready: () => boolean): Promise<boolean> {
    const start = clock.now();
    // Frames are counted as well as time, so that a busy machine doesn't make a list look finished.
    for (let tries = 0; context.live() && (tries < 8 || clock.now() - start < waitMs); tries++) {
      if (tries < 4) await clock.yieldTask();
      else await (tries < 8 ? nextFrame(this.state.window) : pause(4));
      if (ready()) {
        this.slowest = Math.max(this.slowest, clock.now() - start);
        return true;
      }
    }
    return false;
  }
}
