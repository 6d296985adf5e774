import { type Delta, Mirror } from "../runtime/mirror.ts";
import type { History, Snapshot } from "../runtime/receipt.ts";

/** Brings the last run's mirror to a snapshot. A run mostly starts with the nodes that the last one left, so this is quicker than building one. */
function corrected(mirror: Mirror, { nodes, overlay, focus, active, place }: Snapshot): Mirror | undefined {
  if (overlay || mirror.overlay) return undefined;
  mirror.apply({ put: nodes.filter((node) => mirror.get(node.id) !== node), focus, active, place });
  return mirror.size === nodes.length ? mirror : undefined;
}

/** The tree as a run's history leaves it. It only moves forward, so a whole run costs one pass. */
export class Playhead {
  readonly mirror: Mirror;
  private readonly history: History;
  private index = 0;

  /** `previous` is the last run's playhead. Its mirror is reused, so it can't be used again. */
  constructor(history: History, previous?: Playhead) {
    const left = previous?.seek(previous.history.events.length);
    this.history = history;
    this.mirror = (left && corrected(left, history.baseline)) ?? Mirror.from(history.baseline);
  }

  /** Plays the events before `end`. */
  seek(end: number, afterPatch?: (delta: Delta) => void): Mirror {
    for (; this.index < end; this.index++) {
      const event = this.history.events[this.index];
      if (event?.type !== "patch") continue;
      const delta = this.mirror.apply(event);
      afterPatch?.(delta);
    }
    return this.mirror;
  }
}
