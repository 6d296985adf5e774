import { describe, onTestFinished } from "vitest";
import { useBrowser } from "../support/browser.ts";
import { attached, dialled } from "../support/rigs.ts";
import { play } from "./scene.ts";
import { scenes } from "./scenes.ts";

// Real input meets the whole browser's own behaviour. Emulated input doesn't, so the faster headless shell serves.
const whole = useBrowser({ full: true });
const shell = useBrowser();

/** A new tab costs the whole browser more than a scene does, so the scenes share one. */
async function clearedPage() {
  const page = await whole.sharedPage();
  onTestFinished(async () => {
    await page.goto("about:blank");
    // The next scene must not begin with the pointer over one of its elements.
    await page.mouse.move(-1, -1);
  });
  return page;
}

describe("with Playwright", () =>
  play(scenes, async (app) => attached(await clearedPage(), app), ["layout", "driver"]));
describe("over the socket", () =>
  play(scenes, async (app) => dialled(await shell.sharedPage(), app), ["layout", "noDriver"]));
