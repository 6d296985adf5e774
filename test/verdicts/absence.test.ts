import { test } from "vitest";
import { useBrowser } from "../support/browser.ts";
import { attached, html, run } from "../support/rigs.ts";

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
