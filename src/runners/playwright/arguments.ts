import type { TestInfo } from "@playwright/test";
import { isPlan } from "../../dsl/steps.ts";
import type { Session } from "../session.ts";

/** Any matcher's argument passes through here, and an array may hold itself. */
const DEEPEST = 4;

type AddStep = (step: { readonly params?: Readonly<Record<string, unknown>> }, ...rest: unknown[]) => unknown;

/**
 * Playwright copies a matcher's first argument into its reports before the matcher runs, and a
 * heist is plain JSON that may hold a password. There is no public hook ahead of that copy.
 */
export function maskMatcherArguments(info: TestInfo, session: Session): void {
  const addStep = Reflect.get(info, "_addStep") as AddStep | undefined;
  if (!addStep) return;
  const mask = (given: unknown, depth = 0): unknown => {
    if (typeof given === "string") return session.redact(given);
    if (Array.isArray(given) && depth < DEEPEST) return given.map((item) => mask(item, depth + 1));
    return isPlan(given) && given.version === 3 && Array.isArray(given.body) ? "[heist]" : given;
  };
  const masking: AddStep = (step, ...rest) => {
    const { params } = step;
    const expected = params?.["expected"];
    return addStep.call(info, expected ? { ...step, params: { ...params, expected: mask(expected) } } : step, ...rest);
  };
  Reflect.set(info, "_addStep", masking);
}
