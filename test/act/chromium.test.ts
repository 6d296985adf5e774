import { describe } from "vitest";
import { useBrowser } from "../support/browser.ts";
import { attached, dialled } from "../support/rigs.ts";
import { play } from "./scene.ts";
import { scenes } from "./scenes.ts";

const { newPage } = useBrowser({ full: true });

describe("with Playwright", () => play(scenes, async (app) => attached(await newPage(), app), ["layout", "driver"]));
describe("over the socket", () => play(scenes, async (app) => dialled(await newPage(), app), ["layout", "noDriver"]));
