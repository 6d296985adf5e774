import { Window } from "happy-dom";
import { JSDOM } from "jsdom";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { bundle, useBrowser } from "../support/browser.ts";
import { serve } from "../support/serve.ts";
import { play, scenes } from "./scenes.ts";

const emulated = Object.keys(scenes).filter((name) => !scenes[name].browser);

describe("Chromium", async () => {
  const { newPage } = useBrowser();
  const site = await serve();
  const script = await bundle("test/reader/scenes.ts", "reading");
  afterAll(() => site.close());

  async function open(html) {
    const page = await newPage();
    await page.goto(site.page(html));
    await page.addScriptTag({ content: script });
    return page;
  }

  /** A page whose `seen` is the outline, flushed only when the reader asks for it. */
  async function watched(html) {
    const page = await open(html);
    await page.evaluate(() => {
      const { state, flush, outline } = reading.probe(window);
      Object.defineProperty(window, "seen", {
        get() {
          if (state.signals > 0) flush();
          state.signals = 0;
          return outline();
        },
      });
    });
    return { page, sees: (...lines) => expect.poll(() => page.evaluate("seen"), { timeout: 20_000 }).toEqual(lines) };
  }

  test.each(Object.keys(scenes))("%s", async (name) => {
    const page = await open("<body>");
    await page.evaluate((each) => reading.play(window, reading.scenes[each]), name);
  });

  test("media queries and real hovering are seen", async () => {
    const { page, sees } = await watched(`<style>p { display: none } h1:hover + p { display: block }
      @media (width < 500px) { #narrow { display: block } } @media (prefers-color-scheme: dark) { #dark { display: block } }
      </style><p id=narrow>a</p><p id=dark>b</p><h1>Hi</h1><p>Tip</p>`);
    await page.setViewportSize({ width: 400, height: 400 });
    await sees('paragraph "a" #narrow', 'heading "Hi" level:1');
    await page.emulateMedia({ colorScheme: "dark" });
    const both = ['paragraph "a" #narrow', 'paragraph "b" #dark', 'heading "Hi" level:1'];
    await sees(...both);
    await page.hover("h1");
    await sees(...both, 'paragraph "Tip"');
    await page.mouse.move(390, 390);
    await sees(...both);
  });

  test("a sheet from another origin, which can't be read, still takes effect", async () => {
    const other = await serve({ "/far.css": ".on + p { display: none } h1::after { content: '!' }" });
    onTestFinished(() => other.close());
    const { page, sees } = await watched("<h1>Hi</h1><p>Text</p>");
    await page.evaluate(
      (href) => document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href })),
      `${other.url}/far.css`,
    );
    await sees('heading "Hi!" level:1', 'paragraph "Text"');
    await page.evaluate(() => document.querySelector("h1").classList.add("on"));
    await sees('heading "Hi!" level:1');
  });
});

describe("jsdom", () => {
  test.each(emulated)("%s", async (name) => {
    const { window } = new JSDOM("<!doctype html>", { url: "http://localhost/" });
    onTestFinished(() => window.close());
    await play(window, scenes[name]);
  });
});

describe("happy-dom", () => {
  test.each(emulated)("%s", async (name) => {
    const window = new Window({ url: "http://localhost/" });
    onTestFinished(() => window.happyDOM.close());
    await play(window, scenes[name]);
  });
});
