import { activate, appeared, label, runHeist } from "button-heist";
import { attach } from "button-heist/playwright";
import { launchBrowser } from "../src/devices/browser.ts";
import { serve } from "../test/support/serve.ts";
import { medianTime, ms, ratio, table } from "./support/measure.ts";

const work: Record<string, string> = {
  nothing: "show()",
  "a timer of 50 ms": "setTimeout(show, 50)",
  "a timer of 400 ms": "setTimeout(show, 400)",
  "a timer of 3 s": "setTimeout(show, 3000)",
  "3 s of timers, 100 ms each":
    "let left = 30; const id = setInterval(() => --left || (clearInterval(id), show()), 100)",
  "3 s of frames":
    "const end = Date.now() + 3000; (function draw() { Date.now() < end ? requestAnimationFrame(draw) : show() })()",
  "a request": `fetch("/data").then((response) => response.text()).then(show)`,
  "the end of a 300 ms fade": "go.animate({ opacity: 0 }, 300).onfinish = show",
  "nothing, beside a 550 ms ripple": "go.animate({ color: 'red' }, 550); show()",
};

const site = await serve({ "/data": "ok" });
const browser = await launchBrowser();
const [ours, theirs] = [await browser.newPage(), await browser.newPage()];
const device = await attach(ours);
const rows: string[][] = [];
for (const [name, code] of Object.entries(work)) {
  const url = site.page(`<button id="go">Go</button><p id="out"></p>
    <script>let n = 0; const show = () => (out.textContent = "Done " + ++n); go.onclick = () => { ${code} }</script>`);
  await Promise.all([ours.goto(url), theirs.goto(url)]);
  const heist = await medianTime(9, (n) =>
    runHeist(activate(label("Go")).expect(appeared(label(`Done ${n}`))), { device }),
  );
  const click = async (n: number): Promise<void> => {
    await theirs.getByRole("button", { name: "Go" }).click();
    await theirs.getByText(`Done ${n}`, { exact: true }).waitFor();
  };
  const playwright = await (name.includes("3 s") ? medianTime(1, click, 0) : medianTime(5, click, 1));
  rows.push([name, ms(heist), ms(playwright), ratio(playwright, heist)]);
}
table("One step, by what its outcome waits for (ms)", ["Waits for", "Button Heist", "Playwright", "Ratio"], rows);
await browser.close();
await site.close();
