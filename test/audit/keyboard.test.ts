import { everyStep } from "../../src/runtime/receipt.ts";
import { describe, expect, test } from "vitest";
import { formatReceipt, parseHeist } from "../../src/api/index.ts";
import { tryHeist } from "../../src/run/run.ts";
import { replay } from "../../src/runtime/replay.ts";
import { open } from "../runtime/page.ts";
import { useBrowser } from "../support/browser.ts";
import { buildKits, casesOf } from "../support/kits.ts";
import { attached, html } from "../support/rigs.ts";

const { newPage } = useBrowser();

const NO_POINTER = `<script>for (const type of ["pointerdown", "mousedown", "mousemove"]) addEventListener(type, () => { throw new Error(type) }, true)</script>`;

const devices = {
  jsdom: async (body) => (await open(body + NO_POINTER)).device,
  Chromium: async (body) => (await attached(await newPage(), html(body + NO_POINTER))).device,
};

const FORM = `<a href="#top">Top</a><label>Name <input value="A"></label><label><input type=checkbox> Gift</label>
  <p>Size</p><label><input type=radio name=s checked> S</label><label><input type=radio name=s> M</label>
  <p>Speed</p><label><input type=radio name=v checked> Slow</label><label><input type=radio name=v> Quick</label><label><input type=radio name=v> Now</label>
  <select aria-label=Town><option>Cork<option disabled>Derry<option>Ennis<option>Fermoy</select>
  <button onclick="done.textContent = 'Done'">Send</button><p id=done role=status></p>`;

const GRID = `<table role=grid aria-label=Days id=days>${[0, 1, 2].map((row) => `<tr>${[1, 2, 3].map((at) => `<td role=gridcell tabindex=${row + at > 1 ? -1 : 0}>${row * 3 + at}`).join("")}`).join("")}</table>
  <p id=done role=status></p><script>days.onkeydown = ({ key, target }) => {
    if (key === "Enter") done.textContent = "Day " + target.textContent;
    days.querySelectorAll("td")[target.textContent - 1 + { ArrowDown: 3, ArrowUp: -3, ArrowRight: 1, ArrowLeft: -1 }[key]]?.focus();
  }</script>`;

describe.each(Object.keys(devices))("in %s", (name) => {
  async function byKeys(body, source) {
    const receipt = await tryHeist(parseHeist(source), { device: await devices[name](body), keyboard: true });
    expect(replay(receipt.job, receipt.history)).toEqual(receipt);
    expect(receipt.history.events.filter(({ type }) => type === "error")).toEqual([]);
    return { ...receipt, text: formatReceipt(receipt), keys: receipt.steps.map(({ keys = [] }) => keys.join(" ")) };
  }

  test("a right click is the ContextMenu key, a held key is held, and a double click has no equivalent", async () => {
    const { keys, failure } = await byKeys(
      `<label><input type=checkbox> Gift</label><p id=done></p>
        <button oncontextmenu="done.textContent = 'Menu'; return false" onclick="done.textContent = event.shiftKey">File</button>`,
      `setChecked(label("Gift"), true); setChecked(label("Gift"), true);
        rightClick(label("File")).expect(appeared(label("Menu")));
        activate(label("File"), { holding: "Shift" }).expect(appeared(label("true")));
        doubleClick(label("File"))`,
    );
    expect(keys).toEqual(["Tab Space", "", "Tab ContextMenu", "Shift+Enter", ""]);
    expect(failure).toMatchObject({
      kind: "unsupported",
      message: "The keyboard has no equivalent of this doubleClick.",
    });
  });

  test("native controls are reached and operated with no pointer", async () => {
    const { status, text, keys } = await byKeys(
      FORM,
      `typeText("da", { into: label("Name") }).expect(updated(label("Name"), value("Ada")));
       activate(label("Now")).expect(updated(label("Now"), traits("checked")), exists(element(label("S"), traits("checked"))));
       choose("Fermoy", { from: label("Town") }).expect(updated(label("Town"), value("Fermoy")));
       activate(label("Send")).expect(notification("Done"));
       activate(label("Gift")).expect(updated(label("Gift"), traits("checked")));`,
    );
    expect(status, text).toBe("passed");
    expect(keys).toEqual([
      "Tab Tab",
      "Tab Tab Tab ArrowDown ArrowDown",
      "Tab ArrowDown ArrowDown",
      "Tab Enter",
      `${"Shift+Tab ".repeat(4)}Space`,
    ]);
    expect(text).toContain("keys 5: Shift+Tab ×4, Space");
  });

  test("a grid is crossed by rows and then by cells", async () => {
    const { status, text, keys } = await byKeys(GRID, 'activate(label("8")).expect(notification("Day 8"))');
    expect(status, text).toBe("passed");
    expect(keys).toEqual(["Tab ArrowDown ArrowDown ArrowRight Enter"]);
  });

  test.each([
    [
      "<button>A</button><div role=button>Pay</div><button>B</button>",
      'the focus only stops at "A" button, "B" button',
    ],
    ["<div role=button>Pay</div>", "nothing takes the focus"],
    [
      `<input aria-label=Code onkeydown="event.preventDefault()"><button>Pay</button>`,
      `Tab can't leave "Code" textbox`,
    ],
  ])("an unreachable target fails with its reason: %s", async (body, reason) => {
    const { failure } = await byKeys(body, 'activate(label("Pay"))');
    expect(failure).toMatchObject({
      kind: "elementNotFound",
      message: `The keyboard can't reach "Pay" button: ${reason}.`,
    });
  });

  test("what Tab does on the way is no outcome of the action", async () => {
    const body = `<button onfocus="out.textContent = 'Paid'">A</button><button>Pay</button><p id=out></p>`;
    const { failure } = await byKeys(body, 'activate(label("Pay")).expect(appeared(label("Paid")), { timeout: 2000 })');
    expect(failure?.kind).toBe("expectationUnmet");
  });

  test("a wrapper is reached at its only control, but not at one among other things", async () => {
    const body = `<div id=wrap><button>Open</button></div><div id=card>Milk <button onclick="card.remove()">Delete</button></div>`;
    const { keys, failure } = await byKeys(body, 'activate(identifier("wrap")); activate(identifier("card"))');
    expect([keys[0], failure?.kind]).toEqual(["Tab Enter", "elementNotFound"]);
    expect(keys[1]).not.toContain("Enter");
  });

  test("a gesture is refused", async () => {
    expect((await byKeys("<button>Pay</button>", 'longPress(label("Pay"))')).failure?.kind).toBe("unsupported");
  });
});

/** Each was confirmed in its app. */
const realFindings = {
  // The alert dialog returns the focus to a menu item that has gone.
  "radix-submenu-then-confirm": ["focusLost"],
  // The helper text is in no live region, and the focus stays on the button.
  "mui-form-select-slow-save": ["notAnnounced"],
  // The snackbar takes its own close button away.
  "mui-menu-snackbar": ["focusLost"],
};

test.each(casesOf("kits").filter(({ id, want }) => want === "passed" && id !== "virtual-far-row"))(
  "$id passes unchanged, with only real findings",
  async ({ id, page, source }) => {
    const { device } = await attached(await newPage(), { page, folder: await buildKits() });
    const receipt = await tryHeist(parseHeist(source), { device, keyboard: true });
    expect(receipt.status, formatReceipt(receipt)).toBe("passed");
    const kinds = everyStep(receipt.steps).flatMap(({ findings = [] }) => findings.map(({ kind }) => kind));
    expect(kinds).toEqual(realFindings[id] ?? []);
  },
);
