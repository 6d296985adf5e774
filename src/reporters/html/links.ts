// The names of tests and steps in the report's addresses. They come from titles and not from positions,
// so that a link still leads to the same test after others are added or start to fail.
import { fingerprint } from "../fingerprint.ts";
import type { StepView, TestReport } from "../model.ts";

function slug(text: string): string {
  const words = text.toLowerCase().match(/[a-z\d]+/g) ?? [];
  return words.join("-").slice(0, 60).replace(/-$/, "");
}

/** Gives a name, with a number if it has been given before. */
function namer(): (name: string) => string {
  const uses = new Map<string, number>();
  return (name) => {
    const use = (uses.get(name) ?? 0) + 1;
    uses.set(name, use);
    return use > 1 ? `${name}.${use}` : name;
  };
}

export function testIds(tests: readonly TestReport[]): Map<TestReport, string> {
  const name = namer();
  return new Map(
    tests.map((test) => {
      const { file, project, titles } = test;
      return [
        test,
        name(`${slug(titles.at(-1) ?? file) || "test"}-${fingerprint(JSON.stringify([file, project, titles]))}`),
      ];
    }),
  );
}

/** The last attempt is named first, so that its links don't depend on whether there were retries. */
export function stepIds({ attempts }: TestReport): Map<StepView, string> {
  const name = namer();
  const ids = new Map<StepView, string>();
  const visit = (step: StepView): void => {
    ids.set(step, name(slug(step.title) || "step"));
    step.steps.forEach(visit);
  };
  for (const { runs } of attempts.toReversed()) for (const { steps } of runs) steps.forEach(visit);
  return ids;
}
