// Keeps secrets out of the copy of a matcher's argument that Playwright puts in its reports and traces.
// Such an argument may be text, or a heist that types a password.
import type { TestInfo } from "@playwright/test";
import { isPlan } from "../../dsl/steps.ts";
import type { TestAttempt } from "../test-attempt.ts";
import type { MatcherResult } from "../matcher-result.ts";
import { currentAttempt } from "./attempts.ts";
import { replaceReportedArguments } from "./step-params.ts";

/** How far nested arrays are followed. Every matcher's argument is masked, and an array may contain itself. */
const MAX_DEPTH = 4;

type Matcher = (received: unknown, ...args: never[]) => MatcherResult | Promise<MatcherResult>;

/** The arguments that were masked before Playwright copied them. */
const masked = new WeakMap<TestAttempt, Set<unknown>>();

export function maskMatcherArguments(info: TestInfo, attempt: TestAttempt): void {
  const seen = new Set<unknown>();
  masked.set(attempt, seen);
  const mask = (given: unknown, depth = 0): unknown => {
    if (typeof given === "string") return attempt.redact(given);
    if (Array.isArray(given) && depth < MAX_DEPTH) return given.map((item) => mask(item, depth + 1));
    return isPlan(given) && given.version === 3 && Array.isArray(given.body) ? "[heist]" : given;
  };
  replaceReportedArguments(info, (argument) => {
    seen.add(argument);
    return mask(argument);
  });
}

function refuseLeak(name: string, argument: unknown, attempt: TestAttempt): void {
  const copy = JSON.stringify(argument);
  if (attempt.redact(copy) === copy) return;
  throw new Error(
    `Playwright copied the argument of ${name}() into its report and trace, with a secret in it. Don't share them. ` +
      "Use `test` from button-heist/playwright, or pass the steps to runHeist.",
  );
}

/** Fails a test whose secret was copied unmasked, which happens without our fixtures or if Playwright's private hook has moved. */
export function failOnLeaks<Matchers extends Record<string, Matcher>>(matchers: Matchers): Matchers {
  const guard = (name: string, matcher: Matcher): Matcher =>
    function (this: unknown, received, ...args) {
      const [argument] = args;
      const attempt = currentAttempt();
      const isCopied = argument && attempt && !masked.get(attempt)?.has(argument);
      const result = matcher.call(this, received, ...args);
      if (!isCopied) return result;
      // Text is known to be a password only once it has been typed into a password field, so check after the steps ran.
      if (result instanceof Promise) return result.finally(() => refuseLeak(name, argument, attempt));
      refuseLeak(name, argument, attempt);
      return result;
    };
  return Object.fromEntries(Object.entries(matchers).map(([name, each]) => [name, guard(name, each)])) as Matchers;
}
