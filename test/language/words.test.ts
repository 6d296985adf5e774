// What the words of extensions 2 mean, in jsdom. Those that need layout or a browser are in the trials.
import { JSDOM } from "jsdom";
import { afterAll, describe, expect, test } from "vitest";
import { attach } from "../../src/api/dom.ts";
import * as language from "../../src/dsl/index.ts";
import { admit } from "../../src/plan/admit.ts";
import { canonicalJson } from "../../src/plan/json.ts";
import { tryHeist } from "../../src/run/run.ts";
import { open } from "../runtime/page.ts";
import { refusal } from "./refusal.ts";

const { appeared, heist, label, lintHeist, parseHeist, upload } = language;

/** Runs source on a page, and gives the verdict with its message. */
async function verdict(html, source) {
  const { failure } = await (await open(html)).heist(parseHeist(source));
  return failure ? `${failure.kind}: ${failure.message}` : "passed";
}

const has = (target) => `waitFor(exists(${target}))`;
const NOTHING = /^timedOut: .*Nothing matches/;

describe("checks and texts", () => {
  const page = `<h2>Form</h2><label>Name <span>*</span><input placeholder="Ada"></label><button>Draft *</button>
    <a href="/a?b=1">More</a><img alt="Logo" src="logo.png">`;

  test.each([
    [has(`element(role("textbox"), label("Name"))`), "passed"],
    [has(`element(role("textbox"), label("Name *"))`), "passed"],
    [has(`element(role("textbox"), label(exactly("Name")))`), NOTHING],
    [has(`label("Draft")`), NOTHING],
    [has(`element(label("Name"), placeholder("ada"))`), "passed"],
    [has(`element(label("More"), url("/a?b=1"))`) + ";" + has(`url(/\\.png$/)`), "passed"],
    [has(`url("http://localhost/a?b=1")`), NOTHING],
    [has(`element(label("Form"), level(2))`), "passed"],
    [has(`level(1)`), NOTHING],
  ])("%s", async (source, want) => {
    expect(await verdict(page, source)).toMatch(want);
  });

  test("a field with exactly the name comes before one with a star", async () => {
    const source = `typeText("a", { into: label("Name") }).expect(updated(identifier("plain"), value("a")))`;
    expect(await verdict(`<input aria-label="Name *"><input aria-label="Name" id="plain">`, source)).toBe("passed");
  });

  test("a device that doesn't report a property can't prove it missing", async () => {
    const { device, heist: run } = await open("<p>Hi</p>");
    device.link.hello = { ...device.hello, capabilities: device.hello.capabilities.filter((name) => name !== "url") };
    const { failure } = await run(parseHeist(`waitFor(missing(within(role("list"), exclude(url("/a")))))`));
    expect(failure).toMatchObject({ kind: "unsupported", message: expect.stringContaining("url") });
  });
});

describe("listed", () => {
  const page = `<ul>${["Ash", "Cedar", "Birch"].map((name) => `<li><a href="#">${name}</a>`).join("")}</ul>`;

  test.each([
    [`["ash", /^C/, prefix("B")]`, "passed"],
    [`["Ash", "Birch", "Cedar"]`, `The labels are ["Ash", "Cedar", "Birch"]: "Cedar" stands where "Birch" should.`],
    [`["Ash", "Cedar"]`, "there are 3, not 2"],
    [`["Ash", "Cedar", "Birch", "Elm"]`, "there are 3, not 4"],
    [`[]`, "there are 3, not 0"],
  ])("%s", async (labels, want) => {
    expect(await verdict(page, `waitFor(listed(role("link"), ${labels}))`)).toContain(want);
  });

  test("list items have no labels, and the failure says how to list their text", async () => {
    const [items, texts] = ["<ul><li>Ash<li>Birch</ul>", `["Ash", "Birch"]`];
    expect(await verdict(items, `waitFor(listed(role("listitem"), ${texts}))`)).toContain(
      `within(target, role("text"))`,
    );
    expect(await verdict(items, `waitFor(listed(within(role("listitem"), role("text")), ${texts}))`)).toBe("passed");
  });
});

test.each([`read(role("link"))`, "outline()"])("%s in source text is pointed to get_interface", (source) => {
  expect(() => parseHeist(source)).toThrow("use get_interface");
});

describe("a scope with having", () => {
  const remove = `<button onclick="this.closest('li, tr').remove()">Remove</button>`;
  const source = `activate(within(container(having(label("Birch"))), label("Remove")))
    .expect(disappeared(label("Birch")), exists(label("Ash")))`;

  test.each([
    ["an item", (name) => `<li>${name} ${remove}`, "ul"],
    ["a row, and not its cell", (name) => `<tr><td>${name}<td>${remove}`, "table"],
    ["a row whose cell holds a link", (name) => `<tr><td><a href="#">${name}</a><td>${remove}`, "table"],
    ["an item, and not its heading", (name) => `<li><h3>${name}</h3>${remove}`, "ul"],
  ])("is %s", async (_, row, tag) => {
    expect(await verdict(`<main><${tag}>${row("Ash")}${row("Birch")}</${tag}></main>`, source)).toBe("passed");
  });

  test("never reaches another item's control", async () => {
    expect(await verdict(`<main><ul><li>Ash ${remove}<li>Birch</ul></main>`, source)).toMatch(/^elementNotFound/);
  });
});

describe("setChecked", () => {
  const box = (attributes) => `<label><input type="checkbox" id="box" ${attributes}> Gift</label>`;
  const tristate = `<button role="checkbox" aria-checked="mixed"
    onclick="this.setAttribute('aria-checked', this.getAttribute('aria-checked') !== 'true')">Gift</button>`;

  test.each([
    [box(""), true, "passed"],
    [box("checked"), false, "passed"],
    [box(`checked onclick="throw new Error('clicked')"`), true, "passed"],
    [box("checked disabled"), true, "passed"],
    [box("disabled"), true, /^elementDisabled/],
    [box(`onclick="return false"`), true, "expectationUnmet: It is unchecked."],
    [box(`onchange="setTimeout(() => (this.checked = false), 100)"`), true, "expectationUnmet: It is unchecked."],
    [box(`onchange="this.outerHTML = '<input type=checkbox checked>'"`), true, "passed"],
    [box(`onchange="this.parentNode.remove()"`), true, /^expectationUnmet: It has gone/],
    [tristate, true, "passed"],
    [tristate, false, "passed"],
    [`<label><input type="radio" checked> Gift</label>`, false, /^unsupported: .*check another/],
    [`<button>Gift</button>`, false, /^unsupported: .*is not a checkbox/],
  ])("%s, %s", async (page, on, want) => {
    expect(await verdict(page, `setChecked(label("Gift"), ${on})`)).toMatch(want);
  });
});

describe("settle: false", () => {
  const page = `<button id="save" onclick="out.textContent = 'Saving';
    timer = setTimeout(() => (out.textContent = 'Saved'), 300)">Save</button>
    <button onclick="clearTimeout(timer); out.textContent = 'Stopped'">Stop</button><p id="out"></p>`;
  const saving = `activate(label("Save")).expect(exists(label("Saving")), { settle: false });`;

  test.each([
    [`activate(label("Save")).expect(exists(label("Saving")))`, /^expectationUnmet/],
    [saving, "passed"],
    [`${saving} waitFor(appeared(label("Saved")))`, "passed"],
    [`${saving} waitFor(exists(label("Saving")), { settle: false })`, "passed"],
    [`${saving} when(exists(label("Saving")), fail("The app had not settled."))`, "passed"],
    [`${saving} activate(label("Stop")).expect(appeared(label("Stopped")), never(appeared(label("Saved"))))`, "passed"],
    [`activate(label("Save")).expect(count(within(role("main"), label("Saving")), 1), { settle: false })`, "passed"],
    [`activate(label("Save")).expect(exists(label("Sent")), { settle: false })`, /^expectationUnmet/],
  ])("%s", async (source, want) => {
    expect(await verdict(`<main>${page}</main>`, source)).toMatch(want);
  });

  test("is refused with never", () => {
    const source = `dismiss().expect(inOrder(never(screenChanged())), { settle: false })`;
    expect(refusal(() => parseHeist(source)).message).toContain("can't be used with { settle: false }");
  });
});

describe("a file made in memory", () => {
  const page = `<input type="file" multiple aria-label="File" onchange="
    out.textContent = [...this.files].map((file) => [file.name, file.type, file.size].join()).join(' ')"><p id="out">`;
  const into = label("File");

  test("is uploaded from a string, from bytes and from a File, in order", async () => {
    const { device, window } = await open(page);
    const files = [
      { name: "a.csv", buffer: "é" },
      { name: "b.bin", mimeType: "x/y", buffer: Buffer.alloc(100_000).subarray(10) },
      new File(["abc"], "c.txt", { type: "text/plain" }),
      new window.File(["abcd"], "d.png"),
    ];
    const outcome = label("a.csv,text/csv,2 b.bin,x/y,99990 c.txt,text/plain,3 d.png,image/png,4");
    const receipt = await tryHeist(upload(files, { into }).expect(appeared(outcome)), { device });
    expect(receipt.failure).toBeUndefined();
    expect(JSON.stringify(receipt).length).toBeLessThan(20_000);
  });

  test("can't be stored if it has bytes, and isn't run empty from JSON", () => {
    const plan = heist("a", upload({ name: "a.bin", buffer: new Uint8Array(1) }, { into }));
    expect(refusal(() => canonicalJson(plan)).code).toBe("live_only");
    expect(refusal(() => admit(JSON.parse(JSON.stringify(plan)))).reason).toContain("has no content");
  });
});

describe("reading a device", () => {
  const page = `<h1>Shop</h1><ul id="list"><li><a href="/ash">Ash</a><i class="bin"></i></ul>
    <input type="password" aria-label="Password" value="hunter2-horse">
    <button id="more" onclick="setTimeout(() => list.insertAdjacentHTML('afterbegin', '<li><a href=/elm>Elm</a>'), 20)">More</button>`;
  const { css, role } = language;

  test("read gives plain data in reading order, without secrets", async () => {
    const { device, window } = await open(page);
    window.more.click();
    expect(await device.read(role("link"))).toStrictEqual([
      { role: "link", label: "Elm", url: "/elm", traits: ["link"], actions: ["activate"] },
      { role: "link", label: "Ash", url: "/ash", traits: ["link"], actions: ["activate"] },
    ]);
    expect(await device.read(label("Password"))).toMatchObject([{ value: "••••" }]);
    expect(await device.read(language.within(role("dialog"), label("Oak")))).toEqual([]);
    await expect(device.read(role("link"), label("Oak"))).rejects.toThrow("an argument too many");
    await expect(device.read("Ash")).rejects.toThrow('as in label("Save")');
  });

  test("reads of different selectors can overlap, and a bad one is refused", async () => {
    const { device } = await open(page);
    const [bins, headings] = await Promise.all([device.read(css(".bin")), device.read(css("h1"))]);
    expect(bins).toEqual([{ role: "generic" }]);
    expect(headings).toEqual([{ role: "heading", label: "Shop", level: 1, traits: ["header"] }]);
    await expect(device.read(css("a["))).rejects.toThrow("not a CSS selector");
  });

  test("read leaves the app's earlier errors for the next receipt", async () => {
    const { device, window, heist: run } = await open(page);
    window.console.error("The cart didn't load");
    await device.read(role("link"));
    expect(JSON.stringify((await run(parseHeist(has(`label("Ash")`)))).steps)).toContain("The cart didn't load");
  });

  describe("tests that share a device", () => {
    const dom = new JSDOM(`<input type="password" aria-label="Password">`, { pretendToBeVisual: true });
    afterAll(() => dom.window.close());

    test("one types a password", async () => {
      const typing = parseHeist(`typeText("password", { into: label("Password") })`);
      const device = await attach(dom.window);
      await tryHeist(typing, { device });
      expect(device.redact("Forgot password?")).toBe("Forgot ••••?");
    });

    test("the next only reads a fresh page, and nothing of it is masked", async () => {
      dom.window.document.body.innerHTML = `<a href="/reset">Forgot password?</a>`;
      expect(await (await attach(dom.window)).read(role("link"))).toMatchObject([{ label: "Forgot password?" }]);
    });
  });

  test("outline gives the interface as text", async () => {
    expect(await (await open(page)).device.outline()).toMatchInlineSnapshot(`
      "Screen "Shop". A control's target is label("its name") unless → gives one.
      "Shop" header
      list
        - "Ash" link
      "Password" textbox = "••••"
      "More" button"
    `);
  });

  test("outline doesn't indent a wrapper's contents under the element before it", async () => {
    const { device } = await open(`<nav aria-label="Site"><button>Home</button></nav><p><button>Help</button></p>`);
    expect((await device.outline()).split("\n").slice(1)).toEqual([
      '"Site" navigation',
      '  "Home" button',
      '"Help" button',
    ]);
  });
});

describe("the mark", () => {
  test.each([
    `activate(label(/a/))`,
    `activate(label("a"), { holding: "Shift" })`,
    `hover(label("a"), { at: { x: 0, y: 0 } })`,
    `drag(label("a"), label("b"), { holding: ["Alt"] })`,
    `waitFor(exists(container(exclude(level(1)))))`,
    `waitFor(never(downloaded()))`,
    `waitFor(exists(label("a")), { settle: false })`,
    `dismiss().expect(updated(label("a"), url("b")))`,
    `upload({ name: "a", buffer: "" }, { into: label("a") })`,
    `reload()`,
  ])("%s needs extensions 2", (source) => {
    const plan = parseHeist(source);
    expect(plan.extensions).toBe(2);
    expect(parseHeist(language.printHeist(plan))).toEqual(plan);
    expect(refusal(() => admit({ ...plan, extensions: 1 }))).toMatchObject({
      code: "extension_required",
      hint: expect.stringContaining('"extensions": 2'),
    });
  });

  test("is lowered to what the plan needs", () => {
    expect(admit({ ...parseHeist(`hover(label("a"))`), extensions: 2 }).extensions).toBe(1);
  });
});

test.each([
  [`activate(label("a"), { holding: "Ctrl" })`, 'Did you mean "Control"?'],
  [`activate(label("a"), { at: { x: 10, y: 4 } })`, "not pixels"],
  [`hover(label("a"), { holding: "Shift" })`, 'no option "holding"'],
  [`doubleClick(label("a"), label("b"))`, "an argument too many"],
  [`setChecked(label("a"))`, "true or false"],
  [`waitFor(listed(role("row"), "a"))`, "an array of texts"],
  [`waitFor(exists(level(0)))`, "Levels count from 1"],
  [`activate(css(" "))`, "is blank"],
  [`step("a", () => [])`, "can't be written in source text"],
])("%s is refused", (source, words) => {
  expect(refusal(() => parseHeist(source)).message).toContain(words);
});

test("lint warns of each css selector once, and asks setChecked for no expectation", () => {
  const source = `when(exists(css(".a")), [setChecked(within(css(".b"), css(".b")), true)])`;
  expect(lintHeist(parseHeist(source), "strict_test").map(({ severity, message }) => [severity, message])).toEqual([
    ["warning", 'css(".a") depends on the markup, and is the last resort.'],
    ["warning", 'css(".b") depends on the markup, and is the last resort.'],
  ]);
});
