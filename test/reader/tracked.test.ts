// css, visible and inView, from a plan to the page and back.
import { JSDOM } from "jsdom";
import { expect, onTestFinished, test } from "vitest";
import { attach as attachWindow } from "../../src/devices/attach-window.ts";
import { formatReceipt } from "../../src/api/index.ts";
import { replay } from "../../src/runtime/replay.ts";
import { useBrowser } from "../support/browser.ts";
import { attached, dialled, html, run } from "../support/rigs.ts";

const { newPage } = useBrowser();

/** Checks that each predicate holds now, or with `want` that it doesn't. */
async function check(device, predicates, want = "passed") {
  for (const predicate of predicates)
    await run(device, `waitFor(${predicate}, { timeout: ${want === "passed" ? 5000 : 150} })`, want);
}

const board = `<main>
  <div class=column><h2>To do</h2><div class=card>Water</div><div class=card>Prune</div></div>
  <div class=column><h2>Done</h2></div>
  <p>Total: <b class=sum>4</b> trees</p><button><span class=text>Save</span></button>
  <i class="icon icon-bin" aria-hidden=true onclick="document.querySelector('.card').remove()" style="display:block;width:20px;height:20px"></i>
  <span class=move onclick="document.querySelectorAll('.column')[1].append(document.querySelector('.card'))">Move</span>
  <div class=gone style="display:none">Gone</div><div aria-hidden=true><b class=deep>Deep</b><b class=gone hidden></b></div>
</main>`;

test.each(["Chromium", "jsdom"])("in %s, css finds, scopes and acts, and changes no other target", async (name) => {
  const { window } = new JSDOM(name === "jsdom" ? board : "", { runScripts: "dangerously" });
  onTestFinished(() => window.close());
  const device = name === "jsdom" ? await attachWindow(window) : (await attached(await newPage(), html(board))).device;
  const column = (title) => `element(css(".column"), having(label("${title}")))`;
  await run(
    device,
    `waitFor(count(css(".card"), 2));
     waitFor(listed(css(".card, .sum, h2"), ["To do", "Water", "Prune", "Done", "4"]));
     waitFor(exists(within(${column("To do")}, label("Prune"))));
     waitFor(missing(within(${column("Done")}, label("Prune"))));
     waitFor(count(within(css(".sum"), label("4")), 1));
     waitFor(exists(within(label("Save"), css(".text"))));
     waitFor(exists(within(css(".card").ordinal(1), label("Prune"))));
     waitFor(exists(element(css(".deep"), label("Deep"))));
     waitFor(missing(css(".gone")));
     waitFor(count(label("Save"), 1));
     waitFor(count(label("Water"), 1));
     waitFor(exists(label("Total: 4 trees")));
     waitFor(missing(label("4")));`,
  );
  await run(device, `activate(css(".move")).expect(appeared(within(${column("Done")}, label("Water"))))`);
  const receipt = await run(
    device,
    `activate(css(".icon-bin")).expect(disappeared(css(".card")), missing(label("Prune")))`,
  );
  expect(receipt.steps[0].findings.map(({ kind }) => kind)).toContain("cssOnly");
  expect(replay(receipt.job, JSON.parse(JSON.stringify(receipt.history))).steps).toEqual(receipt.steps);

  const miss = await run(
    device,
    `activate(label("Bin")).expect(elementsChanged(), { timeout: 200 })`,
    "elementNotFound",
  );
  expect(miss.failure.suggestion).toContain('activate(css(".icon-bin"))');
  expect([...device.mirror.cssOnly()]).toEqual([]);
  for (let times = 0; times < 2; times++) {
    const invalid = await run(device, `waitFor(missing(css("p:has-text('x')")))`, "unsupported");
    expect(invalid.failure.message).toContain("is not a CSS selector");
  }
  if (name === "jsdom") await check(device, [`visible(label("Save"))`], "unsupported");
});

test.each([attached, dialled])("css follows a drawing, a dialog and a new document (%$)", async (rig) => {
  const page = `<svg id=s width=200 height=50></svg><a href=/>Again</a>
    <button onclick="s.innerHTML += '<path class=wire d=\\'M0 9H200\\' stroke=black stroke-width=4 onclick=this.remove() />'">Wire</button>
    <button onclick="w.hidden = false">Open</button><i class=icon></i>
    <div id=w hidden><div class=backdrop style="position:fixed;inset:0" onclick="w.hidden = true"></div>
    <div role=dialog aria-modal=true style="position:fixed;top:0"><p>Sure?</p></div></div>`;
  const { device } = await rig(await newPage(), html(page));
  const receipt = await run(
    device,
    `activate(label("Again"));
     activate(label("Wire")).expect(appeared(css(".wire")), visible(css(".wire")));
     activate(css(".wire")).expect(disappeared(css(".wire")));
     activate(label("Open")).expect(obscured(css(".icon")), exists(within(css("#w"), label("Sure?"))));
     activate(css(".backdrop")).expect(exists(css(".icon")));`,
  );
  expect(formatReceipt(receipt)).toContain('+ css(".wire")');
});

test("visible and inView are what a sighted person sees", async () => {
  const unseen = {
    transparent: `<div style="opacity:0"><p>$</p></div>`,
    filtered: `<p style="filter:opacity(0)">$</p>`,
    inkless: `<p style="color:transparent">$</p>`,
    tiny: `<p style="font-size:0;height:20px">$</p>`,
    scaled: `<p style="transform:scale(0)">$</p>`,
    collapsed: `<div style="height:0;overflow:hidden"><p>$</p></div>`,
    cut: `<div style="height:20px;overflow:hidden"><p style="margin-top:40px">$</p></div>`,
    spoken: `<button style="position:absolute;width:1px;height:1px;padding:0;border:0;overflow:hidden">$</button>`,
    clipped: `<p style="position:absolute;clip:rect(0,0,0,0)">$</p>`,
    inset: `<p style="clip-path:inset(50%)">$</p>`,
    away: `<p style="position:absolute;left:-9999px">$</p>`,
    parked: `<p style="position:fixed;right:0;transform:translateX(100%)">$</p>`,
    flipped: `<div style="transform:rotateY(180deg);backface-visibility:hidden"><p>$</p></div>`,
    front: `<div style="rotate:y 180deg;transform-style:preserve-3d"><p style="backface-visibility:hidden">$</p></div>`,
    framed: `<iframe style="opacity:0" srcdoc="<p>$</p>"></iframe>`,
  };
  const inView = {
    plain: `<p>$</p>`,
    escaped: `<div style="height:0;overflow:hidden"><p style="position:fixed;top:0">$</p></div>`,
    wrapper: `<div role=group aria-label=$ style="height:0"><p style="position:fixed;top:30px">inside</p></div>`,
    back: `<div style="rotate:y 180deg;transform-style:preserve-3d">
      <p style="transform:rotateY(180deg);backface-visibility:hidden">$</p></div>`,
    mirrored: `<p style="transform:scaleX(-1);backface-visibility:hidden">$</p>`,
    contents: `<a href=# style="display:contents">$</a>`,
    styled: `<label><input type=checkbox style="opacity:0">$</label>`,
    inner: `<iframe height=50 srcdoc="<p>$</p>"></iframe>`,
  };
  const outOfView = {
    scrolled: `<div style="height:20px;overflow:auto"><p style="margin-top:400px">$</p></div>`,
    below: `<p style="margin-top:2000px">$</p>`,
    lower: `<iframe srcdoc="<p>$</p>"></iframe>`,
  };
  const markup = Object.entries({ ...inView, ...unseen, ...outOfView }).map(([name, each]) => each.replace("$", name));
  const { device, page } = await attached(await newPage(), html(markup.join("")));
  await check(device, [`visible(label("plain"))`]);
  const seen = (names) =>
    names.map((name) => [name, [...device.mirror.all()].find(({ label }) => label === name).visibility]);
  for (const [want, cases] of Object.entries({ invisible: unseen, inView, visible: outOfView }))
    expect(seen(Object.keys(cases))).toEqual(Object.keys(cases).map((name) => [name, want]));
  await check(device, [`visible(label("transparent"))`, `inView(label("below"))`], "timedOut");
  await run(device, `reveal(label("below")).expect(inView(label("below")))`);

  // No event or mutation tells of the end of this fade.
  await page.evaluate(
    () =>
      void document
        .querySelector("div[style='opacity:0']")
        .animate({ opacity: [0, 1] }, { delay: 100, fill: "forwards" }),
  );
  await check(device, [`visible(label("transparent"))`]);
  await check(device, [`exists(label("plain"))`]);
  expect([...device.mirror.all()].filter(({ visibility }) => visibility)).toEqual([]);
});

test("an animation that shows something for a while breaks never(visible), and a css match alone is no change", async () => {
  const page = `<style>@keyframes flash { 10%, 90% { opacity: 1 } } .on { animation: flash 900ms }</style>
    <p style="opacity:0">Declined</p><button onclick="document.querySelector('p').className = 'on'">Pay</button>
    <button onclick="this.after(Object.assign(document.createElement('i'), { className: 'ripple' }))">Dead</button>`;
  const { device } = await attached(await newPage(), html(page));
  const flash = `activate(label("Pay")).expect(never(visible(label("Declined"))))`;
  await run(device, flash, "expectationUnmet");
  const dead = `activate(label("Dead")).expect(elementsChanged(), appeared(css(".ripple")), { timeout: 400 })`;
  expect((await run(device, dead, "expectationUnmet")).failure.expected).toBe("elementsChanged()");
});
