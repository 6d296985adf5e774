import { mergeTests } from "@playwright/test";
import {
  activate,
  appeared,
  disappeared,
  downloaded,
  element,
  exists,
  identifier,
  label,
  open,
  prefix,
  reload,
  role,
  screenChanged,
  typeText,
  within,
} from "button-heist";
import { expect, test as heistTest } from "button-heist/playwright";
import { password, test as verdaccio } from "./verdaccio.ts";

const test = mergeTests(verdaccio, heistTest);
const button = (name: string) => element(role("button"), label(name));
const link = (name: string) => element(role("link"), label(name));
const tab = (name: string) => element(role("tab"), label(name));
const heading = (name: string) => element(role("heading"), label(name));

const home = open("/").expect(exists(link("cart")));
const cart = open("/-/web/detail/cart").expect(exists(heading("About cart")));
const askToSignIn = [activate(button("Login")), typeText("ada", { into: label("Username") })];
const enter = (text: string) => typeText(text, { into: label("Password"), replace: true });
const submit = activate(within(role("dialog"), button("Login")));

test("searches for a package and reads its readme", { tag: "@breakable" }, async ({ runHeist }) => {
  const receipt = await runHeist([
    home,
    typeText("mon", { into: label("Search Packages") }),
    activate(element(role("option"), label(prefix("money")))).expect(appeared(heading("About money"))),
  ]);
  await expect(receipt).toMatchReceipt();
});

test("signs in after a wrong password", { tag: "@breakable" }, async ({ runHeist }) => {
  const receipt = await runHeist([
    home,
    askToSignIn,
    enter("not-the-one"),
    submit.expect(appeared(label("Invalid username or password"))),
    enter(password),
    submit.expect(appeared(link("@staff/payroll"))),
  ]);
  await expect(receipt).toMatchReceipt();
});

test("signs out and no longer sees a private package", async ({ runHeist }) => {
  const receipt = await runHeist([
    home,
    askToSignIn,
    enter(password),
    submit.expect(appeared(link("@staff/payroll"))),
    // This button, like the others with an icon, has no name.
    activate(identifier("logInDialogIcon")),
    activate(label("Logout")).expect(disappeared(link("@staff/payroll")), exists(link("cart"))),
  ]);
  await expect(receipt).toMatchReceipt();
});

test("follows a dependency", async ({ runHeist }) => {
  const receipt = await runHeist([
    home,
    activate(link("cart")).expect(appeared(heading("About cart"))),
    activate(tab("Dependencies")),
    activate(button("money: ^1.0.0")).expect(appeared(label("npm install money@1.0.0"))),
  ]);
  await expect(receipt).toMatchReceipt();
});

test("filters the versions and opens an old one", { tag: "@breakable" }, async ({ runHeist }) => {
  const receipt = await runHeist([
    cart,
    activate(tab("Versions")).expect(appeared(link("2.0.0"))),
    typeText("^1.0.0", { into: role("textbox") }).expect(disappeared(link("2.0.0"))),
    activate(link("1.0.0")).expect(appeared(label("npm install cart@1.0.0"))),
  ]);
  await expect(receipt).toMatchReceipt();
});

test("downloads a tarball", async ({ runHeist }) => {
  const receipt = await runHeist([cart, activate(button("Download tarball")).expect(downloaded("cart-2.0.0.tgz"))]);
  await expect(receipt).toMatchReceipt();
});

test("shows the command for a global install", async ({ runHeist }) => {
  const receipt = await runHeist([
    cart,
    activate(identifier("basic-button")),
    activate(label("global package")).expect(appeared(label("npm install -g cart@2.0.0"))),
  ]);
  await expect(receipt).toMatchReceipt();
});

test("changes the language and keeps it over a reload", { tag: "@breakable" }, async ({ runHeist }) => {
  const receipt = await runHeist([
    home,
    activate(identifier("header--tooltip-settings")).expect(screenChanged("Configuration")),
    activate(tab("Translations")),
    activate(label("German")).expect(appeared(heading("Konfiguration"))),
    reload().expect(exists(button("Einloggen"))),
  ]);
  await expect(receipt).toMatchReceipt();
});
