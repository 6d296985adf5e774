/**
 * Makes an observer for the nodes of `window`, which may be a frame's.
 *
 * Chromium makes a node's JavaScript object when a script first reaches the node. If that is through a mutation record,
 * the object gets the prototypes of the window that the observer's callback came from. With one of our functions as the
 * callback, a frame's own elements would fail its `instanceof HTMLElement`. A bound function comes from the same window
 * as the function that it binds, so the callback is the frame's `call`, bound to ours.
 */
export function mutationObserverOf(
  window: Window & typeof globalThis,
  callback: (records: MutationRecord[]) => void,
): MutationObserver {
  return new window.MutationObserver(window.Function.prototype.call.bind(callback, undefined));
}
