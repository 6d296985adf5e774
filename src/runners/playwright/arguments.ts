// Playwright copies a matcher's first argument into its reports before the matcher runs, and text or
// a heist, which is plain JSON, may hold a password. There is no public hook ahead of that copy.
import type { TestInfo } from "@playwright/test";
import { isPlan } from "../../dsl/steps.ts";
import type { Session } from "../session.ts";
import type { Verdict } from "../verdict.ts";
import { currentSession } from "./sessions.ts";

/** Any matcher's argument passes through here, and an array may hold itself. */
const DEEPEST = 4;

type AddStep = (step: { readonly params?: Readonly<Record<string, unknown>> }, ...rest: unknown[]) => unknown;
type Matcher = (received: unknown, ...args: never[]) => Verdict | Promise<Verdict>;

/** The arguments that Playwright was kept from copying. */
const masked = new WeakMap<Session, Set<unknown>>();

export function maskMatcherArguments(info: TestInfo, session: Session): void {
  const addStep = Reflect.get(info, "_addStep") as AddStep | undefined;
  if (!addStep) return;
  const seen = new Set<unknown>();
  masked.set(session, seen);
  const mask = (given: unknown, depth = 0): unknown => {
    if (typeof given === "string") return session.redact(given);
    if (Array.isArray(given) && depth < DEEPEST) return given.map((item) => mask(item, depth + 1));
    return isPlan(given) && given.version === 3 && Array.isArray(given.body) ? "[heist]" : given;
  };
  const masking: AddStep = (step, ...rest) => {
    const expected = step.params?.["expected"];
    if (!expected) return addStep.call(info, step, ...rest);
    seen.add(expected);
    return addStep.call(info, { ...step, params: { ...step.params, expected: mask(expected) } }, ...rest);
  };
  Reflect.set(info, "_addStep", masking);
}

function refuseLeak(name: string, argument: unknown, session: Session): void {
  const copy = JSON.stringify(argument);
  if (session.redact(copy) === copy) return;
  throw new Error(
    `Playwright copied the argument of ${name}() into its report and trace, with a secret in it. Don't share them. ` +
      "Use `test` from button-heist/playwright, or pass the steps to runHeist.",
  );
}

/** Without our fixtures, or on a Playwright that has no `_addStep`, a secret that escapes fails its test. */
export function failOnLeaks<Matchers extends Record<string, Matcher>>(matchers: Matchers): Matchers {
  const guard = (name: string, matcher: Matcher): Matcher =>
    function (this: unknown, received, ...args) {
      const [argument] = args;
      const session = currentSession();
      const isCopied = argument && session && !masked.get(session)?.has(argument);
      const result = matcher.call(this, received, ...args);
      if (!isCopied) return result;
      // A password is known for one only once it has been typed.
      if (result instanceof Promise) return result.finally(() => refuseLeak(name, argument, session));
      refuseLeak(name, argument, session);
      return result;
    };
  return Object.fromEntries(Object.entries(matchers).map(([name, each]) => [name, guard(name, each)])) as Matchers;
}
