import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { password, test } from "./gitea.ts";
import { prices } from "./support.ts";

test("signs in after a wrong password", async ({ page, context }) => {
  await context.clearCookies();
  await page.goto("/user/login");
  await page.getByLabel("Username or Email Address").fill("ada");
  await page.getByLabel("Password").fill("not-the-one");
  await page.getByRole("button", { name: "Sign In", exact: true }).click();
  await expect(page.getByText("Username or password is incorrect.")).toBeVisible();
  await page.getByLabel("Password").fill(password);
  await page.getByRole("button", { name: "Sign In", exact: true }).click();
  await expect(page).toHaveTitle(/ada - Dashboard/);
});

test("creates a repository with searchable dropdowns", async ({ page }) => {
  await page.goto("/repo/create");
  await page.getByLabel("Repository Name").fill("shop");
  await page.getByRole("button", { name: "Create Repository" }).click();
  await expect(page.getByText("The repository name is already used.")).toBeVisible();
  await page.getByLabel("Repository Name").fill("tools");
  await page
    .locator(".field", { has: page.getByText("License", { exact: true }) })
    .getByRole("combobox")
    .fill("MIT");
  await page.getByRole("option", { name: "MIT", exact: true }).click();
  await page.getByRole("button", { name: "Create Repository" }).click();
  await expect(page.getByRole("link", { name: "LICENSE", exact: true })).toBeVisible();
});

test("files an issue with a label", { tag: "@breakable" }, async ({ page }) => {
  await page.goto("/ada/shop/issues/new");
  await page.getByPlaceholder("Title").fill("Pay fails");
  await page.getByPlaceholder("Leave a comment").fill("## Repro");
  await page.getByText("Preview", { exact: true }).click();
  await expect(page.getByRole("heading", { name: "Repro" })).toBeVisible();
  await page.getByRole("combobox").filter({ hasText: "Labels" }).click();
  await page.getByPlaceholder("Filter Label").fill("bu");
  await page.getByRole("link", { name: "bug" }).click();
  await page.getByPlaceholder("Title").click();
  await page.getByRole("button", { name: "Create Issue" }).click();
  await expect(page.getByRole("heading", { name: "Pay fails #2" })).toBeVisible();
  await expect(page.locator(".labels-list").getByRole("link", { name: "bug" }).last()).toBeVisible();
});

test("commits a file from the code editor", async ({ page }) => {
  await page.goto("/ada/shop/_new/main/");
  await page.getByPlaceholder("Name your file…").fill("app.js");
  await page.locator(".monaco-editor").click();
  await page.keyboard.type("const total = 42;");
  await page.getByRole("button", { name: "Commit Changes" }).click();
  await expect(page.getByRole("cell", { name: "const total = 42;" })).toBeVisible();
});

test("uploads a CSV, reads its table and downloads it", async ({ page }) => {
  await page.goto("/ada/shop/_upload/main/");
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Drop files or click here to upload." }).click();
  await (await chooser).setFiles(prices);
  await expect(page.getByRole("link", { name: "Copy link" })).toBeVisible();
  await page.getByRole("button", { name: "Commit Changes" }).click();
  await page.getByRole("link", { name: "prices.csv" }).click();
  await expect(page.getByRole("row")).toHaveText([/item\s*price/, /tea\s*3/, /milk\s*2/]);
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download file" }).click();
  expect(readFileSync(await (await download).path(), "utf8")).toBe(readFileSync(prices, "utf8"));
});

test("drags a card on a project board", { tag: "@breakable" }, async ({ page }) => {
  await page.goto("/ada/shop/projects/new");
  await page.getByLabel("Title").fill("Board");
  await page.getByText("Select a project template").click();
  await page.getByRole("option", { name: "Basic Kanban" }).click();
  await page.getByRole("button", { name: "Create Project" }).click();
  await expect(page.getByText('The project "Board" has been created.')).toBeVisible();
  await page.goto("/ada/shop/issues/1");
  await page.getByRole("combobox").filter({ hasText: "Projects" }).click();
  await page.getByRole("link", { name: "Board", exact: true }).click();
  await expect(page.getByText("added this to the")).toBeVisible();
  await page.getByRole("link", { name: "Board", exact: true }).click();
  const done = page.locator(".project-column", { hasText: "Done" });
  await expect.poll(() => done.locator(".cards").evaluate((list) => Object.keys(list).join())).toContain("Sortable"); // A lazy chunk.
  const saved = page.waitForResponse(/\/move$/);
  await page.locator(".issue-card").dragTo(done.locator(".cards"), { steps: 8 });
  await saved;
  await page.reload();
  await expect(done.getByRole("link", { name: "Cart is empty" })).toBeVisible();
});

test("deletes a label after confirming", { tag: "@breakable" }, async ({ page }) => {
  await page.goto("/ada/shop/labels");
  await page.getByRole("listitem").filter({ hasText: "docs" }).getByRole("link", { name: "Delete" }).click();
  await page.getByRole("button", { name: "Confirm" }).click();
  await expect(page.getByRole("listitem")).toHaveText([/bug/, /feature/]);
});

test("two users discuss an issue, with a leave warning and a new tab", async ({ page, bobsPage, context }) => {
  await page.goto("/ada/shop/issues/1");
  await bobsPage.goto("/ada/shop/issues/1");
  await bobsPage.getByPlaceholder("Leave a comment").fill("Same here");
  await bobsPage.getByRole("button", { name: "Comment", exact: true }).click();
  await expect(bobsPage.getByRole("paragraph").getByText("Same here")).toBeVisible();

  await page.getByPlaceholder("Leave a comment").pressSequentially("Fixed");
  const asked = page.waitForEvent("dialog").then(async (dialog) => (await dialog.dismiss(), dialog.type()));
  await page.getByRole("link", { name: "Code", exact: true }).click({ noWaitAfter: true });
  expect(await asked).toBe("beforeunload");
  await page.getByRole("button", { name: "Close with Comment" }).click();
  await expect(page.getByRole("button", { name: "Reopen" })).toBeVisible();
  await expect(page.getByRole("article")).toHaveText([/Steps/, /Same here/, /Fixed/]);

  const opened = context.waitForEvent("page");
  await page.getByRole("link", { name: "Code", exact: true }).click({ modifiers: ["ControlOrMeta"] });
  await expect((await opened).getByRole("heading", { name: "shop", level: 1 })).toBeVisible();
});
