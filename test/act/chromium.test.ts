import { describe, test } from "vitest";
import { useBrowser } from "../support/browser.ts";
import { attached, dialled, html, run } from "../support/rigs.ts";
import { play } from "./scene.ts";
import { scenes } from "./scenes.ts";

const { newPage } = useBrowser({ full: true });

describe("with Playwright", () => play(scenes, async (app) => attached(await newPage(), app), ["layout", "driver"]));
describe("over the socket", () => play(scenes, async (app) => dialled(await newPage(), app), ["layout", "noDriver"]));

test("with no real keys, a text under minlength is refused and not submitted", async () => {
  const { device } = await dialled(await newPage(), html(`<form><input aria-label="Code" minlength="5"></form>`));
  await run(device, `typeText("ab", { into: label("Code") }).expect(elementsChanged())`, "unsupported");
  await run(device, `typeText("cde", { into: label("Code") }).expect(exists(value("abcde")))`);
});
