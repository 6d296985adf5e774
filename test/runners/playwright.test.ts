import { rmSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { expectLostAnnouncement, expectMatcherResults, expectReceiptFiles, PASSWORD } from "./expectations.ts";
import { createProject, lineOf } from "./project.ts";

const FOLDER = "__receipts__/receipts.spec.js/desktop";
const slow = { timeout: 400_000 };

function sample() {
  const project = createProject({ ".": "test/runners/samples/playwright", shared: "test/runners/samples/shared" });
  onTestFinished(project.remove);
  return project;
}

test("matchers, steps, attachments and timeouts", slow, async () => {
  const project = sample();
  const { code, output } = await project.run("playwright test matchers", { env: { SAMPLE_PASSWORD: PASSWORD } });
  expect(code, output).toBe(1);
  expectMatcherResults(project, output, /^fails: (not|toHave|never)/);
  expect(project.report().errors).toEqual([]);
  expect(output).toContain('HeistError: fail("Nobody is listening") failed');

  // Playwright itself records a matcher's argument, and the sample passes the password to two.
  expect(project.read("steps.json")).not.toContain(PASSWORD);
  expect(project.read("steps.json")).toContain('"expected": "[heist]"');
  const seen = JSON.parse(project.read("steps.json"));
  const ours = (steps) => steps.filter(({ category }) => category === "test.step");
  const source = project.read("shared/matchers.js");
  const at = (text) => ({ file: `${project.dir}/shared/matchers.js`, line: lineOf(source, text) });
  expect(ours(seen["fails: a miss"].steps)).toMatchObject([
    { title: 'activate(label("Save"))', failed: false, location: at("export const save") },
    { title: 'activate(label("Drop"))', failed: true, location: at("// the miss") },
  ]);
  expect(seen["fails: a miss"].attachments).toEqual(expect.arrayContaining(["receipt", "screenshot", "receipt.json"]));
  expect(project.report().byTitle["fails: a miss"].attempts[0].runs[0].screenshot).toMatch(/^iVBORw0KGgo/);

  const [call] = ours(seen["nested steps"].steps);
  expect(call.location).toMatchObject(at("runHeist(saveOften())"));
  expect(ours(call.steps).map(({ title }) => title)).toEqual(['activate(label("Next"))', 'activate(label("Save"))']);

  const timedOut = seen["fails: the test's timeout"];
  expect(timedOut.errors.join("\n")).toMatch(/✓ activate\(label\("Save"\)\)[^]*✗ activate\(label\("Drop"\)\)/);
  expect(timedOut.attachments).toContain("receipt");
});

test("receipt files follow Playwright's rules", slow, async () => {
  const project = sample();
  const run = (flags = "", env = {}) => project.run(`playwright test receipts${flags}`, { env });

  const missing = await run(" --grep=orders --retries=1", { CI: "true" });
  expect(missing.code).toBe(1);
  expect(missing.output).toContain(`Receipt has no file at ${FOLDER}/orders`);
  expect(project.has("__receipts__")).toBe(false);

  // The first run writes the file and fails, and no retry turns that into a pass.
  expect((await run(" --grep=orders --retries=1")).code).toBe(1);
  expect(project.list(FOLDER)).toHaveLength(1);

  expect((await run(" --update-snapshots=missing")).code).toBe(0);
  expectReceiptFiles(project, FOLDER);

  project.edit("receipts.spec.js", "quiet: false", "quiet: true");
  const changed = await run(" --grep=saves --update-snapshots=missing", { NO_COLOR: undefined, FORCE_COLOR: "0" });
  expect(changed.output).toContain("\nFAIL receipts.spec.js");
  expect(changed.code).toBe(1);
  expectLostAnnouncement(changed.output);

  expect((await run(" --grep=saves --ignore-snapshots")).code).toBe(0);
  expect(project.read(`${FOLDER}/saves.txt`)).toContain("announced");

  expect((await run(" --grep=saves --update-snapshots")).code).toBe(0);
  expect(project.read(`${FOLDER}/saves.txt`)).not.toContain('announced "Saved"');
});

test("attach loads without the test runner", async () => {
  const project = sample();
  rmSync(`${project.dir}/node_modules/@playwright`);
  project.write(
    "main.js",
    'import { attach, test } from "button-heist/playwright"; console.log(typeof attach); test.use({});',
  );
  expect((await project.run("node main.js")).output).toMatch(/^function\n[^]*npm install --save-dev @playwright\/test/);
});
