import { clock } from "../../../src/clock/real.ts";

/** Timers up to this long are waited for, and so is the reply to a message. */
export const SHORT_MS = 500;

/** How long a chain may go round without reaching new code before it is background. */
const STEP_LOOP_MS = 1000;
const LOAD_LOOP_MS = 500;
const LOOP_TASKS = 1000;

/** Why some code runs: the action behind it, and the chain of work in between. */
export interface Cause {
  /** Counts the actions. 0 is the loading of the app. */
  readonly step: number;
  readonly background?: boolean;
  /** The call sites along the chain. Absent at its root. */
  readonly sites?: readonly string[];
  /** Nominal time since the chain last reached a new site, which a slow machine can't run up. */
  readonly spent?: number;
  /** When it reached that site. Quick requests in a row get their full second of real time. */
  readonly since?: number;
  /** The kinds of batch that a background chain has been through. A second of one kind makes it a loop. */
  readonly passed?: readonly string[];
  /** Bare tasks in a row. */
  readonly tasks?: number;
  /** The chain was lost on the way, and this is the likeliest one. */
  readonly guessed?: boolean;
  /** It may not be the step's at all: it is a batch that the background began, or older than the agent. */
  readonly uncertainty?: "batch" | "untracked";
}

export const BACKGROUND: Cause = { step: -1, background: true };

function callSite(): string {
  // Test runners map every stack through source maps, which takes milliseconds.
  const errors = Error as { prepareStackTrace?: unknown; stackTraceLimit?: number };
  const { prepareStackTrace, stackTraceLimit } = errors;
  if (prepareStackTrace) errors.prepareStackTrace = undefined;
  // Deep enough to see past our hook and the app's own `sleep` or HTTP client.
  if (stackTraceLimit !== undefined) errors.stackTraceLimit = 16;
  const site = new Error().stack ?? "";
  if (prepareStackTrace) errors.prepareStackTrace = prepareStackTrace;
  if (stackTraceLimit !== undefined) errors.stackTraceLimit = stackTraceLimit;
  return site;
}

/**
 * The cause of work that `parent` begins. `ms` is the work's nominal length, 0 for a bare task.
 * `endless` collects the call sites that were found looping.
 */
export function extend(parent: Cause, ms: number, endless: Set<string>, named?: string): Cause {
  if (parent.background) return parent;
  const { step, sites, spent = 0, since = 0, tasks = 0, guessed, uncertainty } = parent;
  if (ms === 0) return tasks < LOOP_TASKS ? { ...parent, tasks: tasks + 1 } : BACKGROUND;

  // The first link can't be a repeat, so most steps take no stack at all.
  const recognisable = (guessed || uncertainty === "batch") && endless.size > 0;
  if (!sites && !recognisable) return { step, uncertainty, sites: [] };
  const site = named ?? callSite();
  if (recognisable && endless.has(site)) return BACKGROUND;
  const length = Math.min(ms, SHORT_MS);
  if (!sites?.includes(site))
    return { step, uncertainty, sites: [...(sites ?? []), site], spent: length, since: clock.now() };
  // Animations may be jumped over, so real time says nothing about them.
  const lasted = named?.startsWith("animation") ? spent : Math.min(spent, clock.now() - since);
  if (lasted < (step === 0 ? LOAD_LOOP_MS : STEP_LOOP_MS))
    return { step, uncertainty, sites, since, spent: spent + length };
  if (!named) endless.add(site);
  return BACKGROUND;
}
