// A `try` hint repairs a target's spelling, and nothing else.
import { expect, test } from "vitest";
import { parseHeist } from "../../src/api/browser.ts";
import { scripted } from "./scripted.ts";

const button = (id, label, rest) => ({ id, role: "button", label, actions: ["activate"], ...rest });
const text = (id, label) => ({ id, label });
const go = button(1, "Go");

async function failureOf(source, before, after = before) {
  const app = scripted({ tree: before }, () => [{ tree: after }]);
  return (await app.heist(parseHeist(source))).failure;
}

test.each([
  ["Setings", "Settings", 'label("Settings")'],
  ["Cancle", "Cancel", 'label("Cancel")'],
  ["Login", "Log in", 'label("Log in")'],
  ["Resume", "Résumé", 'label("Résumé")'],
  ["Export", "Export…", 'label("Export…")'],
  ["Cart", "Cart (2)", 'label(prefix("Cart"))'],
  ["Keep", "Keep Shopping", 'label(prefix("Keep"))'],
])("%s is a way to spell %s", async (wanted, actual, target) => {
  const { suggestion } = await failureOf(`activate(label("${wanted}"))`, [go, button(2, actual)]);
  expect(suggestion).toBe(`activate(${target})`);
});

test.each([
  ["Save changes to file", "Discard changes to file"],
  ["Save", "Don't save"],
  ["Save", "Save as…"],
  ["Save", "Saved"],
  ["Delete", "Delete all"],
  ["Delete", "Delete account"],
  ["Delete Anna", "Delete Anne"],
  ["Delete row 1", "Delete row 2"],
  ["Order 1", "Order 12"],
  ["Pay $1.00", "Pay $100"],
  ["Balance $5.00", "Balance -$5.00"],
  ["Balance $5.00", "Balance ($5.00)"],
  ["Dose 5 mg", "Dose .5 mg"],
  ["Order saved", "order.saved"],
  ["Order saved", "order_saved"],
  ["Hello name", "Hello {name}"],
  ["Zoom -", "Zoom +"],
  ["Sign in", "Sign up"],
  ["Lock", "Unlock"],
  ["Enable", "Disable"],
  ["Import", "Export"],
  ["Upload", "Unload"],
  ["Edit", "Exit"],
  ["Pay", "Play"],
  ["Plan A", "Plan B"],
  ["Plan A", "Plan"],
  ["Invoice was sent", "Invoice was not sent"],
  ["Speichern", "Speichern abbrechen"],
  ["Supprimer", "Supprimer tout"],
  ["Включить", "Выключить"],
  ["Delete", "Delete address"],
  ["Move", "Move to trash"],
  ["かき", "かぎ"],
  ["खुला", "खिला"],
  ["保存更改内容", "保存更改内客"],
])("%s is not a way to spell %s", async (wanted, actual) => {
  const failure = await failureOf(`activate(label("${wanted}"))`, [go, button(2, actual)]);
  expect([failure.kind, failure.suggestion]).toEqual(["elementNotFound", undefined]);
});

test("the control that a longer name begins with is the first near miss", async () => {
  const buttons = [button(2, "Discard changes to file"), button(3, "Save")];
  const { nearMisses } = await failureOf(`activate(label("Save changes to file"))`, buttons);
  expect(nearMisses.map(({ element }) => element.label)).toEqual(["Save", "Discard changes to file"]);
});

test("a longer name with the right role is a near miss, beside the right name with another role", async () => {
  const tree = [button(2, "notes.txt"), button(3, "notes.txt Close notes.txt", { role: "tab" })];
  const { nearMisses } = await failureOf(`activate(element(role("tab"), label("notes.txt")))`, tree);
  expect(nearMisses.map(({ element }) => element.role)).toEqual(["button", "tab"]);
});

const row = (id, name, children) => ({ id, role: "row", label: name, children });
const rows = [row(10, "Apples", [button(11, "Remove")]), row(20, "Pears", [button(21, "Restock")])];

test.each([
  [`within(label("Aples"), label("Remove"))`, rows, `within(label("Apples"), label("Remove"))`],
  [`within(label("Apples"), label("Remvoe"))`, rows, `within(label("Apples"), label("Remove"))`],
  [`within(label("Pears"), label("Remove"))`, rows, undefined],
  [`within(label("Pears"), label("Remvoe"))`, rows, undefined],
  [`label("Remove").ordinal(1)`, rows, undefined],
  [`label("Setings")`, [button(2, "Settings", { traits: ["notEnabled"] })], undefined],
  [`label("Setings")`, [button(2, "Settings"), button(3, "Settings")], undefined],
  [`element(label("Settings"), traits("pressed"))`, [button(2, "Settings")], undefined],
  [`label("save")`, [button(2, "Store", { identifier: "save" })], `identifier("save")`],
])("the hint for %s keeps its scope and checks, and works", async (target, tree, repaired) => {
  const { suggestion } = await failureOf(`activate(${target})`, tree);
  expect(suggestion).toBe(repaired && `activate(${repaired})`);
});

test.each([
  [`appeared(label("Recieved"))`, [], ["Received"], `appeared(label("Received"))`],
  [`disappeared(label("Recieved"))`, ["Received"], [], `disappeared(label("Received"))`],
  [`appeared(label("Recieved"))`, ["Received"], ["Received"], undefined],
  [`appeared(label("Received"))`, ["Received"], ["Received"], undefined],
  [`appeared(label("Recieved")), appeared(label("Paid"))`, [], ["Received"], undefined],
  [`appeared(label("Saved"))`, [], ["Not saved"], undefined],
  [`appeared(label("Payment"))`, [], ["Payment failed"], undefined],
  [`appeared(label("3 items"))`, [], ["2 items"], undefined],
  [`exists(label("Saved"))`, ["Save"], ["Save"], undefined],
  [`missing(label("Received"))`, ["Received", "Recieved"], ["Received"], undefined],
])("%s, from %j to %j", async (predicates, before, after, hint) => {
  const names = [...new Set([...before, ...after])];
  const tree = (labels) => [go, ...labels.map((label) => text(2 + names.indexOf(label), label))];
  const failure = await failureOf(`activate(label("Go")).expect(${predicates})`, tree(before), tree(after));
  expect([failure.kind, failure.suggestion]).toEqual(["expectationUnmet", hint]);
});

test("another screen is another outcome", async () => {
  const titled = (label) => [go, { id: 2, role: "heading", level: 1, label }];
  const source = `activate(label("Go")).expect(screenChanged("Receipt"))`;
  const { message, suggestion } = await failureOf(source, titled("Cart"), titled("Error"));
  expect([message, suggestion]).toEqual(['The screen changed to "Error".', undefined]);
});

test("a miss with nothing near says what is on the screen", async () => {
  const crashed = [text(2, "Reload the page"), { id: 3, role: "heading", label: "Something went wrong" }];
  const { message } = await failureOf(`waitFor(exists(label("Cart")))`, crashed);
  expect(message).toContain('The screen shows "Something went wrong" header, "Reload the page" text.');
  expect((await failureOf(`activate(label("Cart"))`, [])).message).toContain("The screen is blank.");
});

test("activating plain text to no effect is warned of", async () => {
  const tree = [text(2, "Save"), text(3, "More")];
  const app = scripted({ tree }, ({ node }) => (node === 3 ? [{ tree: [...tree, text(4, "Details")] }] : []));
  const { steps } = await app.heist(parseHeist(`activate(label("Save")); activate(label("More"))`));
  expect(steps.map(({ warnings }) => warnings)).toEqual([
    ['"Save" text is not a control, and activating it changed nothing.'],
    undefined,
  ]);
});

test("choose says what a list holds when nothing in it is an option", async () => {
  const control = (traits, children) => [{ ...button(2, "Labels"), role: "combobox", traits, children }];
  const opened = control(["expanded"], [{ id: 3, role: "listbox", children: [text(4, "bug")] }]);
  const app = scripted({ tree: control(["collapsed"], []) }, () => [{ tree: opened }], {
    capabilities: ["pick", "expand"],
  });
  const { failure } = await app.heist(parseHeist(`choose("bug", { from: label("Labels") })`));
  expect(failure.message).toBe('A list opened, but nothing in it has the role of an option. It holds "bug" text.');
});
