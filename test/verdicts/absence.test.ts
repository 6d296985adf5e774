import { JSDOM, VirtualConsole } from "jsdom";
import { describe, expect, onTestFinished, test } from "vitest";
import { attach as attachToWindow } from "../../src/api/dom.ts";
import { useBrowser } from "../support/browser.ts";
import { attached, dialled, html, run } from "../support/rigs.ts";

const { newPage } = useBrowser();

test("no absence is proved over a lazy frame until it has loaded", async () => {
  const body = `<h1>App</h1><div style="height:9000px"></div><iframe loading=lazy src=inner></iframe><p>End</p>`;
  const { device } = await attached(await newPage(), html(body, { "/inner": "<p>Inside</p>" }));
  await run(device, `waitFor(missing(label("Inside")))`, "unsupported");
  await run(device, `reveal(label("End")); waitFor(exists(label("Inside"))); waitFor(missing(label("Other")))`);
});

test("what a focused menu hides is obscured, though it leaves other content exposed", async () => {
  const open = `page.ariaHidden = 'true'; menu.hidden = false; menu.firstChild.focus()`;
  const body = `<button onclick="${open}">More</button><main id=page><p>Row</p></main>
    <div id=menu role=menu hidden><div role=menuitem tabindex=0>Cut</div></div>`;
  const { device } = await attached(await newPage(), html(body));
  await run(device, `activate(label("More")).expect(obscured(label("Row")), exists(label("More")))`);
  await run(device, `waitFor(missing(label("Row")), { timeout: 300 })`, "timedOut");
});

/** Sixty rows, of which twelve are rendered. With `scroller` as the root element, the list scrolls with the page. */
const virtualList = (scroller: string) => `<div id=track role=list style="height:6000px;position:relative"></div>
  <script>
    function draw() {
      const first = Math.floor(${scroller}.scrollTop / 100);
      const rows = Array.from({ length: Math.min(12, 60 - first) }, (_, index) => first + index);
      track.innerHTML = rows.map((row) => \`<div role=listitem style="position:absolute;height:100px;top:\${row}00px">Row \${row}</div>\`).join("");
    }
    addEventListener("scroll", draw, true);
    draw();
  </script>`;
const inBox = `<div id=box style="height:600px;overflow:auto">${virtualList("box")}</div>`;
const withButton = (click: string, rest: string) =>
  html(`<button onclick="${click}">Go</button><dialog id=failure>It failed</dialog>${rest}`);
const after = (predicates: string) => `activate(label("Go")).expect(${predicates})`;

test.for(Object.entries({ "its own box": inBox, "the locked page": virtualList("document.documentElement") }))(
  "a row that isn't rendered is not missing behind a dialog, in a list that scrolls in %s",
  async ([, list]) => {
    const lock = `document.body.style.overflow = 'hidden'; failure.showModal()`;
    const { device } = await attached(await newPage(), withButton(lock, list));
    await run(device, `${after(`obscured(label("Row 1"))`)}; when(missing(label("Row 40")), fail("It is there"))`);
    await run(device, `when(missing(label("Row 90")), fail("Taken"))`, "explicitFailure");
  },
);

test("a search that closes a row's dialog proves nothing", async () => {
  const click = `track.firstChild.append(failure); failure.showModal()`;
  const { device } = await attached(await newPage(), withButton(click, inBox));
  await run(device, after(`appeared(role("dialog")), missing(label("Error"))`), "unsupported");
});

test.for(["missing", "disappeared"])("a row that the app only scrolls away doesn't meet %s", async (word) => {
  const { device } = await attached(await newPage(), withButton("box.scrollTop = 3000", inBox));
  const source = `activate(label("Go")).expect(${word}(label("Row 2")), { timeout: 2500 })`;
  const { failure } = await run(device, source, "expectationUnmet");
  expect(failure.message).toContain("isn't rendered");
});

test("a row that the app removes as it scrolls has disappeared", async () => {
  const list = inBox.replace("rows.map", "rows.filter((row) => row !== window.deleted).map");
  const { device } = await attached(await newPage(), withButton("deleted = 2; box.scrollTop = 3000", list));
  await run(device, after(`disappeared(label("Row 2"))`));
});

test("a list that loses many rows without scrolling isn't searched for one that disappeared", async () => {
  const list = inBox.replace("first + index", "first + index + (window.deleted ?? 0)");
  const { device } = await attached(await newPage(), withButton("deleted = 6; draw()", list));
  const { history } = await run(device, after(`disappeared(label("Row 2"))`));
  expect(history.events.filter(({ type }) => type === "scanned")).toMatchObject([{ rows: [], end: "complete" }]);
});

test("behind the browser's alert, no absence is proved over a virtualised list", async () => {
  const { device } = await attached(await newPage(), withButton("alert('It failed')", `${inBox}<nav>Menu</nav>`));
  await run(device, after(`missing(label("Row 40"))`), "unsupported");
  await run(device, `waitFor(missing(within(role("navigation"), label("Row 40"))))`);
  await run(device, `activate(label("OK")).expect(missing(label("Row 90")))`);
});

test("but one is proved over a short list in a tall box", async () => {
  const list = `<div style="min-height:150vh"><ul><li>Apple<li>Pear<li>Plum</ul></div>`;
  const { device } = await attached(await newPage(), withButton("confirm('Sure?')", list));
  await run(device, after(`appeared(role("dialog")), missing(label("Error"))`));
});

test("an absence holds up to the deadline, and the receipt names the step's timers that are due after it", async () => {
  const { device } = await attached(await newPage(), withButton("setTimeout(() => this.after('Expired'), 8000)", ""));
  const { steps } = await run(device, after(`never(appeared(label("Expired")))`));
  expect(steps[0].settling.left).toEqual(["timer of 8000 ms"]);
  await run(device, after(`never(appeared(label("Expired"))), { timeout: 9000 }`), "expectationUnmet");
});

test("a later tick of the step's own interval may undo a removal", async () => {
  const click = `row.hidden = true; let ticks = 0; setInterval(() => (row.hidden = ++ticks < 3), 150)`;
  const { device } = await attached(await newPage(), withButton(click, "<p id=row>Row</p>"));
  await run(device, `activate(label("Go")).expect(disappeared(label("Row")), { timeout: 700 })`, "expectationUnmet");
});

describe("a list that loses all its rows", () => {
  const SPINNER = "<i role=progressbar></i>";
  const list = `<ul id=list><li>Tea<li>Milk</ul>`;
  const table = `<table><thead><tr><th>Name<tbody id=list><tr><td>Tea<tr><td>Milk</table>`;
  const GONE = `disappeared(label("Tea"))`;
  async function go(rows: string, click: string, predicates: string, want?: string) {
    const { device } = await attached(await newPage(), withButton(click, `<div id=box>${rows}</div>`));
    return run(device, after(predicates), want);
  }

  test.for([
    [list, `box.innerHTML = '${SPINNER}'`, GONE],
    [list, `list.innerHTML = ''; list.ariaBusy = true`, `missing(label("Tea"))`],
    [table, `list.innerHTML = '<tr><td>Loading…'`, GONE],
  ])("proves nothing while it is loading (%$)", async ([rows, click, predicate]) => {
    const { failure } = await go(rows, click, `${predicate}, { timeout: 500 }`, "expectationUnmet");
    expect(failure).toMatchObject({ expected: predicate, message: expect.stringContaining("still loading") });
  });

  test.for(
    Object.entries({
      "the other rows come back late": [
        `list.innerHTML = '${SPINNER}'; setTimeout(() => (list.innerHTML = '<li>Milk'), 2000)`,
        GONE,
      ],
      "there is a message too": [`box.innerHTML = '${SPINNER}<p>No drinks'`, GONE],
      "the spinner is for a job": [`box.innerHTML = '<i role=progressbar aria-label=Scanning></i>'`, GONE],
      "the spinner is expected": [`box.innerHTML = '${SPINNER}'`, `${GONE}, exists(role("progressbar"))`],
      "the step doesn't settle": [`box.innerHTML = '${SPINNER}'`, `${GONE}, { settle: false }`],
    }),
  )("has lost a row if %s", async ([, [click, predicates]]) => void (await go(list, click, predicates)));
});

test("without Playwright, a closed shadow root is found once it has content", async () => {
  const host = `<div id=host><template shadowrootmode=closed><p style="display:var(--shown,none)">Declined</p></template></div>`;
  const { device } = await dialled(await newPage(), withButton("host.style.setProperty('--shown', 'block')", host));
  await run(device, `waitFor(missing(label("Declined")))`);
  await run(device, after(`missing(label("Declined"))`), "unsupported");
});

describe("attached late in jsdom", () => {
  async function late(body: string) {
    const { window } = new JSDOM(body, { runScripts: "dangerously", virtualConsole: new VirtualConsole() });
    const device = await attachToWindow(window);
    onTestFinished(() => device.close().then(() => window.close()));
    return device;
  }

  test.for(
    Object.entries({
      "whose start crashed": `<div id=root></div><script>null.start()</script>`,
      "that is slow to start": `<p id=root>Loading</p><script>setTimeout(() => (root.textContent = "Error"), 250)</script>`,
      "with a closed shadow root": `<button>Go</button><p id=root></p><script>root.attachShadow({ mode: "closed" }).append("Error")</script>`,
    }),
  )("nothing is missing from a page %s", async ([, body]) => {
    await run(await late(body), `waitFor(missing(label("Error")), { timeout: 400 })`, "timedOut");
  });

  test("an earlier ticker's exception fails no step", async () => {
    const device =
      await late(`<button onclick="window.clicked = true; setTimeout(() => this.after('Done'), 60)">Go</button>
      <script>setInterval(() => window.clicked && null.tick(), 20)</script>`);
    await run(device, after(`appeared(label("Done"))`));
  });
});

test("a page that is hidden under a box with no role is obscured until that goes", async () => {
  const body = `<main id=page><p>Row</p><button onclick="page.inert = true; cover.hidden = false">Go</button></main>
    <div id=cover hidden style="position:fixed;inset:0">It failed <button onclick="cover.hidden = true">OK</button></div>`;
  const { device } = await attached(await newPage(), html(body));
  await run(device, after(`obscured(label("Row")), exists(label("It failed"))`));
  await run(device, `activate(label("OK")).expect(missing(label("Row")))`);
});
