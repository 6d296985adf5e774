/**
 * Sets the app's clock ahead by the time that earlier documents have skipped. It is sent to pages
 * as source, so it can use nothing outside itself. It does nothing in a document that has no agent.
 */
export function inheritSkippedTime(totalMs: number): void {
  const time = Reflect.get(globalThis, Symbol.for("button-heist.time")) as
    | { readonly clocks: Set<{ inherit(totalMs: number): void }> }
    | undefined;
  for (const clock of time?.clocks ?? []) clock.inherit(totalMs);
}
