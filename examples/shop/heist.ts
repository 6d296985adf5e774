import { activate, appeared, contains, define, heist, label, param, typeText, updated, value } from "button-heist";

export const addItem = define("Cart.addItem", param("item"), (item) => [
  typeText(item, { into: label("Search Items"), replace: true }),
  activate(label(item)),
]);

export const shop = heist("shop", [
  addItem("Milk").expect(updated(label("subtotal"), value(contains("1 item")))),
  addItem("Eggs").expect(updated(label("subtotal"), value(contains("2 items")))),
  addItem("Bread").expect(updated(label("subtotal"), value(contains("3 items")))),
  activate(label("Pay")).expect(appeared(label("Payment Complete"))),
]);
