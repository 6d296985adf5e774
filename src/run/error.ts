import { formatRun } from "../reporters/text.ts";
import { failedSteps, type Receipt } from "../runtime/receipt.ts";
import { framesOf, framesOfStep, thrownIn } from "./sites.ts";

/** A fake clock that nobody advances makes an app look as if it did nothing. */
function fakeTimerNote({ failure }: Receipt): string {
  const { clock } = setTimeout as { clock?: { attachedInterval?: unknown; countTimers?(): number } };
  const waited = failure?.kind === "expectationUnmet" || failure?.kind === "elementNotFound";
  if (!waited || clock?.attachedInterval || !clock?.countTimers?.()) return "";
  return "\n\nFake timers are waiting, and a heist doesn't advance them. Advance them in a step(title, fn) or between runs, or use vi.useFakeTimers({ shouldAdvanceTime: true }).";
}

/** A heist failed. The stack starts at the line of the step that did. */
export class HeistError extends Error {
  override readonly name = "HeistError";
  readonly #receipt: Receipt;

  /** `caller` is where the run was started. */
  constructor(receipt: Receipt, caller?: Error) {
    const { failure } = receipt;
    const text = formatRun(receipt);
    super(failure ? `${failure.source} failed: ${failure.kind}\n\n${text}${fakeTimerNote(receipt)}` : text);
    this.#receipt = receipt;
    const steps = failedSteps(receipt.steps).flatMap((step) => framesOfStep(step).slice(0, 1));
    // What the function of a `step` threw keeps its own lines, ahead of the step's.
    const thrown = thrownIn(receipt);
    if (thrown && "cause" in thrown)
      Object.defineProperty(this, "cause", { value: thrown.cause, configurable: true, writable: true });
    const frames = new Set([...(thrown?.frames ?? []), ...steps, ...framesOf(caller ?? this)]);
    this.stack = [`${this.name}: ${this.message}`, ...frames].join("\n");
  }

  /** The evidence. It is a getter so that runners, which copy and print an error's fields, skip the tree. */
  get receipt(): Receipt {
    return this.#receipt;
  }

  /** Without this method, vitest would serialise the `receipt` getter too. The message already holds its text. */
  toJSON(): Pick<Error, "name" | "message" | "stack"> {
    return { name: this.name, message: this.message, stack: this.stack };
  }
}
