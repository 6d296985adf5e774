// Flakes and wrong passes on a busy machine: `npm run bench -- soak`, or `npx tsx bench/soak.ts [RUNS] [KIT_RUNS]`.
// A run is a flake if it fails, or if its receipt isn't the same text as the first of its kind.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import {
  activate,
  appeared,
  type Device,
  disappeared,
  formatReceipt,
  HeistError,
  label,
  parseHeist,
  type Receipt,
  runHeist,
  typeText,
} from "button-heist";
import { attach } from "button-heist/dom";
import { build } from "esbuild";
import { JSDOM } from "jsdom";
import { addItem, shop } from "../examples/shop/heist.ts";
import { buildKits, casesOf } from "../test/support/kits.ts";
import { serve } from "../test/support/serve.ts";
import { browser, driving, withPage } from "./support/chromium.ts";
import { table } from "./support/measure.ts";

const [runs = 1000, kitRuns = 20] = process.argv.slice(2).map(Number);
if (![runs, kitRuns].every((count) => Number.isInteger(count) && count >= 0)) throw new Error("Give whole numbers.");

type Heist = Parameters<typeof runHeist>[0];
type Way = "jsdom" | "attach" | "socket";
const ways: Way[] = ["jsdom", "attach", "socket"];
const browserWays = ["attach", "socket"] as const;

const heists: Record<string, Heist> = {
  "checks out": shop,
  "removes an item": [addItem("Milk"), activate(label("Remove Milk")).expect(disappeared(label("1 × Milk")))],
  searches: typeText("caviar", { into: label("Search Items") }).expect(appeared(label("Nothing matches your search."))),
};

/** The heist that must notice, and the edit to the shop's source. */
const breaks: Record<string, [heist: string, from: string, to: string]> = {
  ...Object.fromEntries(
    ["Milk", "Eggs", "Bread"].map((name) => [
      `${name} isn't added`,
      ["checks out", "setCart([...cart, product]);", `if (product.name !== "${name}") $&`],
    ]),
  ),
  "adding is rolled back": [
    "checks out",
    "setCart([...cart, product]);",
    `$& if (product.name === "Bread") setTimeout(() => setCart(cart), 100);`,
  ],
  "paying never ends": ["checks out", 'setStage("paid");', ""],
  "removing does nothing": ["removes an item", "each !== product", "each"],
  "search finds everything": ["searches", "search.trim().toLowerCase()", '""'],
};

const site = await serve({}, { folder: await buildKits() });

/** The shop with an edit, as a page whose `restart()` mounts it afresh. */
async function shopPage(from = "", to = ""): Promise<{ html: string; url: string }> {
  const path = fileURLToPath(new URL("../examples/shop/shop.tsx", import.meta.url));
  const source = readFileSync(path, "utf8");
  if (!source.includes(from)) throw new Error(`The shop's source no longer has ${from}`);
  const contents = `${source.replace(from, to)}
    import { createRoot } from "react-dom/client"; import { flushSync } from "react-dom";
    const root = createRoot(document.querySelector("#root")); let key = 0;
    (window.restart = () => flushSync(() => root.render(<Shop key={++key} />)))();`;
  const { outputFiles } = await build({
    stdin: { contents, loader: "tsx", resolveDir: dirname(path) },
    bundle: true,
    minify: true,
    write: false,
    jsx: "automatic",
    define: { "process.env.NODE_ENV": '"production"' },
  });
  const html = `<!doctype html><title>Corner Shop</title><div id="root"></div><script>${outputFiles[0].text}</script>`;
  return { html, url: site.page(html) };
}

type Use = (device: Device, restart: () => unknown) => Promise<void>;

async function withShop(way: Way, { html, url }: { html: string; url: string }, use: Use): Promise<void> {
  if (way !== "jsdom") {
    return withPage(
      (page) => driving(page, way, url, (device) => use(device, () => page.evaluate("restart()"))),
      false,
    );
  }
  const { window } = new JSDOM(html, { url, runScripts: "dangerously", pretendToBeVisual: true });
  await use(await attach(window), () => window.eval("restart()")).finally(() => window.close());
}

function attempt(heist: Heist, device: Device): Promise<Receipt> {
  return runHeist(heist, { device }).catch((error: unknown) => {
    if (error instanceof HeistError) return error.receipt;
    throw error;
  });
}

const tallies = new Map<string, { runs: number; wrong: number }>();
const firsts = new Map<string, string>();

function count(group: string, right: boolean, evidence: string): void {
  const tally = tallies.get(group) ?? { runs: 0, wrong: 0 };
  tallies.set(group, tally);
  tally.runs++;
  if (right) return;
  process.exitCode = 1;
  if (tally.wrong++ < 3) console.log(`\n${group}: ${evidence}`);
}

/** Runs jobs three at a time, since most of a run is waiting. */
async function part(name: string, jobs: (() => Promise<void>)[]): Promise<void> {
  const [started, queue] = [performance.now(), jobs.values()];
  const lane = async (): Promise<void> => {
    for (const job of queue) await job();
  };
  await Promise.all([lane(), lane(), lane()]);
  console.log(`${name}: ${Math.round((performance.now() - started) / 1000)} s`);
}

// It ends with its input, so it can't outlive this process.
const BURN = `for (let n = ${availableParallelism()}; n--; ) new (require("node:worker_threads").Worker)("for (;;);", { eval: true });
  process.stdin.resume().on("close", () => process.kill(process.pid, "SIGKILL"));`;
const burner = spawn(process.execPath, ["-e", BURN], { stdio: ["pipe", "inherit", "inherit"] });

const intact = await shopPage();
const names = Object.keys(heists);
await part(
  "Shop",
  ways.map(
    (way, lane) => () =>
      withShop(way, intact, async (device, restart) => {
        for (let run = lane; run < runs; run += ways.length) {
          const name = names[Math.floor(run / ways.length) % names.length];
          await restart();
          const receipt = await attempt(heists[name], device);
          const [text, kind] = [formatReceipt(receipt), `${name}, ${way}`];
          const first = firsts.get(kind) ?? text;
          firsts.set(kind, first);
          count(`Shop, ${way}`, receipt.status === "passed" && text === first, `${name}\n${text}\nAt first:\n${first}`);
        }
      }),
  ),
);

await part(
  "Broken shop",
  Object.entries(breaks).flatMap(([name, [heist, from, to]]) =>
    ways.map(
      (way) => async () =>
        withShop(way, await shopPage(from, to), async (device) => {
          const receipt = await attempt(heists[heist], device);
          const right = receipt.failure?.kind === "expectationUnmet";
          count(`Broken shop, ${way}`, right, `${name}\n${formatReceipt(receipt)}`);
        }),
    ),
  ),
);

// Kits may draw in another order from run to run, so only the verdict counts.
await part(
  "Kits",
  Array.from({ length: kitRuns }, (_, run) => browserWays[run % 2]).flatMap((way) =>
    casesOf("kits").map(({ id, page: file, source, want }) => async () => {
      const url = `${site.url}/${file}`;
      const receipt = await withPage(
        (page) => driving(page, way, url, (device) => attempt(parseHeist(source), device)),
        false,
      );
      count(`Kits, ${way}`, (receipt.failure?.kind ?? receipt.status) === want, `${id}\n${formatReceipt(receipt)}`);
    }),
  ),
);

burner.stdin.end();
table(
  "Runs while another process keeps every core busy",
  ["Group", "Runs", "Flakes or wrong verdicts"],
  [...tallies]
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([group, tally]) => [group, `${tally.runs}`, `${tally.wrong}`]),
);
await Promise.all([browser.close(), site.close()]);
