import { OURS } from "../../../src/clock/real.ts";
import { isOnlyForAgent, type UncaughtErrors } from "../../core/work/errors.ts";
import { awaitQueued, type WatchedDocument } from "./watched-document.ts";

/** Events that begin with a person's input. */
const INPUT =
  "pointerdown pointermove pointerup pointerover mousedown mouseup click keydown keyup beforeinput input change " +
  "dragstart drop cut paste cancel";

/** Events that a browser sends after those, but that the app's own code can cause too. */
const FOLLOWING =
  "dblclick auxclick contextmenu keypress mousemove mouseover mouseout mouseenter mouseleave pointerout pointerenter " +
  "pointerleave touchstart touchend wheel focus blur focusin focusout submit reset invalid copy dragenter dragover dragend";

/** The browser's notice that it has put off some observations to the next frame. Nothing was thrown. */
const OBSERVER_NOTICE = /^(Uncaught )?ResizeObserver loop/;

/** All that a page is told of an error in a script from another origin. */
const OPAQUE_ERROR = /^Script error\.?$/;

/** Tracks what browsers and their emulations have in common: input, queued events and uncaught errors. */
export function trackEvents(page: WatchedDocument, errors: UncaughtErrors): void {
  const { tracker, hooks, window } = page;
  // Under vitest, `window` is Node's global object, whose `addEventListener` would turn off vitest's error reports.
  const target = (window as { jsdom?: { window: EventTarget } }).jsdom?.window ?? window;
  const listen = <E extends Event>(type: string, listener: (event: E) => void): void =>
    hooks.listen(target, type, listener);

  // Each input starts a chain of its own, so that a debounce that every key sets again is never taken for a loop.
  for (const type of INPUT.split(" "))
    listen(type, (event) => {
      const isFromBackground = !event.isTrusted && !(OURS in event) && tracker.active && tracker.known()?.background;
      if (!tracker.running && !isFromBackground) tracker.enter({ step: tracker.step }, event);
    });
  for (const type of FOLLOWING.split(" "))
    listen(type, (event) => {
      if (event.isTrusted && !tracker.known()) tracker.enter({ step: tracker.step }, event);
    });

  // A hook on postMessage would change the event's source, so messages are counted as they arrive.
  listen<MessageEvent>("message", (event) => {
    const cause = tracker.follow(tracker.current(), 0);
    // Another window may be sending a ticker's messages, and none of its work can be seen from here.
    const isForeign = event.source !== null && event.source !== window && event.origin !== window.origin;
    tracker.enter(isForeign && !cause.background ? { ...cause, uncertainty: "unknown" } : cause, event);
    if (tracker.isOwn(cause)) tracker.stir();
  });
  listen("beforetoggle", () => awaitQueued(page, "toggle event"));

  listen<ErrorEvent>("error", ({ error, message }) => {
    // An image or a script that fails to load sends a plain event, with no message.
    if (message === undefined) return;
    if (error || !(OBSERVER_NOTICE.test(message) || OPAQUE_ERROR.test(message))) errors.thrown(error ?? message);
  });
  listen<PromiseRejectionEvent>("unhandledrejection", (event) => {
    if (isOnlyForAgent(event.reason)) event.stopImmediatePropagation();
    errors.rejected(event.reason, event);
  });
}
