import { OURS } from "../../../src/clock/real.ts";
import { awaitQueued, type WatchedDocument } from "./watched-document.ts";

const INPUT =
  "pointerdown pointermove pointerup pointerover mousedown mouseup click keydown keyup beforeinput input change " +
  "dragstart drop cut paste cancel";

export function describeError(error: unknown): string {
  const { name, message } = Object(error) as Partial<Error>;
  if (typeof message === "string") return name ? `${name}: ${message}` : message;
  return Object(error) === error ? Object.prototype.toString.call(error) : String(error);
}

/** Input, queued events and uncaught errors: what browsers and their emulations have in common. */
export function trackEvents(page: WatchedDocument): void {
  const { tracker, hooks, window } = page;
  const listen = <E extends Event>(type: string, listener: (event: E) => void): void => {
    // Vitest stops reporting errors once `window.addEventListener` has been given an error listener.
    const emulated = (window as { jsdom?: { window: EventTarget } }).jsdom?.window;
    if (!emulated) return hooks.listen(window, type, listener);
    const methods = window.EventTarget.prototype;
    methods.addEventListener.call(emulated, type, listener as EventListener, true);
    hooks.onUndo(() => methods.removeEventListener.call(emulated, type, listener as EventListener, true));
  };

  // Each input starts a chain of its own, so a debounce that every key re-arms is never a loop.
  for (const type of INPUT.split(" "))
    listen(type, (event) => {
      // Unless the app has sent it to itself.
      if (tracker.running || (!event.isTrusted && !(OURS in event) && tracker.active && tracker.known()?.background))
        return;
      tracker.enter({ step: tracker.step }, event);
    });

  // A hook on postMessage would change the event's source, so messages are counted as they land.
  listen("message", (event) => {
    const cause = tracker.follow(tracker.current(), 0);
    tracker.enter(cause, event);
    if (tracker.isOwn(cause)) tracker.stir();
  });
  listen("beforetoggle", () => awaitQueued(page, "toggle event"));

  listen<ErrorEvent>("error", ({ error, message }) => {
    // A failed image or script sends a plain event.
    if (message !== undefined) tracker.host.error(describeError(error ?? message));
  });
  listen<PromiseRejectionEvent>("unhandledrejection", ({ reason }) => tracker.host.error(describeError(reason)));
}
