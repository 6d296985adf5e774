import { escape } from "./html/markup.ts";
import { inert, plural } from "./inert.ts";
import type { Report, TestReport } from "./model.ts";
import { causeOf, formatCause } from "./cause.ts";
import { formatRuns, testTitle } from "./summary.ts";

function attributes(values: Readonly<Record<string, string | number>>): string {
  return Object.entries(values)
    .map(([name, value]) => ` ${name}="${escape(inert(String(value)))}"`)
    .join("");
}

function seconds(tests: readonly TestReport[]): string {
  return (tests.reduce((sum, test) => sum + test.durationMs, 0) / 1000).toFixed(3);
}

function counts(tests: readonly TestReport[], extraFailures = 0): Record<string, string | number> {
  const failures = tests.filter((test) => test.status === "failed").length + extraFailures;
  return { tests: tests.length + extraFailures, failures, errors: 0, time: seconds(tests) };
}

function testCase(test: TestReport): string {
  const lines = [
    `    <testcase${attributes({ classname: test.file, name: testTitle(test), file: test.file, time: seconds([test]) })}>`,
  ];
  if (test.status !== "passed") {
    const cause = causeOf(test);
    const detail = formatCause(cause);
    const about = attributes({ type: cause.kind, message: cause.headline });
    // `flakyFailure` is Maven Surefire's element for a test that passed on a retry. Jenkins reads it.
    lines.push(
      test.status === "flaky"
        ? `      <flakyFailure${about}><stackTrace>${escape(detail)}</stackTrace></flakyFailure>`
        : `      <failure${about}>${escape(detail)}</failure>`,
    );
  }
  lines.push(
    `      <system-out>${escape(formatRuns(test.attempts.at(-1)?.runs ?? []))}</system-out>`,
    "    </testcase>\n",
  );
  return lines.join("\n");
}

export function* junitReport({ tests, errors }: Report): Generator<string> {
  const suites = new Map<string, TestReport[]>();
  for (const test of tests) {
    if (!suites.has(test.file)) suites.set(test.file, []);
    suites.get(test.file)?.push(test);
  }
  const others = Math.min(errors.length, 1);
  yield `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites${attributes({ name: "Button Heist", ...counts(tests, others) })}>\n`;
  for (const [name, members] of suites) {
    yield `  <testsuite${attributes({ name, ...counts(members) })}>\n`;
    for (const test of members) yield testCase(test);
    yield "  </testsuite>\n";
  }
  // Errors outside tests get a case of their own, or a dashboard that reads only this file would show a failed run as green.
  if (others) {
    const name = "The rest of the run";
    yield `  <testsuite${attributes({ name, ...counts([], others) })}>\n    <testcase${attributes({ classname: name, name })}>`;
    yield `<failure${attributes({ message: `${plural(errors.length, "error")} outside tests` })}>${escape(errors.map(({ message }) => message).join("\n\n"))}</failure></testcase>\n  </testsuite>\n`;
  }
  yield "</testsuites>\n";
}
