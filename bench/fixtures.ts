// A verified step through each runner's fixtures, beside that runner's usual tool.
import { fileURLToPath } from "node:url";
import { createProject } from "../test/runners/project.ts";
import { ms, ratio, table } from "./support/measure.ts";
import { pageOf, shapes } from "./support/pages.ts";

const measure = JSON.stringify(fileURLToPath(new URL("support/measure.ts", import.meta.url)));
const pages = (sizes: number[]): string => JSON.stringify(sizes.map((size) => [size, pageOf(shapes.list(size))]));

const HEAD = `import { activate, appeared, element, label, role } from "button-heist";
import { medianTime } from ${measure};
const step = (n) => activate(element(role("button"), label("Add"))).expect(appeared(label("Count " + n)));`;

const files = {
  "playwright.config.js": `import { findBrowser } from "button-heist/playwright";
    export default { workers: 1, use: { launchOptions: { executablePath: await findBrowser() } } };`,
  "step.spec.js": `${HEAD}
    import { expect, test as plain } from "@playwright/test";
    import { test } from "button-heist/playwright";
    const open = async (page, html) => (await page.setContent(html), page.waitForTimeout(700));
    for (const [size, html] of ${pages([200, 2000, 20_000])}) {
      test("ours " + size, async ({ page, runHeist }) => {
        await open(page, html);
        console.log("ours " + size + " " + await medianTime(60, (n) => runHeist(step(n))));
      });
      plain("theirs " + size, async ({ page }) => {
        await open(page, html);
        console.log("theirs " + size + " " + await medianTime(11, async (n) => {
          await page.getByRole("button", { name: "Add", exact: true }).click();
          await expect(page.getByText("Count " + n, { exact: true })).toBeVisible();
        }));
      });
    }`,
  "step.test.js": `${HEAD}
    import { screen } from "@testing-library/dom";
    import { userEvent } from "@testing-library/user-event";
    import { test } from "button-heist/vitest";
    function mount(html, clicks = 0) {
      document.body.innerHTML = html.split("<script>")[0];
      document.getElementById("add").onclick = () => (document.getElementById("count").textContent = "Count " + ++clicks);
    }
    for (const [size, html] of ${pages([200, 2000])}) {
      test("theirs " + size, async () => {
        mount(html);
        console.log("theirs " + size + " " + await medianTime(5, async (n) => {
          await userEvent.click(screen.getByRole("button", { name: "Add" }));
          await screen.findByText("Count " + n);
        }));
      });
      test("ours " + size, async ({ runHeist }) => {
        mount(html);
        console.log("ours " + size + " " + await medianTime(60, (n) => runHeist(step(n))));
      });
    }`,
};
const project = createProject({});
for (const [name, text] of Object.entries(files)) project.write(name, text);

const runners = [
  ["Playwright, against by role", "playwright test step.spec --reporter=line"],
  [
    "vitest in jsdom, against Testing Library",
    "vitest run step.test --environment=jsdom --disableConsoleIntercept --testTimeout=60000",
  ],
] as const;
const rows = [];
for (const [name, command] of runners) {
  const { code, output } = await project.run(command);
  if (code !== 0) throw new Error(output);
  for (const [, size, time] of output.matchAll(/ours (\d+) ([\d.]+)/g)) {
    const [ours, theirs] = [Number(time), Number(new RegExp(`theirs ${size} ([\\d.]+)`).exec(output)?.[1])];
    rows.push([name, size, ms(ours), ms(theirs), ratio(theirs, ours)]);
  }
}
table("A verified step through the fixtures, median ms", ["Runner", "Elements", "Ours", "Theirs", "Ratio"], rows);
project.remove();
