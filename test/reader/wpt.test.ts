import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bundle, root, useBrowser } from "../support/browser.ts";
import { serve } from "../support/serve.ts";

const folder = join(root, "../shared/cases/wpt");
const { newPage } = useBrowser();

test.skipIf(!existsSync(folder))("names and roles agree with the web-platform-tests", async () => {
  const harness = "const AriaUtils = new Proxy({}, { get: () => () => {} });";
  const site = await serve({ "/wai-aria/scripts/aria-utils.js": harness }, { folder });
  const page = await newPage();
  await page.addInitScript(await bundle("test/reader/probe.ts", "reading"));
  const checks = [];
  for (const file of readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".html"))) {
    await page.goto(`${site.url}/${file}`);
    const found = await page.evaluate(() =>
      ["label", "role"].flatMap((kind) =>
        [...document.querySelectorAll(`[data-expected${kind}]`)].map((element) => ({
          kind,
          name: element.dataset.testname,
          want: element.getAttribute(`data-expected${kind}`),
          got: reading.inspect(element)[kind] ?? "",
        })),
      ),
    );
    checks.push(...found);
  }
  await site.close();

  expect(checks.filter(({ kind }) => kind === "label")).toHaveLength(587);
  expect(checks.filter(({ kind }) => kind === "role")).toHaveLength(257);
  expect(checks.filter(({ want, got }) => want !== got).map((check) => Object.values(check).join(" | "))).toEqual([]);
});
