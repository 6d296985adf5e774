import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PNG } from "pngjs";
import { describe, expect, onTestFinished, test } from "vitest";
import which from "which";
import { formatReceipt } from "../../src/api/index.ts";
import { attach } from "../../src/devices/page/attach.ts";
import { useBrowser } from "../support/browser.ts";
import { attached, dialled, html, run } from "../support/rigs.ts";
import { serve } from "../support/serve.ts";

const { newPage } = useBrowser();
const open = async (body, routes?) => attached(await newPage(), html(body, routes));

const counter = `<button onclick="out.textContent = 'Count ' + (window.n = (window.n ?? 0) + 1)">Add</button><p id="out"></p>`;
const add = (n) => `activate(label("Add")).expect(appeared(label("Count ${n}")));`;

async function siteOf(routes) {
  const site = await serve(routes);
  onTestFinished(site.close);
  return site;
}

describe.each([
  ["attach", attached],
  ["the socket", dialled],
])("what the test does between heists counts, through %s", (_, rig) => {
  async function afterOneRun() {
    const { device, page } = await rig(await newPage(), html(counter));
    await run(device, add(1));
    return { device, page };
  }

  test("with nothing done, the action goes out at once", async () => {
    const { device } = await afterOneRun();
    const { history } = await run(device, add(2));
    expect(history.events.map(({ type }) => type)).toEqual(["start", "begin", "patch", "acted", "settled"]);
  });

  test("a twin that only a later look can show makes the target ambiguous", async () => {
    const { device, page } = await afterOneRun();
    await page.evaluate(`setTimeout(() => document.body.insertAdjacentHTML("beforeend", "<button>Add</button>"), 400)`);
    await run(device, add(2), "ambiguousTarget");
  });

  test("so does one whose patch is on its way", async () => {
    const { device, page } = await afterOneRun();
    await page.evaluate(`addEventListener("message", () => {
      for (const until = Date.now() + 300; Date.now() < until; );
      document.body.insertAdjacentHTML("beforeend", "<button>Add</button>");
    }); postMessage(0)`);
    await run(device, add(2), "ambiguousTarget");
  });
});

describe("attaching", () => {
  test("works after goto, and again gives the same device", async () => {
    const page = await newPage();
    await page.goto((await siteOf({})).page(counter));
    const [device, twin] = await Promise.all([attach(page), attach(page)]);
    expect(twin).toBe(device);
    await run(device, add(1));
    expect(await page.evaluate(`buttonHeist.inspect(document.querySelector("button")).label`)).toBe("Add");
  });

  test("follows setContent, goto and reload between heists", async () => {
    const page = await newPage();
    const device = await attach(page);
    await page.setContent(
      `<input aria-label="Name"><button onclick="setTimeout(() => { throw Error('boom') })">Go</button>`,
    );
    await page.fill("input", "Ada");
    const receipt = await run(
      device,
      `waitFor(exists(element(label("Name"), value("Ada")))); activate(label("Go")).expect(focused(label("Go")));`,
      "appError",
    );
    expect(receipt.steps[1].errors?.[0]).toContain("boom");
    await page.goto((await siteOf({})).page(counter));
    await run(device, add(1) + add(2));
    await page.reload();
    await run(device, add(1));
  });

  describe("to a blank page", () => {
    const late = `setTimeout(() => (document.body.textContent = "Late"), 300)`;
    async function blank() {
      // The first blank page of a process always gets its agent.
      await attach(await newPage());
      const page = await newPage();
      return { page, device: await attach(page) };
    }

    test.each([
      ["setContent", (page) => page.setContent(`<body><script>${late}</script>`)],
      ["evaluate", (page) => page.evaluate(late)],
      ["addScriptTag", (page) => page.addScriptTag({ content: late })],
      ["a handle", async (page) => (await page.$("body")).evaluate(late)],
    ])("starts the agent before the script of %s", async (_, start) => {
      const { page, device } = await blank();
      await start(page);
      expect(await device.outline()).toContain("Late");
    });

    test("opens a page from it, and stays on it if there is none", async () => {
      const site = await siteOf({ "/none": (_request, response) => response.writeHead(204).end() });
      await run((await blank()).device, `open("${site.page(counter)}").expect(screenChanged()); ${add(1)}`);
      await run((await blank()).device, `open("${site.url}/none"); waitFor(missing(label("Add")));`);
    });
  });

  test("works while the page is navigating", async () => {
    const page = await newPage();
    const url = (await siteOf({})).page(counter);
    const [device] = await Promise.all([attach(page), page.goto(url)]);
    await run(device, add(1));
  });

  test("reads a document that never finishes loading", async () => {
    const page = await newPage();
    const device = await attach(page);
    const site = await siteOf({
      "/": (_request, response) => response.writeHead(200, { "Content-Type": "text/html" }).write(counter),
    });
    await page.goto(site.url, { waitUntil: "commit" });
    await run(device, `waitFor(exists(label("Add")), { timeout: 6000 });`);
  });

  test("two pages of one context have a device each, and closing one leaves the other", async () => {
    const { device, page, site } = await open(counter);
    const second = await page.context().newPage();
    await second.goto(site.url);
    const other = await attach(second);
    await Promise.all([run(device, add(1) + add(2)), run(other, add(1))]);
    await device.close();
    await second.reload();
    await run(other, add(1));
  });

  test("close takes every hook out, of later documents too, and attach works again", async () => {
    const page = await newPage();
    const remember = `<script>
      window.members = () => [window, Element.prototype, HTMLInputElement.prototype, History.prototype].flatMap((owner) =>
        Object.entries(Object.getOwnPropertyDescriptors(owner)).filter(([key]) => !key.startsWith("__playwright"))
          .map(([key, { value, set }]) => key + (typeof (set ?? value) === "function" ? String(set ?? value) : "")));
    </script>`;
    await page.goto((await siteOf({})).page(counter + remember));
    const members = async () => (await page.evaluate<string[]>("members()")).filter((key) => key !== "n").sort();
    const before = await members();
    const device = await attach(page);
    await run(device, add(1));
    expect(await members()).not.toEqual(before);
    await device.close();
    expect(await members()).toEqual(before);
    await page.reload();
    expect(await members()).toEqual(before);
    await run(await attach(page), add(1));
  });

  test("refuses what is not an open page with script", async () => {
    const page = await newPage();
    await expect(attach(page.context() as never)).rejects.toThrow("attach takes a Playwright page");
    await expect(attach(page, { backgroundRequests: [/poll/ as never] })).rejects.toThrow("parts of URLs");
    await page.close();
    await expect(attach(page)).rejects.toThrow("closed");
    await expect(attach(await newPage({ javaScriptEnabled: false }))).rejects.toThrow("JavaScript turned off");
  });
});

test.skipIf(!which.sync("openssl", { nothrow: true }))("works over https", async () => {
  const args = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout - -out -".split(" ");
  const pem = execFileSync("openssl", args, { stdio: "pipe" });
  const server = createServer({ key: pem, cert: pem }, (_request, response) =>
    response.writeHead(200, { "Content-Type": "text/html" }).end(counter),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const page = await newPage({ ignoreHTTPSErrors: true });
  const device = await attach(page);
  await page.goto(`https://127.0.0.1:${(server.address() as AddressInfo).port}`);
  await run(device, add(1));
});

test("shares a page with the app's own agent", async () => {
  const { device, page } = await dialled(await newPage(), html(counter));
  const other = await attach(page);
  await page.reload();
  await run(other, `activate(label("Add")).expect(missing(label("Error")));`);
  await run(device, `waitFor(exists(label("Count 1")));${add(2)}`);
  await other.close();
  await run(device, add(3));
});

describe("settling on what only Playwright sees", () => {
  const late = (type, body, ms) => (_request, response) =>
    setTimeout(() => response.writeHead(200, { "Content-Type": type }).end(body), ms);

  test("waits for import()", async () => {
    const { device } = await open(`<button onclick="import('/late.js')">Load</button>`, {
      "/late.js": late("text/javascript", `document.body.append("Broken")`, 300),
    });
    await run(device, `activate(label("Load")).expect(never(appeared(label("Broken"))));`, "expectationUnmet");
  });

  test("waits for a slow navigation", async () => {
    const { device } = await open(`<a href="/slow">Go</a>`, { "/slow": late("text/html", "<p>Broken", 1800) });
    await run(
      device,
      `activate(label("Go")).expect(never(appeared(label("Broken"))), { timeout: 20000 });`,
      "expectationUnmet",
    );
  });

  test.each(["Worker", "SharedWorker"])("is not held up by the script of a %s", async (kind) => {
    const { device } = await open(`<button onclick="window.w = new ${kind}('/w.js')">Start</button>`, { "/w.js": "1" });
    await run(device, `activate(label("Start")).expect(missing(label("Broken")));`);
  });
});

describe("open", () => {
  test("honours baseURL, and otherwise goes from the page", async () => {
    const site = await siteOf({ "/app/a": `<h1>A</h1>${counter}`, "/app/b": "<h1>B</h1>" });
    const based = await attach(await newPage({ baseURL: `${site.url}/app/` }));
    await run(based, `open("a").expect(screenChanged("A"));${add(1)}`);
    const plain = await attach(await newPage());
    const { failure } = await run(plain, `open("a").expect(screenChanged("A"));`, "unsupported");
    expect(failure?.message).toContain("baseURL");
    await run(plain, `open("${site.url}/app/a").expect(screenChanged("A")); open("b").expect(screenChanged("B"));`);
  });

  test.each(["javascript:void(window.ran = 1)", "file:///"])("refuses %s", async (url) => {
    const { device, page } = await open("<p>Here");
    await run(device, `open(${JSON.stringify(url)}).withoutExpectation("it is refused");`, "unsupported");
    expect(await page.evaluate("window.ran")).toBeUndefined();
  });
});

test("upload reads its files, and names one that is missing", async () => {
  const folder = mkdtempSync(join(tmpdir(), "upload-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "a.csv"), "é,1");
  const { device } = await open(`<input type="file" aria-label="File" onchange="const [f] = this.files;
    f.text().then((text) => (out.textContent = [f.name, f.type, text].join(' ')))"><p id="out"></p>`);
  const upload = (name) =>
    `upload([${JSON.stringify(join(folder, name))}], { into: label("File") }).expect(appeared(label("a.csv text/csv é,1")));`;
  expect((await run(device, upload("b.csv"), "unsupported")).failure?.message).toContain("b.csv");
  await run(device, upload("a.csv"));
});

test("a screenshot covers secret fields and echoes, and nothing else", async () => {
  const box = (top) =>
    `style="position: fixed; left: 0; top: ${top}px; width: 200px; height: 40px; margin: 0; background: red"`;
  const { device } = await open(`
    <input ${box(0)} aria-label="Key" oninput="echo.textContent = this.value"><p ${box(50)} id="echo"></p>
    <input ${box(100)} autocomplete="cc-number" aria-hidden="true" value="4242"><p ${box(150)}>Plain</p>`);
  await run(device, `typeText(secret("plum-otter-gravel"), { into: label("Key") }).expect(elementsChanged());`);
  const { data, width } = PNG.sync.read(Buffer.from(await device.screenshot()));
  const redAt = (y) => data[(y * width + 190) * 4] === 255;
  expect([20, 70, 120, 170].map(redAt)).toEqual([false, false, false, true]);
});

describe("dialogs", () => {
  const ask = (call) => `<button onclick="out.textContent = 'Got ' + ${call}">Ask</button><p id="out"></p>`;

  test.each([
    ["confirm('Sure?')", `activate(label("OK"))`, "true"],
    ["confirm('Sure?')", `activate(label("Cancel"))`, "false"],
    ["confirm('Sure?')", `dismiss()`, "false"],
    ["alert('Sure?')", `press("Enter")`, "undefined"],
    ["prompt('Sure?', 'Bo')", `activate(label("OK"))`, "Bo"],
    [
      "prompt('Sure?', 'Bo')",
      `typeText("Ada", { into: label("Sure?") }).expect(updated(role("textbox"), value("Ada"))); activate(label("OK"))`,
      "Ada",
    ],
  ])("%s, answered by %s", async (call, answer, result) => {
    const { device } = await open(ask(call));
    await run(
      device,
      `activate(label("Ask")).expect(screenChanged("Sure?"), obscured(label("Ask")));
       ${answer}.expect(appeared(label("Got ${result}")), disappeared(role("dialog")));`,
    );
  });

  test("one follows another, and one left open is there for the next heist", async () => {
    const { device } = await open(ask("(confirm('First?') && confirm('Second?'))"));
    await run(
      device,
      `activate(label("Ask")).expect(appeared(label("First?"))); activate(label("OK")).expect(appeared(label("Second?")));`,
    );
    await run(device, `activate(label("OK")).expect(appeared(label("Got true")));`);
  });

  test("one that a timer opens is seen, and a key press can open one", async () => {
    const { device } = await open(
      `<input aria-label="Note" onkeydown="alert('Saved'); setTimeout(() => alert('Later'), 700)">`,
    );
    await run(
      device,
      `press("Enter", { on: label("Note") }).expect(appeared(label("Saved")));
       activate(label("OK")).expect(appeared(label("Later")));
       activate(label("OK")).expect(exists(label("Note")));`,
    );
  });

  test("beforeunload can be refused and then accepted", async () => {
    const { device } = await open(
      `<a href="/next">Leave</a><script>onbeforeunload = (event) => event.preventDefault()</script>`,
      { "/next": "<h1>Next</h1>" },
    );
    const leave = `activate(label("Leave")).expect(appeared(role("dialog")));`;
    await run(
      device,
      `${leave} activate(label("Cancel")).expect(exists(label("Leave")), missing(label("Next")));
       ${leave} activate(label("OK")).expect(exists(label("Next")));`,
    );
  });

  test("are Playwright's between heists, and the test's when it has a handler", async () => {
    const { device, page } = await open(ask("confirm('Sure?')"));
    await page.click("button");
    expect(await page.textContent("#out")).toBe("Got false");
    page.once("dialog", (dialog) => dialog.accept());
    await run(device, `activate(label("Ask")).expect(appeared(label("Got true")), never(appeared(role("dialog"))));`);
  });

  test("close dismisses one that is open", async () => {
    const { device, page } = await open(ask("confirm('Sure?')"));
    await run(device, `activate(label("Ask")).expect(appeared(label("Sure?")));`);
    await device.close();
    expect(await page.textContent("#out")).toBe("Got false");
  });
});

describe("tabs", () => {
  const routes = {
    "/tab": `<h1>Consent</h1><button disabled id="b" onclick="opener?.postMessage('yes'); window.close()">Agree</button>
      <script>setTimeout(() => (b.disabled = false), 200)</script>`,
  };
  const home = `<h1>Home</h1><p id="out"></p><script>onmessage = ({ data }) => (out.textContent = "Said " + data)</script>`;

  test.each([
    `<a href="/tab" target="_blank" rel="opener">Start</a>`,
    `<button onclick="window.open('/tab', 'consent', 'width=400,height=300')">Start</button>`,
  ])("follows %s, and returns when it closes", async (control) => {
    const { device } = await open(home + control, routes);
    const receipt = await run(
      device,
      `activate(label("Start")).withoutExpectation("settling alone must reach the tab");
       activate(label("Agree")).expect(screenChanged("Home"), exists(label("Said yes")));`,
    );
    expect(formatReceipt(receipt)).toContain("Home → Consent");
  });

  test.each([
    `<a href="/tab" target="_blank">Start</a>`,
    `<form action="/tab" target="_blank"><button>Start</button></form>`,
    `<button onclick="const tab = window.open(); setTimeout(() => (tab.location = '/tab'), 100)">Start</button>`,
    `<button onclick="const { document } = window.open(); document.write('<h1>Consent</h1>'); document.close()">Start</button>`,
  ])("follows %s", async (control) => {
    const { device } = await open(home + control, routes);
    await run(
      device,
      `activate(label("Start")).expect(screenChanged("Consent"), missing(label("Home")), { timeout: 20000 });`,
    );
  });

  test.each(["", `target="_blank"`])("stays on the page after a download %s", async (target) => {
    const { device } = await open(`${counter}<a href="/file" ${target}>Export</a>`, {
      "/file": (_request, response) => response.writeHead(200, { "Content-Disposition": "attachment" }).end("a,b"),
    });
    await run(device, `activate(label("Export")).expect(never(screenChanged()), { timeout: 20000 });${add(1)}`);
  });

  test("leaves alone a tab that the test opens", async () => {
    const { device, page } = await open(`${counter}<a href="/tab" target="_blank">Start</a>`, routes);
    await Promise.all([page.waitForEvent("popup"), page.click("a")]);
    await run(device, add(1));
  });
});
