// Our actions beside Playwright's own mouse, and what only real input can show.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { formatReceipt, parseHeist } from "../../src/api/index.ts";
import { findBrowser } from "../../src/devices/browser.ts";
import { tryHeist } from "../../src/run/run.ts";
import { useBrowser } from "../support/browser.ts";
import { attached, dialled, html, run } from "../support/rigs.ts";
import { PRELUDE, says, unchecked } from "./scene.ts";

const { newPage } = useBrowser();

/** What a page can do to its button `b`, the wrapper `w`, a cover `c` and a message `m` above them. */
const effects = [
  "c.hidden = false",
  "c.hidden = false; c.style.pointerEvents = 'none'",
  "w.className = 'veiled'",
  "m.hidden = false",
  "b.style.marginLeft = '3px'",
  "b.style.marginLeft = '200px'",
  "b.style.visibility = 'hidden'",
  "b.style.opacity = 0.5",
  "b.style.pointerEvents = 'none'",
  "b.disabled = true",
  "w.inert = true",
  "w.style.height = 0; w.style.overflow = 'hidden'",
  "b.replaceWith(b.cloneNode(true))",
  "b.firstChild.replaceWith(b.firstChild.cloneNode(true))",
  "f.focus()",
  "event?.preventDefault()",
];
const triggers = ["", "b mouseenter", "b pointerdown", "b mousedown", "b focus", "f blur", "b mouseup"];
const delays = ["RUN", "queueMicrotask(() => { RUN })", "setTimeout(() => { RUN })"];
const reaction = fc.record({
  effect: fc.constantFrom(...effects),
  on: fc.constantFrom(...triggers),
  delay: fc.constantFrom(...delays),
});

function scriptOf({ effect, on, delay }) {
  const [target, type] = on.split(" ");
  const listener = `() => { ${delay.replace("RUN", effect)} }`;
  return on ? `${target}.addEventListener("${type}", ${listener}, { once: true });` : `${effect};`;
}

const draw = (reactions) => `
  document.getElementById("app").innerHTML = \`<input id="f" aria-label="Field"><p id="m" hidden style="height:80px">Hint</p>
    <div id="w" style="position:relative;width:400px"><button id="b" style="width:100px;height:40px;padding:0;border:0"
      onclick="say('Done')"><span style="display:block;line-height:40px">Go</span></button>
    <div id="c" hidden style="position:absolute;inset:0"></div></div>\`;
  out.replaceChildren(); f.focus(); ${reactions.map(scriptOf).join("")}`;

const generated = html(
  `${PRELUDE}<style>.veiled::after { content: ""; position: absolute; inset: 0 }</style><div id="app"></div>`,
);

/** A person's click: the page has time to react to the move, and to the press. */
async function clickAsPerson(page) {
  const pause = () => page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))");
  // A person follows a button that moves away as the mouse arrives.
  for (let moves = 0; moves < 2; moves++) {
    const { x, y } = await page.evaluate("b.getBoundingClientRect().toJSON()");
    await page.mouse.move(x + 50, y + 20);
    await pause();
  }
  await page.mouse.down();
  await pause();
  await page.mouse.up();
}

test("an action passes exactly when a real click has its effect", { timeout: 600_000 }, async () => {
  const plain = await newPage();
  await plain.setContent(generated.routes["/"]);
  const rigs = [await attached(await newPage(), generated), await dialled(await newPage(), generated)];
  const numRuns = Number(process.env.INPUT_RUNS ?? 16);
  for (const reactions of fc.sample(fc.array(reaction, { minLength: 1, maxLength: 2 }), { seed: 16, numRuns })) {
    await plain.mouse.move(600, 600);
    await plain.evaluate(draw(reactions));
    await clickAsPerson(plain);
    const works = (await plain.textContent("#out")) === "Done";
    const step = `activate(element(role("button"), label("Go"))).expect(appeared(label("Done")), { timeout: ${works ? 5000 : 250} })`;
    const check = async ({ device, page }, index) => {
      await page.mouse.move(600, 600);
      await page.evaluate(draw(reactions));
      const receipt = await tryHeist(parseHeist(step), { device });
      const why = `${["real", "emulated"][index]}: ${reactions.map(scriptOf).join("\n")}\n${formatReceipt(receipt)}`;
      expect
        .soft([receipt.status === "passed", await page.textContent("#out")], why)
        .toEqual([works, works ? "Done" : ""]);
    };
    await Promise.all(rigs.map(check));
  }
});

test("a touch device gets real taps, long presses and swipes, also where the page is zoomed out", async () => {
  const page = await newPage({ hasTouch: true, isMobile: true, viewport: { width: 390, height: 600 } });
  const { device } = await attached(
    page,
    html(`${PRELUDE}<button id="b" style="margin:2500px 0 0 700px">Go</button>
      <div role="group" aria-label="Card" id="c" style="height:300px;touch-action:none"></div><script>let down;
      b.onclick = (event) => say("Tap " + event.pointerType + " " + event.isTrusted);
      c.onpointerdown = (event) => (down = event);
      c.onpointerup = (event) => event.isTrusted && say(event.clientX < down.clientX - 80 ? "Left" : "Held " + (event.timeStamp - down.timeStamp > 150));</script>`),
  );
  await run(
    device,
    `activate(label("Go"))${says("Tap touch true")}; longPress(label("Card"), { duration: 200 })${says("Held true")};
     swipe(label("Card"), "left")${says("Left")}`,
  );
});

test("a dialog that a press opens leaves no button or key down", async () => {
  const { device } = await attached(
    await newPage(),
    html(
      `${PRELUDE}<button onmousedown="alert('Sure?')">Ask</button><button onclick="say(event.shiftKey + ' ' + event.isTrusted)">Go</button>`,
    ),
  );
  await run(
    device,
    `activate(label("Ask"), { holding: ["Shift"] }).expect(appeared(label("Sure?"))); activate(label("OK"))${unchecked};
     activate(label("Go"))${says("false true")}`,
  );
});

test("real keys are in none of the calls that Playwright's trace lists", async () => {
  const tracesDir = mkdtempSync(join(tmpdir(), "trace-"));
  const browser = await chromium.launch({ executablePath: await findBrowser(), tracesDir });
  onTestFinished(() => browser.close().then(() => rmSync(tracesDir, { recursive: true, force: true })));
  const page = await browser.newPage();
  await page.context().tracing.start({ live: true });
  const { device } = await attached(page, html(`<input type="password" aria-label="Key">`));
  await run(device, `typeText(secret("plum-otter\\n"), { into: label("Key") })${unchecked}`);
  await page.keyboard.press("F2");
  const read = (name) => readFileSync(join(tracesDir, name), "utf8");
  const trace = () =>
    readdirSync(tracesDir)
      .filter((name) => name.endsWith(".trace"))
      .map(read)
      .join();
  await expect.poll(trace, { timeout: 10_000 }).toContain("F2");
  expect(await page.inputValue("input")).toBe("plum-otter");
  expect(trace().match(/"method":"(keyboard|mouse|send)\w*"/g)).toEqual(['"method":"keyboardPress"']);
  expect(trace()).not.toContain("plum");
});
