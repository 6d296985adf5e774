// What a verified step costs this process on a screen of 1,000 elements. The stand-in servers run
// in another process, and the figure is CPU time, so neither their work nor any waiting counts.
import { fork } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { activate, connect, label, runHeist, updated, value } from "button-heist";
import { App, button, text } from "../test/apple/stand-in/app.ts";
import { controlKit } from "../test/apple/stand-in/controlkit.ts";
import { insideJob, TOKEN } from "../test/apple/stand-in/insidejob.ts";
import { uiTesting } from "../test/apple/stand-in/uitesting.ts";
import { median, ms, ratio, table } from "./support/measure.ts";

const ELEMENTS = 1000;
const TARGET_MS = 5;
const [WARM_UP, STEPS] = [30, 40];
const servers = { TheInsideJob: insideJob, ControlKit: controlKit, UITestingBridge: uiTesting };

function counter(size: number): App {
  let count = 0;
  const rows = Array.from({ length: size - 3 }, (_, index) => text(`Row ${index}`));
  return new App(() => [button("Add", () => count++), text("Count", { value: String(count) }), ...rows]);
}

async function cpuPerStep(name: string, size: number): Promise<number> {
  const child = fork(fileURLToPath(import.meta.url), [name, String(size)]);
  try {
    const [address] = await once(child, "message");
    const device = await connect(`${address}?quiet=0`, { token: TOKEN });
    const costs: number[] = [];
    const onStep = () => {
      const before = process.cpuUsage();
      return () => {
        const { user, system } = process.cpuUsage(before);
        costs.push((user + system) / 1000);
      };
    };
    const steps = Array.from({ length: WARM_UP + STEPS }, (_, index) =>
      activate(label("Add")).expect(updated(label("Count"), value(String(index + 1)))),
    );
    await runHeist(steps, { device, onStep, timeout: 300_000 });
    await device.close();
    return median(costs.slice(WARM_UP));
  } finally {
    child.kill();
  }
}

const [served, size] = process.argv.slice(2);
if (served) process.send?.((await servers[served](counter(Number(size)))).address);
else {
  const rows: string[][] = [];
  for (const name of Object.keys(servers)) {
    const [small, large] = [await cpuPerStep(name, 50), await cpuPerStep(name, ELEMENTS)];
    rows.push([name, ms(small), ms(large), ratio(large, TARGET_MS)]);
  }
  const head = ["Server", "50 elements", "1,000 elements", `of the ${TARGET_MS} ms target`];
  table("CPU ms for each verified step, with sockets and JSON", head, rows);
}
