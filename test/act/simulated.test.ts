import { Window } from "happy-dom";
import { JSDOM } from "jsdom";
import { describe, onTestFinished } from "vitest";
import { attach } from "../../src/api/dom.ts";
import { play } from "./scene.ts";
import { scenes } from "./scenes.ts";

async function rig(window) {
  const device = await attach(window);
  onTestFinished(() => device.close().then(() => (window.happyDOM ?? window).close()));
  return { device };
}

describe("in jsdom", () =>
  play(scenes, ({ routes }) => rig(new JSDOM(routes["/"], { runScripts: "dangerously" }).window), ["noDriver"]));

describe("in happy-dom", () =>
  play(
    scenes,
    ({ routes }) => {
      const settings = { enableJavaScriptEvaluation: true, suppressInsecureJavaScriptEnvironmentWarning: true };
      const window = new Window({ settings });
      window.document.write(routes["/"]);
      return rig(window);
    },
    ["noDriver"],
  ));
