// The passing flows of test/cases/kits/cases.json, as a Playwright user would write them.
import { expect } from "@playwright/test";
import type { Locator, Page } from "playwright-core";

export interface Tools {
  page: Page;
  by: (role: Parameters<Page["getByRole"]>[0], name?: string) => Locator;
  sees: (text: string) => Promise<void>;
  choose: (option: string, from: string) => Promise<void>;
}

export function toolsFor(page: Page): Tools {
  const by: Tools["by"] = (role, name) => page.getByRole(role, { name });
  return {
    page,
    by,
    sees: (text) => expect(page.getByText(text).first()).toBeVisible(),
    async choose(option, from) {
      await by("combobox", from).click();
      await by("option", option).click();
    },
  };
}

/** Playwright has no search of a virtual list, so this is the loop that its users write. */
export async function scrollTo(page: Page, name: string, direction: 1 | -1): Promise<Locator> {
  const row = page.getByRole("button", { name, exact: true });
  while ((await row.count()) === 0) {
    await page.getByRole("list").evaluate((list, sign) => {
      list.parentElement!.scrollTop += sign * list.parentElement!.clientHeight;
      return new Promise(requestAnimationFrame);
    }, direction);
  }
  return row;
}

export const flows: Record<string, (tools: Tools) => Promise<void>> = {
  async "radix-dialog-form"({ by, sees, page }) {
    await by("button", "Invite member").click();
    await expect(by("dialog", "Invite member")).toBeVisible();
    await expect(by("textbox", "Email")).toBeFocused();
    await expect(by("button", "Project actions")).toBeHidden();
    await by("button", "Send invite").click();
    await expect(by("textbox", "Email")).toHaveAccessibleDescription("Enter an email");
    await by("textbox", "Email").fill("ada@example.com");
    await expect(by("textbox", "Email")).toHaveValue("ada@example.com");
    await expect(page.getByText("Enter an email")).toBeHidden();
    await by("button", "Send invite").click();
    await sees("ada@example.com (Viewer)");
    await sees("Invite sent");
    await expect(by("button", "Invite member")).toBeFocused();
  },
  async "radix-select-in-dialog"({ by, choose, page }) {
    await by("button", "Invite member").click();
    await expect(by("dialog", "Invite member")).toBeVisible();
    await choose("Editor", "Access");
    await expect(by("combobox")).toContainText("Editor");
    await by("checkbox", "Send me a copy").click();
    await expect(by("checkbox")).toBeChecked();
    await page.keyboard.press("Escape");
    await expect(by("dialog")).toBeHidden();
    await expect(by("button", "Invite member")).toBeFocused();
  },
  async "radix-submenu-then-confirm"({ by, sees }) {
    await by("button", "Project actions").click();
    await expect(by("menu", "Project actions")).toBeVisible();
    await by("menuitem", "Move to").click();
    await expect(by("menuitem", "Archive")).toBeVisible();
    await by("menuitem", "Archive").click();
    await sees("Folder: Archive");
    await expect(by("menu")).toHaveCount(0);
    await by("button", "Project actions").click();
    await expect(by("menuitem", "Delete")).toBeVisible();
    await by("menuitem", "Delete").click();
    await expect(by("alertdialog", "Delete this project?")).toBeVisible();
    await expect(by("button", "Keep")).toBeFocused();
    await by("button", "Delete").click();
    await sees("Folder: Bin");
    await sees("Project deleted");
  },
  async "radix-tabs-switch-slider"({ by, choose }) {
    await by("tab", "Alerts").click();
    await expect(by("tab", "Alerts")).toHaveAttribute("aria-selected", "true");
    await expect(by("combobox", "Digest day")).toBeDisabled();
    await by("switch", "Weekly digest").click();
    await expect(by("switch", "Weekly digest")).toBeChecked();
    await expect(by("combobox", "Digest day")).toBeEnabled();
    await choose("Friday", "Digest day");
    await expect(by("combobox", "Digest day")).toContainText("Friday");
    await by("slider", "Volume").press("ArrowUp");
    await expect(by("slider", "Volume")).toHaveAttribute("aria-valuenow", "50");
    await by("slider", "Volume").press("ArrowDown");
    await expect(by("slider", "Volume")).toHaveAttribute("aria-valuenow", "40");
  },
  async "radix-tooltip"({ by, page }) {
    await by("button", "Storage").hover();
    await expect(by("tooltip", "3 GB of 5 GB used")).toBeAttached();
    await expect(by("button", "Storage")).toHaveAccessibleDescription("3 GB of 5 GB used");
    await page.keyboard.press("Escape");
    await expect(by("tooltip")).toHaveCount(0);
  },
  async "mui-autocomplete-outside-modal"({ by, page }) {
    await by("button", "New invoice").click();
    await expect(by("dialog", "New invoice")).toBeVisible();
    await expect(by("button", "Export")).toBeHidden();
    await by("combobox", "Customer").fill("caf");
    await expect(by("option")).toHaveText(["Café Zoë"]);
    await by("option", "Café Zoë").click();
    await expect(by("combobox", "Customer")).toHaveValue("Café Zoë");
    await expect(by("listbox")).toBeHidden();
    await page.keyboard.press("Escape");
    await expect(by("dialog")).toBeHidden();
    await expect(by("button", "New invoice")).toBeFocused();
  },
  async "mui-form-select-slow-save"({ by, sees, choose }) {
    await by("button", "New invoice").click();
    await expect(by("dialog")).toBeVisible();
    await by("button", "Create").click();
    await expect(by("textbox", "Amount")).toHaveAttribute("aria-invalid", "true");
    await expect(by("textbox", "Amount")).toHaveAccessibleDescription("Enter an amount above zero");
    await by("textbox", "Amount").fill("120");
    await expect(by("textbox", "Amount")).toHaveValue("120");
    await expect(by("textbox", "Amount")).toHaveAttribute("aria-invalid", "false");
    await choose("GBP", "Currency");
    await expect(by("combobox", "Currency")).toContainText("GBP");
    await by("button", "Create").click();
    await sees("Walk-in: 120 GBP");
    await sees("Invoice created");
    await expect(by("dialog")).toBeHidden();
  },
  async "mui-menu-snackbar"({ by }) {
    await by("button", "Export").click();
    await expect(by("menu")).toBeVisible();
    await expect(by("menuitem", "CSV")).toBeFocused();
    await by("menuitem", "PDF").click();
    await expect(by("alert")).toHaveText("Exported as PDF");
    await expect(by("menu")).toBeHidden();
    await by("button", "Close").click();
    await expect(by("alert")).toBeHidden();
  },
  async "mui-hidden-native-inputs"({ by, page }) {
    await by("tab", "Reminders").click();
    await expect(by("checkbox", "All channels")).toBeChecked({ indeterminate: true });
    await by("switch", "Send reminders").click();
    await expect(by("switch", "Send reminders")).toBeChecked();
    await by("slider", "Grace period").press("ArrowUp");
    await expect(by("slider", "Grace period")).toHaveValue("21");
    await by("checkbox", "All channels").click();
    await expect(by("checkbox", "Post")).toBeChecked();
    await page.locator("label", { hasText: "4 Stars" }).click();
    await expect(by("radio", "4 Stars")).toBeChecked();
  },
  async "shoelace-dialog-form"({ by, sees, page }) {
    await by("button", "Add plant").click();
    await expect(by("dialog", "New plant")).toBeVisible();
    await expect(by("button", "Save")).toBeVisible();
    await by("button", "Save").click();
    await expect(by("textbox", "Name")).toHaveAccessibleDescription("Give the plant a name");
    await expect(by("textbox", "Name")).toBeFocused();
    await by("textbox", "Name").fill("Ivy");
    await expect(by("textbox", "Name")).toHaveValue("Ivy");
    await page.locator("sl-select").click();
    await by("option", "Study").click();
    await expect(by("listbox")).toBeHidden();
    await expect(by("combobox", "Room")).toHaveValue("Study");
    await page.locator("sl-checkbox label").click();
    await expect(by("checkbox", "Needs shade")).toBeChecked();
    await by("button", "Save").click();
    await sees("Ivy in the Study");
    await sees("Ivy added");
    await expect(by("dialog")).toBeHidden();
  },
  async "shoelace-menu-toast"({ by, sees }) {
    await by("button", "Care").click();
    await expect(by("button", "Care")).toHaveAttribute("aria-expanded", "true");
    await expect(by("menuitem", "Repot all")).toBeDisabled();
    await by("menuitem", "Feed all").click();
    await sees("All plants fed");
    await expect(by("menu")).toBeHidden();
  },
  async "shoelace-switch-range-date"({ by, sees, page }) {
    await by("tab", "Watering").click();
    await expect(by("slider", "Days between")).toBeDisabled();
    await page.locator("sl-switch label").click();
    await expect(by("switch", "Automatic watering")).toBeChecked();
    await sees("Watered every 7 days");
    while ((await by("slider", "Days between").inputValue()) !== "10")
      await by("slider", "Days between").press("ArrowUp");
    await sees("Watered every 10 days");
    await by("button", "Holiday").click();
    await expect(by("button", "Holiday")).toHaveAttribute("aria-expanded", "true");
    await by("textbox", "Back on").fill("2030-05-17");
    await sees("Away until 2030-05-17");
  },
  async "virtual-far-row"({ by, sees, page }) {
    await (await scrollTo(page, "Order 4321", 1)).click();
    await expect(by("dialog", "Details of order 4321")).toBeVisible();
    await by("button", "Ship").click();
    await expect(by("dialog")).toBeHidden();
    await sees("4999 listed, 0 flagged");
    await expect(by("button", "Order 4321")).toBeHidden();
    await (await scrollTo(page, "Order 12", -1)).click();
    await expect(by("dialog", "Details of order 12")).toBeVisible();
    await page.keyboard.press("Escape");
    await expect(by("dialog")).toBeHidden();
  },
  async "virtual-recycled-rows"({ by, page }) {
    await by("combobox", "Town").selectOption("Cork");
    await expect(by("status")).toHaveText("1000 listed, 0 flagged");
    await by("searchbox", "Order number").fill("4322");
    await expect(by("button", "Order 4322")).toBeVisible();
    await expect(by("checkbox", "Flag")).toHaveCount(1);
    await by("checkbox", "Flag").click();
    await expect(by("checkbox", "Flag")).toBeChecked();
    await expect(by("status")).toHaveText("1 listed, 1 flagged");
    await by("searchbox", "Order number").fill("17");
    await expect(page.getByRole("button", { name: "Order 17", exact: true })).toBeVisible();
    await expect(page.getByRole("checkbox", { checked: true })).toHaveCount(0);
  },
};
