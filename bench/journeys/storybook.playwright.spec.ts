import { expect, type Page } from "@playwright/test";
import { test } from "./support.ts";

const preview = (page: Page) => page.frameLocator("#storybook-preview-iframe");
const heading = (page: Page, name: string) => preview(page).getByRole("heading", { name, exact: true });

test.beforeEach(async ({ page }) => {
  await page.goto("/?path=/story/shop-cart--empty");
  await expect(heading(page, "Your cart")).toBeVisible();
});

test("opens a story from the sidebar", { tag: "@breakable" }, async ({ page }) => {
  await page.getByRole("link", { name: "Sold Out" }).click();
  await expect(heading(page, "Come back tomorrow")).toBeVisible();
  await page.getByRole("button", { name: "Greeting" }).click();
  await page.getByRole("link", { name: "Member" }).click();
  await expect(preview(page).getByText("Welcome, Ada")).toBeVisible();
});

test("finds a story by searching", { tag: "@breakable" }, async ({ page }) => {
  await page.getByRole("searchbox").fill("guest");
  await page.getByRole("option", { name: "Guest" }).click();
  await expect(preview(page).getByText("Welcome, guest")).toBeVisible();
});

test("edits a control and keeps it over a reload", { tag: "@breakable" }, async ({ page }) => {
  await page.getByRole("row", { name: "heading" }).getByRole("textbox").fill("Basket");
  await expect(heading(page, "Basket")).toBeVisible();
  // The address keeps the edit, and is written a moment later.
  await expect(page).toHaveURL(/Basket/);
  await page.reload();
  await expect(heading(page, "Basket")).toBeVisible();
});

test("changes two controls and resets them", async ({ page }) => {
  await page.getByRole("combobox", { name: "currency" }).selectOption("GBP");
  await expect(preview(page).getByText("Total: 0 GBP")).toBeVisible();
  // The switch is hidden, so its label takes the click.
  await page.locator("label[for=control-soldOut]").check();
  await expect(preview(page).getByRole("button", { name: "Add milk" })).toBeDisabled();
  await page.getByRole("button", { name: "Reset controls" }).click();
  await expect(preview(page).getByText("Total: 0 EUR")).toBeVisible();
});

test("logs an action and clears the log", async ({ page }) => {
  const entry = page.getByRole("treeitem", { name: "onAdd" });
  await page.getByRole("tab", { name: "Actions", exact: true }).click();
  await preview(page).getByRole("button", { name: "Add milk" }).click();
  await expect(preview(page).getByText("Total: 2 EUR")).toBeVisible();
  await expect(entry).toBeVisible();
  await page.getByRole("button", { name: "Clear" }).click();
  await expect(entry).toBeHidden();
});

test("runs a story's interactions", async ({ page }) => {
  await page.getByRole("link", { name: "Filled" }).click();
  await expect(preview(page).getByText("Total: 2 EUR")).toBeVisible();
  await page.getByRole("tab", { name: "Interactions" }).click();
  await expect(page.getByLabel("Story status: Pass")).toBeVisible();
  await expect(page.getByRole("button", { name: "toBeVisible. Status: passed" })).toBeVisible();
});

test("switches the language in the toolbar", { tag: "@breakable" }, async ({ page }) => {
  await page.getByRole("button", { name: "Greeting" }).click();
  await expect(preview(page).getByText("Welcome, guest")).toBeVisible();
  await page.getByRole("button", { name: "Language" }).click();
  await page.getByRole("option", { name: "French" }).click();
  await expect(preview(page).getByText("Bienvenue, guest")).toBeVisible();
});

test("reads a story's code in the docs", async ({ page }) => {
  await page.getByRole("link", { name: "Docs" }).click();
  await expect(heading(page, "Cart")).toBeVisible();
  await preview(page).getByRole("switch", { name: "Show code" }).first().click();
  await expect(preview(page).getByText('currency="EUR"')).toBeVisible();
});
