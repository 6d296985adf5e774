import { refuse } from "./error.ts";

/** Sizes are in UTF-8 bytes, and times in seconds. Anything over a limit is refused, never clamped. */
export const limits = {
  /** A definition's steps count once, and again at every call. */
  steps: 500,
  depth: 16,
  definitions: 250,
  assertions: 20,
  loopItems: 100,
  parameters: 20,
  nameBytes: 64,
  stringBytes: 4096,
  totalStringBytes: 65_536,
  /** The characters, groups and assertions of a RegExp, with counted repetitions written out. */
  patternParts: 1000,
  timeout: 60,
  duration: 60,
  /** Objects and arrays in a plan, and how deep they nest. */
  parts: 40_000,
  nesting: 128,
  sourceBytes: 1024 * 1024,
  sourceTokens: 120_000,
  sourceNames: 4000,
  sourceExpansion: 120_000,
  manifestBytes: 64 * 1024,
  planBytes: 8 * 1024 * 1024,
} as const;

/** In seconds, like every time in a plan. */
export const defaultTimeouts = { step: 5, screenChange: 10, wait: 30, repeat: 30, heist: 60 } as const;

export const DEFAULT_LOOP_LIMIT = 20;
export const DEFAULT_PRESS_SECONDS = 0.5;

// Moves the decimal point, since 1.1 * 1000 is not 1100 in floating point.
function shift(amount: number, places: number): number {
  const [digits, exponent] = amount.toExponential().split("e");
  return Number(`${digits}e${Number(exponent) + places}`);
}

export const toMilliseconds = (seconds: number): number => shift(seconds, 3);
export const toSeconds = (milliseconds: number): number => shift(milliseconds, -3);

const encoder = new TextEncoder();

export function byteLength(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : encoder.encode(text).length;
}

/** The Swift project lets a variable change its limit on timeouts. Ours is fixed, so that a plan means the same everywhere. */
export function refuseOtherTimeoutLimit(): void {
  const given = globalThis.process?.env?.["BUTTONHEIST_MAX_WAIT_TIMEOUT"]?.trim();
  if (!given || Number(given) === limits.timeout) return;
  refuse(
    "out_of_range",
    `BUTTONHEIST_MAX_WAIT_TIMEOUT is set, but only the Swift project reads it. Here a step's limit is always ${limits.timeout} s.`,
    "Unset it for this process. To wait for longer, use several steps.",
  );
}
