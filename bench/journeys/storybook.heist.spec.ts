import { mergeTests } from "@playwright/test";
import {
  activate,
  appeared,
  choose,
  contains,
  disappeared,
  element,
  exists,
  label,
  open,
  prefix,
  reload,
  role,
  setChecked,
  traits,
  typeText,
  updated,
  within,
  container,
  having,
} from "button-heist";
import { expect, test as heistTest } from "button-heist/playwright";
import { test as base } from "./support.ts";

const test = mergeTests(base, heistTest);
const button = (name: string) => element(role("button"), label(name));
const link = (name: string) => element(role("link"), label(name));
const tab = (name: string) => element(role("tab"), label(prefix(name)));
const heading = (name: string) => element(role("heading"), label(name));
const headingField = within(container(role("row"), having(label("heading"))), role("textbox"));

test.beforeEach(async ({ runHeist }) => {
  await runHeist(open("/?path=/story/shop-cart--empty").expect(exists(heading("Your cart"))));
});

test("opens a story from the sidebar", { tag: "@breakable" }, async ({ runHeist }) => {
  const receipt = await runHeist([
    activate(link("Sold Out")).expect(appeared(heading("Come back tomorrow"))),
    activate(button("Greeting")),
    activate(link("Member")).expect(appeared(label("Welcome, Ada"))),
  ]);
  await expect(receipt).toMatchReceipt();
});

test("finds a story by searching", { tag: "@breakable" }, async ({ runHeist }) => {
  const receipt = await runHeist([
    typeText("guest", { into: role("searchbox") }),
    activate(element(role("option"), label(prefix("Guest")))).expect(appeared(label("Welcome, guest"))),
  ]);
  await expect(receipt).toMatchReceipt();
});

test("edits a control and keeps it over a reload", { tag: "@breakable" }, async ({ runHeist }) => {
  const receipt = await runHeist([
    typeText("Basket", { into: headingField, replace: true }).expect(appeared(heading("Basket"))),
    reload().expect(exists(heading("Basket"))),
  ]);
  await expect(receipt).toMatchReceipt();
});

test("changes two controls and resets them", async ({ runHeist }) => {
  const receipt = await runHeist([
    choose("GBP", { from: element(role("combobox"), label("currency")) }).expect(appeared(label("Total: 0 GBP"))),
    setChecked(element(role("switch"), label("soldOut")), true).expect(
      updated(button("Add milk"), traits("notEnabled")),
    ),
    activate(button("Reset controls")).expect(appeared(label("Total: 0 EUR"))),
  ]);
  await expect(receipt).toMatchReceipt();
});

test("logs an action and clears the log", async ({ runHeist }) => {
  const entry = element(role("treeitem"), label(contains("onAdd")));
  const receipt = await runHeist([
    activate(tab("Actions")),
    activate(button("Add milk")).expect(appeared(label("Total: 2 EUR")), appeared(entry)),
    activate(button("Clear")).expect(disappeared(entry)),
  ]);
  await expect(receipt).toMatchReceipt();
});

test("runs a story's interactions", async ({ runHeist }) => {
  const receipt = await runHeist([
    activate(link("Filled")).expect(appeared(label("Total: 2 EUR"))),
    activate(tab("Interactions")).expect(
      appeared(label("Story status: Pass")),
      appeared(label(contains("toBeVisible. Status: passed"))),
    ),
  ]);
  await expect(receipt).toMatchReceipt();
});

test("switches the language in the toolbar", { tag: "@breakable" }, async ({ runHeist }) => {
  const receipt = await runHeist([
    activate(button("Greeting")).expect(appeared(label("Welcome, guest"))),
    choose("French", { from: label(prefix("Language")) }).expect(exists(label("Bienvenue, guest"))),
  ]);
  await expect(receipt).toMatchReceipt();
});

test("reads a story's code in the docs", async ({ runHeist }) => {
  const receipt = await runHeist([
    activate(link("Docs")).expect(appeared(heading("Cart"))),
    activate(label("Show code").ordinal(0)).expect(appeared(label(contains('currency="EUR"')))),
  ]);
  await expect(receipt).toMatchReceipt();
});
