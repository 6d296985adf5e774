import type { NodeId } from "../../../src/protocol/node.ts";
import type { Patch } from "../../../src/protocol/patch.ts";
import { appNow } from "../time/app-clock.ts";
import { BACKGROUND_IDLE_MS } from "../time/limits.ts";

/** A change that background work made to a node. */
interface Tick {
  readonly at: number;
  /** Another had come shortly before it. */
  readonly again: boolean;
}

/**
 * Remembers the nodes that background work keeps changing. A framework may draw a waiting tick in a
 * render that the step caused, and then only the node can tell whose change it is.
 */
export class Tickers {
  private readonly ticks = new Map<NodeId, Tick>();

  /** Takes note of a patch, and returns whether it is the background's, whatever its cause seemed to be. */
  explain({ put = [], remove = [], announcements = [], overlay, place, reset }: Patch, background: boolean): boolean {
    const { ticks } = this;
    const at = appNow();
    const recent = (id: NodeId): Tick | undefined =>
      at - (ticks.get(id)?.at ?? -Infinity) < BACKGROUND_IDLE_MS ? ticks.get(id) : undefined;
    const onlyPuts = put.length > 0 && remove.length + announcements.length === 0 && overlay === undefined && !place;
    const explained = background || (onlyPuts && put.every(({ id }) => recent(id)?.again));
    if (reset) ticks.clear();
    for (const id of remove) ticks.delete(id);
    for (const { id } of put) {
      if (background) ticks.set(id, { again: recent(id) !== undefined, at });
      else if (!recent(id)?.again) ticks.delete(id);
    }
    return explained;
  }
}
