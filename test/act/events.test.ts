// Our events, side by side with those of Chromium's own input.
import { expect, test } from "vitest";
import { useBrowser } from "../support/browser.ts";
import { dialled, html, run } from "../support/rigs.ts";
import { unchecked } from "./scene.ts";

const { newPage } = useBrowser();

const app = html(`<form onsubmit="event.preventDefault()">
  <div id="row"><button type="button" id="go">Go</button> <input id="box" type="checkbox" aria-label="Box"></div>
  <input id="field" aria-label="Field"> <button id="send">Send</button></form>
<script>
  window.log = [];
  const types = "pointerover pointerenter pointerout pointerleave pointermove pointerdown pointerup mouseover mouseenter mouseout mouseleave mousemove mousedown mouseup click focus blur focusin focusout keydown keypress keyup beforeinput textInput input change submit";
  const members = "bubbles button buttons detail pointerType key code keyCode charCode ctrlKey inputType data".split(" ");
  for (const type of types.split(" ")) {
    document.forms[0].addEventListener(type, (event) => {
      const shown = members.filter((name) => event[name] && !(type === "textInput" && name === "inputType"));
      log.push([type, event.target.id, event.relatedTarget?.id ?? "", ...shown.map((name) => name + "=" + event[name])].join(" "));
    }, true);
  }
</script>`);

test.each([
  [
    "clicks",
    [`activate(label("Go"))`, `activate(label("Box"))`],
    async (page) => {
      await page.click("#go");
      await page.click("#box");
    },
  ],
  [
    "typing, and leaving the field",
    [`typeText("a 1", { into: label("Field") })`, `activate(label("Go"))`],
    async (page) => {
      await page.click("#field");
      await page.keyboard.type("a 1");
      await page.click("#go");
    },
  ],
  [
    "keys",
    [
      `press("Space", { on: label("Go") })`,
      ...["Enter", "Tab", "Space", "Tab", "x", "y", "Backspace", "Enter", "Tab"].map((key) => `press("${key}")`),
    ],
    async (page) => {
      await page.focus("#go");
      for (const key of ["Space", "Enter", "Tab", "Space", "Tab", "x", "y", "Backspace", "Enter", "Tab"])
        await page.keyboard.press(key);
    },
  ],
])("%s send what real input sends", async (_, steps, really) => {
  const { device, page, url } = await dialled(await newPage(), app);
  await run(device, steps.map((step) => step + unchecked).join(";"));
  const ours = await page.evaluate("log");
  await page.goto(url);
  await really(page);
  expect(ours).toEqual(await page.evaluate("log"));
});
