// Every piece of work has a cause: the step that began it, or the background. This file says when a
// chain of work has become a loop, and so stops being the step's.
import { appNow } from "../time/app-clock.ts";
import { LOAD_LOOP_MS, LOOP_TASKS, OWN_TIMER_MS, STEP_LOOP_MS } from "../time/limits.ts";

/** Why some code runs: the action behind it, and the chain of work between that action and the code. */
export interface Cause {
  /** The number of the action. 0 is the loading of the app. */
  readonly step: number;
  readonly background?: boolean;
  /** For background work: the step that started its loop or interval. */
  readonly startedIn?: number;
  /** The call sites along the chain. The action itself has none. */
  readonly sites?: readonly string[];
  /** The nominal time since the chain last reached a new site. Unlike real time, a slow machine doesn't add to it. */
  readonly spent?: number;
  /** When it reached that site, on the app's clock. Quick requests in a row are judged by this instead. */
  readonly since?: number;
  /** The chain has come back to a call site that it had already passed. */
  readonly repeats?: boolean;
  /** The kinds of batch that a background chain has been through. A second of one kind makes it a loop. */
  readonly batches?: readonly string[];
  /** How many tasks with no delay have run in a row. */
  readonly tasks?: number;
  /** No hook saw how the code was reached, and this is the likeliest chain. */
  readonly guessed?: boolean;
  /**
   * Why it may not be the step's at all.
   * - `batch`: the background asked for this frame or timer, and the step may have added to it.
   * - `untracked`: the agent came late, so this may be a timer that it never saw being set.
   * - `unknown`: no hook explains the code, and background work is going on.
   */
  readonly uncertainty?: "batch" | "untracked" | "unknown";
}

export const BACKGROUND: Cause = { step: -1, background: true };

/** The cause of what an earlier step or test began and did not wait for, such as the timer that hides a toast. */
export const LEFT_BEHIND: Cause = { step: -1, background: true };

/** The site of a timer or frame that its own callback has set again. That is a repeat, wherever it was first set. */
export const SAME_CALLBACK = "the same callback";

function callSite(): string {
  // Test runners map every stack through source maps, which takes milliseconds.
  const errors = Error as { prepareStackTrace?: unknown; stackTraceLimit?: number };
  const { prepareStackTrace, stackTraceLimit } = errors;
  if (prepareStackTrace) errors.prepareStackTrace = undefined;
  // This is deep enough to see past our hook and the app's own `sleep` or HTTP client.
  if (stackTraceLimit !== undefined) errors.stackTraceLimit = 16;
  const stack = new Error().stack ?? "";
  if (prepareStackTrace) errors.prepareStackTrace = prepareStackTrace;
  if (stackTraceLimit !== undefined) errors.stackTraceLimit = stackTraceLimit;
  // The frames below the app's callback differ between a native timer and one that a jump fired.
  const entry = stack.search(/^.*\bappCallback\b/m);
  return entry < 0 ? stack : stack.slice(0, entry);
}

/** Calls the app's `callback` under a name that `callSite` recognises. A property's name survives minification. */
export const { appCallback } = {
  appCallback: <Result>(callback: () => Result): Result => {
    // Safari drops the frame of a tail call.
    const result = callback();
    return result;
  },
};

/**
 * The cause of work that `parent` begins. `ms` is the work's nominal length, and 0 for a task with no delay.
 * `loopingSites` collects the call sites that have been found looping.
 */
export function extend(parent: Cause, ms: number, loopingSites: Set<string>, namedSite?: string): Cause {
  if (parent.background) return parent;
  const { step, sites, spent = 0, since = 0, tasks = 0, guessed, uncertainty } = parent;
  const loop = (): Cause => (uncertainty ? BACKGROUND : { ...BACKGROUND, startedIn: step });
  if (ms === 0) return tasks < LOOP_TASKS ? { ...parent, tasks: tasks + 1 } : loop();

  // The first link can't be a repeat, so most steps take no stack trace at all.
  const mayBeKnownLoop = (guessed || uncertainty === "batch") && loopingSites.size > 0;
  const length = Math.min(ms, OWN_TIMER_MS);
  if (!sites && !mayBeKnownLoop) return { step, uncertainty, sites: [], spent: length, since: appNow() };
  const site = namedSite ?? callSite();
  if (mayBeKnownLoop && loopingSites.has(site)) return BACKGROUND;
  if (site !== SAME_CALLBACK && !sites?.includes(site))
    return { step, uncertainty, sites: [...(sites ?? []), site], spent: length, since: appNow() };
  // A timer can seem a millisecond early, which must not give its loop another turn.
  if (Math.min(spent, appNow() - since + 2) < (step === 0 ? LOAD_LOOP_MS : STEP_LOOP_MS))
    return { step, uncertainty, sites, since, spent: spent + length, repeats: true };
  if (!namedSite) loopingSites.add(site);
  return loop();
}
