// What has to be true of the shared sample tests, whichever runner ran them.
import { expect } from "vitest";
import { causeOf } from "../../src/reporters/cause.ts";
import { lineOf } from "./project.ts";

export const PASSWORD = "hunter2-correct-horse";

const lastOf = (test) => test.attempts.at(-1);

export function expectMatcherResults(project, output: string, announcedFailures = /^$/) {
  const { tests, byTitle } = project.report();
  const titles = [
    ...project
      .read("shared/matchers.js")
      .split("receiptTests")[0]
      .matchAll(/test\("(.*)", /g),
  ];
  expect(Object.keys(byTitle)).toEqual(expect.arrayContaining(titles.map(([, title]) => title)));
  const statuses = (read) =>
    Object.fromEntries(tests.map((test) => [test.titles.at(-1), read(test, test.titles.at(-1))]));
  expect(statuses((test) => test.status)).toEqual(
    statuses((_, title) =>
      title.includes("retry")
        ? "flaky"
        : title.startsWith("fails") && !announcedFailures.test(title)
          ? "failed"
          : "passed",
    ),
  );

  const failure = (title) => lastOf(byTitle[title]).runs.at(-1).failure;
  const problems = (title) => lastOf(byTitle[title]).problems.join("\n");
  expect(failure("fails: a miss")).toMatchObject({
    kind: "elementNotFound",
    location: {
      file: `${project.dir}/shared/matchers.js`,
      line: lineOf(project.read("shared/matchers.js"), "// the miss"),
    },
  });
  expect(output).toMatch(/near miss +"Drop draft" button/);
  expect(problems("fails: toHaveAnnounced")).toMatch(/notification\("Deleted"\) in some step[^]*announced "Saved"/);
  expect(problems("fails: not.toHaveAppeared")).toContain('appeared(label("Saved copy")) in no step');
  expect(problems("fails: not.toFulfill on steps that pass")).toContain("but they passed");
  expect(failure("fails: not.toExpose").source).toContain('missing(label("Draft"))');
  expect(failure("fails: not.toFulfill on an unsupported step").kind).toBe("unsupported");
  expect(failure("fails: not.toFulfill on a closed device").kind).toBe("connectionLost");
  const causeFor = (title) => causeOf(byTitle[title]);
  expect(causeFor("fails: not for the steps that had to fail")).toMatchObject({
    kind: "other",
    headline: expect.stringMatching(/expect/),
  });
  expect(lastOf(byTitle["fails: not for the steps that had to fail"]).runs[0].intended).toBe(true);
  for (const title of ["fails: not.toExpose", "fails: toHaveAnnounced"].filter(
    (each) => byTitle[each].status === "failed",
  )) {
    expect(causeFor(title).locations[0].file, title).toBe(`${project.dir}/shared/matchers.js`);
  }
  expect(failure("fails: not.toExpose").location.file).toBe(`${project.dir}/shared/matchers.js`);
  expect(problems("fails: never awaited")).toContain("runHeist() was not awaited");
  expect(problems("fails: never awaited, though it ended")).toContain("runHeist() was not awaited");

  const cutShort = lastOf(byTitle["fails: the test's timeout"]).runs[0];
  expect(cutShort.status).toBe("failed");
  expect(output).toMatch(/The run was stopped: Test time/);

  expect(output).toContain("\\u001b[31mred");
  expect(output).not.toMatch(/^\s*::error::owned|##\[error\]/m);
  expect(output).not.toContain(PASSWORD);
  expect(project.list("buttonheist-report")).toEqual(["index.html", "junit.xml", "report.json", "summary.md"]);
  for (const file of project.list("buttonheist-report")) {
    const text = project.read(`buttonheist-report/${file}`);
    expect(text, file).toContain("You typed");
    expect(text, file).not.toContain(PASSWORD);
  }
}

export const SAVES = `# saves

✓ activate(label("Next"))                      screen changed: Desk → Archive
    + "Archive" header
✓ activate(label("Save"))
    + "Saved copy" text
    announced "Saved"
`;

export const RECEIPT_FILES = ["orders-a-b_a8c2387d.txt", "saves.2.txt", "saves.txt"];

export function expectReceiptFiles(project, folder: string) {
  expect(project.list(folder)).toEqual(RECEIPT_FILES);
  const [orders, rows, saves] = RECEIPT_FILES.map((name) => project.read(`${folder}/${name}`));
  expect(saves).toBe(SAVES);
  expect(rows).toContain("+ … 997 more text elements");
  expect(orders).toContain('+ "Placed at <masked>" text');
  expect(orders).not.toMatch(/\d/);
}

export function expectLostAnnouncement(output: string) {
  expect(output).toMatch(
    /Error: Receipt differs from \S+saves.txt \(- the file, \+ this run\)\n +✓ activate\(label\("Save"\)\)\n *- {5}announced "Saved"\n *\+ {5}finding notAnnounced: "Saved copy".*\n\n/,
  );
}
