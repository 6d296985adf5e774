import type { Report } from "./model.ts";

/** The report as JSON, given a test at a time, since a large one wouldn't fit in one string. */
export function* jsonReport({ tests, ...rest }: Report): Generator<string> {
  yield `${JSON.stringify({ ...rest, otherFailures: rest.errors.length }).slice(0, -1)},"tests":[`;
  for (const [index, test] of tests.entries()) yield `${index > 0 ? "," : ""}\n${JSON.stringify(test)}`;
  yield "\n]}\n";
}
