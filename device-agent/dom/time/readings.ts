// Makes a browser's own ways of reading the time agree with the app's clock, and carries that clock
// from one document to the next.
import type { Hooks } from "../../core/hooks.ts";
import { sharedTime } from "../../core/time/app-clock.ts";
import { lastingHooks, shiftDate, shiftPerformance, shiftSince, type TimeOrigin } from "../../core/time/readings.ts";
import type { WorkTracker } from "../../core/work/tracker.ts";
import type { WatchedWindow } from "../work/watched-document.ts";

const STORAGE_KEY = "button-heist.skipped";

/** Shifts every time that `window` can read. */
export function shiftWindow(owner: Hooks, window: WatchedWindow, origin: TimeOrigin): void {
  if (!shiftDate(owner, window)) return;
  shiftPerformance(owner, window, origin);
  if (sharedTime.shifted.has(window.Event.prototype)) return;
  const hooks = lastingHooks(owner, window.Event.prototype);

  // An event's time must stay as it was first read, whatever is skipped later.
  const shifts = new WeakMap<object, number>();
  const shiftOnce = (proceed: () => number, self: object): number => {
    const shift = shifts.get(self) ?? shiftSince(origin);
    shifts.set(self, shift);
    return proceed() + shift;
  };
  hooks.getter(window.Event.prototype, "timeStamp", shiftOnce);
  hooks.getter(window.IntersectionObserverEntry?.prototype, "time", shiftOnce);

  // A timeline that scrolling drives gives a percentage, which is left alone.
  const later = <Time>(time: Time): Time => (typeof time === "number" ? ((time + shiftSince(origin)) as Time) : time);
  hooks.getter(window.AnimationTimeline?.prototype, "currentTime", (proceed) => later(proceed()));
  hooks.getter(window.Animation.prototype, "startTime", (proceed) => later(proceed()));
  hooks.setter(window.Animation.prototype, "startTime", (proceed, _, [time]) =>
    proceed([typeof time === "number" ? time - shiftSince(origin) : time]),
  );

  // The browser fills in these times itself, unless it is given them.
  const { performance } = window;
  hooks.method(window.Performance.prototype, "mark", (proceed, _, [name, options]) =>
    shiftSince(origin) === 0 ? proceed() : proceed([name, { startTime: performance.now(), ...options }]),
  );
  hooks.method(window.Performance.prototype, "measure", (proceed, _, [name, from, end]) => {
    const options = typeof from === "object" ? from : { start: from };
    const endsNow = end === undefined && options?.end === undefined && options?.duration === undefined;
    return endsNow && shiftSince(origin) > 0 ? proceed([name, { ...options, end: performance.now() }]) : proceed();
  });
  hooks.construct<ConstructorParameters<typeof File>, File, "File">(window, "File", (proceed, [parts, name, options]) =>
    sharedTime.skippedMs === 0 || name === undefined
      ? proceed()
      : // The options may be another file, whose members are inherited.
        proceed([
          parts,
          name,
          { type: options?.type, endings: options?.endings, lastModified: options?.lastModified ?? window.Date.now() },
        ]),
  );

  // The browser's cookie jar keeps real time. A cookie that is deleted with "expires now" must still go.
  const { parse } = window.Date;
  hooks.setter(window.Document.prototype, "cookie", (proceed, _, [cookie]) => {
    if (sharedTime.skippedMs === 0) return proceed();
    const inRealTime = (whole: string, name: string, date: string): string => {
      const time = parse(date) - sharedTime.skippedMs;
      return time > 0 ? name + new Date(time).toUTCString() : whole;
    };
    proceed([String(cookie).replace(/(;\s*expires\s*=)([^;]*)/i, inRealTime)]);
  });
}

/**
 * The next document's scripts run before the link can speak to its agent, so the skipped time is left in
 * the tab's storage. It is there only between two documents, and the app never sees it.
 */
export function carrySkippedTime(tracker: WorkTracker, hooks: Hooks, window: WatchedWindow): void {
  const withStorage = (use: (storage: Storage) => void): void => {
    try {
      use(window.sessionStorage);
    } catch {
      // Storage is blocked or full. The link's `start` message brings the skipped time instead.
    }
  };
  const take = (storage: Storage): void => {
    const stored = storage.getItem(STORAGE_KEY);
    if (stored === null) return;
    storage.removeItem(STORAGE_KEY);
    tracker.time.inherit(Number(stored) || 0);
  };
  withStorage(take);
  hooks.listen<PageTransitionEvent>(window, "pageshow", ({ persisted }) => persisted && withStorage(take));
  hooks.listen(window, "pagehide", ({ isTrusted }) => {
    const { skippedMs } = sharedTime;
    if (isTrusted && skippedMs > 0) withStorage((storage) => storage.setItem(STORAGE_KEY, String(skippedMs)));
  });
}
