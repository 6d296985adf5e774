import { expect, type Page } from "@playwright/test";
import { test } from "./codeserver.ts";

const item = (page: Page, name: string) => page.getByRole("treeitem", { name, exact: true });
const files = (page: Page) => page.getByRole("tree", { name: "Files Explorer" }).getByRole("treeitem");
const fileName = (page: Page) => page.getByRole("textbox", { name: "Type file name" });
const line = (page: Page, hasText: string) => page.locator(".view-line", { hasText });
// A menu ignores a button that is released in its first 100 ms.
const pick = (page: Page, name: string) => page.getByRole("menuitem", { name }).click({ delay: 100 });
const editNotes = async (page: Page) => {
  await item(page, "notes.txt").click();
  await expect(line(page, "Ship on Monday")).toBeVisible();
  await page.getByRole("textbox", { name: "notes.txt" }).press("ControlOrMeta+End");
  await page.keyboard.type("Bill on Friday");
};

const ready = async (page: Page) => {
  await expect(item(page, "notes.txt")).toBeVisible({ timeout: 30_000 });
  // The branch shows once the extensions have started.
  await expect(page.getByRole("button", { name: "Checkout Branch" })).toBeVisible({ timeout: 30_000 });
};

test.beforeEach(async ({ page }) => {
  await page.goto("/");
  await ready(page);
});

test("saves a file and finds the edit after a reload", { tag: "@breakable" }, async ({ page }) => {
  await editNotes(page);
  const unsaved = page.getByRole("tab", { name: "1 unsaved file" });
  await expect(unsaved).toBeVisible();
  await page.keyboard.press("ControlOrMeta+s");
  await expect(unsaved).toBeHidden();
  await page.reload();
  await ready(page);
  await item(page, "notes.txt").click();
  await expect(line(page, "Bill on Friday")).toBeVisible();
});

test("creates a file in the explorer", { tag: "@breakable" }, async ({ page }) => {
  await item(page, "notes.txt").click();
  await expect(page.getByRole("tab", { name: "notes.txt" })).toBeVisible();
  await page.getByRole("button", { name: "New File..." }).click();
  await fileName(page).fill("prices.txt");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("tab", { name: "prices.txt", exact: true })).toBeVisible();
  await expect(item(page, "prices.txt")).toBeVisible();
});

test("renames a file from the context menu", { tag: "@breakable" }, async ({ page }) => {
  await item(page, "notes.txt").click({ button: "right" });
  await pick(page, "Rename");
  await fileName(page).fill("plans.txt");
  await page.keyboard.press("Enter");
  await expect(files(page)).toHaveText(["cart.js", "checkout.js", "plans.txt", "todos.txt"]);
});

test("deletes a file after confirming", { tag: "@breakable" }, async ({ page }) => {
  await item(page, "todos.txt").click({ button: "right" });
  await pick(page, "Delete Permanently");
  await page.getByRole("button", { name: "Delete" }).click();
  await expect(files(page)).toHaveText(["cart.js", "checkout.js", "notes.txt"]);
});

test("replaces a word in every file", async ({ page }) => {
  await page.getByRole("tab", { name: "Search" }).click();
  await page.getByRole("textbox", { name: "Search:" }).fill("total");
  await expect(page.getByRole("tree", { name: "3 results in 2 files" })).toBeVisible();
  await page.getByRole("textbox", { name: "Replace:" }).fill("amount");
  await page.getByRole("button", { name: "Replace All" }).click();
  await page.getByRole("button", { name: "Replace", exact: true }).click();
  await expect(page.getByText("Replaced 3 occurrences across 2 files with 'amount'.")).toBeVisible();
});

test("makes a file in the terminal", async ({ page }) => {
  await page.keyboard.press("F1");
  await page.getByRole("textbox", { name: "Type the name of a command" }).fill(">Create New Terminal");
  await page.getByRole("option", { name: "Terminal: Create New Terminal," }).click();
  await expect(page.getByRole("textbox", { name: "Terminal 1" })).toBeFocused();
  await page.keyboard.type("touch stock.txt");
  await page.keyboard.press("Enter");
  await expect(item(page, "stock.txt")).toBeVisible();
});

test("changes a setting, which the editor then follows", async ({ page }) => {
  await page.getByRole("button", { name: "Manage" }).click();
  await pick(page, "Settings");
  await page.getByRole("textbox", { name: "Search settings" }).pressSequentially("editor.insertSpaces");
  await expect(page.getByRole("textbox", { name: "2 Settings Found" })).toBeAttached();
  await page.getByRole("checkbox", { name: "editor.insertSpaces" }).uncheck();
  // The setting is written a moment later, and is lost if the dialog has closed by then.
  await expect(page.locator(".setting-item-contents.is-configured")).toBeVisible();
  await page.getByRole("button", { name: "Close Modal Editor" }).click();
  await item(page, "notes.txt").click();
  await expect(page.getByRole("button", { name: "Tab Size: 4" })).toBeVisible();
});

test("commits an edit to git", async ({ page }) => {
  await editNotes(page);
  await page.keyboard.press("ControlOrMeta+s");
  await page.getByRole("tab", { name: "Source Control" }).click();
  await expect(item(page, "notes.txt, Modified")).toBeVisible();
  await page.getByRole("textbox", { name: "Message" }).pressSequentially("Plan the billing");
  await page.getByRole("button", { name: "Commit Changes" }).click();
  await page.getByRole("button", { name: "Yes" }).click();
  await expect(item(page, "Plan the billing, ada")).toBeVisible();
});
