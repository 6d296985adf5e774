import { describe } from "vitest";
import { hasFirefox, hasWebKit, launchFirefox, launchWebKit } from "../support/other-browsers.ts";
import { useDriver } from "../support/rigs.ts";
import { play } from "../act/scene.ts";
import { scenes } from "../act/scenes.ts";

describe.skipIf(!hasFirefox)("in Firefox", () => play(scenes, useDriver(launchFirefox), ["layout", "noDriver"]));
describe.skipIf(!hasWebKit)("in WebKit", () => play(scenes, useDriver(launchWebKit), ["layout", "noDriver"]));
