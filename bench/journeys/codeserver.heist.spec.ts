import { mergeTests } from "@playwright/test";
import {
  activate,
  appeared,
  contains,
  css,
  disappeared,
  element,
  exists,
  label,
  listed,
  open,
  prefix,
  press,
  reload,
  rightClick,
  role,
  setChecked,
  typeText,
  within,
} from "button-heist";
import { expect, test as heistTest } from "button-heist/playwright";
import { test as codeserver } from "./codeserver.ts";

const test = mergeTests(codeserver, heistTest);
type Name = Parameters<typeof label>[0];
const button = (name: Name) => element(role("button"), label(name));
const tab = (name: Name) => element(role("tab"), label(name));
const item = (name: Name) => element(role("treeitem"), label(name));
const field = (name: Name) => element(role("textbox"), label(name));
const menuItem = (name: string) => element(role("menuitem"), label(prefix(name)));
const files = within(label("Files Explorer"), role("treeitem"));
const fileName = field(prefix("Type file name"));
// The editor keeps its text from screen readers, so only css reaches it.
const line = (text: string) => element(css(".view-line"), label(contains(text)));
// An empty editor shows tips at random, and what git says of a change comes about a second later.
const mask = [
  label("Editor Group 1 (empty)"),
  // One of the tips is also the start of a button's name.
  "Open Settings",
  tab(prefix("Source Control")),
  label(contains("Checkout Branch")),
  label(prefix("~/shop/")),
];

// The branch shows once the extensions have started.
const ready = [exists(item("notes.txt")), exists(button(contains("Checkout Branch"))), { timeout: 30_000 }] as const;

test.beforeEach(async ({ runHeist }) => {
  await runHeist(open("/").expect(...ready));
});

test("saves a file and finds the edit after a reload", { tag: "@breakable" }, async ({ runHeist }) => {
  const receipt = await runHeist([
    activate(item("notes.txt")).expect(appeared(line("Ship on Monday"))),
    typeText("Bill on Friday", { into: field(prefix("notes.txt")) }).expect(appeared(tab(contains("1 unsaved file")))),
    press("ControlOrMeta+s").expect(disappeared(tab(contains("1 unsaved file")))),
    reload().expect(...ready),
    activate(item("notes.txt")).expect(exists(line("Bill on Friday"))),
  ]);
  await expect(receipt).toMatchReceipt({ mask });
});

test("creates a file in the explorer", { tag: "@breakable" }, async ({ runHeist }) => {
  const receipt = await runHeist([
    activate(item("notes.txt")).expect(appeared(tab(prefix("notes.txt")))),
    activate(button("New File...")),
    typeText("prices.txt", { into: fileName }),
    press("Enter").expect(appeared(tab("prices.txt")), appeared(item("prices.txt"))),
  ]);
  await expect(receipt).toMatchReceipt({ mask });
});

test("renames a file from the context menu", { tag: "@breakable" }, async ({ runHeist }) => {
  const receipt = await runHeist([
    rightClick(item("notes.txt")),
    activate(menuItem("Rename")),
    typeText("plans.txt", { into: fileName, replace: true }),
    press("Enter").expect(listed(files, ["cart.js", "checkout.js", "plans.txt", "todos.txt"])),
  ]);
  await expect(receipt).toMatchReceipt({ mask });
});

test("deletes a file after confirming", { tag: "@breakable" }, async ({ runHeist }) => {
  const receipt = await runHeist([
    rightClick(item("todos.txt")),
    activate(menuItem("Delete Permanently")),
    activate(button("Delete")).expect(listed(files, ["cart.js", "checkout.js", "notes.txt"])),
  ]);
  await expect(receipt).toMatchReceipt({ mask });
});

test("replaces a word in every file", async ({ runHeist }) => {
  const receipt = await runHeist([
    activate(tab(prefix("Search"))),
    typeText("total", { into: field(prefix("Search:")) }).expect(
      appeared(element(role("tree"), label(prefix("3 results in 2 files")))),
    ),
    typeText("amount", { into: field(prefix("Replace:")) }),
    activate(button(prefix("Replace All"))),
    activate(button("Replace")).expect(appeared(label("Replaced 3 occurrences across 2 files with 'amount'."))),
  ]);
  await expect(receipt).toMatchReceipt({ mask });
});

test("makes a file in the terminal", async ({ runHeist }) => {
  const receipt = await runHeist([
    press("F1"),
    typeText("Create New Terminal", { into: field(prefix("Type the name of a command")) }),
    activate(element(role("option"), label(prefix("Terminal: Create New Terminal,")))).expect(
      appeared(field(prefix("Terminal 1"))),
    ),
    typeText("touch stock.txt"),
    press("Enter").expect(appeared(item("stock.txt"))),
  ]);
  await expect(receipt).toMatchReceipt({ mask });
});

test("changes a setting, which the editor then follows", async ({ runHeist }) => {
  const receipt = await runHeist([
    activate(button("Manage")),
    activate(menuItem("Settings")),
    typeText("editor.insertSpaces", { into: field("Search settings") }).expect(
      appeared(field(contains("2 Settings Found"))),
    ),
    setChecked(label("editor.insertSpaces"), false),
    activate(button(prefix("Close Modal Editor"))),
    activate(item("notes.txt")).expect(appeared(button("Tab Size: 4"))),
  ]);
  await expect(receipt).toMatchReceipt({ mask });
});

test("commits an edit to git", async ({ runHeist }) => {
  const receipt = await runHeist([
    activate(item("notes.txt")).expect(appeared(line("Ship on Monday"))),
    typeText("Bill on Friday", { into: field(prefix("notes.txt")) }),
    // The view would otherwise open while git's news of the edit is on its way, and show a different part on each run.
    press("ControlOrMeta+s").expect(appeared(tab(contains("1 pending change")))),
    activate(tab(prefix("Source Control"))).expect(appeared(item("notes.txt, Modified"))),
    typeText("Plan the billing", { into: field(prefix("Message")) }),
    activate(button(prefix("Commit Changes"))),
    activate(button("Yes")).expect(appeared(item("Plan the billing, ada"))),
  ]);
  await expect(receipt).toMatchReceipt({ mask });
});
