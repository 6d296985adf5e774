// The one adapter of the private state that Playwright's `page.clock` keeps in a page, the global `__pwClock`.
// test/time/playwright-clock.test.ts fails if an upgrade moves these fields.

interface PlaywrightClock {
  readonly builtins?: Record<string, unknown>;
  readonly controller?: { readonly _realTime?: unknown };
}

function clockOf(scope: object): PlaywrightClock | undefined {
  return (scope as { __pwClock?: PlaywrightClock }).__pwClock;
}

/** Whether the test has called any method of `page.clock`, which replaces the page's timers. */
export function hasPlaywrightClock(scope: object): boolean {
  return clockOf(scope) !== undefined;
}

/** Whether the test has paused that clock, so that no timer fires by itself. */
export function isPlaywrightClockPaused(scope: object): boolean {
  const controller = clockOf(scope)?.controller;
  return controller !== undefined && !controller._realTime;
}

/** The page's own global of this name, if Playwright's clock has replaced it. */
export function replacedByPlaywright(scope: object, name: string): unknown {
  return clockOf(scope)?.builtins?.[name];
}
