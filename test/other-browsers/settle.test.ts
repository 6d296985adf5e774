import { describe, expect, test } from "vitest";
import { appeared, formatReceipt, label, runHeist } from "../../src/api/index.ts";
import { hasFirefox, hasWebKit, launchFirefox, launchWebKit } from "../support/other-browsers.ts";
import { useDriver } from "../support/rigs.ts";
import { expectCaught, expectIgnored, go, ticking } from "../settle/heists.ts";
import {
  browserBackground,
  browserWork,
  commonBackground,
  commonWork,
  type Kind,
  pageOf,
  routes,
} from "../settle/kinds.ts";

// Timers and requests are alike everywhere; the order of tasks, events and frames is not.
const ordered = Object.entries(commonWork).filter(([name]) => /tasks|messages|event|hash|back/.test(name));
const work: [string, Kind][] = [
  ...ordered,
  ...Object.entries(browserWork),
  ["a navigation", { go: `location.href = "/next"` }],
];
const background = { "a poll": commonBackground["a poll"], ...browserBackground };

// WebKitGTK lacks the first two, and under Xvfb it crashes on a view transition, agent or not.
const notInWebKit = ["an idle callback", "a posted task", "a view transition"];

for (const [name, present, launch] of [
  ["Firefox", hasFirefox, launchFirefox],
  ["WebKit", hasWebKit, launchWebKit],
] as const) {
  describe.skipIf(!present)(name, () => {
    const rig = useDriver(launch);
    const open = async (kind: Kind) => (await rig({ page: "", routes: { ...routes, "/": pageOf(kind) } })).device;

    test.for(work.filter(([kind]) => name !== "WebKit" || !notInWebKit.includes(kind)))(
      "a wrong thing is caught after %s",
      async ([, kind]) => expectCaught(await open(kind)),
    );
    // These two are races, which a single try would nearly always win.
    test("a navigation is seen every time", async () => {
      const { device } = await rig({
        page: "",
        routes: {
          ...routes,
          "/": pageOf({ go: `location.href = "/done"` }),
          "/done": pageOf({ go: `location.href = "/"` }),
        },
      });
      for (let turn = 0; turn < 10; turn++) {
        const { steps } = await runHeist([go, go], { device });
        expect(steps.map((step) => step.screen !== undefined)).toEqual([true, true]);
      }
    });
    test("a slow next page is waited for, whenever the browser closes the socket", async () => {
      const late = (body: string) => (_, response) => setTimeout(() => response.end(body), 1200);
      const { device, site } = await rig({
        page: "",
        routes: { "/": pageOf({ go: `location.href = "/done"` }), "/done": "<h1>Done</h1>" },
      });
      site.routes["/agent.js"] = late(site.routes["/agent.js"]);
      await runHeist(go.expect(appeared(label("Done"))), { device });
    });
    test("a click is the step's, whenever a stream's chunk comes", async () => {
      const load = browserBackground["a fetched stream"].replace("/events", "/flood");
      const device = await open({ load, go: `await sleep(5); say("Done")` });
      for (let turn = 0; turn < 40; turn++) {
        const receipt = await runHeist(go.expect(appeared(label("Done"))), { device });
        const text = formatReceipt(receipt);
        expect(text).toMatch(/\+ "Done"[^]*\+ "Started"/);
        // A receipt lists its outcome whatever caused it, so only the history says whose it was.
        const done = receipt.history.events.findLast(({ put }) => put?.some((node) => node.label === "Done"));
        expect(done).not.toHaveProperty("cause");
        expect(text).not.toContain("Tick");
      }
    });
    test.for(Object.entries(background))("%s is background", async ([, load]) =>
      expectIgnored(await open(ticking(load))),
    );
  });
}
