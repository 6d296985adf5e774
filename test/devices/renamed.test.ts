import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { formatReceipt } from "../../src/api/index.ts";
import { useBrowser } from "../support/browser.ts";
import { buildKits, casesOf } from "../support/kits.ts";
import { attached, run } from "../support/rigs.ts";

const { newPage } = useBrowser();

test.for([
  ["radix-dialog-form", "Send invite", "Send invitation", "elementNotFound"],
  ["radix-select-in-dialog", "Send me a copy", "Send me one copy", "elementNotFound"],
  ["mui-autocomplete-outside-modal", "Customer", "Customer name", "elementNotFound"],
  ["mui-form-select-slow-save", "Invoice created", "Invoice was created", "expectationUnmet"],
])("%s fails usefully when %j becomes %j", async ([id, before, after, want]) => {
  const { page, source } = casesOf("kits").find((each) => each.id === id)!;
  const renamed = readFileSync(join(await buildKits(), page), "utf8").replaceAll(before, after);
  const { device } = await attached(await newPage(), { page: "", routes: { "/": renamed } });
  const receipt = await run(device, source, want);
  expect(receipt.failure?.expected).toContain(before);
  expect(receipt.failure?.nearMisses?.map(({ element }) => element.label)).toContain(after);
  expect(formatReceipt(receipt)).toMatch(/^ +try +\S/m);
});
