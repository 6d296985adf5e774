import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { root, useBrowser } from "../support/browser.ts";
import { attached, dialled, html, run, serveDialling } from "../support/rigs.ts";
import { serve } from "../support/serve.ts";

const { newPage } = useBrowser();

/** As under Playwright's Firefox and WebKit, which have no DevTools session to offer. */
function attachedByBinding(page, app) {
  vi.spyOn(page.context().browser().browserType(), "name").mockReturnValueOnce("firefox");
  return attached(page, app);
}

describe.each([
  ["attach(page)", attached],
  ["attach(page) with no DevTools session", attachedByBinding],
  ["the socket", dialled],
])("through %s", (_name, rig) => {
  const open = async (body, routes?, more?) => rig(await newPage(), { ...html(body, routes), ...more });

  /** Starts a heist that waits for ever, and resolves once its first step has reached the server. */
  async function waiting() {
    const pinged = vi.fn((_request, response) => response.end());
    const app = await open(`<button onclick="fetch('/ping')">Go</button>`, { "/ping": pinged });
    const source = `activate(label("Go")).expect(appeared(label("Never")), { timeout: 30000 });`;
    const receipt = run(app.device, source, "connectionLost");
    await vi.waitUntil(() => pinged.mock.calls.length, { timeout: 30_000 });
    return { ...app, receipt };
  }

  test("a page that closes ends the run, with its steps", async () => {
    const { page, receipt, device } = await waiting();
    await page.close();
    expect((await receipt).steps).toHaveLength(1);
    expect(device.closed).toBe(true);
  });

  test("a page that crashes ends the run", async () => {
    const { page, receipt } = await waiting();
    const session = await page.context().newCDPSession(page);
    session.send("Page.crash").catch(() => {});
    expect((await receipt).failure?.message).toMatch(/crashed|dropped|closed/);
  });

  test("a page that closed between runs fails the next", async () => {
    const { page, device } = await open("<p>Here");
    await run(device, `waitFor(exists(label("Here")));`);
    await page.close();
    await run(device, `waitFor(exists(label("Here")));`, "connectionLost");
  });

  test("a page that hangs fails at the deadline, and the device still closes", async () => {
    const { device, page } = await open(`<button onclick="for (;;);">Go</button>`);
    await run(device, `waitFor(exists(label("Go")));`);
    await run(device, `activate(label("Go")).expect(appeared(label("Done")), { timeout: 1000 });`, "timedOut");
    await device.close();
    await page.close();
  });

  test("an action that navigates is performed once", async () => {
    let orders = 0;
    const { device } = await open(`<form method="post" action="/order"><button>Order</button></form>`, {
      "/order": (_request, response) => response.writeHead(303, { Location: `/?n=${++orders}` }).end(),
    });
    await run(device, `activate(label("Order")).expect(screenChanged());`.repeat(3));
    expect(orders).toBe(3);
  });

  test("an action that is waiting when the page reloads is performed on the next", async () => {
    const { device } = await open(`<button onclick="this.textContent = 'Done'">Go</button>
      <script>if (!location.search) {
        document.write('<div style="position: fixed; inset: 0">Loading</div>');
        setTimeout(() => (location.search = "ready"), 1500);
      }</script>`);
    await run(device, `activate(label("Go")).expect(appeared(label("Done")), { timeout: 20000 });`);
  });

  test("the device survives reload, back and open", async () => {
    const { device, page } = await open(`<h1>One</h1>`, {
      "/two": `<h1>Two</h1><button onclick="history.back()">Back</button>`,
    });
    await page.reload();
    await run(
      device,
      `open("/two").expect(screenChanged("Two")); activate(label("Back")).expect(screenChanged("One"));`,
    );
    expect(await page.evaluate("sessionStorage.length")).toBe(0);
  });

  test("the device follows its tab to another origin", async () => {
    const { device, page, site } = await open(`<button onclick="location.hostname = 'localhost'">Go</button>
      <script>document.write("<h1>" + location.hostname + "</h1>")</script>`);
    await run(device, `activate(label("Go")).expect(screenChanged("localhost"));`);
    await run(device, `open("${site.url}").expect(screenChanged("127.0.0.1"));`);
    await page.goto(site.url.replace("127.0.0.1", "localhost"));
    await run(device, `waitFor(exists(label("localhost")));`);
  });

  test("backgroundRequests don't hold up a step", async () => {
    const body = `<button onclick="fetch('/poll')">Poll</button>
      <button onclick="fetch('/save')">Save</button>`;
    const { device } = await open(body, { "/poll": () => {}, "/save": () => {} }, { backgroundRequests: ["/poll"] });
    await run(device, `activate(label("Poll")).expect(missing(label("Error")));`);
    const receipt = await run(
      device,
      `activate(label("Save")).expect(missing(label("Error")), { timeout: 1500 });`,
      "timedOut",
    );
    expect(receipt.steps[0].pending).toEqual(["request GET /save"]);
  });
});

test("a page that leads to one with no agent ends the run", async () => {
  const bare = await serve({ "/": "<h1>Elsewhere</h1>" });
  const { device } = await dialled(await newPage(), html(`<a href="${bare.url}">Leave</a>`));
  const receipt = await run(
    device,
    `activate(label("Leave")).expect(screenChanged(), { timeout: 3000 });`,
    "connectionLost",
  );
  expect(receipt.failure?.message).toContain("no agent");
  await bare.close();
});

test("each tab is a device, and one that is closed makes way for a new one", async () => {
  const { device, listener, page, url } = await dialled(await newPage(), html("<p>Here"));
  const second = await page.context().newPage();
  await second.goto(url);
  await vi.waitUntil(() => listener.devices().length === 2, { timeout: 30_000 });
  await second.close();
  await vi.waitUntil(() => listener.devices().length === 1, { timeout: 30_000 });
  expect(listener.devices()[0]).toBe(device);
  await device.close();
  await run(await listener.device(), `waitFor(exists(label("Here")));`);
});

test("agent.js works as a driver's init script, and stop ends the run", async () => {
  const { listener, site, close } = await serveDialling(html(""));
  onTestFinished(close);
  site.routes["/bare"] = (_request, response) =>
    response.end("<!doctype html><button onclick='agent.stop()'>Stop</button>");
  const page = await newPage();
  await page.addInitScript({ path: join(root, "dist/agent.js") });
  await page.addInitScript(site.routes["/dial.js"] as string);
  await page.goto(`${site.url}/bare`);
  await run(await listener.device(), `activate(label("Stop")).expect(appeared(label("Never")));`, "connectionLost");
});
