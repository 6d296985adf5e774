import { expect, test } from "vitest";
import { root, useBrowser } from "../support/browser.ts";
import { buildPage } from "../support/kits.ts";
import { attached, html, run } from "../support/rigs.ts";
import { PRELUDE, says } from "./scene.ts";

const { newPage } = useBrowser();

/** A list of 240 rows that says nothing of its size. `when` decides when a scroll is rendered. */
const list = ({ when = "draw()", across = false, page = false, spacers = false, start = 0 }) =>
  html(`${PRELUDE}<h1>Rows</h1>
  <div id="view" style="${page ? "" : "width:400px;height:400px;overflow:auto"}"><div id="track" role="list" aria-label="All" style="position:relative"></div></div>
  <script>
    const [size, length, side, scroll] = ${across} ? [80, "width", "left", "scrollLeft"] : [40, "height", "top", "scrollTop"];
    const view = ${page} ? document.documentElement : $("view");
    if (!${spacers}) $("track").style.cssText += "height:50px;" + length + ":" + 240 * size + "px";
    function draw() {
      const first = Math.max(0, Math.floor(view[scroll] / size) - 3);
      const last = Math.min(window.total ?? 240, first + (${page} ? 24 : 14));
      let rows = "";
      for (let i = first; i < last; i++) {
        const place = ${spacers} ? "" : "position:absolute;" + side + ":" + i * size + "px";
        rows += '<div role="listitem" style="' + length + ":" + size + "px;" + place + '"><button onclick="say(' + i + ')">Row ' + i + "</button></div>";
      }
      const spacer = (count) => (${spacers} ? '<div style="height:' + count * size + 'px"></div>' : "");
      $("track").innerHTML = spacer(first) + rows + spacer(240 - last);
    }
    draw();
    view[scroll] = ${start} * size;
    draw();
    (${page} ? window : view).addEventListener("scroll", () => { ${when} });
  </script>`);

const slow = "{ timeout: 30000 }";

test.each([
  ["at once", {}],
  ["on a frame, from the middle", { when: "requestAnimationFrame(draw)", start: 100 }],
  ["on a timer, from near the top", { when: "clearTimeout(window.t); window.t = setTimeout(draw, 25)", start: 5 }],
  ["between spacers, from the end", { spacers: true, start: 240 }],
  ["as the window scrolls", { page: true, start: 50 }],
  ["sideways", { across: true, start: 200 }],
])("every row is found and counted once in a list that renders %s", async (_, options) => {
  const { device } = await attached(await newPage(), list(options));
  await run(
    device,
    `waitFor(count(within(container(label("All")), role("button")), 240), ${slow});
    activate(label("Row 239")).expect(appeared(label("239")), ${slow});
    activate(label("Row 0")).expect(appeared(label("0")), ${slow});`,
  );
});

test("a search that finds nothing puts the list back", async () => {
  const { device, page } = await attached(await newPage(), list({ start: 100 }));
  await run(device, `waitFor(missing(within(container(label("All")), label("Row 240"))), ${slow})`);
  expect(await page.evaluate("view.scrollTop")).toBe(4000);
});

test("a list that stops rendering proves no absence", async () => {
  const { device } = await attached(await newPage(), list({ when: "if (view.scrollTop < 2000) draw()" }));
  const receipt = await run(
    device,
    `waitFor(missing(within(container(label("All")), label("Row 200"))), ${slow})`,
    "timedOut",
  );
  expect(JSON.stringify(receipt.failure)).toContain("searched to its end");
});

test("an action that runs out of time in the middle of a list says so", async () => {
  const { device } = await attached(await newPage(), list({ when: "setTimeout(draw, 100)" }));
  const receipt = await run(
    device,
    `activate(label("Row 239")).expect(exists(label("239")), { timeout: 500 })`,
    "elementNotFound",
  );
  expect(receipt.failure.message).toContain("A list wasn't searched to its end");
});

test("a feed is read on as it loads", async () => {
  const { device } = await attached(
    await newPage(),
    html(`${PRELUDE}<div id="feed" role="feed" style="height:300px;overflow:auto"></div><script>
      const more = () => {
        for (let n = 0; n < 10; n++) {
          const i = $("feed").children.length + 1;
          $("feed").insertAdjacentHTML("beforeend", '<article aria-setsize="-1" style="height:60px"><button onclick="say(' + i + ')">Post ' + i + "</button></article>");
        }
      };
      more();
      $("feed").onscroll = ({ target }) => target.scrollTop + 320 > target.scrollHeight && (window.t ??= setTimeout(() => { more(); t = null; }, 30));
    </script>`),
  );
  await run(device, `activate(label("Post 35"))${says("35")}`);
});

/** A list that grows to 60 rows, 20 at a time, and declares nothing. */
const endless = ({ box = "height:300px;overflow:auto", load = "more()", listens = false, redraws = false }) =>
  html(`${PRELUDE}<div id="view" style="${box}"><div id="rows" role="list" aria-label="All"></div><p id="end">End</p></div>
  <footer style="height:2000px">Foot</footer><script>
    let shown = 0, busy;
    const row = (_, i) => '<div role="listitem" style="height:50px"><button onclick="say(' + i + ')">Row ' + i + "</button></div>";
    function more() {
      busy = shown === 40;
      const all = Array.from({ length: (shown += 20) }, row);
      if (${redraws}) $("rows").innerHTML = all.join("");
      else $("rows").insertAdjacentHTML("beforeend", all.slice(-20).join(""));
    }
    more();
    const ask = () => busy || ((busy = true), ${load});
    if (${listens}) $("view").addEventListener("scroll", ({ target }) => target.scrollTop + 310 > target.scrollHeight && ask());
    else new IntersectionObserver((entries) => entries.at(-1).isIntersecting && ask()).observe($("end"));
  </script>`);

const inList = (target) => `within(container(label("All")), ${target})`;

test.each([
  ["when its end is seen", {}],
  ["on scrolling, after a timer", { listens: true, load: "setTimeout(more, 100)" }],
  ["above a long footer, drawing all its rows again", { box: "", redraws: true }],
])("a list that loads more %s is counted and searched to its end", async (_, options) => {
  const { device, page } = await attached(await newPage(), endless(options));
  await run(device, `waitFor(count(${inList(`role("button")`)}, 60), ${slow})`);
  await page.reload();
  await run(device, `when(missing(${inList(`label("Row 55")`)}), [fail("Row 55 is missing")])`);
  await page.reload();
  await run(device, `activate(label("Row 55")).expect(appeared(label("55")), ${slow})`);
});

test("a virtualised list that also loads more is searched to its end", async () => {
  const grows = `$("view").addEventListener("scroll", ({ target }) => {
    if (target.scrollTop + 400 >= 240 * 40) setTimeout(() => (($("track").style.height = (total = 260) * 40 + "px"), draw()), 200);
  })`;
  const { device, page } = await attached(await newPage(), list({ start: 220 }));
  await page.evaluate(grows);
  await run(device, `activate(label("Row 259")).expect(appeared(label("259")), ${slow})`);
});

test.each([
  ["wrap round", "(at + 30) % 30"],
  ["stop at the ends", "Math.max(0, Math.min(29, at))"],
])("options that only arrow keys lead to are chosen, where those %s", async (_, within) => {
  const { device } = await attached(
    await newPage(),
    html(`${PRELUDE}<input id="box" role="combobox" aria-label="Land" aria-expanded="false"><div id="popup"></div><script>
      let at = 15;
      function draw() {
        const near = [at - 1, at, at + 1].filter((i) => i >= 0 && i < 30);
        $("box").setAttribute("aria-expanded", "true");
        $("box").setAttribute("aria-activedescendant", "o" + at);
        $("popup").innerHTML = '<div role="listbox" style="width:0;height:0;overflow:hidden">' +
          near.map((i) => '<div role="option" id="o' + i + '">Land ' + i + "</div>").join("") + "</div>" +
          near.map((i) => '<div onclick="pick(' + i + ')">Land ' + i + "</div>").join("");
      }
      function pick(i) {
        say("Picked " + i);
        $("box").setAttribute("aria-expanded", "false");
        $("popup").innerHTML = "";
      }
      $("box").onclick = draw;
      $("box").onkeydown = ({ key }) => ((at += key === "ArrowDown" ? 1 : -1), (at = ${within}), draw());
    </script>`),
  );
  const choose = (n) => `choose("Land ${n}", { from: label("Land") }).expect(appeared(label("Picked ${n}")), ${slow});`;
  await run(device, choose(25) + choose(3));
});

test("an ordinary long page is not scrolled by a search", async () => {
  const links = "<a href='#' style='display:block'>Link</a>".repeat(8);
  const { device, page } = await attached(
    await newPage(),
    html(`<div style="display:flex"><nav>${links}</nav><main aria-label="All">${"<p>Text</p>".repeat(200)}</main></div>
      <script>window.scrolls = 0; onscroll = () => scrolls++</script>`),
  );
  await run(device, `activate(label("Nothing")).expect(elementsChanged(), { timeout: 500 })`, "elementNotFound");
  expect(await page.evaluate("scrolls")).toBe(0);
});

test("rows that shift as they are measured are counted once", async () => {
  const routes = { "/": await buildPage(`${root}test/act/measured-list.jsx`, "Rows") };
  const { device } = await attached(await newPage(), { page: "", routes });
  await run(device, `waitFor(count(within(container(label("All")), role("button")), 400), ${slow})`);
});
