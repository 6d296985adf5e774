import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { formatReceipt, runHeist } from "button-heist";
import { attach as attachWindow } from "button-heist/dom";
import { attach as attachPage } from "button-heist/playwright";
import { Window } from "happy-dom";
import { JSDOM } from "jsdom";
import { expect, onTestFinished, test } from "vitest";
import { shop } from "../../examples/shop/heist.ts";
import { root, useBrowser } from "../support/browser.ts";
import { buildPage } from "../support/kits.ts";
import { dialled } from "../support/rigs.ts";

const { newPage } = useBrowser();

const page = await buildPage(join(root, "examples/shop/main.tsx"), "Corner Shop");
const [tag, script] = /<script type="module">([^]*)<\/script>/.exec(page)!;

async function emulated(window) {
  onTestFinished(() => window.close());
  window.document.write(page.replace(tag, ""));
  window.document.close();
  const device = await attachWindow(window);
  window.eval(script);
  return device;
}

const carriers = {
  jsdom: () => emulated(new JSDOM("", { runScripts: "outside-only", pretendToBeVisual: true }).window),
  "happy-dom": () =>
    emulated(
      new Window({
        settings: { enableJavaScriptEvaluation: true, suppressInsecureJavaScriptEnvironmentWarning: true },
      }),
    ),
  async "attach(page)"() {
    const tab = await newPage();
    await tab.setContent(page);
    return attachPage(tab);
  },
  "agent.js and the socket": async () => (await dialled(await newPage(), { page: "", routes: { "/": page } })).device,
};

test.each(Object.keys(carriers))("the shop gives the same receipt through %s", async (name) => {
  const receipt = await runHeist(shop, { device: await carriers[name]() });
  await expect(formatReceipt(receipt)).toMatchFileSnapshot("../stored/shop.receipt.txt");
});

test("the demo prints a passing receipt and a failing one, and exits", async () => {
  const { stdout } = await promisify(execFile)("npm", ["run", "demo"], { cwd: root });
  expect(stdout).toMatch(/✓ activate\(label\("Pay"\)\)[^]*✗ activate\(label\("Pay Now"\)\)\s+elementNotFound/);
});
