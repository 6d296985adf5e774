import { expect, test } from "vitest";
import { textTest } from "../../src/runtime/text.ts";

test.each([
  ["exact", "pay", "PAY", true],
  ["exact", "Pay", "Pay now", false],
  ["exact", 'Don\'t "go" - wait...', "Don’t “go” — wait…", true],
  ["exact", "25 000 EUR", " 25\u202f000\u00a0\n EUR\u2009", true],
  ["exact", "travel", "\u200etrav\u00adel\u200b", true],
  ["exact", "Café", "Cafe\u0301", true],
  ["exact", "Cafe", "Café", false],
  ["exact", "Straße", "STRASSE", true],
  ["exact", "οδός", "ΟΔΌΣ", true],
  ["exact", "Save", "Save 💾", false],
  ["exact", "👨👩", "👨\u200d👩", false],
  ["exact", "Pay", undefined, false],
  ["exactly", "Pay", "Pay", true],
  ["exactly", "Pay", "pay", false],
  ["exactly", "a b", "a\u00a0b", false],
  ["contains", "1 ITEM", "Cart: 1\u00a0item", true],
  ["contains", "cafe", "cafe\u0301 au lait", false],
  ["contains", "\u200b", "anything", false],
  ["prefix", "Order 1 ", "Order 12", false],
  ["prefix", "Order 1 ", "Order 1 of 3", true],
  ["suffix", " 2", "Order 12", false],
  ["suffix", "12", "Order 12 ", true],
])("%s %j on %j is %s", (mode, value, text, expected) => {
  expect(textTest({ mode, value })(text)).toBe(expected);
});
