import { everyStep } from "../../src/runtime/receipt.ts";
import { describe, expect, test } from "vitest";
import { formatReceipt, parseHeist } from "../../src/api/index.ts";
import { tryHeist } from "../../src/run/run.ts";
import { testMarkup } from "../../src/reporters/html/test.ts";
import { junitReport } from "../../src/reporters/junit.ts";
import { markdownReport } from "../../src/reporters/markdown.ts";
import { viewRun } from "../../src/reporters/view.ts";
import { replay } from "../../src/runtime/replay.ts";
import { open } from "../runtime/page.ts";
import { useBrowser } from "../support/browser.ts";
import { attached, html } from "../support/rigs.ts";

const { newPage } = useBrowser();

const GO = 'activate(label("Go"))';
const go = (script, rest = "") => `<button id="go" onclick="${script}">Go</button><div id="out"></div>${rest}`;
const modal = (script) =>
  go(
    `box.hidden = false; ${script}`,
    `<div id="box" role="dialog" aria-modal="true" aria-label="Edit" hidden><button id="ok">OK</button></div>`,
  );
const field = (script, attributes = "") =>
  go(
    `mail.setAttribute('aria-invalid', true); why.textContent = 'Adresse fehlt'; ${script}`,
    `<input id="mail" aria-label="Mail" aria-describedby="why"><p id="why" ${attributes}></p>`,
  );
const twins = (tag) =>
  ["a", "b"].map((id) => `<${tag}>Item ${id} <button id="${id}">Delete</button></${tag}>`).join("");

/** The kinds, the steps, a page that has the fault, and pages that don't. */
const scenes = {
  "a button that removes itself": [
    ["focusLost"],
    GO,
    go("this.remove()"),
    go("this.remove(); next.focus()", "<button id=next>Next</button>"),
  ],
  "a dialog that doesn't hand the focus back": [
    ["focusLost"],
    `${GO}; activate(label("OK"))`,
    modal("ok.focus(); ok.onclick = () => (box.hidden = true)"),
    modal("ok.focus(); ok.onclick = () => { box.hidden = true; go.focus() }"),
  ],
  "a modal that leaves the focus behind": [
    ["focusBehindModal"],
    GO,
    modal(""),
    modal("ok.focus()"),
    modal("setTimeout(() => ok.focus(), 40)"),
    go(
      "wrapper.hidden = false; wrapper.focus()",
      `<div id="wrapper" tabindex="-1" hidden><div role="dialog" aria-modal="true" aria-label="Edit">Hi</div></div>`,
    ),
  ],
  "a modal that Tab leaves": [
    ["focusBehindModal"],
    `${GO}; press("Shift+Tab")`,
    modal("ok.focus()"),
    modal("ok.focus(); ok.onkeydown = (event) => event.preventDefault()"),
  ],
  "a status that arrives full": [
    ["notAnnounced"],
    GO,
    go("out.innerHTML = '<p role=status>Fertig</p>'"),
    go("out.innerHTML = '<p role=alert>Fertig</p>'"),
    go("live.textContent = 'Fertig'", "<p id=live role=status></p>"),
    go(
      "days.disabled = false; out.innerHTML = '<output>7</output>'",
      "<input id=days type=range aria-label=Days value=7 disabled>",
    ),
    go("out.innerHTML = '<input type=range aria-label=Days value=7><output>7</output>'"),
  ],
  "a field's error": [["notAnnounced"], GO, field(""), field("", "role=alert"), field("mail.focus()")],
  "an error in plain text": [
    ["notAnnounced"],
    GO,
    go("out.textContent = 'Payment failed'"),
    go("out.textContent = 'Total 5'"),
    go("out.innerHTML = '<ul><li>Fix the failed build</li></ul>'"),
    go("out.innerHTML = '<p tabindex=-1>Payment failed</p>'; out.firstChild.focus()"),
    go("out.textContent = 'An error is shown in red'; this.setAttribute('aria-expanded', true)"),
    go("out.textContent = 'Payment failed'; live.textContent = '1 problem'", "<p id=live role=status></p>"),
  ],
  "a control that is used with no name": [
    ["unnamedControl"],
    'activate(role("button"))',
    "<button>&nbsp;</button>",
    "<button aria-label=Close>&nbsp;</button>",
  ],
  "controls that arrive with no name": [
    ["unnamedControl"],
    GO,
    go("out.innerHTML = '<input><input>'"),
    go("out.innerHTML = '<label>A <input></label>'"),
  ],
  "an icon with only a test id": [
    ["unnamedControl", "identifierOnly"],
    'activate(identifier("x"))',
    "<button data-testid=x>&nbsp;</button>",
    "<button data-testid=x>Close</button>",
  ],
  "namesakes that only identifiers tell apart": [
    ["identifierOnly"],
    'activate(identifier("b"))',
    twins("div"),
    `<ul>${twins("li")}</ul>`,
  ],
  "a div that takes clicks": [
    ["keyboardUnreachable"],
    GO,
    `<div onclick="out.textContent = 'One'">Go</div><p id=out></p>`,
    `<div role=button tabindex=0 onclick="out.textContent = 'One'">Go</div><p id=out></p>`,
    "<p>Go</p>",
  ],
  "a navigation with no Tab stop": [
    ["keyboardUnreachable"],
    GO,
    "<nav><button tabindex=-1>Stay</button> <button tabindex=-1>Go</button></nav>",
    "<nav><button>Shop</button> <button tabindex=-1>Stay</button> <button tabindex=-1>Go</button></nav>",
  ],
  "a lone button out of the Tab order": [
    ["keyboardUnreachable"],
    GO,
    "<nav><button>Shop</button> <button tabindex=-1>Go</button></nav>",
  ],
  "tabs that take no focus": [
    ["keyboardUnreachable"],
    GO,
    "<div role=tablist><span role=tab>Stay</span> <span role=tab>Go</span></div>",
    "<div role=tablist><span role=tab tabindex=0>Stay</span> <span role=tab tabindex=-1>Go</span></div>",
  ],
};

const kindsOf = ({ steps }) => everyStep(steps).flatMap(({ findings = [] }) => findings.map(({ kind }) => kind));

const devices = {
  jsdom: async (body) => (await open(body)).device,
  Chromium: async (body) => (await attached(await newPage(), html(body))).device,
};

describe.each(Object.keys(devices))("in %s", (name) => {
  test.each(Object.keys(scenes))("%s", async (title) => {
    const [kinds, source, faulty, ...sound] = scenes[title];
    for (const body of [faulty, ...sound]) {
      const receipt = await tryHeist(parseHeist(source), { device: await devices[name](body) });
      expect(receipt.status, formatReceipt(receipt)).toBe("passed");
      expect(kindsOf(receipt), `${body}\n${formatReceipt(receipt)}`).toEqual(body === faulty ? kinds : []);
      expect(replay(receipt.job, receipt.history)).toEqual(receipt);
    }
  });
});

test("a browser's own dialog and a new document lose no focus", async () => {
  const app = html(`${go("confirm('Sure?')")}<a href="/next">Next</a>`, { "/next": "<h1>Saved</h1>" });
  const { device } = await attached(await newPage(), app);
  const receipt = await tryHeist(parseHeist(`${GO}; activate(label("OK")); activate(label("Next"))`), { device });
  expect([receipt.status, kindsOf(receipt)]).toEqual(["passed", []]);
});

test("a ticker that takes the focused button away is not the step's fault", async () => {
  const body = go(
    "window.pressed = this; setTimeout(() => (out.textContent = 'Done'), 100)",
    "<script>setInterval(() => window.pressed?.remove(), 20)</script>",
  );
  const { device, page } = await attached(await newPage(), html(body));
  const receipt = await tryHeist(parseHeist(GO), { device });
  expect([receipt.status, kindsOf(receipt), await page.locator("#go").count()]).toEqual(["passed", [], 0]);
});

test("findings fail their step only when asked to, and by kind", async () => {
  const outcome = async (failOnFindings) =>
    tryHeist(parseHeist(`${GO}; warn("after")`), { device: await devices.jsdom(go("this.remove()")), failOnFindings });
  expect((await outcome(["notAnnounced"])).status).toBe("passed");
  const receipt = await outcome(true);
  expect(formatReceipt(receipt)).toMatchInlineSnapshot(`
    "✗ activate(label("Go"))                        expectationUnmet
        expected   no accessibility findings
        but        The step caused focusLost.
        - "Go" button
        finding focusLost: The focus went nowhere when "Go" button left."
  `);
  expect(replay(receipt.job, receipt.history)).toEqual(receipt);
  await expect(outcome(["focus"])).rejects.toThrow("a list from focusLost");
});

test("the reports list the findings of a test that passed", async () => {
  const receipt = await tryHeist(parseHeist(GO), { device: await devices.jsdom(go("this.remove()")) });
  const attempts = [{ runs: [viewRun(receipt, () => undefined)], changes: [], problems: [] }];
  const passed = { file: "a.test.ts", titles: ["goes"], status: "passed", durationMs: 1, attempts };
  const report = { version: 1, root: "/", tests: [passed], errors: [] };
  for (const text of [markdownReport(report), [...junitReport(report)].join(""), JSON.stringify(testMarkup(passed))]) {
    expect(text).toContain("focusLost: The focus went nowhere");
  }
});

test("a finding keeps a secret", async () => {
  const device = await devices.jsdom(
    go("out.textContent = 'Wrong: ' + pw.value", "<input id=pw type=password aria-label=Password>"),
  );
  const receipt = await tryHeist(parseHeist(`typeText('hun"ter-22', { into: label("Password") }); ${GO}`), { device });
  expect(kindsOf(receipt)).toEqual(["notAnnounced"]);
  expect(JSON.stringify(receipt)).not.toContain("ter-22");
});
