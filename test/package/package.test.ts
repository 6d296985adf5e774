// The package as a stranger gets it: installed in an empty project, with no flags, beside the peers that each use needs.
import { existsSync, lstatSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import which from "which";
import { peers } from "../../src/peers/index.ts";
import { root } from "../support/browser.ts";
import { install, locked, scratch, shell, tool, typeCheck } from "./install.ts";
import { commands, jest, PAGE, playwright, STEP, vitest } from "./runners.ts";
import { followTutorial } from "./tutorial.ts";

const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const tarball = join(scratch, `${manifest.name}-${manifest.version}.tgz`);
const oldest = (name: keyof typeof peers) => `${name}@${peers[name].oldest.join(".")}.0`;
const script = (source: string) => ["node", "--input-type=module", "-e", source] as const;

/** The folder of the current release of Node, where micromamba can get it. */
let currentNode: Promise<string | undefined>;

async function getCurrentNode() {
  if (!which.sync("micromamba", { nothrow: true })) return undefined;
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
  return join(prefix, "bin");
}

beforeAll(async () => {
  currentNode = getCurrentNode();
  await Promise.all([shell(root).run("npm", "pack", "--pack-destination", scratch), tool("pnpm")]);
});

afterAll(() => rmSync(scratch, { recursive: true, force: true }));

// This comes first because it is the slowest: npm installs our own dependencies, and builds.
test.concurrent("the package installs from a git URL", async () => {
  const url = `git+${pathToFileURL(root).href.replace(/\/$/, "")}`;
  const cwd = await install("npm", "module", [url], { "save.ts": commands.files["save.ts"] });
  expect(await shell(cwd).run("buttonheist", "validate_heist", "save.ts")).toContain('"admissible":true');
});

test.concurrent("the tutorial works as it is written, and ends in a diff of its receipt", async () => {
  expect(await followTutorial(tarball)).toContain("+++ b/__receipts__/groceries.spec.ts/adds-and-removes-items.txt");
});

// npm takes the oldest release of each runner on this Node, and pnpm the newest on the current Node.
describe.concurrent.each(["npm", "pnpm"] as const)("installed by %s", (manager) => {
  const pick = <Value>(older: Value, newer: Value) => (manager === "npm" ? older : newer);
  const shellIn = async (cwd: string) => shell(cwd, pick(undefined, await currentNode));

  test.for([
    pick(oldest("vitest"), "vitest@2.1.9"),
    pick("vitest@3.0.0", "vitest@3.2.4"),
    pick("vitest@4.0.1", locked("vitest")),
    "vitest@5.1.2",
  ])("it runs in %s", async (runner, { skip }) => {
    const isFive = runner.startsWith("vitest@5");
    skip(isFive && !(await currentNode), "vitest 5 needs a newer Node, which micromamba gets");
    const cwd = await install(manager, "module", [tarball, runner, "jsdom@26.1.0"], vitest.files);
    const project = isFive ? shell(cwd, await currentNode) : await shellIn(cwd);
    await vitest.use(project);
    await typeCheck(cwd, ["save.test.ts"], {
      on: 7,
      under: [pick("nodenext", "bundler")],
      types: [],
      skipLibCheck: true,
    });
    if (manager === "pnpm") return;

    writeFileSync(join(cwd, "__receipts__/save.test.ts/gone.txt"), "# a\n\n✓ b");
    await project.run(
      "vitest",
      "run",
      "save",
      "--reporter=button-heist/vitest/reporter",
      "--testNamePattern=nothing",
      "--update",
    );
    expect(readdirSync(join(cwd, "__receipts__/save.test.ts"))).toEqual(["saves.txt"]);
  });

  test(`it runs in Jest ${pick(29, 30)}, and its types resolve in CommonJS on TypeScript 5`, async () => {
    const [version, types] = pick(["29.7.0", "29.5.14"], ["30.5.2", "30.0.0"]);
    const packages = ["jest", "jest-environment-jsdom", "@jest/globals"].map((name) => `${name}@${version}`);
    const cwd = await install(manager, "commonjs", [tarball, ...packages, `@types/jest@${types}`], jest.files);
    await jest.use(await shellIn(cwd));
    await typeCheck(cwd, ["types.ts"], {
      on: 5,
      under: [pick("node10", "node16")],
      types: ["jest"],
      skipLibCheck: true,
    });
  });

  test(`it runs in Playwright, by CLI and by MCP, in ${pick("a CommonJS", "an ES module")} project`, async () => {
    const packages = (["@playwright/test", "playwright-core"] as const).map(pick(oldest, locked));
    const files = { ...playwright.files, ...commands.files, "config.ts": `import "button-heist/playwright/reporter";` };
    const cwd = await install(
      manager,
      pick("commonjs", "module"),
      [tarball, ...packages, locked("@types/node")],
      files,
    );
    await playwright.use(await shellIn(cwd));
    await commands.use(await shellIn(cwd));
    await typeCheck(cwd, ["save.spec.ts", "config.ts", "playwright.config.mts"], {
      on: 7,
      under: ["nodenext"],
      types: ["node"],
    });
  });
});

describe.concurrent("the package", () => {
  test("installs beside peers that are too old, and says so only where one is used", async () => {
    const old = ["vitest@1.6.1", oldest("vite"), "@playwright/test@1.58.0", "@anthropic-ai/sdk@0.39.0"];
    const cwd = await install("npm", "module", [tarball, ...old], {
      ...commands.files,
      "index.html": PAGE,
      "serve.js": `import plugin from "button-heist/vite"; import { createServer } from "vite";
        const server = await (await createServer({ plugins: [plugin()], server: { host: "127.0.0.1", port: 0 } })).listen();
        console.log(await (await fetch(server.resolvedUrls.local[0])).text());
        await server.close();`,
    });
    const { run, attempt } = shell(cwd);
    expect(await run("node", "serve.js")).toMatch(/<script[^>]*button-?heist/i);
    expect(await run("buttonheist", "validate_heist", "save.ts")).toContain('"admissible":true');
    for (const [advice, [program, ...args]] of Object.entries({
      "needs vitest 2.0 or later, and this project has 1.6.1": script(`await import("button-heist/vitest")`),
      "npm install --save-dev @playwright/test@latest": script(`await import("button-heist/playwright")`),
      "needs playwright-core 1.59 or later": ["buttonheist", "get_interface", "--url", "page.html"],
    })) {
      expect(await attempt(program, ...args)).toEqual({ code: 1, output: expect.stringContaining(advice) });
    }
  });

  test("is small, loads with no peer, from CommonJS too, and names each peer that is missing", async () => {
    const cwd = await install("npm", "commonjs", [tarball], {
      "page.html": PAGE,
      "print.js": `const { parseHeist, printHeist } = require("button-heist"); require("button-heist/dom");
        import("button-heist").then((imported) => console.log(imported.printHeist === printHeist, printHeist(parseHeist(${JSON.stringify(STEP)}))));`,
      "types.ts": `export * as main from "button-heist"; export * as dom from "button-heist/dom";
        export * as agent from "button-heist/agent"; export * as native from "button-heist/react-native";`,
    });
    const modules = join(cwd, "node_modules");
    const installed = Object.keys(JSON.parse(readFileSync(join(modules, ".package-lock.json"), "utf8")).packages);
    const entries = readdirSync(modules, { recursive: true, encoding: "utf8" });
    const bytesOnDisk = entries.reduce((sum, entry) => sum + lstatSync(join(modules, entry)).blocks * 512, 0);
    console.log(`${installed.length} packages, ${(bytesOnDisk / 1e6).toFixed(1)} MB on disk`);
    expect(installed.length).toBeLessThanOrEqual(20);
    expect(bytesOnDisk).toBeLessThanOrEqual(20e6);
    for (const peer of Object.keys(manifest.peerDependencies))
      expect(existsSync(join(modules, peer)), peer).toBe(false);

    await typeCheck(cwd, ["types.ts"], { on: 7, under: ["nodenext", "bundler"], types: [] });
    await typeCheck(cwd, ["types.ts"], { on: 5, under: ["node16", "node10"], types: [], esModuleInterop: true });
    const { run, attempt } = shell(cwd);
    expect(await run("node", "print.js")).toContain(`true ${STEP}`);
    for (const [peer, [program, ...args]] of Object.entries({
      "playwright-core": ["buttonheist", "get_interface", "--url", "page.html"],
      vitest: script(`await import("button-heist/vitest")`),
      "@playwright/test": script(`(await import("button-heist/playwright")).test("a", () => {})`),
    })) {
      expect(await attempt(program, ...args)).toEqual({
        code: 1,
        output: expect.stringContaining(`npm install --save-dev ${peer}`),
      });
    }
  });

  test("is clean by publint and attw", async () => {
    const { run } = shell(scratch);
    await run(await tool("publint"), "--strict", tarball);
    const attw = await tool("attw");
    await run(attw, tarball, "--entrypoints", ".", "dom", "playwright", "jest", "agent", "react-native");
    // These are ES modules alone, and have CommonJS types too, for projects that a runner or Vite loads as ES modules.
    const esmOnly = ["playwright/reporter", "vitest", "vitest/reporter", "vite"];
    await run(attw, tarball, "--profile", "esm-only", "--ignore-rules", "false-cjs", "--entrypoints", ...esmOnly);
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
      .filter((name) => name !== manifest.name && !(name in manifest.peerDependencies));
    expect([...new Set(imported)].sort()).toEqual(Object.keys(manifest.dependencies));
  });
});
