import { describe } from "vitest";
import { useBrowser } from "../support/browser.ts";
import { attached, dialled } from "../support/rigs.ts";
import { play } from "./scene.ts";
import { scenes } from "./scenes.ts";

// Real input meets the whole browser's own behaviour. Emulated input doesn't, so the faster headless shell serves.
const whole = useBrowser({ full: true });
const shell = useBrowser();

describe("with Playwright", () =>
  play(scenes, async (app) => attached(await whole.newPage(), app), ["layout", "driver"]));
describe("over the socket", () =>
  play(scenes, async (app) => dialled(await shell.newPage(), app), ["layout", "noDriver"]));
