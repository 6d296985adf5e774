// jsdom sets a timer to send `selectionchange` on every change of focus. It isn't the app's timer, and only the
// private method that sets it tells the two apart.
import type { Hooks } from "../../core/hooks.ts";

interface SelectionImplementation {
  readonly _associateRange?: (range: unknown) => void;
}

/** The result says whether jsdom is changing the selection now. It runs none of the app's code meanwhile. */
export function watchJsdomSelection(hooks: Hooks, window: Window): () => boolean {
  const selection = Object(window.document.getSelection?.()) as Record<symbol, SelectionImplementation | undefined>;
  const key = Object.getOwnPropertySymbols(selection).find((each) => selection[each]?._associateRange);
  let isChanging = false;
  hooks.method(key && selection[key], "_associateRange", (proceed) => {
    isChanging = true;
    try {
      proceed();
    } finally {
      isChanging = false;
    }
  });
  return () => isChanging;
}
