import type { NodeId } from "../../../src/protocol/node.ts";
import type { Patch } from "../../../src/protocol/patch.ts";
import { clock } from "../../../src/clock/real.ts";
import type { Cause } from "./cause.ts";

/** A node that background work has left alone for this long has stopped ticking. */
const STILL_MS = 2000;

interface Tick {
  readonly at: number;
  /** It followed another. */
  readonly again: boolean;
}

/**
 * The nodes that background work keeps changing. A framework may draw a waiting tick in a render
 * that the step caused, and only the node can then tell whose change it is.
 */
export class Tickers {
  private readonly ticks = new Map<NodeId, Tick>();
  private newest = 0;

  /** Call once for each patch. Whether it may as well be the background's, and so proves nothing about the step. */
  isUnsure({ put = [], remove = [] }: Patch, uncertainty: Cause["uncertainty"]): boolean {
    const { newest } = this;
    for (const { id } of put) this.newest = Math.max(this.newest, id);
    // A lazy import looks just like a untracked, but it builds something where a ticker rewrites.
    return uncertainty === "batch" || (uncertainty === "untracked" && remove.length === 0 && this.newest === newest);
  }

  /** Takes note of a patch, and says whether it is the background's after all. */
  explain({ put = [], remove = [], announcements = [], overlay, place, reset }: Patch, background: boolean): boolean {
    const { ticks } = this;
    const at = clock.now();
    const recent = (id: NodeId): Tick | undefined =>
      at - (ticks.get(id)?.at ?? -Infinity) < STILL_MS ? ticks.get(id) : undefined;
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
