import fc from "fast-check";
import { JSDOM } from "jsdom";
import { expect, test } from "vitest";
import { attach } from "../../src/api/dom.ts";
import {
  activate,
  define,
  exists,
  forEach,
  formatReceipt,
  identifier,
  label,
  role,
  waitFor,
  warn,
  when,
} from "../../src/api/index.ts";
import { locate, settleDevice, tryHeist } from "../../src/run/run.ts";
import { diffBySteps } from "../../src/reporters/diff.ts";
import { inert, quote } from "../../src/reporters/inert.ts";
import { withoutLocalDetails } from "../../src/reporters/local-details.ts";
import { Playhead } from "../../src/reporters/playhead.ts";
import { viewRun } from "../../src/reporters/view.ts";
import { receiptPath } from "../../src/runners/receipt-path.ts";
import { receiptOf } from "./support.ts";

const go = activate(label("Go"));
const page = (script: string, rest = "") => `<button onclick='${script}'>Go</button><div id=out>${rest}</div>`;

test("lays out a screen change, its announcement and focus", async () => {
  const script = `out.innerHTML = "<h1 tabindex=-1>Payment</h1><ul><li>Total $41.00</li></ul><button></button>"; out.firstChild.focus(); say.textContent = "Payment complete"`;
  const receipt = await receiptOf(`${page(script, "<h1>Checkout</h1>")}<p id=say role=status></p>`, go);
  expect(formatReceipt(receipt)).toBe(
    [
      '✓ activate(label("Go"))                        screen changed: Checkout → Payment',
      '    + "Payment" header',
      '    + "Total $41.00" text',
      "    + unnamed button",
      '    announced "Payment complete"',
      '    focus nothing → "Payment" header',
      "    finding unnamedControl: A button has no name.",
    ].join("\n"),
  );
  expect(formatReceipt(receipt, { color: true })).toContain("\u001b[32m✓\u001b[39m");
});

test("says how an element changed", async () => {
  const script = `a.checked = true; a.dispatchEvent(new Event("change", { bubbles: true })); b.disabled = false; c.setAttribute("aria-valuenow", 2); c.setAttribute("aria-invalid", true)`;
  const rest =
    "<input type=checkbox id=a aria-label=A><button id=b disabled>B</button><i id=c role=spinbutton aria-label=C aria-valuenow=1></i>";
  expect(
    formatReceipt(await receiptOf(page(script, rest), go))
      .split("\n")
      .slice(1, 4),
  ).toEqual([
    '    ~ "A" checkbox: now checked',
    '    ~ "B" button: now enabled',
    '    ~ "C" spinbutton: value "1" → "2", now invalid',
  ]);
});

test("gives each candidate of an ambiguous target", async () => {
  const text = formatReceipt(await receiptOf("<button id=a>Go</button><button id=b>Go</button>", go));
  expect(text).toMatch(/^✗ activate\(label\("Go"\)\) +ambiguousTarget\n/);
  expect(text.match(/^ {4}candidate {2}"Go" button: \S+/gm)).toHaveLength(2);
});

test("counts a thousand rows, and still names the button among them", async () => {
  const script = `out.innerHTML = Array.from({ length: 1000 }, (_, n) => n === 700 ? "<button>Odd</button>" : "<p>Row " + n + "</p>").join("")`;
  const receipt = await receiptOf(page(script), go);
  expect(formatReceipt(receipt).split("\n").slice(1)).toEqual([
    '    + "Row 0" text',
    '    + "Row 1" text',
    '    + "Row 2" text',
    '    + "Odd" button',
    expect.stringMatching(/^ {4}\+ … 996 more text elements \(digest [\da-f]{8}\)$/),
  ]);
  expect(JSON.stringify(viewRun(receipt, () => undefined)).length).toBeLessThan(4000);
});

test("other rows give other text, unless the difference is masked", async () => {
  const rows = (odd) =>
    receiptOf(page(`for (let n = 0; n < 70; n++) out.innerHTML += "<p>Row " + (n === 50 ? "${odd}" : n) + "</p>"`), go);
  const [one, other] = [await rows("#1"), await rows("#2")];
  expect(formatReceipt(one)).not.toBe(formatReceipt(other));
  expect(formatReceipt(one, { mask: /#\d/ })).toBe(formatReceipt(other, { mask: /#\d/ }));
});

test("a report's trees show the change deep in a long list, and leave out the rest", async () => {
  const rows = Array.from({ length: 500 }, (_, n) => `<p id=r${n}>Row ${n}</p>`).join("");
  const { before, after } = viewRun(await receiptOf(page('r300.textContent = "Sold"', rows), go), () => undefined)
    .steps[0];
  const around = (middle) =>
    [
      '>"Go" button',
      ".… 298 more",
      ' "Row 298" text',
      ' "Row 299" text',
      middle,
      ' "Row 301" text',
      ' "Row 302" text',
      ".… 197 more",
    ].join("\n");
  expect(before).toBe(around('-"Row 300" text'));
  expect(after).toBe(around('+"Sold" text'));
});

test("counts the middle of a long loop", async () => {
  const items = Array.from({ length: 80 }, (_, n) => `item ${n}`);
  const text = formatReceipt(await receiptOf("<button>Go</button>", [forEach(items, () => go), warn("careful")]));
  expect(text.match(/✓ activate/g)).toHaveLength(15);
  expect(text).toContain("    ✓ … 65 more steps\n");
  expect(text).toContain("careful");
});

test("masked text gives the same receipt whether or not it changed", async () => {
  const run = async (time: string, order: number) => {
    const script = `clock.textContent = "${time}"; say.textContent = "Order ${order} placed"; out.insertAdjacentHTML("beforeend", "<p>Ref ${order}</p><p>Thanks</p>")`;
    const receipt = await receiptOf(page(script, "<p id=clock>10:00</p><p id=say role=status></p>"), go);
    return formatReceipt(receipt, { mask: [identifier("clock"), role("status"), /(?<=Ref )\d+/] });
  };
  const text = await run("10:00", 7);
  expect(await run("10:01", 12345)).toBe(text);
  expect(text).toContain('+ "Ref <masked>" text\n    + "Thanks" text\n    announced "<masked>"');
});

test("leaves out local ports", () => {
  expect(
    withoutLocalDetails("http://localhost:5173/a http://127.0.0.1:40123 http://[::1]:80 https://shop.test:8443 10:30"),
  ).toBe("http://localhost/a http://127.0.0.1 http://[::1] https://shop.test:8443 10:30");
});

test("any text becomes one inert line", () => {
  const nasty = fc.constantFrom(
    "\n",
    "\r",
    "\u001b",
    "\u009b",
    "\u202e",
    "\u2066",
    "\u2028",
    "\ud800",
    "##[",
    "##vso[",
    "😀",
    "a",
    '"',
  );
  fc.assert(
    fc.property(fc.array(nasty, { maxLength: 300, size: "max" }), (parts) => {
      for (const text of [inert(parts.join("")), quote(parts.join(""))]) {
        expect(text).toMatch(/^[\x20-\x7e😀…]*$/u);
        expect(text).not.toMatch(/##(vso)?\[/);
        expect(inert(text)).toBe(text);
      }
    }),
    { seed: 5 },
  );
});

test("a diff keeps only the steps around what differs", () => {
  const kept = [
    "✓ a",
    "    + one",
    "✓ b",
    "    ✓ c",
    "        + two",
    "    ✓ d",
    "        + three",
    "    announced x",
    "✓ e",
    "",
  ].join("\n");
  expect(diffBySteps(kept, kept)).toEqual([]);
  expect(diffBySteps(kept, kept.replace("three", "3").replace("    announced x\n", ""))).toEqual([
    "  ✓ b",
    "      ✓ d",
    "-         + three",
    "-     announced x",
    "+         + 3",
  ]);
});

test("receipt files have safe names that differ when titles do", () => {
  const path = (titles: string[], call = 1) => receiptPath({ file: "/p/a.test.ts", titles }, call);
  expect(path(["Cart", "adds milk"])).toBe("__receipts__/a.test.ts/cart--adds-milk.txt");
  const titles = [
    ["a b"],
    ["a-b"],
    ["a/b"],
    ["a", "b"],
    ["a  b"],
    ["a B"],
    ["../../a"],
    ["a"],
    ["a.2"],
    [""],
    ["?"],
    ["!"],
    ["con"],
    ["x".repeat(300)],
    [`${"x".repeat(300)}y`],
    ["購".repeat(200)],
  ];
  const names = [...titles.map((each) => path(each)), path(["a"], 2)].map((each) =>
    each.slice("__receipts__/a.test.ts/".length),
  );
  expect(new Set(names).size).toBe(names.length);
  for (const name of names) {
    expect(name).toMatch(/^(?!con\.)[\p{L}\d_-]+(\.2)?\.txt$/u);
    expect(Buffer.byteLength(name)).toBeLessThan(100);
  }
});

test("a mirror handed from run to run draws the same trees as a new one", async () => {
  const { window } = new JSDOM(
    `<button onclick="list.prepend(Object.assign(document.createElement('li'), { textContent: list.children.length }))">Add</button>
    <button onclick="box.hidden = !box.hidden">Open</button><ul id=list><li>First</li></ul>
    <div id=box role=dialog aria-modal=true aria-label=Box hidden><button onclick="box.hidden = true">Close</button></div>`,
    { runScripts: "dangerously" },
  );
  const device = await attach(window);
  const list = window.document.querySelector("ul");
  const between = [() => {}, () => list.append(list.firstChild), () => list.firstChild.remove()];
  let playhead;
  for (const change of between) {
    for (const name of ["Add", "Open", "Close", "Add"]) {
      change();
      await settleDevice(device);
      const receipt = await tryHeist(activate(label(name)), { device });
      playhead = new Playhead(receipt.history, playhead);
      expect(viewRun(receipt, locate, playhead)).toEqual(viewRun(receipt, locate));
      list.append(Object.assign(window.document.createElement("li"), { textContent: `After ${name}` }));
    }
  }
  await device.close();
});

test("says which way a branch went, unless it was the first", async () => {
  const [yes, no] = [exists(label("Go")), exists(label("Stop"))];
  const branches = define("branches", [
    when(yes, warn("a")).else(warn("b")),
    when(no, warn("a")).when(yes, warn("b")),
    when(no, warn("a")).else(warn("b")),
    when(no, warn("a")),
    waitFor(yes).else(warn("b")),
    waitFor(no, { timeout: 20 }).else(warn("b")),
  ]);
  const { steps } = viewRun(await receiptOf(page(""), when(yes, branches())), locate).steps[0].steps[0];
  expect(steps.map(({ note }) => note)).toEqual([
    "",
    "case 2 held",
    "no case held, so else ran",
    "nothing ran",
    "",
    "timed out, so else ran",
  ]);
});

test("the tree after a removal shows the place that it left, and a miss shows its near miss", async () => {
  const rows = Array.from({ length: 500 }, (_, n) => `<p id=r${n}>Row ${n}</p>`).join("");
  const html = page("r300.remove()", `${rows}<button>Checkout</button>`);
  const miss = activate(label("Checkuot")).expect(exists(label("x")), { timeout: 300 });
  const [removal, failure] = viewRun(await receiptOf(html, [go, miss]), locate).steps;
  expect(removal.after).toContain('@"Row 299" text\n "Row 301" text');
  expect(failure.after).toContain('?"Checkout" button');
});

test("the focus path keeps the stops inside a step, and those with the same name", async () => {
  const script = "for (const [n, each] of [...out.children].entries()) setTimeout(() => each.focus(), 20 * n + 20)";
  const receipt = await receiptOf(page(script, "<button>Edit</button><button>Edit</button><button>End</button>"), go);
  expect(viewRun(receipt, locate).focusPath).toEqual(["Go", "Edit", "Edit", "End"].map((name) => `"${name}" button`));
});

test("a move is listed with where it went", async () => {
  const lists = "<ul aria-label=Todo><li id=card>Card</li></ul><ul id=done aria-label=Done><li>Old</li></ul>";
  expect(
    formatReceipt(await receiptOf(page("done.append(card)", lists), go))
      .split("\n")
      .slice(1),
  ).toEqual(['    ↕ "Card" text: moved from "Todo" list to "Done" list, now after "Old" text']);
});
