// Makes every way of reading the time in plain JavaScript agree with the app's clock.
import { Hooks } from "../hooks.ts";
import { sharedTime } from "./app-clock.ts";

/** The time that had been skipped when a document began. Its `performance.now()` still starts from zero. */
export interface TimeOrigin {
  inheritedMs: number;
}

interface Instant {
  toZonedDateTimeISO(zone: unknown): Record<string, () => unknown>;
}

interface Scope {
  readonly Date: DateConstructor;
  readonly Intl?: typeof Intl;
  readonly performance?: Performance;
  readonly Temporal?: {
    readonly Now: Record<string, (zone?: unknown) => unknown>;
    readonly Instant: { fromEpochMilliseconds(ms: number): Instant };
  };
}

/** Counts the app's readings of the time. A timer that is set again without one can't have seen a jump. */
export const readings = { count: 0 };

/** The skipped time that a reading of `performance.now()` or of an event's time has to gain. */
export function shiftSince(origin: TimeOrigin): number {
  readings.count++;
  return sharedTime.skippedMs - origin.inheritedMs;
}

/** Whether the scope's `Date` follows the app's clock. One that the test has replaced doesn't. */
export function hasShiftedDate(scope: object): boolean {
  return sharedTime.shifted.has((scope as Scope).Date.prototype);
}

/**
 * Hooks that stay in place once any time has been skipped, even when the agent stops. Taking
 * them out would turn the app's clock back.
 */
export function lastingHooks(owner: Hooks, shifted: object): Hooks {
  const hooks = new Hooks();
  sharedTime.shifted.add(shifted);
  owner.onUndo(() => {
    if (sharedTime.skippedMs > 0) return;
    hooks.undo();
    sharedTime.shifted.delete(shifted);
  });
  return hooks;
}

/** Shifts `Date`, `Intl` and `Temporal`. It returns false for a `Date` that the test has replaced, which is left alone. */
export function shiftDate(owner: Hooks, global: object): boolean {
  const scope = global as Scope;
  const { Date: NativeDate, Intl: NativeIntl, Temporal } = scope;
  if (hasShiftedDate(scope)) return true;
  if (![NativeDate, NativeDate.now].every((fn) => Function.prototype.toString.call(fn).includes("[native code]")))
    return false;
  const hooks = lastingHooks(owner, NativeDate.prototype);
  const nativeNow = NativeDate.now.bind(NativeDate);
  // Rounding up keeps a timer that fires after a jump from seeming to be early.
  const now = (): number => nativeNow() + Math.ceil(shiftSince({ inheritedMs: 0 }));

  hooks.method(NativeDate, "now", now);
  hooks.method(scope, "Date", () => new NativeDate(now()).toString());
  hooks.construct<[number?], Date, "Date">(scope as { Date: new (time?: number) => Date }, "Date", (proceed, args) =>
    args.length === 0 ? proceed([now()]) : proceed(),
  );

  const formats = NativeIntl?.DateTimeFormat?.prototype;
  hooks.method(formats, "formatToParts", (proceed, _, [date]) => proceed([date === undefined ? now() : date]));
  hooks.getter(formats, "format", (proceed) => {
    const format = proceed();
    return sharedTime.skippedMs === 0 ? format : (date = now()) => format(date);
  });

  const Now = Temporal?.Now;
  const instant = (): Instant | undefined => Temporal?.Instant.fromEpochMilliseconds(now());
  hooks.method(Now, "instant", instant);
  for (const type of ["zonedDateTime", "plainDateTime", "plainDate", "plainTime"])
    hooks.method(Now, `${type}ISO`, (proceed, _, [zone = Now?.["timeZoneId"]?.()]) => {
      // This throws for a time zone that doesn't exist, as the app expects.
      proceed();
      const zoned = instant()?.toZonedDateTimeISO(zone);
      return type === "zonedDateTime" ? zoned : zoned?.[`toP${type.slice(1)}`]?.();
    });
  return true;
}

/** Shifts `performance.now()`. */
export function shiftPerformance(owner: Hooks, global: object, origin: TimeOrigin): void {
  const { performance } = global as Scope;
  if (!performance || sharedTime.shifted.has(performance)) return;
  const hooks = lastingHooks(owner, performance);
  const holder = Object.hasOwn(performance, "now") ? performance : (Object.getPrototypeOf(performance) as Performance);
  hooks.method(holder, "now", (proceed) => proceed() + shiftSince(origin));
  hooks.getter(holder, "timeOrigin", (proceed) => proceed() + origin.inheritedMs);
}
