// The one adapter of Playwright's private `TestInfo._addStep`. Playwright copies a matcher's first argument
// into its reports before the matcher runs, and has no public hook ahead of that copy.
// test/runners/playwright.test.ts fails if an upgrade moves it.
import type { TestInfo } from "@playwright/test";

type AddStep = (step: { readonly params?: Readonly<Record<string, unknown>> }, ...rest: unknown[]) => unknown;

/** Makes Playwright report what `replace` gives in place of each matcher's argument. It does nothing if `_addStep` is gone. */
export function replaceReportedArguments(info: TestInfo, replace: (argument: unknown) => unknown): void {
  const addStep = Reflect.get(info, "_addStep") as AddStep | undefined;
  if (!addStep) return;
  const replacing: AddStep = (step, ...rest) => {
    const expected = step.params?.["expected"];
    const reported = expected ? { ...step, params: { ...step.params, expected: replace(expected) } } : step;
    return addStep.call(info, reported, ...rest);
  };
  Reflect.set(info, "_addStep", replacing);
}
