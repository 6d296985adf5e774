// What Button Heist costs by being there: size, import time, idle CPU, memory, and the reducer itself.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { gzipSync } from "node:zlib";
import { activate, appeared, type Device, elementsChanged, exists, label, runHeist, waitFor } from "button-heist";
import { replay } from "../src/runtime/replay.ts";
import { serve } from "../test/support/serve.ts";
import { browser, driving, withPage } from "./support/chromium.ts";
import { median, medianTime, ms, table, time } from "./support/measure.ts";
import { pageOf, shapes } from "./support/pages.ts";

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");
const heap = (): number => (collect(), process.memoryUsage().heapUsed / 2 ** 20);
const site = await serve();
const rows: string[][] = [];

const agent = readFileSync(new URL(import.meta.resolve("button-heist/agent.js")));
rows.push(["agent.js, gzipped", `${(gzipSync(agent).length / 1000).toFixed(1)} KB`]);

const importing =
  'const start = performance.now(); await import("button-heist"); console.log(performance.now() - start)';
const imports = Array.from({ length: 11 }, () =>
  Number(
    execFileSync(process.execPath, ["--input-type=module", "-e", importing], {
      env: { ...process.env, NO_COLOR: "1", FORCE_COLOR: "0" },
    }),
  ),
);
rows.push(["Importing button-heist", `${ms(median(imports))} ms`]);

const step = (device: Device, n: number): Promise<unknown> =>
  runHeist(activate(label("Add")).expect(appeared(label(`Count ${n}`))), { device });

/** What the heap gives back when only the nodes are let go. */
function weigh({ mirror }: Device): number {
  const before = heap();
  for (const { id } of Array.from(mirror.all())) mirror.set(id, undefined);
  return before - heap();
}

for (const nodes of [20_000, 200_000]) {
  await withPage((page) =>
    driving(page, "socket", site.page(pageOf(shapes.list(nodes))), async (device) => {
      await runHeist(waitFor(exists(label("Add")), { timeout: 60_000 }), { device });
      const each = await medianTime(11, async (n) => void (await step(device, n)));
      const name = `A mirror of ${device.mirror.size} nodes: memory; a step`;
      rows.push([name, `${weigh(device).toFixed(1)} MB; ${ms(each)} ms`]);
    }),
  );
}

await withPage((page) =>
  driving(page, "attach", site.page(pageOf(shapes.list(2000))), async (device) => {
    const session = await page.context().newCDPSession(page);
    await session.send("Performance.enable");
    const metric = async (name: string): Promise<number> =>
      (await session.send("Performance.getMetrics")).metrics.find((entry) => entry.name === name)!.value;
    await step(device, 1);
    await sleep(1000);
    const before = await metric("ScriptDuration");
    await sleep(3000);
    rows.push([
      "Script time on an idle page, over 3 s",
      `${ms(((await metric("ScriptDuration")) - before) * 1000)} ms`,
    ]);

    const sizes = [];
    for (let n = 2; n <= 2500; n++) {
      await step(device, n);
      if (n % 1000 !== 500) continue;
      await session.send("HeapProfiler.collectGarbage");
      sizes.push([heap(), (await metric("JSHeapUsedSize")) / 2 ** 20]);
    }
    for (const [index, side] of ["Node", "Page"].entries()) {
      rows.push([
        `${side} heap after 500 / 1,500 / 2,500 steps`,
        `${sizes.map((pair) => pair[index].toFixed(1)).join(" / ")} MB`,
      ]);
    }
  }),
);

for (const steps of [100, 5000]) {
  const loop = activate(label("Add"))
    .expect(elementsChanged())
    .until(exists(label(`Count ${steps}`)), { timeout: 60_000 });
  const { job, history } = await withPage((page) =>
    driving(page, "socket", site.page(pageOf(shapes.list(200))), (device) => runHeist(loop, { device })),
  );
  const times = [];
  for (let run = 0; run < 9; run++) times.push(await time(() => replay(job, history)));
  rows.push([`The reducer and mirror, per step of a run of ${steps}`, `${(median(times) / steps).toFixed(3)} ms`]);
}

table("Footprint", ["Measure", "Value"], rows);
await Promise.all([browser.close(), site.close()]);
