import { expect, test } from "vitest";
import { formatReceipt } from "../../src/api/index.ts";
import { html, run, type Rig } from "../support/rigs.ts";

export type Feature = "layout" | "driver" | "noDriver";

/** A page, steps on it, and how they must end. The page's `say(text)` adds a paragraph. */
export interface Scene {
  name: string;
  page: string;
  steps: string;
  /** A failure kind. A failing scene must not have made its page say "Wrong". */
  want?: string;
  /** Part of the receipt. */
  tells?: string;
  needs?: Feature[];
}

export const PRELUDE = `<div id="out" style="position:fixed;right:0;top:0;pointer-events:none"></div><script>
  window.$ = (id) => document.getElementById(id);
  window.say = (text) => void $("out").append(Object.assign(document.createElement("p"), { textContent: text }));
</script>`;

/** The expectation that the page said these things. */
export const says = (...texts: string[]) =>
  `.expect(${texts.map((text) => `appeared(label(exactly(${JSON.stringify(text)})))`).join(", ")})`;

/** An expectation for a step that must fail at its deadline. */
export const briefly = `.expect(appeared(label("Wrong")), { timeout: 1200 })`;

export const unchecked = `.withoutExpectation("a later step proves it")`;

export function play(scenes: Scene[], rig: Rig, features: Feature[]) {
  test.each(
    scenes
      .filter(({ needs = [] }) => needs.every((need) => features.includes(need)))
      .map((scene) => [scene.name, scene]),
  )("%s", async (_, { page, steps, want, tells }) => {
    const { device } = await rig(html(PRELUDE + page));
    const receipt = await run(device, steps, want);
    if (tells) expect(formatReceipt(receipt)).toContain(tells);
    await run(device, `when(exists(label("Wrong")), [fail("the page got input that it should not have")]);`);
  });
}
