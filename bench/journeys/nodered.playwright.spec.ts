import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { flowFile, test } from "./nodered.ts";

const node = (page: Page, name: string) => page.locator(".red-ui-flow-node-group", { hasText: name });
const body = (page: Page, name: string) => node(page, name).locator(".red-ui-flow-node");
const start = async (page: Page) => {
  await page.goto("/");
  await expect(node(page, "double")).toBeVisible({ timeout: 30_000 });
  await expect(page.locator("#red-ui-loading-progress")).toBeHidden();
};
const done = async (page: Page) => {
  await page.getByRole("button", { name: "Done" }).click();
  await expect(page.locator(".red-ui-tray")).toHaveCount(0);
};
const deploy = async (page: Page) => {
  await page.getByRole("link", { name: "Deploy" }).click();
  await expect(page.getByText("Successfully deployed")).toBeVisible();
};
const inject = async (page: Page) => {
  await page.locator("#red-ui-tab-debug-link-button").click();
  await node(page, "start").locator(".red-ui-flow-node-button-button").click();
};
const renameFlow = async (page: Page, name: string) => {
  await page.getByRole("link", { name: "Orders" }).dblclick();
  await page.getByRole("textbox", { name: "Name" }).fill(name);
  await done(page);
};

test("edits a function in Monaco, deploys and reads the debug output", { tag: "@breakable" }, async ({ page }) => {
  await start(page);
  await body(page, "double").dblclick();
  await expect(page.getByRole("textbox", { name: "Editor content" })).toBeFocused();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type("msg.payload *= 2; return msg;");
  await done(page);
  await deploy(page);
  await inject(page);
  await expect(page.locator(".red-ui-debug-msg-payload")).toHaveText("42");
});

test("drags a node from the palette and wires it", { tag: "@breakable" }, async ({ page, deployed }) => {
  await start(page);
  await page
    .locator('[data-palette-type="debug"]')
    .dragTo(page.locator("#red-ui-workspace-chart"), { targetPosition: { x: 320, y: 300 }, steps: 8 });
  await node(page, "double")
    .locator(".red-ui-flow-port-output")
    .dragTo(node(page, "debug 1").locator(".red-ui-flow-port-input"), { steps: 8 });
  await expect(page.locator(".red-ui-flow-link")).toHaveCount(3);
  await deploy(page);
  expect((await deployed()).find(({ id }) => id === "n2").wires[0]).toHaveLength(2);
});

test("renames a flow by double click", async ({ page }) => {
  await start(page);
  await renameFlow(page, "Refunds");
  await deploy(page);
  await expect(page.getByRole("link", { name: "Refunds" })).toBeVisible();
});

test("deletes two selected nodes from the context menu and undoes it", async ({ page }) => {
  await start(page);
  await body(page, "double").click();
  await body(page, "out").click({ modifiers: ["ControlOrMeta"] });
  await body(page, "out").click({ button: "right" });
  await page.getByRole("link", { name: "Delete selection" }).click();
  await expect(page.locator(".red-ui-flow-node-group")).toHaveText(["start"]);
  await page.keyboard.press("ControlOrMeta+z");
  await expect(page.locator(".red-ui-flow-node-group")).toHaveCount(3);
});

test("is warned of an invalid value before deploying", async ({ page }) => {
  await start(page);
  await body(page, "start").dblclick();
  const payload = page.locator(".red-ui-typedInput-container").last();
  await payload.getByRole("textbox").fill("many");
  await expect(payload).toHaveClass(/input-error/);
  await done(page);
  await page.getByRole("link", { name: "Deploy" }).click();
  await expect(page.getByText("not properly configured")).toBeVisible();
  await page.getByRole("button", { name: "Confirm deploy" }).click();
  await expect(page.getByText("Successfully deployed")).toBeVisible();
});

test("imports a flow file and downloads the export", async ({ page }) => {
  await start(page);
  await page.keyboard.press("ControlOrMeta+i");
  const chooser = page.waitForEvent("filechooser");
  await page.getByText("select a file to import").click();
  await (await chooser).setFiles(flowFile);
  await page.getByRole("button", { name: "Import", exact: true }).click();
  await expect(node(page, "imported note")).toBeVisible();
  await page.mouse.click(400, 550);
  await page.keyboard.press("ControlOrMeta+e");
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download" }).click();
  expect(readFileSync(await (await download).path(), "utf8")).toContain("imported note");
});

test("two users edit one flow and the second merges", async ({ page, otherPage }) => {
  await start(page);
  await start(otherPage);
  await renameFlow(otherPage, "Refunds");
  await deploy(otherPage);
  await expect(page.getByText("The flows on the server have been updated.")).toBeVisible();
  await page.getByRole("button", { name: "Review changes" }).click();
  await page.getByRole("button", { name: "Merge" }).click();
  await expect(page.getByRole("link", { name: "Refunds" })).toBeVisible();
});
