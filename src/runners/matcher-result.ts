import type { TestAttempt } from "./test-attempt.ts";

/** What a matcher gives its runner. */
export interface MatcherResult {
  readonly pass: boolean;
  readonly message: () => string;
  /** Stops Playwright from retrying the test, since a retry would pass on the file that this attempt just wrote. */
  readonly shouldNotRetryTest?: boolean;
}

/**
 * `met` is whether the assertion holds as it was written, `.not` included. When an attempt is given, a
 * failure's message is also added to our reports. Pass none where they already show the failed run.
 */
export function matcherResult(
  state: { readonly isNot?: boolean },
  attempt: TestAttempt | undefined,
  met: boolean,
  text: () => string,
): MatcherResult {
  const pass = met !== Boolean(state.isNot);
  if (met) return { pass, message: () => "" };
  const message = attempt?.redact(text()) ?? text();
  attempt?.problems.push(message);
  return { pass, message: () => message };
}
