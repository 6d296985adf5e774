import type { Session } from "./session.ts";

/** What a matcher gives its runner. */
export interface Verdict {
  readonly pass: boolean;
  readonly message: () => string;
  /** Playwright reads this. */
  readonly shouldNotRetryTest?: boolean;
}

/**
 * `met` is whether the assertion holds as it was written, `.not` included. With a session, a
 * failure also goes to the reports; leave it out where a failed run already tells them.
 */
export function verdict(
  state: { readonly isNot?: boolean },
  session: Session | undefined,
  met: boolean,
  text: () => string,
): Verdict {
  const pass = met !== Boolean(state.isNot);
  if (met) return { pass, message: () => "" };
  const message = session?.redact(text()) ?? text();
  session?.problems.push(message);
  return { pass, message: () => message };
}
