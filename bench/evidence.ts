// Refine on every kit flow, and the doctor on generated changes and on a large page.
// `npx tsx bench/evidence.ts [refine [flows] | doctor [seed] | speed]`
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { doctor, parseHeist, refine } from "../src/api/index.ts";
import { tryHeist } from "../src/run/run.ts";
import { launchBrowser } from "../src/devices/browser.ts";
import { writeReceipt } from "../src/receipts/write.ts";
import { breakages, brokenPage, onPage, withoutExpectations } from "../test/evidence/breakages.ts";
import { flows, kitFlows, serveApps, type Trial, tryFlow } from "../test/evidence/changes.ts";

const RUNS = 10;
const [only, option] = process.argv.slice(2);
const site = await serveApps();
const browser = await launchBrowser();
const run = (path: string, source: string) =>
  onPage(browser, `${site.url}/${path}`, (device) => tryHeist(parseHeist(source), { device }));

async function refining(): Promise<void> {
  for (const { id, page, source } of kitFlows.filter((flow) => flow.id.match(option ?? ""))) {
    const bare = withoutExpectations(parseHeist(source));
    const refined = await onPage(browser, `${site.url}/${page}`, (device) => refine(bare, { device }));
    let [passed, caught] = [0, 0];
    for (let turn = 0; turn < RUNS; turn++) if ((await run(page, refined.source)).status === "passed") passed++;
    for (const breakage of breakages[id]) {
      site.routes["/broken"] = await brokenPage(page, breakage);
      if ((await run("broken", refined.source)).failure?.kind === "expectationUnmet") caught++;
      else console.log(`  missed: ${breakage.join(" → ")}`);
    }
    console.log(`${id.padEnd(32)} passed ${passed}/${RUNS}, caught ${caught}/${breakages[id].length}`);
  }
}

async function repairing(): Promise<void> {
  const trials: Trial[] = [];
  for (const [index, flow] of flows.entries())
    trials.push(...(await tryFlow(browser, site.url, flow, 100 * Number(option ?? 2) + index)));
  const counts = {};
  for (const { kind, verdict, about } of trials) {
    (counts[kind] ??= { right: 0, wrong: 0, refused: 0 })[verdict]++;
    if (verdict !== (kind === "removed" ? "refused" : "right")) console.log(`${verdict}: ${about}`);
  }
  console.table(counts);
}

async function timing(): Promise<void> {
  const rows = Array.from(
    { length: 5000 },
    (_, row) => `<li><h3>Item ${row}</h3><p>In stock</p><button>Buy</button></li>`,
  );
  const source = `activate(within(container(role("listitem"), having(label("Item 12"))), label("Buy"))).expect(exists(label("Item 1")), { timeout: 3000 })`;
  const folder = await mkdtemp(join(tmpdir(), "doctor-"));
  for (const name of ["Buy", "Buy now"]) {
    site.routes["/large"] = `<!doctype html><ul>${rows.join("").replaceAll("Buy", name)}</ul>`;
    await writeReceipt(folder, await run("large", source));
  }
  const [start, cpu] = [performance.now(), process.cpuUsage()];
  const { suggestions } = await doctor(folder, folder);
  const took = `${Math.round(performance.now() - start)} ms (${Math.round(process.cpuUsage(cpu).user / 1000)} ms of CPU)`;
  console.log(`20,000 elements, from gzipped files, first call: ${took}: ${suggestions[0]?.to}`);
  await rm(folder, { recursive: true });
}

for (const [name, measure] of Object.entries({ refine: refining, doctor: repairing, speed: timing })) {
  if (!only || only === name) await measure();
}
await browser.close();
await site.close();
