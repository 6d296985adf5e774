import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createProject } from "./project.ts";

const slow = { timeout: 300_000 };

function examples() {
  const project = createProject({
    "tsconfig.json": "tsconfig.json",
    "examples/shop": "examples/shop",
    "examples/vitest": "examples/vitest",
    "examples/playwright": "examples/playwright",
  });
  onTestFinished(project.remove);
  return project;
}

test("the vitest example passes, and names what the shop loses", slow, async () => {
  const project = examples();
  const options = { cwd: "examples/vitest", env: { CI: "true" } };
  const { code, output } = await project.run("vitest run", options);
  expect(code, output).toBe(0);
  expect(output).toContain("Button Heist: 2 passed");

  project.edit("examples/shop/shop.tsx", "aria-label={`Remove ${product.name}`}", "");
  project.edit("examples/shop/shop.tsx", "setNews(`Paid ${totalOf(cart)}`);", "");
  expect((await project.run("vitest run -t checks", options)).code).toBe(1);
  const [{ diff }] = project.report("examples/vitest/buttonheist-report").byTitle["checks out"].attempts[0].changes;
  const changed = diff.filter((line) => /^[-+]/.test(line)).map((line) => line.replace(/ +/, " "));
  expect(changed).toEqual(
    expect.arrayContaining(['- + "Remove Milk" button', '+ + "Remove" button', '- announced "Paid $9.64"']),
  );
  expect(changed.length).toBeLessThan(12);
});

test("the Playwright example passes under its workflow's commands", slow, async () => {
  const project = examples();
  const cwd = "examples/playwright";
  const [shard, merge] = [...project.read(`${cwd}/github-workflow.yml`).matchAll(/run: npx (.*)/g)].map(
    ([, command]) => command,
  );
  const env = { CI: "true", GITHUB_ACTIONS: "true", GITHUB_STEP_SUMMARY: join(project.dir, "job.md") };
  for (const index of ["1", "2"]) {
    const { code, output } = await project.run(shard.replace("${{ matrix.shard }}", index), { cwd, env });
    expect(code, output).toBe(0);
    cpSync(join(project.dir, "blob-report"), join(project.dir, cwd, "blobs"), { recursive: true });
  }

  const { code, output } = await project.run(merge, { cwd, env });
  expect(code, output).toBe(0);
  expect(project.read("job.md")).toMatch(/^## Button Heist: 3 passed\n/);
  const { tests } = project.report(`${cwd}/buttonheist-report`);
  expect(tests.map(({ file, attempts }) => [file, attempts[0].runs.length])).toEqual([
    ["shop.spec.ts", 1],
    ["shop.spec.ts", 2],
    ["shop.spec.ts", 2],
  ]);
});

test("the examples type-check against the published declarations", slow, async () => {
  const project = examples();
  project.write(
    "examples/types.ts",
    `import { label, type Receipt } from "button-heist";
    import * as playwright from "button-heist/playwright";
    import * as vitest from "button-heist/vitest";
    declare const receipt: Receipt;
    // @ts-expect-error
    vitest.expect(receipt).toHaveAppeared(5);
    // @ts-expect-error
    playwright.expect(receipt).toHaveAppeared(5);
    export const waits: Promise<void>[] = [vitest.expect(0).toExpose(label("Pay")), playwright.expect(0).toExpose(label("Pay"))];`,
  );
  project.write("examples/tsconfig.json", JSON.stringify({ extends: "./shop/tsconfig.json", include: ["."] }));
  expect(await project.run("tsc -p examples")).toEqual({ code: 0, output: "" });
});
