import { readFileSync } from "node:fs";
import { mergeTests } from "@playwright/test";
import {
  activate,
  appeared,
  choose,
  container,
  contains,
  css,
  disappeared,
  downloaded,
  drag,
  element,
  exists,
  having,
  label,
  level,
  listed,
  open,
  placeholder,
  prefix,
  reload,
  role,
  screenChanged,
  typeText,
  upload,
  value,
  within,
} from "button-heist";
import { attach, expect, test as heistTest } from "button-heist/playwright";
import { password, test as gitea } from "./gitea.ts";
import { prices } from "./support.ts";

const test = mergeTests(gitea, heistTest);
const button = (name: string) => element(role("button"), label(name));
const link = (name: string) => element(role("link"), label(name));
const sidebar = (name: string) => element(role("combobox"), value(name));
// Gitea's dropdowns have no name, and only a <div> ties each to the text above it.
const dropdown = (name: string) => within(element(css(".field"), having(label(name))), role("combobox"));
// Render times, dates, and "now" at the end of a sentence. Commit ids and other relative times are masked by default.
const mask = [/\d+ms/, /\w{3} \d+, \d{4}, \d+:\d+\s[AP]M UTC/, /\bnow\b/];

test("signs in after a wrong password", async ({ context, runHeist }) => {
  await context.clearCookies();
  const receipt = await runHeist([
    open("/user/login"),
    typeText("ada", { into: label("Username or Email Address") }),
    typeText("not-the-one", { into: label("Password") }),
    activate(button("Sign In")).expect(appeared(label("Username or password is incorrect."))),
    typeText(password, { into: label("Password"), replace: true }),
    activate(button("Sign In")).expect(screenChanged(/^ada - Dashboard/)),
  ]);
  await expect(receipt).toMatchReceipt({ mask });
});

test("creates a repository with searchable dropdowns", async ({ runHeist }) => {
  const receipt = await runHeist([
    open("/repo/create"),
    typeText("shop", { into: label("Repository Name") }),
    activate(button("Create Repository")).expect(appeared(label("The repository name is already used."))),
    typeText("tools", { into: label("Repository Name"), replace: true }),
    typeText("MIT", { into: dropdown("License") }),
    choose("MIT", { from: dropdown("License") }),
    activate(button("Create Repository")).expect(appeared(link("LICENSE"))),
  ]);
  await expect(receipt).toMatchReceipt({ mask });
});

test("files an issue with a label", { tag: "@breakable" }, async ({ runHeist }) => {
  const receipt = await runHeist([
    open("/ada/shop/issues/new"),
    typeText("Pay fails", { into: placeholder("Title") }),
    typeText("## Repro", { into: placeholder("Leave a comment") }),
    activate(label("Preview")).expect(appeared(element(level(2), label("Repro")))),
    activate(sidebar("Labels")),
    typeText("bu", { into: placeholder("Filter Label") }).expect(disappeared(label("docs"))),
    choose("bug", { from: sidebar("Labels") }),
    activate(button("Create Issue")).expect(screenChanged("Pay fails #2"), exists(link("bug"))),
  ]);
  await expect(receipt).toMatchReceipt({ mask });
});

test("commits a file from the code editor", async ({ runHeist }) => {
  const receipt = await runHeist([
    open("/ada/shop/_new/main/"),
    typeText("app.js", { into: placeholder("Name your file…") }),
    typeText("const total = 42;", { into: label("Editor content") }),
    activate(button("Commit Changes")).expect(appeared(element(role("cell"), label("const total = 42;")))),
  ]);
  await expect(receipt).toMatchReceipt({ mask });
});

test("uploads a CSV, reads its table and downloads it", async ({ page, runHeist }) => {
  // The heist proves the download. Playwright's event is here only to read the file's content afterwards.
  const download = page.waitForEvent("download", { timeout: 0 });
  const receipt = await runHeist([
    open("/ada/shop/_upload/main/"),
    upload(prices, { into: label("Drop files or click here to upload.") }).expect(appeared(label("Copy link"))),
    activate(button("Commit Changes")).expect(screenChanged("shop")),
    activate(label("prices.csv")).expect(listed(role("cell"), ["2", "tea", "3", "3", "milk", "2"])),
    activate(link("Download file")).expect(downloaded("prices.csv")),
  ]);
  expect(readFileSync(await (await download).path(), "utf8")).toBe(readFileSync(prices, "utf8"));
  await expect(receipt).toMatchReceipt({ mask });
});

test("drags a card on a project board", { tag: "@breakable" }, async ({ runHeist }) => {
  // A column is an unnamed <div>.
  const done = element(css(".project-column"), having(label("Done")));
  const card = label("Cart is empty");
  const receipt = await runHeist([
    open("/ada/shop/projects/new"),
    typeText("Board", { into: label("Title") }),
    choose("Basic Kanban", { from: dropdown("Template") }),
    activate(button("Create Project")).expect(appeared(label('The project "Board" has been created.'))),
    open("/ada/shop/issues/1"),
    choose("Board", { from: sidebar("Projects") }).expect(appeared(label(contains("added this to the")))),
    activate(link("Board")).expect(appeared(label("Done"))),
    drag(card, { to: within(done, css(".cards")) }).expect(appeared(within(done, card))),
    reload().expect(exists(within(done, card))),
  ]);
  await expect(receipt).toMatchReceipt({ mask });
});

test("deletes a label after confirming", { tag: "@breakable" }, async ({ runHeist }) => {
  const receipt = await runHeist([
    open("/ada/shop/labels"),
    activate(within(container(having(label("docs"))), label("Delete"))).expect(appeared(label("Delete Label"))),
    activate(button("Confirm")).expect(disappeared(label("docs")), exists(label("bug")), exists(label("feature"))),
  ]);
  await expect(receipt).toMatchReceipt({ mask });
});

test("two users discuss an issue, with a leave warning and a new tab", async ({ bobsPage, runHeist }) => {
  await runHeist(open("/ada/shop/issues/1"));
  const bobs = await runHeist(
    [
      open("/ada/shop/issues/1"),
      typeText("Same here", { into: placeholder("Leave a comment") }),
      activate(button("Comment")).expect(appeared(within(role("article"), label("Same here")))),
    ],
    { device: await attach(bobsPage) },
  );
  const adas = await runHeist([
    typeText("Fixed", { into: placeholder("Leave a comment") }),
    activate(link("Code")).expect(screenChanged("Leave site?")),
    activate(button("Cancel")),
    activate(button("Close with Comment")).expect(
      appeared(button("Reopen")),
      listed(within(role("article"), role("paragraph")), ["Steps", "Same here", "Fixed"]),
    ),
    activate(link("Code"), { holding: "ControlOrMeta" }).expect(screenChanged(prefix("shop"))),
  ]);
  await expect.soft(bobs).toMatchReceipt({ mask });
  await expect(adas).toMatchReceipt({ mask });
});
