import { activate, appeared, disappeared, label, typeText } from "button-heist";
import { expect, test } from "button-heist/playwright";
import { addItem, shop } from "../shop/heist.ts";

test.beforeEach(({ page }) => page.goto("/"));

test("checks out", async ({ runHeist }) => {
  const receipt = await runHeist(shop);

  expect(receipt).toHaveChangedScreen("Payment Complete");
  expect(receipt).toMatchReceipt();
});

test("takes an item out of the cart", async ({ runHeist }) => {
  await runHeist(addItem("Milk"));
  const receipt = await runHeist(activate(label("Remove Milk")).expect(disappeared(label("1 × Milk"))));

  expect(receipt).toMatchReceipt();
});

test("mixes with ordinary page calls", async ({ page, device }) => {
  await page.getByRole("button", { name: "Eggs", exact: true }).click();
  await expect(device).toExpose(label("Remove Eggs"));

  await expect(device).toFulfill(
    typeText("caviar", { into: label("Search Items") }).expect(appeared(label("Nothing matches your search."))),
  );
  await expect(page.getByRole("searchbox")).toHaveValue("caviar");
});
