import { describe, expect, test } from "vitest";
import { checkBudget, formatReceipt, parseHeist } from "../../src/api/index.ts";
import { tryHeist } from "../../src/run/run.ts";
import { frameStats } from "../../src/runtime/frame-stats.ts";
import { replay } from "../../src/runtime/replay.ts";
import { open } from "../runtime/page.ts";
import { useBrowser } from "../support/browser.ts";
import { attached, dialled, html } from "../support/rigs.ts";

const { newPage } = useBrowser();

const APP = `<p id=out role=status></p><button id=slow>Slow</button><script>
  const block = () => { for (const end = performance.now() + 120; performance.now() < end; ); };
  slow.onclick = () => { block(); setTimeout(() => { block(); out.textContent = "Done" }, 100) };
</script>`;
const SLOW = parseHeist('activate(label("Slow")).expect(notification("Done"))');

test("frame figures follow from the gaps", () => {
  expect(frameStats([{ frames: [5, 21, 37, 87, 103], spanMs: 110, longTasks: [50] }])).toEqual({
    count: 5,
    fps: 40.8,
    dropped: 1,
    droppedRatio: 0.25,
    longTasks: [50],
  });
  expect(frameStats([{ frames: [], spanMs: 4 }])).toEqual({ count: 0, dropped: 0, droppedRatio: 0 });
  // A handler that blocks and then settles at once never sees a frame.
  expect(frameStats([{ frames: [], spanMs: 200 }])).toEqual({ count: 0, fps: 5, dropped: 1, droppedRatio: 1 });
});

describe.each([attached, dialled])("through %o", (rig) => {
  test("blocking work shows, on request, and the measuring holds nothing open", async () => {
    const { device } = await rig(await newPage(), html(APP));
    const receipt = await tryHeist(SLOW, { device, measure: true });
    const [{ frames, pending, outcomeMs }] = receipt.steps;
    expect([receipt.status, pending]).toEqual(["passed", undefined]);
    expect(outcomeMs).toBeGreaterThan(100);
    expect(frames.dropped).toBeGreaterThanOrEqual(1);
    expect(frames.longTasks.filter((ms) => ms >= 115).length).toBeGreaterThanOrEqual(2);
    expect(replay(receipt.job, receipt.history)).toEqual(receipt);
    expect(formatReceipt(receipt)).not.toMatch(/fps|\d ms/);
    expect(checkBudget(receipt).map(({ limit }) => limit)).toContain("minFps");
    expect(checkBudget(receipt, { longTasks: 1, outcomeMs: 60_000 })).toMatchObject([
      { limit: "longTasks", allowed: 1 },
    ]);
  });
});

test("what wasn't measured meets no budget", async () => {
  const { device } = await attached(await newPage(), html(APP));
  const receipt = await tryHeist(SLOW, { device });
  expect(JSON.stringify(receipt)).not.toMatch(/"frames"|"timing"/);
  expect(() => checkBudget(receipt)).toThrow("{ measure: true }");
  for (const budget of [{}, { fps: 50 }, { outcomeMs: NaN }, 5])
    expect(() => checkBudget(receipt, budget)).toThrow("A budget has");
  expect((await tryHeist(SLOW, { device: (await open(APP)).device, measure: true })).failure?.kind).toBe("unsupported");
});
