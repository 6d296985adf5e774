import type { Report } from "./model.ts";

/** The report as it is, one test to a line, so that no string has to hold all of it. */
export function* jsonReport({ tests, ...rest }: Report): Generator<string> {
  yield `${JSON.stringify({ ...rest, otherFailures: rest.errors.length }).slice(0, -1)},"tests":[`;
  for (const [index, test] of tests.entries()) yield `${index > 0 ? "," : ""}\n${JSON.stringify(test)}`;
  yield "\n]}\n";
}
