import { randomFillSync } from "node:crypto";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PNG } from "pngjs";
import { afterAll, expect, test, vi } from "vitest";
import { annotateScreen, captureScreen, compareScreen, judgeScreen } from "../../src/api/index.ts";
import { open } from "../runtime/page.ts";
import { useBrowser } from "../support/browser.ts";
import { attached, html, run } from "../support/rigs.ts";
import { KEY, useStandIn, verdicts } from "./stand-in.ts";

const { newPage } = useBrowser();
const api = await useStandIn();
const folder = mkdtempSync(join(tmpdir(), "heist-pixels-"));
afterAll(() => rmSync(folder, { recursive: true }));

const show = async (body, routes?) =>
  attached(await newPage({ viewport: { width: 400, height: 300 } }), html(body, routes));
const decode = (png) => PNG.sync.read(Buffer.from(png));
const pixel = ({ data, width }, x, y) => [...data.subarray((y * width + x) * 4, (y * width + x) * 4 + 3)];
const at = (x, y) =>
  `style="position:fixed;left:${x}px;top:${y}px;width:100px;height:30px;margin:0;border:0;box-sizing:border-box"`;

test("every kind of picture covers a secret field and its echo", async () => {
  const { device } = await show(
    `<input type=password aria-label=Pin ${at(0, 0)} oninput="echo.textContent = value"><p id=echo ${at(0, 100)}></p>`,
  );
  const { steps } = await run(device, 'typeText("hunter22", { into: label("Pin") }); takeScreenshot()');
  await judgeScreen(device, ["It doesn't say hunter22"]);
  const [image, question] = api.requests[0].body.messages[0].content;
  const annotated = await annotateScreen(device);
  const encoded = [steps[1].result, image.source.data].map((base64) => Buffer.from(base64, "base64"));
  for (const png of [...encoded, annotated.png, await captureScreen(device, { preset: "iPhoneSE3" })]) {
    for (const y of [15, 115]) expect(pixel(decode(png), 30, y)).toEqual([64, 64, 64]);
  }
  expect(JSON.stringify([annotated.marks, question])).not.toContain("hunter22");
});

test("the annotated screenshot numbers what is in view, in frames too", async () => {
  const { device } = await show(
    `<button ${at(10, 20)}>Pay</button><button ${at(10, 60)}></button><iframe src=/inner ${at(200, 200)}></iframe><button ${at(0, 900)}>Far</button>`,
    { "/inner": `<!doctype html><a href="/" ${at(5, 0)}>Help</a>` },
  );
  const { png, marks } = await annotateScreen(device);
  expect(marks.map(({ number, element, box }) => [number, element, box.x, box.y])).toEqual([
    [1, '"Pay" button', 10, 20],
    [2, "an unnamed button", 10, 60],
    [3, '"Help" link', 205, 200],
  ]);
  expect([pixel(decode(png), 10, 35), pixel(decode(png), 10, 75)]).toEqual([
    [0, 80, 220],
    [210, 0, 30],
  ]);
});

test("a comparison ignores the caret and animations, and shows a real change within a tolerance or not", async () => {
  const { device, page } = await show(`<style>@keyframes turn { to { rotate: 1turn } }</style>
    <input autofocus aria-label=Name><p style="animation: turn 1s infinite">Wait</p><div id=box ${at(0, 200)}></div>`);
  const path = join(folder, "new/home.png");
  expect((await compareScreen(device, path)).state).toBe("missing");
  expect((await compareScreen(device, path, { update: true })).state).toBe("written");
  expect((await compareScreen(device, path)).state).toBe("matches");

  await page.evaluate("box.style.background = 'black'");
  const changed = await compareScreen(device, path);
  expect(changed).toMatchObject({ state: "differs", differentPixels: 3000, ratio: 0.025 });
  expect(pixel(decode(readFileSync(changed.diffPath)), 50, 215)).toEqual([255, 0, 0]);
  expect((await compareScreen(device, path, { tolerance: 0.03 })).state).toBe("matches");
  expect(existsSync(changed.diffPath)).toBe(false);

  const resized = await compareScreen(device, path, { preset: "iPhone15", tolerance: 1 });
  expect(resized).toMatchObject({ state: "differs", summary: "The screen is 390x844, and the stored image 400x300." });
  expect(page.viewportSize()).toEqual({ width: 400, height: 300 });
});

test("bad input is named", async () => {
  const { device } = await show("<p>Hi</p>");
  const path = join(folder, "bad.png");
  for (const content of ["not an image", Buffer.from(await captureScreen(device)).subarray(0, 60)]) {
    writeFileSync(path, content);
    await expect(compareScreen(device, path)).rejects.toThrow("bad.png can't be read as a PNG");
  }
  await expect(compareScreen(device, path, { tolerance: 5 })).rejects.toThrow("from 0 to 1");
  await expect(captureScreen(device, { preset: "Nokia" })).rejects.toThrow("iPhone15Pro");
  await expect(captureScreen((await open("")).device)).rejects.toThrow("jsdom device can't take screenshots");
});

const IMAGE = PNG.sync.write(new PNG({ width: 1, height: 1 }));

test("vision sends the image, the key and the model that it is given", async () => {
  api.answer = `Here you are:\n\`\`\`json\n${verdicts(true, false)}\n\`\`\``;
  vi.stubEnv("BUTTONHEIST_VISION_MODEL", "from-variable");
  expect(await judgeScreen(IMAGE, ["A", "B"], { model: "from-option" })).toEqual({
    passed: false,
    model: "from-option",
    results: [
      { expectation: "A", passed: true, reasoning: "Reason 1" },
      { expectation: "B", passed: false, reasoning: "Reason 2" },
    ],
  });
  await judgeScreen(IMAGE, ["A", "B"]);
  expect(api.requests.map(({ body }) => body.model)).toEqual(["from-option", "from-variable"]);
  const [{ headers, body }] = api.requests;
  expect(headers["x-api-key"] ?? headers.authorization).toContain(KEY);
  expect(body.messages[0].content).toMatchObject([
    { source: { data: IMAGE.toString("base64") } },
    { text: expect.stringContaining("1. A\n2. B") },
  ]);
});

test.each([
  [{ answer: verdicts() }, "no verdict on expectation 1"],
  [{ answer: verdicts(true) }, "no verdict on expectation 2"],
  [{ answer: verdicts(true, true).replace('"index":2', '"index":1') }, "more than one verdict"],
  [{ answer: verdicts(true, true, true) }, "wasn't asked"],
  [{ answer: verdicts(true, true).replace("true", '"false"') }, "isn't a list of verdicts"],
  [{ answer: "All good!" }, "holds no JSON"],
  [{ answer: verdicts(true, true), stop: "max_tokens" }, "max_tokens"],
  [{ status: 401 }, /API call failed.*401.*bad key <key>/],
])("%j is no pass", async (reply, message) => {
  Object.assign(api, reply);
  await expect(judgeScreen(IMAGE, ["A", "B"])).rejects.toThrow(message);
});

test("nothing is sent without a key, or without expectations", async () => {
  for (const none of [[], [" "], "A"]) await expect(judgeScreen(IMAGE, none)).rejects.toThrow("array of 1 to 50");
  vi.stubEnv("ANTHROPIC_API_KEY", "");
  await expect(judgeScreen(IMAGE, ["A"])).rejects.toThrow("Set ANTHROPIC_API_KEY");
  expect(api.requests).toEqual([]);
});

test.each([
  ["tall", 200, 9000, (data) => data.fill(200)],
  ["detailed", 1200, 1000, (data) => randomFillSync(data)],
])("a %s screenshot is scaled down to what the API takes", async (_, width, height, paint) => {
  const image = new PNG({ width, height });
  paint(image.data);
  await judgeScreen(PNG.sync.write(image, { filterType: 0, deflateLevel: 1 }), ["A"]);
  const { data } = api.requests[0].body.messages[0].content[0].source;
  const sent = decode(Buffer.from(data, "base64"));
  expect(data.length).toBeLessThanOrEqual(5_000_000);
  expect(sent.height).toBeLessThanOrEqual(1568);
  expect(sent.width / sent.height).toBeCloseTo(width / height, 2);
  expect(sent.data.some((byte) => byte > 150)).toBe(true);
});

test.each([
  [400, false],
  [404, false],
  [413, false],
  [401, true],
])("status %i blames the key: %s", async (status, blamed) => {
  api.status = status;
  const { next } = await judgeScreen(IMAGE, ["A"]).catch((error) => error);
  expect(/key/i.test(next)).toBe(blamed);
});
