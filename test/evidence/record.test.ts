import type { Page } from "playwright-core";
import { expect, onTestFinished, test, vi } from "vitest";
import { formatReceipt, parseHeist, record, runHeist } from "../../src/api/index.ts";
import { attach } from "../../src/devices/page/attach.ts";
import { startRecording } from "../../src/record/recording.ts";
import { useBrowser } from "../support/browser.ts";
import { buildKits } from "../support/kits.ts";
import { serve } from "../support/serve.ts";
import { withoutTimeouts } from "./breakages.ts";

const { newPage } = useBrowser();

/** Records real input, then runs the printed source on a fresh page. */
async function recorded(routes, path: string, act: (page: Page, pause) => Promise<unknown>, args = {}) {
  const site = await serve(routes, { folder: await buildKits() });
  onTestFinished(site.close);
  const page = await newPage();
  const device = await attach(page);
  let latest = "";
  device.subscribe((report) => report.type === "gesture" && (latest = report.kind));
  const recording = await startRecording(`${site.url}/${path}`, { page });
  // A person looks at the page before going on.
  const pause = async () => {
    await page.evaluate("0");
    await vi.waitFor(() => expect(latest).toBe("rest"), { timeout: 30_000, interval: 5 });
  };
  await pause();
  await act(page, pause);
  await pause();
  const heist = recording.heist();
  const receipt = await runHeist(parseHeist(heist.source), { device: await attach(await newPage()), args });
  const source = withoutTimeouts(heist.source).replaceAll(site.url, "");
  return {
    ...heist,
    source,
    receipt: formatReceipt(receipt),
    actions: source.match(/^ {2}.*?(?=\.expect|,$)/gm)?.map((line) => line.trim()),
  };
}

const LOGIN = `<!doctype html><title>Log in</title><h1>Log in</h1>
  <form action="/inbox" method="post">
    <label>Name <input name="name" value="guest"></label>
    <label>Password <input type="password" oninput="echo.textContent = 'So far: ' + this.value"></label>
    <label><input type="checkbox"> Remember me</label>
    <label>Plan <select><option>Free<option>Pro</select></label>
    <button>Log in</button>
  </form><p id="echo" role="status"></p>`;

const INBOX = `<!doctype html><title>Inbox</title><h1>Inbox</h1>
  <ul>${["Rent", "Party"].map((name) => `<li onpointerenter="this.lastChild.hidden = false">${name} <button hidden onclick="this.parentNode.remove()">Archive ${name}</button></li>`).join("")}</ul>`;

test("a login by mouse and keyboard, with the password as a parameter", async () => {
  const { source, actions, secrets } = await recorded(
    { "/": LOGIN, "/inbox": INBOX },
    "",
    async (page, pause) => {
      await page.getByLabel("Name").click();
      await page.keyboard.press("ControlOrMeta+a");
      await page.keyboard.type("adx");
      await page.keyboard.press("Backspace");
      await page.keyboard.type("a");
      await pause();
      await page.keyboard.press("Tab");
      await pause();
      await page.keyboard.type("hunter2!");
      await pause();
      await page.getByText("Remember me").click();
      await pause();
      await page.keyboard.press("Tab");
      await pause();
      await page.keyboard.press("ArrowDown");
      await pause();
      await page.getByLabel("Password").press("Enter");
      await page.getByRole("list").waitFor();
      await pause();
      await page.getByRole("listitem").last().hover();
      await pause();
      await page.getByText("Archive Party").click();
    },
    { password: "hunter2!" },
  );
  expect(secrets).toEqual(["password"]);
  expect(source).not.toMatch(/hun|••/);
  expect(source).toMatchInlineSnapshot(`
    "heist("recording", param("password"), (password) => [
      open("/").expect(screenChanged("Log in")),
      typeText("ada", { into: label("Name"), replace: true }).expect(updated(label("Name"), value("ada"))),
      typeText(password, { into: label("Password") }),
      setChecked(label("Remember me"), true),
      choose("Pro", { from: label("Plan") }).expect(updated(label("Plan"), value("Pro"))),
      press("Enter", { on: label("Password") }).expect(screenChanged("Inbox"), exists(label("Party"))),
      hover(label("Party")),
      activate(label("Archive Party")).expect(disappeared(label("Party"))),
    ]);
    "
  `);
  expect(actions).toHaveLength(8);
});

test("a box is set to the state that it was left in, and only activated if it goes or refuses", async () => {
  const page = `<!doctype html><title>Tasks</title><label><input type="checkbox" checked> Pinned</label>
    <label><input type="checkbox" onclick="this.parentNode.remove()"> Milk</label>
    <label><input type="checkbox" onclick="note.textContent = 'Not allowed'; return false"> Admin</label><p id="note"></p>`;
  const { actions } = await recorded({ "/": page }, "", async (tab, pause) => {
    for (const name of ["Pinned", "Milk", "Admin"]) await tab.getByLabel(name).click().then(pause);
  });
  expect(actions.slice(1)).toEqual([
    'setChecked(label("Pinned"), false)',
    'activate(label("Milk"))',
    'activate(label("Admin"))',
  ]);
});

test("a dialog, a custom list and a late save in MUI", async () => {
  const { source } = await recorded({}, "mui.html", async (page, pause) => {
    await page.getByText("New invoice").click();
    await pause();
    await page.getByLabel("Amount").click();
    await pause();
    await page.keyboard.type("120");
    await pause();
    await page.getByRole("combobox", { name: "Currency" }).click();
    await pause();
    await page.getByRole("option", { name: "GBP" }).click();
    await page.getByRole("listbox").waitFor({ state: "detached" });
    await page.getByText("Create").click();
    await page.getByText("Walk-in: 120 GBP").waitFor();
    await page.getByText("Create", { exact: true }).waitFor({ state: "detached" });
    await page.getByText("Reminders").click();
    await pause();
    await page.getByText("Send reminders").click();
    await pause();
    await page.locator(".MuiSlider-root").click({ position: { x: 298, y: 14 } });
  });
  expect(source).toMatchInlineSnapshot(`
    "heist("recording", [
      open("/mui.html").expect(screenChanged("Invoices"), exists(label("Cedar Books: 80 EUR"))),
      activate(label("NEW INVOICE")).expect(appeared(element(role("dialog"), label("New invoice")))),
      typeText("120", { into: label("Amount") }).expect(updated(label("Amount"), value("120"))),
      choose("GBP", { from: label("Currency") }).expect(updated(label("Currency"), value("GBP"))),
      activate(label("CREATE")).expect(notification("Invoice created"), appeared(label("Walk-in: 120 GBP")), disappeared(element(role("dialog"), label("New invoice")))),
      activate(label("REMINDERS")).expect(updated(element(role("tab"), label("REMINDERS")), traits("selected")), appeared(label("Send reminders")), disappeared(label("NEW INVOICE"))),
      setChecked(label("Send reminders"), true).expect(updated(label("Grace period"), exclude(traits("notEnabled")))),
      increment(label("Grace period")).until(exists(element(label("Grace period"), value("28 days")))).expect(updated(label("Grace period"), value("28 days"))),
    ]);
    "
  `);
});

test("controls in shadow roots", async () => {
  const { actions } = await recorded({}, "shoelace.html", async (page, pause) => {
    await page.getByText("Add plant").click();
    await pause();
    await page.getByLabel("Name").click();
    await page.keyboard.type("Ivy");
    await pause();
    await page.locator("sl-select").click();
    await pause();
    await page.getByRole("option", { name: "Study" }).click();
    await page.getByRole("listbox").waitFor({ state: "hidden" });
    await page.getByText("Save").click();
    await page.getByText("Save").waitFor({ state: "hidden" });
  });
  expect(actions).toMatchInlineSnapshot(`
    [
      "open("/shoelace.html")",
      "activate(label("Add plant"))",
      "typeText("Ivy", { into: label("Name *") })",
      "choose("Study", { from: label("Room") })",
      "activate(label("Save"))",
    ]
  `);
});

test("a menu by keyboard, and the address bar", async () => {
  const { actions } = await recorded({ "/inbox": INBOX }, "radix.html", async (page, pause) => {
    for (const key of ["Tab", "Enter", "End", "Enter", "Escape"]) {
      await page.keyboard.press(key);
      await pause();
    }
    await page.goto(new URL("/inbox", page.url()).href);
  });
  expect(actions).toMatchInlineSnapshot(`
    [
      "open("/radix.html")",
      "activate(label("Project actions"))",
      "activate(label("Delete"))",
      "press("Escape")",
      "open("/inbox")",
    ]
  `);
});

test("a browser dialog, a text area and a link", async () => {
  const page = `<!doctype html><title>Notes</title><h1>Notes</h1><label>Note <textarea></textarea></label>
    <button onclick="if (confirm('Sure?')) out.textContent = 'Sent'">Send</button><p id="out"></p><a href="/inbox">Inbox</a>`;
  const { source } = await recorded({ "/": page, "/inbox": INBOX }, "", async (tab, pause) => {
    await tab.getByLabel("Note").click();
    await tab.keyboard.type("one\ntwo");
    await pause();
    tab.once("dialog", (dialog) => dialog.accept());
    await tab.getByText("Send").click();
    await pause();
    await tab.getByText("Inbox").click();
    await tab.getByRole("list").waitFor();
    await pause();
    await tab.goBack();
  });
  expect(source).toMatchInlineSnapshot(`
    "heist("recording", [
      open("/").expect(screenChanged("Notes"), exists(label("Send")), exists(label("Inbox"))),
      typeText("one\\ntwo", { into: label("Note") }).expect(updated(label("Note"), value("one\\ntwo"))),
      activate(label("Send")).expect(appeared(role("dialog"))),
      activate(label("OK")).expect(appeared(label("Sent"))),
      activate(label("Inbox")).expect(screenChanged("Inbox"), exists(label("Rent"))),
      back().expect(screenChanged("Notes"), exists(label("Send")), exists(label("Inbox"))),
    ]);
    "
  `);
});

const BOARD = `<!doctype html><title>Board</title><h1>Board</h1><style>ul, canvas { min-height: 80px; width: 300px }</style>
  <ul aria-label="To do"><li id="card" draggable="true" ondragstart="event.dataTransfer.setData('text', 'card')">Rent</li></ul>
  <ul aria-label="Done" ondragover="return false" ondrop="this.append(card); out.textContent = 'Rent is done'; return false"></ul>
  <button onpointerdown="held = true">Pen</button> <button onpointerup="if (held) out.textContent = 'Pen is put away'; held = false">Drawer</button>
  <p id="out" role="status"></p><canvas role="img" aria-label="Sketch"></canvas>`;

test("a drag between named elements is a step, and any other is noted", async () => {
  const { source, notes } = await recorded({ "/": BOARD }, "", async (page, pause) => {
    await page.getByText("Rent").dragTo(page.getByLabel("Done"));
    await pause();
    await page.getByText("Pen").dragTo(page.getByText("Drawer"));
    await pause();
    const sketch = page.getByLabel("Sketch");
    await sketch.dragTo(sketch, { sourcePosition: { x: 5, y: 5 }, targetPosition: { x: 200, y: 50 } });
  });
  expect(source).toMatchInlineSnapshot(`
    "heist("recording", [
      open("/").expect(screenChanged("Board"), exists(label("Rent")), exists(label("Done"))),
      drag(label("Rent"), { to: label("Done") }).expect(notification("Rent is done")),
      drag(label("Pen"), { to: label("Drawer") }).expect(notification("Pen is put away")),
    ]);
    "
  `);
  expect(notes).toEqual(["After step 3, a drag was left out: it didn't go from one named element to another."]);
});

const FILES = `<!doctype html><title>Files</title><h1>Files</h1><a href="/inbox" target="_blank">Help</a><p id="out"></p>
  <button onclick="out.textContent = event.shiftKey ? 'Range' : 'Picked'" ondblclick="out.textContent = 'Opened'"
    oncontextmenu="out.textContent = 'Menu'; return false" onauxclick="event.button === 1 && (out.textContent = 'Middle')">Report</button>
  <div><i class="bin" style="display: block; height: 20px"></i>
    <i class="bin" style="display: block; height: 20px" onclick="out.textContent = 'Binned'"></i></div>
  <a href="data:,a" download="report.csv">Export</a>`;

test("a click that no action sends, and another tab, are noted and lend no step their outcome", async () => {
  const { source, notes } = await recorded({ "/": FILES, "/inbox": INBOX }, "", async (tab, pause) => {
    await tab.getByText("Report").click({ button: "middle" });
    await pause();
    await Promise.all([tab.context().waitForEvent("page"), tab.getByText("Help").click()]);
  });
  expect(source).not.toMatch(/Middle|activate\(label\("Report/);
  expect(notes.slice(0, 2)).toEqual([
    "After step 1, a middle click was left out: no action sends one.",
    "After step 2, another tab opened, and nothing in it was recorded. A run goes on in that tab until it closes.",
  ]);
});

test("right, double and modified clicks, an unnamed control, a download and a reload are steps", async () => {
  const { source, notes } = await recorded({ "/": FILES }, "", async (tab, pause) => {
    const report = tab.getByText("Report");
    const gestures = [
      () => report.click({ button: "right" }),
      () => report.click({ modifiers: ["Shift"] }),
      () => report.dblclick(),
      () => tab.locator(".bin").first().click(),
      () => tab.locator(".bin").last().click(),
      () => Promise.all([tab.waitForEvent("download"), tab.getByText("Export").click()]),
      () => tab.reload(),
    ];
    for (const gesture of gestures) await gesture().then(pause);
  });
  expect(source).toMatchInlineSnapshot(`
    "heist("recording", [
      open("/").expect(screenChanged("Files"), exists(label("Report")), exists(label("Export"))),
      rightClick(label("Report")).expect(appeared(label("Menu"))),
      activate(label("Report"), { holding: "Shift" }).expect(appeared(label("Range"))),
      doubleClick(label("Report")).expect(appeared(label("Opened"))),
      activate(css("i.bin:nth-child(2)")).expect(appeared(label("Binned"))),
      activate(label("Export")).expect(downloaded("report.csv")),
      reload().expect(screenChanged("Files")),
    ]);
    "
  `);
  expect(notes).toEqual(["After step 5, css had to be used, since what was clicked has no role or name."]);
});

test("a recording that is over a plan's limits is still given, with why it won't run", async () => {
  const site = await serve({ "/": LOGIN });
  onTestFinished(site.close);
  const page = await newPage();
  const recording = await startRecording(site.url, { page });
  await page.getByLabel("Name").fill("a".repeat(5000));
  await vi.waitFor(() => expect(recording.heist().source).toContain("a".repeat(5000)), { timeout: 30_000 });
  expect(recording.heist().notes[0]).toMatch(/^This won't run as it is\. .*4,?096/);
});

test("record ends when the page is closed", async () => {
  const site = await serve({ "/": LOGIN });
  onTestFinished(site.close);
  const page = await newPage();
  const recording = record(site.url, { page });
  await vi.waitFor(() => expect(page.url()).toContain(site.url), { timeout: 30_000 });
  const device = await attach(page);
  await runHeist(parseHeist('waitFor(exists(label("Remember me")))'), { device });
  await page.getByText("Remember me").click();
  await runHeist(parseHeist('waitFor(exists(traits("checked")))'), { device });
  await page.close();
  expect((await recording).source).toContain('setChecked(label("Remember me"), true)');
});

test("record refuses what isn't a page", async () => {
  await expect(record("localhost:5173")).rejects.toThrow("record needs an http, https or file URL.");
});
