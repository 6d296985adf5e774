import { clock } from "../../../src/clock/real.ts";
import { REJECTION_TASKS } from "../time/limits.ts";
import type { Cause } from "./cause.ts";

/** The causes of the code that ran in the last few tasks. A browser may yet report a rejection in any of it. */
export class RecentCauses {
  /** For each cause, how many more of our tasks it counts for. */
  private readonly tasksLeft = new Map<Cause, number>();

  add(cause: Cause): void {
    const isCounting = this.tasksLeft.size > 0;
    // A task of ours that is already posted runs too early to count.
    this.tasksLeft.set(cause, REJECTION_TASKS + (isCounting ? 1 : 0));
    if (!isCounting) clock.post(() => this.countTask());
  }

  all(): Cause[] {
    return [...this.tasksLeft.keys()];
  }

  private countTask(): void {
    for (const [cause, left] of this.tasksLeft) {
      if (left > 1) this.tasksLeft.set(cause, left - 1);
      else this.tasksLeft.delete(cause);
    }
    if (this.tasksLeft.size > 0) clock.post(() => this.countTask());
  }
}
