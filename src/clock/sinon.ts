// The one adapter of the private state of Sinon's fake timers, which vitest and Jest both use.
// test/time/private-apis.test.ts fails if an upgrade moves these fields.

export interface SinonClock {
  /** The real interval that drives the clock, under `shouldAdvanceTime`. */
  readonly attachedInterval?: unknown;
  readonly timers?: Record<number, unknown> | Map<number, unknown>;
}

/** The clock behind a global such as `setTimeout`, if that global is one of Sinon's fakes. */
export function sinonClockOf(global: unknown): SinonClock | undefined {
  return (global as { clock?: SinonClock } | undefined)?.clock;
}

/** Whether the clock moves only when the test moves it. */
export function isSinonClockStopped(clock: SinonClock): boolean {
  return !clock.attachedInterval;
}

/** Whether a timer is still set. The test can clear them all without calling `clearTimeout`. */
export function hasSinonTimer({ timers }: SinonClock, id: unknown): boolean {
  return timers !== undefined && ("has" in timers ? timers.has(Number(id)) : Number(id) in timers);
}

/** The real global that `fake` stands in for under this name, if it is one of Sinon's. */
export function replacedBySinon(fake: unknown, name: string): unknown {
  return (sinonClockOf(fake) as Record<string, unknown> | undefined)?.[`_${name}`];
}
