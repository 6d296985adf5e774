/**
 * A controller that also aborts when `signal` does, until `unfollow` is called.
 * `AbortSignal.any` won't do, because it refuses a signal from another realm, such as jsdom's.
 */
export function followSignal(signal: AbortSignal | undefined): { controller: AbortController; unfollow: () => void } {
  const controller = new AbortController();
  const forward = (): void => controller.abort(signal?.reason);
  if (signal?.aborted) forward();
  signal?.addEventListener("abort", forward);
  return { controller, unfollow: () => signal?.removeEventListener("abort", forward) };
}
