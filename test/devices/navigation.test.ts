// The browser's own actions, documents that fail, and downloads.
import { JSDOM } from "jsdom";
import { describe, expect, onTestFinished, test } from "vitest";
import { attach } from "../../src/api/dom.ts";
import { parseHeist } from "../../src/api/index.ts";
import { tryHeist } from "../../src/run/run.ts";
import { useBrowser } from "../support/browser.ts";
import { attached, dialled, html, run } from "../support/rigs.ts";

const { newPage } = useBrowser();
const respond =
  (status, headers, body = "") =>
  (_request, response) =>
    response.writeHead(status, headers).end(body);
const routes = {
  "/two": `<!doctype html><h1>Two</h1><p id="n"></p><script>n.textContent = "Load " + (sessionStorage.n = +(sessionStorage.n ?? 0) + 1)</script>`,
  "/five": respond(500, { "Content-Type": "text/html" }, "<h1>Oops</h1>"),
  "/empty": respond(503, {}),
  "/lost": respond(404, { "Content-Type": "text/html" }, "<h1>Oops</h1>"),
  "/moved": respond(302, { Location: "/five" }),
  "/dead": (request) => request.socket.destroy(),
  "/none": respond(204, {}),
  "/file": respond(200, { "Content-Disposition": 'attachment; filename="a.csv"' }, "a,b"),
  "/to-file": respond(302, { Location: "/file" }),
};
const open = async (body, rig = attached) => rig(await newPage(), html(body, routes));
const router = `<h1 id="h">One</h1><button onclick="history.pushState(1, '', '#b'); onpopstate()">Route</button>
  <script>onpopstate = () => (h.textContent = history.state ? "Routed" : "One")</script>`;
const throughRoutes = `activate(label("Route")).expect(appeared(label("Routed")));
  back().expect(appeared(label("One"))); forward().expect(appeared(label("Routed")));`;
const pastTheEnd = `forward().expect(elementsChanged());`;

test.each([
  ["attach", attached],
  ["the socket", dialled],
])("back, forward and reload through %s", async (_, rig) => {
  const { device } = await open(`${router}<a href="/two">Next</a>`, rig);
  await run(
    device,
    `${throughRoutes} activate(label("Next")).expect(screenChanged("Two"));
     reload().expect(exists(label("Load 2"))); back().expect(exists(label("Next"))); forward().expect(screenChanged("Two"));`,
  );
  expect((await run(device, pastTheEnd, "unsupported")).failure?.message).toMatch(/no page to go forward to/);
});

test("jsdom has a history, and loads no document", async () => {
  const device = await attach(new JSDOM(router, { runScripts: "dangerously", url: "http://localhost/" }).window);
  onTestFinished(() => device.close());
  await run(device, throughRoutes);
  await run(device, pastTheEnd, "unsupported");
  await run(device, `reload().expect(elementsChanged());`, "unsupported");
});

test("closeTab closes a tab that a step opened, and no other", async () => {
  const { device, page } = await open(`<h1>One</h1><a href="/two" target="_blank">Next</a>`);
  await run(device, `activate(label("Next")).expect(screenChanged("Two")); closeTab().expect(screenChanged("One"));`);
  expect(page.context().pages()).toEqual([page]);
  await run(device, `closeTab().expect(elementsChanged());`, "unsupported");
});

test("the tab that a click with a modifier key opens is followed", async () => {
  const { device, page } = await open(`<h1>One</h1><a href="/two">Next</a>`);
  for (const key of ["ControlOrMeta", "Shift"]) {
    await run(device, `activate(label("Next"), { holding: "${key}" }).expect(screenChanged("Two"));`);
    expect(page.url()).not.toContain("/two");
    await run(device, `closeTab().expect(screenChanged("One"));`);
  }
});

describe("a main document", () => {
  const go = `activate(label("Go")).withoutExpectation("only the load counts");`;

  test.each([
    [`<a href="/moved">Go</a>`, "GET /five: 500"],
    [`<form method="post" action="/empty"><button>Go</button></form>`, "POST /empty: 503"],
    [`<a href="/dead">Go</a>`, "GET /dead: net::ERR_"],
    [`<a href="/five" target="_blank">Go</a>`, "/five: 500"],
    [`<a href="/dead" target="_blank">Go</a>`, "/dead: it failed to load"],
  ])("fails the step: %s", async (page, message) => {
    const { steps } = await run((await open(page)).device, go, "appError");
    expect(steps[0].errors).toEqual([expect.stringContaining(message)]);
  });

  test("fails open, unless that is allowed, and a 404 or a frame's 500 fails nothing", async () => {
    const { device } = await open(
      `<button onclick="this.after(Object.assign(document.createElement('iframe'), { src: '/five' }))">Go</button>`,
    );
    await run(device, `${go} open("/lost").expect(screenChanged("Oops"));`);
    const five = `open("/five").expect(exists(label("Oops")));`;
    expect((await tryHeist(parseHeist(five), { device, allowErrors: ["/five"] })).status).toBe("passed");
    await run(device, five, "appError");
    await run(device, `open("/dead").expect(screenChanged());`, "appError");
  });

  test("is judged over the socket too", async () => {
    const page = await newPage();
    const { device, site } = await dialled(
      page,
      html(`<a href="/broken">Go</a>`, { "/copy": "<!doctype html><h1>Oops</h1>" }),
    );
    const body = await (await fetch(`${site.url}/copy`)).text();
    site.routes["/broken"] = respond(502, { "Content-Type": "text/html" }, body);
    expect((await run(device, go, "appError")).failure?.message).toContain("/broken: 502");
  });
});

test.for(["null.start()", "fetch('/').then(() => null.start())"])(
  "a popup that runs `%s` fails its step",
  async (script) => {
    const app = html(`<button onclick="window.open('/popup')">Open</button>`, {
      "/popup": `<h1>Popup</h1><script>${script}</script>`,
    });
    await run(
      (await attached(await newPage(), app)).device,
      `activate(label("Open")).expect(screenChanged())`,
      "appError",
    );
  },
);

test("a download that the server refuses has not begun", async () => {
  const { device } = await attached(await newPage(), html(`<a href="/gone" download="a.csv">Export</a>`));
  const source = `activate(label("Export")).expect(downloaded(), { timeout: 1500 })`;
  const { failure } = await run(device, source, "expectationUnmet");
  expect(failure.message).toContain("had a request fail: the download of a.csv");
});

test("a download belongs to the step that began it", async () => {
  const blob = `window.URL.createObjectURL(new Blob(['a'], { type: 'application/octet-stream' }))`;
  const ways = {
    Link: `<a href="/to-file">Link</a>`,
    Named: `<a href="/two" download="a.csv">Named</a>`,
    Tab: `<a href="/file" target="_blank">Tab</a>`,
    Made: `<button onclick="Object.assign(document.createElement('a'), { href: ${blob}, download: 'a.csv' }).click()">Made</button>`,
    Frame: `<button onclick="this.after(Object.assign(document.createElement('iframe'), { src: '/to-file', hidden: true }))">Frame</button>`,
  };
  const { device } = await open(`${Object.values(ways).join("")}<a href="/none">None</a>`);
  for (const name of Object.keys(ways)) {
    const receipt = await run(device, `activate(label("${name}")).expect(never(downloaded()));`, "expectationUnmet");
    expect([name, receipt.steps[0].downloads]).toEqual([name, ["a.csv"]]);
  }
  await run(device, `activate(label("None")).expect(never(downloaded())); open("/file").expect(downloaded("a.csv"));`);
});

test("over the socket, a step waits for a slow next page, and answers for its errors", async () => {
  const slow = (request, response) => setTimeout(respond(302, { Location: "/broken" }), 1700, request, response);
  const broken = "<!doctype html><h1>Next</h1><script>null.start()</script>";
  const { device } = await dialled(
    await newPage(),
    html(`<a href="/slow">Next</a>`, { "/slow": slow, "/broken": broken }),
  );
  await run(device, `activate(label("Next"))`, "appError");
});
