import { cleanup, render, screen } from "@testing-library/react";
import { activate, contains, label, updated, value } from "button-heist";
import { expect, test } from "button-heist/vitest";
import { afterEach } from "vitest";
import { shop } from "../shop/heist.ts";
import { Shop } from "../shop/shop.tsx";

afterEach(cleanup);

test("checks out", async ({ runHeist }) => {
  render(<Shop />);
  const receipt = await runHeist(shop);

  expect(receipt).toHaveAnnounced("Milk added to cart");
  expect(receipt).toHaveChangedScreen("Payment Complete");
  expect(receipt).toMatchReceipt();
});

test("takes an item out of the cart", async ({ device }) => {
  render(<Shop />);
  await expect(device).toFulfill([
    activate(label("Milk")).expect(updated(label("subtotal"), value(contains("1 item")))),
    activate(label("Remove Milk")),
  ]);

  await expect(device).not.toExpose(label("Remove Milk"));
  expect(screen.getByText("Your cart is empty.")).toBeTruthy();
});
