import { onTestFinished, test } from "vitest";
import { useBrowser } from "../support/browser.ts";
import { attached, html, run } from "../support/rigs.ts";
import { serve } from "../support/serve.ts";
import { briefly, PRELUDE, says } from "./scene.ts";

const { newPage } = useBrowser();

/** A page whose frame, far below the fold, is of another origin. */
async function framed(inner: string, around = "") {
  const other = await serve();
  onTestFinished(() => other.close());
  const frame = `<iframe style="margin:3000px 90px;padding:7px" src="${other.page(PRELUDE + inner).replace("127.0.0.1", "localhost")}"></iframe>`;
  return (await attached(await newPage(), html(frame + around))).device;
}

test("the real mouse and keys reach a frame of another origin", async () => {
  const device = await framed(
    `<button onmouseenter="say('Real ' + event.isTrusted)" onclick="say('Clicked')">Go</button>`,
  );
  await run(device, `hover(label("Go"))${says("Real true")}; press("Enter", { on: label("Go") })${says("Clicked")}`);
});

test("a cover in the outer page covers what is in the frame", async () => {
  const device = await framed(
    `<button onclick="say('Wrong')">Go</button>`,
    `<div style="position:fixed;inset:0"></div>`,
  );
  await run(device, `waitFor(exists(label("Go"))); activate(label("Go"))${briefly}`, "elementCovered");
});
