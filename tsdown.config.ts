import { resolve } from "node:path";
import { defineConfig, type UserConfig } from "tsdown";
import { isolateAgent } from "./build/isolate.ts";
import { commonJsTypes, notices, vitestEntry } from "./build/plugins.ts";

// Declarations come from tsc, which writes them beside these bundles.
const shared: UserConfig = { dts: false, root: ".", fixedExtension: false, logLevel: "warn", clean: true };

// Whatever the source imports from devDependencies is bundled, so users install only the parts that we use.
// zod/mini is bundled too, since it then loads in a fraction of the time.
const withBundled: UserConfig["deps"] = { alwaysBundle: ["zod/mini"], onlyBundle: false };

const fromNode = (name: string): [string, string] => [resolve("src/runners/jest/node-globals.ts"), name];

const script = (name: string, entry: string): UserConfig => ({
  ...shared,
  platform: "browser",
  target: "es2022",
  format: "iife",
  globalName: "buttonHeist",
  minify: true,
  entry: { [name]: entry },
  plugins: [isolateAgent()],
  outputOptions: { entryFileNames: "[name].js" },
});

export default defineConfig([
  {
    ...shared,
    platform: "node",
    entry: ["src/api/{index,agent,dom,vite}.ts", "src/runners/*/{index,reporter}.ts", "src/commands/bin/*.ts"],
    deps: withBundled,
    plugins: [notices(), commonJsTypes(), vitestEntry()],
  },
  // For Jest, which can't require an ES module. Node itself takes the build above, for `require` too.
  {
    ...shared,
    platform: "node",
    format: "cjs",
    outDir: "dist/cjs",
    entry: ["src/api/{index,agent,dom}.ts", "src/runners/{jest,playwright}/index.ts"],
    // Under jest-environment-jsdom, "ws" resolves to a stub for browsers.
    deps: { alwaysBundle: ["zod/mini", "ws"], neverBundle: ["bufferutil", "utf-8-validate"], onlyBundle: false },
    inputOptions: {
      transform: {
        inject: {
          TextDecoder: fromNode("TextDecoder"),
          TextEncoder: fromNode("TextEncoder"),
          "URL.parse": fromNode("parseUrl"),
          "URL.canParse": fromNode("canParseUrl"),
        },
      },
    },
    outputOptions: { dynamicImportInCjs: false },
    checks: { legacyCjs: false },
    plugins: [notices()],
  },
  {
    ...shared,
    platform: "browser",
    target: "es2022",
    outDir: "dist/browser",
    entry: ["src/api/{browser,dom}.ts", "src/runners/*/browser.ts", "device-agent/dom/index.ts"],
    deps: withBundled,
    plugins: [isolateAgent()],
  },
  {
    ...shared,
    platform: "neutral",
    format: ["esm", "cjs"],
    target: "es2020",
    entry: ["device-agent/react-native/index.ts"],
    deps: { neverBundle: [/^react(-native)?(\/|$)/] },
  },
  // Drivers wrap an init script in a function, where a `var` is no global.
  { ...script("agent", "device-agent/dom/index.ts"), footer: "globalThis.buttonHeist = buttonHeist;" },
  script("injected", "device-agent/dom/injected.ts"),
  script("recorder", "device-agent/dom/recorder.ts"),
]);
