import { describe, expect, test } from "vitest";
import { MAX_NODES } from "../../src/runtime/device.ts";
import { MAX_DEPTH } from "../../src/runtime/tree.ts";
import { play, scenes, shapes } from "./large.ts";

const names = Object.keys(scenes) as (keyof typeof scenes)[];
const MORE_THAN_A_CALL_TAKES = 200_000;

async function check(scene: keyof typeof scenes, nodes: object[]) {
  const { got, want, text, view } = await play(scene, nodes);
  expect(got).toBe(want);
  expect(text.length).toBeLessThan(10_000);
  expect(view.length).toBeLessThan(100_000);
}

describe("within the limits, a run has its verdict and a short receipt", () => {
  test.each(names)("when 1,000 rows %s", (scene) => check(scene, shapes.twins(1000)));
  test.each(["arrive", "are announced"] as const)("when 200,000 rows %s", { timeout: 300_000 }, (scene) =>
    check(scene, shapes.siblings(MORE_THAN_A_CALL_TAKES)),
  );
  test.each(names)("when the deepest rows %s", (scene) => check(scene, shapes.wrappers(MAX_DEPTH - 1)));
});

describe("past a limit", () => {
  test.each(names)(
    "a tree that is too deep gives a verdict or a receipt that names the limit, when its rows %s",
    async (scene) => {
      const { got, want, text } = await play(scene, shapes.wrappers(12_000));
      expect(got === want ? "verdict" : text).toMatch(new RegExp(`^verdict$|limit of ${MAX_DEPTH} levels`));
    },
  );

  test("an interface that is too large ends the run", async () => {
    const { got, text } = await play("arrive", shapes.twins(MAX_NODES));
    expect(got).toBe("connectionLost");
    expect(text).toContain(`limit of ${MAX_NODES} elements`);
  });
});
