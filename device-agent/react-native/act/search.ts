import type { NodeId } from "../../../src/protocol/node.ts";
import { scrollOffsetOf, type VirtualList } from "../react-internals.ts";
import type { View } from "../read/view.ts";

/** The search gives up after this many scrolls, since a list that keeps loading more has no last row. */
const MOST_MOVES = 1000;
/** How many moves in a row may show nothing new. */
const MOST_STALLS = 20;

const keyOf = ({ cell }: View): string | undefined => cell?.props.cellKey;

function cellsOf(list: View): Map<number, View> {
  const cells = new Map<number, View>();
  list.walk((view) => {
    if (view !== list && view.cell) cells.set(view.cell.props.index, view);
    return view === list || !(view.cell ?? view.list);
  });
  return cells;
}

/** A search through one `VirtualizedList`, which is complete once every index has been rendered. */
export class ListSearch {
  /** The key of each row that has been rendered, by index. */
  private readonly seen = new Map<number, string | undefined>();
  private readonly shown = new Set<string | undefined>();
  private readonly origin: number;
  private moves = 0;
  private stalls = 0;
  private reached = -1;
  /** How many rows there were when the end was last visited, which is when a list loads more. */
  private ended = -1;
  private gaveUp = false;

  constructor(
    readonly view: View,
    private readonly list: VirtualList,
  ) {
    this.newRows();
    this.origin = scrollOffsetOf(list);
  }

  get bounded(): boolean {
    return this.gaveUp;
  }

  /** Scrolls to the edge of what has been seen. Returns false if the search is over. */
  advance(): boolean {
    const { props } = this.list;
    const count = props.getItemCount(props.data);
    let next = 0;
    while (next < count && this.seen.has(next)) next++;
    const mayGrow = props.onEndReached !== undefined && props.scrollEnabled !== false && count > 0;
    if (next === count && (this.ended === count || !mayGrow)) return false;
    this.stalls = next === this.reached ? this.stalls + 1 : 0;
    this.reached = next;
    this.gaveUp = props.scrollEnabled === false || ++this.moves > MOST_MOVES || this.stalls >= MOST_STALLS;
    if (this.gaveUp) return false;

    if (next === count) this.ended = count;
    try {
      // Only a row that has been rendered has a known place.
      if (next === 0) this.list.scrollToOffset({ offset: 0, animated: false });
      else this.list.scrollToIndex({ index: next - 1, animated: false });
    } catch {
      // Its layout hasn't arrived yet. The move counts as a stall, and is tried again.
    }
    return true;
  }

  /** The nodes of the rows that are rendered for the first time. */
  newRows(): NodeId[] {
    const cells = [...cellsOf(this.view)];
    const fresh = cells.filter(([, cell]) => !this.shown.has(keyOf(cell)));
    for (const [, cell] of fresh) this.shown.add(keyOf(cell));
    // Rows were inserted or removed meanwhile, so an index that was seen may now hold one that wasn't.
    if (cells.some(([index, cell]) => (this.seen.get(index) ?? keyOf(cell)) !== keyOf(cell))) this.seen.clear();
    for (const [index, cell] of cells) this.seen.set(index, keyOf(cell));
    return fresh.flatMap(([, cell]) => cell.roots.map(({ id }) => id));
  }

  /** Returns whether it had moved. */
  restore(): boolean {
    if (this.moves > 0) this.list.scrollToOffset({ offset: this.origin, animated: false });
    return this.moves > 0;
  }
}
