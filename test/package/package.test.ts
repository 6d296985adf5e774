// The package as a stranger gets it: installed in an empty project, with only the peers that each use needs.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import which from "which";
import { root } from "../support/browser.ts";
import { serve, type Site } from "../support/serve.ts";
import { install, locked, scratch, shell, typeCheck } from "./install.ts";

const PAGE = `<button onclick="this.after('Saved')">Save</button>`;
const STEP = `activate(label("Save")).expect(appeared(label("Saved")))`;
const LANGUAGE = `import { activate, appeared, label } from "button-heist";`;
const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

/** The oldest release that a peer's range allows. The install from git takes the versions that we develop with. */
function oldest(name: string) {
  const floor = manifest.peerDependencies[name]?.slice(">=".length).split(".");
  return floor ? `${name}@${[...floor, 0, 0].slice(0, 3).join(".")}` : locked(name);
}

let tarball: string;
let site: Site;
/** The folders of each Node to run on: this one, and the current release where micromamba can get it. */
let nodes: Promise<string[]>;

async function currentNode() {
  if (!which.sync("micromamba", { nothrow: true })) return [];
  const prefix = join(scratch, "node");
  await shell(scratch).run(
    "micromamba",
    "create",
    "-qy",
    "-p",
    prefix,
    "--override-channels",
    "-c",
    "conda-forge",
    "nodejs",
  );
  return [join(prefix, "bin")];
}

async function onEachNode(cwd: string, use: (project: ReturnType<typeof shell>) => Promise<unknown>) {
  for (const folder of await nodes) await use(shell(cwd, folder));
}

beforeAll(async () => {
  nodes = currentNode().then((current) => [dirname(process.execPath), ...current]);
  site = await serve({ "/": PAGE });
  await shell(root).run("npm", "pack", "--pack-destination", scratch);
  tarball = join(scratch, `${manifest.name}-${manifest.version}.tgz`);
});

afterAll(async () => {
  await site?.close();
  rmSync(scratch, { recursive: true, force: true });
});

const projects = {
  vitest: {
    peers: ["vitest", "jsdom"],
    files: () => ({
      "vitest.config.js": `export default { test: { include: ["*.test.ts"], environment: "jsdom", testTimeout: 60000, reporters: ["default", "button-heist/vitest/reporter"] } };`,
      "save.test.ts": `${LANGUAGE}
        import { expect, test } from "button-heist/vitest";
        test("saves", async ({ runHeist }) => {
          document.body.innerHTML = ${JSON.stringify(PAGE)};
          expect(await runHeist(${STEP})).toHaveAppeared(label("Saved"));
        });`,
    }),
    async use({ cwd, run }) {
      rmSync(join(cwd, "buttonheist-report"), { recursive: true, force: true });
      expect(await run("vitest", "run")).toContain("1 passed");
      expect(readFileSync(join(cwd, "buttonheist-report/index.html"), "utf8")).toContain("Saved");
    },
  },
  playwright: {
    peers: ["@playwright/test"],
    files: () => ({
      "playwright.config.mts": `import { findBrowser } from "button-heist/playwright";
        export default { timeout: 120000, reporter: [["list"], ["button-heist/playwright/reporter"]], use: { launchOptions: { executablePath: await findBrowser() } } };`,
      "save.spec.ts": `${LANGUAGE}
        import { expect, test } from "button-heist/playwright";
        test("saves", async ({ page, runHeist }) => {
          await page.goto("${site.url}");
          expect(await runHeist(${STEP})).toHaveAppeared(label("Saved"));
        });`,
    }),
    async use({ cwd, run }) {
      rmSync(join(cwd, "buttonheist-report"), { recursive: true, force: true });
      expect(await run("playwright", "test", "save.spec.ts")).toContain("1 passed");
      expect(readFileSync(join(cwd, "buttonheist-report/index.html"), "utf8")).toContain("Saved");
    },
  },
  commands: {
    peers: ["playwright-core"],
    files: () => ({}),
    async use({ cwd, env, run }) {
      expect(await run("buttonheist", "perform", STEP, "--url", site.url)).toContain('"status":"ok"');
      const client = new Client({ name: "test", version: "1" });
      const args = ["--no", "--", "buttonheist-mcp", "--url", site.url];
      await client.connect(new StdioClientTransport({ command: "npx", args, cwd, env }));
      const result = await client
        .callTool({ name: "perform", arguments: { step: STEP } })
        .finally(() => client.close());
      expect(result.content).toMatchObject([{ text: expect.stringContaining(`✓ ${STEP}`) }]);
    },
  },
};

describe.concurrent("the package", () => {
  test("installs from a git URL, and runs in both runners, by CLI and by MCP", async () => {
    const all = Object.values(projects);
    const packages = [
      `git+${pathToFileURL(root).href.replace(/\/$/, "")}`,
      ...all.flatMap(({ peers }) => peers.map(locked)),
    ];
    const files = Object.assign({}, ...all.map((each) => each.files()));
    const cwd = await install("module", packages, files);
    for (const { use } of all) await use(shell(cwd));
  });

  test("runs in vitest", async () => {
    const { peers, files, use } = projects.vitest;
    const cwd = await install("module", [tarball, ...[...peers, "@types/node"].map(oldest)], {
      ...files(),
      "config.ts": `import "button-heist/vitest/reporter"; import plugin from "button-heist/vite"; plugin();`,
    });
    await onEachNode(cwd, use);
    await typeCheck(cwd, ["save.test.ts", "config.ts"], { target: "esnext", types: ["node"] });
  });

  test("runs in vitest 5", async ({ skip }) => {
    const [, current] = await nodes;
    skip(!current, "vitest 5 needs a newer Node, which micromamba gets");
    const { files, use } = projects.vitest;
    const cwd = await install("module", [tarball, "vitest@5.1.2", locked("jsdom")], files());
    await use(shell(cwd, current));
    mkdirSync(join(cwd, "__receipts__/save.test.ts"), { recursive: true });
    for (const name of ["saves", "gone"])
      writeFileSync(join(cwd, `__receipts__/save.test.ts/${name}.txt`), "# a\n\n✓ b");
    await shell(cwd, current).run("vitest", "run", "--update", "--testNamePattern=nothing");
    expect(readdirSync(join(cwd, "__receipts__/save.test.ts"))).toEqual(["saves.txt"]);
    await typeCheck(cwd, ["save.test.ts"], { target: "esnext", types: [], skipLibCheck: true });
  });

  test("runs in Playwright, in a CommonJS project", async () => {
    const { peers, files, use } = projects.playwright;
    const cwd = await install("commonjs", [tarball, ...[...peers, "@types/node"].map(oldest)], {
      ...files(),
      "config.ts": `import "button-heist/playwright/reporter";`,
    });
    await onEachNode(cwd, use);
    await typeCheck(cwd, ["save.spec.ts", "config.ts", "playwright.config.mts"], { types: ["node"] });
  });

  test("adds its agent to a Vite dev server", async () => {
    const cwd = await install("module", [tarball, oldest("vite")], {
      "index.html": PAGE,
      "serve.js": `import plugin from "button-heist/vite"; import { createServer } from "vite";
        const server = await (await createServer({ plugins: [plugin()], server: { host: "127.0.0.1", port: 0 } })).listen();
        console.log(await (await fetch(server.resolvedUrls.local[0])).text());
        await server.close();`,
    });
    expect(await shell(cwd).run("node", "serve.js")).toMatch(/<script[^>]*button-?heist/i);
  });

  test("runs by CLI and by MCP", async () => {
    const cwd = await install("module", [tarball, ...projects.commands.peers.map(oldest)], {});
    await onEachNode(cwd, projects.commands.use);
  });

  test("loads with no peer, from CommonJS too, and names each peer that is missing", async () => {
    const cwd = await install("commonjs", [tarball], {
      "print.js": `const { parseHeist, printHeist } = require("button-heist"); require("button-heist/dom");
        console.log(printHeist(parseHeist(${JSON.stringify(STEP)})));`,
      "types.ts": `export * as main from "button-heist"; export * as dom from "button-heist/dom";
        export * as agent from "button-heist/agent"; export * as native from "button-heist/react-native";`,
    });
    for (const peer of Object.keys(manifest.peerDependencies)) {
      expect(existsSync(join(cwd, "node_modules", peer)), peer).toBe(false);
    }
    await typeCheck(cwd, ["types.ts"], { types: [] });
    await onEachNode(cwd, async ({ run, attempt }) => {
      expect(await run("node", "print.js")).toContain(STEP);
      const script = (source: string) => ["node", "--input-type=module", "-e", source];
      for (const [peer, [program, ...args]] of Object.entries({
        "playwright-core": ["buttonheist", "get_interface", "--url", site.url],
        vitest: script(`await import("button-heist/vitest")`),
        "@playwright/test": script(`(await import("button-heist/playwright")).test("a", () => {})`),
      })) {
        expect(await attempt(program, ...args)).toEqual({
          code: 1,
          output: expect.stringContaining(`npm install --save-dev ${peer}`),
        });
      }
    });
  });

  test("is clean by publint and attw", async () => {
    // attw needs a TypeScript of its own, so they stay out of this project's dependencies.
    const { run } = shell(await install("module", ["publint@0.3.25", "@arethetypeswrong/cli@0.18.5"], {}));
    await run("publint", "--strict", tarball);
    // A classic script has no types.
    await run("attw", tarball, "--profile", "esm-only", "--exclude-entrypoints", "agent.js");
  });

  test("imports each of its dependencies, and nothing that it doesn't declare", () => {
    const dist = join(root, "dist");
    const imported = readdirSync(dist, { recursive: true, encoding: "utf8" })
      .filter((file) => /\.(js|d\.ts)$/.test(file))
      .flatMap((file) => [
        ...readFileSync(join(dist, file), "utf8").matchAll(
          /(?:^(?:import|export) .*from |^import |\bimport\()"((?:@[\w-]+\/)?\w[\w-]*)["/]/gm,
        ),
      ])
      .map(([, name]) => name)
      .filter((name) => !(name in manifest.peerDependencies));
    expect([...new Set(imported)].sort()).toEqual(Object.keys(manifest.dependencies));
  });
});
