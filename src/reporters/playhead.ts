import { Mirror } from "../runtime/mirror.ts";
import type { History } from "../runtime/receipt.ts";

/** The tree as a run's history leaves it. It only moves forward, so a whole run costs one pass. */
export class Playhead {
  readonly mirror: Mirror;
  private readonly history: History;
  private index = 0;

  constructor(history: History) {
    this.history = history;
    this.mirror = Mirror.from(history.baseline);
  }

  /** Plays the events before `end`. */
  seek(end: number, afterPatch?: () => void): Mirror {
    for (; this.index < end; this.index++) {
      const event = this.history.events[this.index];
      if (event?.type !== "patch") continue;
      this.mirror.apply(event);
      afterPatch?.();
    }
    return this.mirror;
  }
}
