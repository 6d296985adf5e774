import { expect, onTestFinished, test } from "vitest";
import { findBrowser } from "../../src/devices/browser.ts";
import { quickBrowser } from "../support/quick-browser.ts";
import { expectLostAnnouncement, expectMatcherResults, expectReceiptFiles, PASSWORD, SAVES } from "./expectations.ts";
import { createProject } from "./project.ts";

const FOLDER = "__receipts__/receipts.test.js";
const env = { SAMPLE_PASSWORD: PASSWORD };
const slow = { timeout: 300_000 };

function sample() {
  const project = createProject({ ".": "test/runners/samples/vitest", shared: "test/runners/samples/shared" });
  onTestFinished(project.remove);
  return project;
}

function expectEverything(project, { code, output }) {
  expect(code, output).toBe(1);
  expectMatcherResults(project, output);
  expectReceiptFiles(project, FOLDER);
  expect(output).not.toMatch(/unhandled|obsolete/i);

  const { byTitle, errors } = project.report();
  const sources = (title) => byTitle[title].attempts.map(({ runs }) => runs.map(({ steps }) => steps[0].title));
  expect(errors).toEqual([]);
  expect(byTitle["fails: with no heist"].attempts[0].errors[0].message).toContain("expected 1 to be 2");
  expect(sources("a plain import")).toEqual([['activate(label("Save"))']]);
  expect(sources("concurrent Next")).toEqual([['activate(label("Next"))']]);
  expect(sources("concurrent Order")).toEqual([['activate(label("Order"))']]);
  expect(byTitle["passes on a retry"].attempts.map(({ problems }) => problems.length)).toEqual([1, 0]);
  expect(byTitle["fails: a plain import, never awaited"].attempts[0].problems[0]).toContain("not awaited");
}

test("jsdom, in two shards that vitest merges", slow, async () => {
  const project = sample();
  const codes = [];
  for (const shard of [1, 2])
    codes.push((await project.run(`vitest run --shard=${shard}/2 --reporter=blob`, { env })).code);
  expect(codes.sort()).toEqual([0, 1]);
  for (const blob of project.list(".vitest-reports"))
    expect(project.read(`.vitest-reports/${blob}`)).not.toContain(PASSWORD);

  expectEverything(project, await project.run("vitest run --merge-reports"));
});

test("happy-dom, in worker threads", slow, async () => {
  const project = sample();
  expectEverything(project, await project.run("vitest run --environment=happy-dom --pool=threads", { env }));
});

test("browser mode", slow, async () => {
  const project = sample();
  const options = { env: { ...env, SAMPLE_BROWSER: quickBrowser || (await findBrowser()) } };
  expectEverything(project, await project.run("vitest run --config=browser.config.js", options));
});

test("browser mode has real input", slow, async () => {
  const project = sample();
  project.write(
    "real.test.js",
    `import { activate, appeared, hover, label, runHeist, typeText } from "button-heist";
    import { test, vi } from "vitest";
    test.each([false, true])("with fake timers: %s", async (fake) => {
      if (fake) vi.useFakeTimers();
      document.body.innerHTML = \`<style>b { display: none } p:hover b { display: inline }</style><p>Row <b>Shown</b></p>
        <input aria-label="Name" onkeydown="if (event.key === 'Enter') this.after(this.value + ' ' + event.isTrusted)">
        <div style="height:2000px"></div><button style="margin-left:250px" onclick="this.after('Clicked ' + event.isTrusted)">Go</button>\`;
      await runHeist([
        hover(label("Row")).expect(appeared(label("Row Shown"))),
        typeText("Ada\\n", { into: label("Name") }).expect(appeared(label("Ada true"))),
        activate(label("Go")).expect(appeared(label("Clicked true"))),
      ]);
    });`,
  );
  const options = { env: { ...env, SAMPLE_BROWSER: await findBrowser() } };
  const { code, output } = await project.run("vitest run --config=browser.config.js real.test.js", options);
  expect(code, output).toBe(0);
});

test("browser mode still reports uncaught errors, but not in a run that allows them", slow, async () => {
  const project = sample();
  project.write(
    "errors.test.js",
    `import { activate, label, runHeist } from "button-heist";
    import { test } from "vitest";
    test("throws", async () => {
      document.body.innerHTML = \`<button onclick="Promise.reject(Error('Known')); throw Error('Known')">Go</button>\`;
      await runHeist(activate(label("Go")), { allowErrors: ["Known"] });
      setTimeout(() => {
        Promise.reject(Error("Rejected later"));
        throw Error("Thrown later");
      });
      await new Promise((resolve) => setTimeout(resolve, 100));
    });`,
  );
  const options = { env: { ...env, SAMPLE_BROWSER: quickBrowser || (await findBrowser()) } };
  const { code, output } = await project.run("vitest run --config=browser.config.js errors.test.js", options);
  expect(code, output).toBe(1);
  expect(output).toMatch(/Tests +1 passed.*\s+Errors +2 errors/);
  expect(output).toContain("Error: Thrown later");
  expect(output).toContain("Error: Rejected later");
});

test("receipt files follow vitest's rules", slow, async () => {
  const project = sample();
  const run = (flags = "", more = {}) => project.run(`vitest run receipts${flags}`, { env: more });

  const missing = await run("", { CI: "true", GITHUB_ACTIONS: "true", GITHUB_STEP_SUMMARY: "job.md" });
  expect(missing.code).toBe(1);
  expect(missing.output).toMatch(
    new RegExp(
      `::error file=shared/matchers.js,line=\\d+,col=\\d+,title=saves::Receipt has no file at ${FOLDER}/saves.txt`,
    ),
  );
  expect(project.read("job.md")).toContain("### New behaviour");
  expect(project.has("__receipts__")).toBe(false);

  expect((await run()).output).toMatch(/Snapshots +3 written/);

  // As an editor on Windows might leave it.
  project.write(`${FOLDER}/saves.txt`, `\ufeff${SAVES.replaceAll("\n", "\r\n")}`);
  project.edit("receipts.test.js", "quiet: false", "quiet: true");
  const changed = await run();
  expect(changed.code).toBe(1);
  expectLostAnnouncement(changed.output);
  expect(project.report().tests.map(({ status }) => status)).toEqual(["failed", "passed"]);
  expect(project.read(`${FOLDER}/saves.txt`)).toContain("announced");

  expect((await run(" --update")).code).toBe(0);
  expect(project.read(`${FOLDER}/saves.txt`)).not.toContain('announced "Saved"');
  expect(project.read("buttonheist-report/summary.md")).toMatch(
    /^## .*\n\n### Behaviour that changed\n[^]*- +announced "Saved"/,
  );
});

test("obsolete receipt files are listed, and removed only if a whole test left them", slow, async () => {
  const project = sample();
  const folder = "__receipts__/old.test.js";
  const run = (flags: string, more = {}) => project.run(`vitest run old.test${flags}`, { env: more });
  const source = (body: string) =>
    `import { runHeist, warn } from "button-heist";
    import { describe, expect, test } from "vitest";
    const keep = async () => expect(await runHeist(warn("hi"))).toMatchReceipt();
    const twice = () => keep().then(keep);
    describe("Twin?", () => [1, 2].forEach(() => test("same", keep)));
    ${body}`;
  const titles = ["renamed", "shorter", "skipped", "filtered", "failing"];
  project.write("old.test.js", source(titles.map((title) => `test("${title}", twice);`).join("")));
  expect((await run("")).output).toMatch(/Snapshots +12 written/);
  project.write(`${folder}/notes.txt`, "# Notes\n\nNot a receipt.");
  const before = project.list(folder);

  const rest = `test("shorter", keep); test.skip("skipped", twice); test("filtered", () => {});`;
  project.write("old.test.js", source(`${rest} test("failing", () => {});`));
  const inCi = await run(" -t=shorter|same", { CI: "true" });
  expect(inCi.code).toBe(1);
  expect(inCi.output).toContain("3 obsolete receipt files, which `vitest --update` removes:");
  expect(project.list(folder)).toEqual(before);

  project.write("old.test.js", source(`${rest} test("failing", () => expect(1).toBe(2));`));
  expect((await run(" -t=shorter|same|failing --update")).output).toContain("Removed 3 obsolete receipt files");
  const gone = before.filter((name) => !project.has(`${folder}/${name}`));
  expect(gone).toEqual(["renamed.2.txt", "renamed.txt", "shorter.2.txt"]);

  project.write("old.test.js", source(`throw new Error("Broken");`));
  expect((await run(" --update")).code).toBe(1);
  expect(project.list(folder)).toHaveLength(before.length - 3);
});
