import { expect, type Page } from "@playwright/test";
import { password, test } from "./verdaccio.ts";

const link = (page: Page, name: string) => page.getByRole("link", { name, exact: true });
const command = (page: Page, text: string) => page.getByText(text, { exact: true });
const home = async (page: Page) => {
  await page.goto("/");
  await expect(link(page, "cart")).toBeVisible();
};
const cart = async (page: Page) => {
  await page.goto("/-/web/detail/cart");
  await expect(page.getByRole("heading", { name: "About cart" })).toBeVisible();
};
const askToSignIn = async (page: Page) => {
  await page.getByRole("button", { name: "Login" }).click();
  await page.getByLabel("Username").fill("ada");
};
const submit = async (page: Page, text: string) => {
  await page.getByLabel("Password").fill(text);
  await page.getByRole("dialog").getByRole("button", { name: "Login" }).click();
};

test("searches for a package and reads its readme", { tag: "@breakable" }, async ({ page }) => {
  await home(page);
  await page.getByRole("combobox", { name: "Search Packages" }).fill("mon");
  await page.getByRole("option", { name: "money" }).click();
  await expect(page.getByRole("heading", { name: "About money" })).toBeVisible();
});

test("signs in after a wrong password", { tag: "@breakable" }, async ({ page }) => {
  await home(page);
  await askToSignIn(page);
  await submit(page, "not-the-one");
  await expect(page.getByText("Invalid username or password")).toBeVisible();
  await submit(page, password);
  await expect(link(page, "@staff/payroll")).toBeVisible();
});

test("signs out and no longer sees a private package", async ({ page }) => {
  await home(page);
  await askToSignIn(page);
  await submit(page, password);
  await expect(link(page, "@staff/payroll")).toBeVisible();
  await page.getByTestId("logInDialogIcon").click();
  await page.getByRole("menuitem", { name: "Logout" }).click();
  await expect(link(page, "cart")).toBeVisible();
  await expect(link(page, "@staff/payroll")).toBeHidden();
});

test("follows a dependency", async ({ page }) => {
  await home(page);
  await link(page, "cart").click();
  await expect(page.getByRole("heading", { name: "About cart" })).toBeVisible();
  await page.getByRole("tab", { name: "Dependencies" }).click();
  await page.getByRole("button", { name: "money: ^1.0.0" }).click();
  await expect(command(page, "npm install money@1.0.0")).toBeVisible();
});

test("filters the versions and opens an old one", { tag: "@breakable" }, async ({ page }) => {
  await cart(page);
  await page.getByRole("tab", { name: "Versions" }).click();
  await expect(link(page, "2.0.0")).toBeVisible();
  await page.getByRole("textbox").fill("^1.0.0");
  await expect(link(page, "2.0.0")).toBeHidden();
  await link(page, "1.0.0").click();
  await expect(command(page, "npm install cart@1.0.0")).toBeVisible();
});

test("downloads a tarball", async ({ page }) => {
  await cart(page);
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download tarball" }).click();
  expect((await download).suggestedFilename()).toBe("cart-2.0.0.tgz");
});

test("shows the command for a global install", async ({ page }) => {
  await cart(page);
  await page.locator("#basic-button").click();
  await page.getByRole("menuitem", { name: "global package" }).click();
  await expect(command(page, "npm install -g cart@2.0.0")).toBeVisible();
});

test("changes the language and keeps it over a reload", { tag: "@breakable" }, async ({ page }) => {
  await home(page);
  await page.getByTestId("header--tooltip-settings").click();
  await expect(page.getByRole("dialog", { name: "Configuration" })).toBeVisible();
  await page.getByRole("tab", { name: "Translations" }).click();
  await page.getByText("German", { exact: true }).click();
  await expect(page.getByRole("heading", { name: "Konfiguration" })).toBeVisible();
  await page.reload();
  await expect(page.getByRole("button", { name: "Einloggen" })).toBeVisible();
});
