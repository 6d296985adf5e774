import { expect, test } from "vitest";
import { clock } from "../../src/clock/real.ts";
import { appNow } from "../../device-agent/core/time/app-clock.ts";
import { Skipper } from "../../device-agent/core/time/skipping.ts";
import { WorkSettler } from "../../device-agent/core/work/settler.ts";
import { WorkTracker } from "../../device-agent/core/work/tracker.ts";
import { WaitLog } from "../../device-agent/core/work/waits.ts";

// In a browser this takes a pause between measuring the animation and jumping, which a page can't bring about.
test("no jump passes an animation that has fallen due since it was measured", () => {
  const animation = { name: "animation", cause: { step: 1 }, onClock: true, isMilestone: true, due: appNow() - 1 };
  const jumps = [];
  const tracker = {
    step: 1,
    works: new Set([animation]),
    time: { nextDue: Infinity, jump: (ms) => jumps.push(ms) },
    skipConditions: new Set([() => true]),
    runs: { own: 0, all: 0 },
    contact: {},
    terms: { strictness: "outcome" },
    host: { report() {} },
    mayBePushed: () => false,
  };
  const skipper = new Skipper(tracker, new WaitLog());
  skipper.start({});
  expect(skipper.next(animation)).toBe("ask");
  skipper.start({ upToMs: 5000 });
  skipper.next(animation);
  expect(jumps.map(Math.ceil)).toEqual([expect.toBeOneOf([0, 1])]);
});

test("a wait for a reply ends even if its time runs out just as the wait begins", async () => {
  const tracker = new WorkTracker({ flush() {}, report() {} });
  const settler = new WorkSettler(tracker);
  const message = tracker.open("message", { answerBy: Infinity });
  tracker.onWait.add(() => {
    message.answerBy = clock.now();
    while (clock.now() <= message.answerBy);
  });
  await settler.settled({ strictness: "outcome", withinMs: 3_600_000 }, () => true);
  expect(settler.pending()).toEqual([]);
  settler.stop();
});
