// A receipt's true text, for the matchers. It hangs on a hidden property and inside a function, so
// it stays out of JSON, comparisons and logs, and survives when a runner loads two copies of this package.
import { SECRET_MASK } from "../../plan/print.ts";
import type { Receipt } from "../receipt.ts";

const UNMASKED = Symbol.for("button-heist.unmasked");

export function withUnmasked(masked: Receipt, unmasked: Receipt): Receipt {
  return Object.defineProperty(masked, UNMASKED, { value: () => unmasked });
}

/** The receipt as it was before masking. A copy, or one that was read from a file, has none. */
export function unmaskedOf(receipt: Receipt): Receipt | undefined {
  return (receipt as { [UNMASKED]?: () => Receipt })[UNMASKED]?.();
}

/** Whether masking changed anything that the app showed or said during the run, other than a field's value. */
export function hasMaskedText({ history }: Receipt): boolean {
  return history.events.some(
    (event) =>
      event.type === "patch" &&
      JSON.stringify([event.put?.map(({ label }) => label), event.announcements, event.place?.title]).includes(
        SECRET_MASK,
      ),
  );
}
