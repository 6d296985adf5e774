import { resolve } from "node:path";
import { defineConfig, type UserConfig } from "tsdown";
import { chunksFor } from "./build/chunks.ts";
import { isolateAgent } from "./build/isolate.ts";
import { commonJsTypes, notices, requireOnUse, vitestEntry } from "./build/plugins.ts";

// These warn of things that are meant, or that depend on how busy the machine is.
const checks = { legacyCjs: false, ineffectiveDynamicImport: false, pluginTimings: false };

// build/types.config.ts writes the declarations beside these bundles.
const shared: UserConfig = { dts: false, root: ".", fixedExtension: false, logLevel: "warn", clean: true, checks };

// Whatever the source imports from devDependencies is bundled, so users install only the parts that we use.
const withBundled: UserConfig["deps"] = { onlyBundle: false };

// A test runner loads the package anew for each test file, so its size and its number of files both cost time.
const withoutComments = { comments: false };
// None of these may import a peer, since every entry point shares their files. Jest's has what all runners have in common.
const loadedByTests = {
  core: ["src/api/index.ts", "src/peers/index.ts"],
  "dom-agent": ["src/api/dom.ts"],
  runners: ["src/runners/jest/index.ts", "src/runners/transfer.ts", "src/runners/vitest/tasks.ts"],
};

const shim = (file: string, name: string): [string, string] => [resolve(`src/runners/jest/${file}.ts`), name];
const textGlobals = {
  TextDecoder: shim("text-globals", "TextDecoder"),
  TextEncoder: shim("text-globals", "TextEncoder"),
};

const script = (name: string, entry: string): UserConfig => ({
  ...shared,
  platform: "browser",
  target: "es2022",
  format: "iife",
  globalName: "buttonHeist",
  minify: true,
  entry: { [name]: entry },
  plugins: [isolateAgent()],
  // The bundler's own code must not use `Symbol`, which the app may have replaced.
  outputOptions: { entryFileNames: "[name].js", generatedCode: { symbols: false } },
});

export default defineConfig([
  {
    ...shared,
    platform: "node",
    entry: ["src/api/{index,agent,dom,vite}.ts", "src/runners/*/{index,reporter}.ts", "src/commands/bin/*.ts"],
    deps: withBundled,
    inputOptions: { preserveEntrySignatures: "allow-extension" },
    outputOptions: {
      ...withoutComments,
      codeSplitting: chunksFor({ cli: ["src/commands/bin/buttonheist.ts"], ...loadedByTests }),
    },
    plugins: [requireOnUse("acorn", "write-file-atomic"), notices(), commonJsTypes(), vitestEntry()],
  },
  // For Jest, which can't require an ES module. Node itself takes the build above, for `require` too.
  {
    ...shared,
    platform: "node",
    format: "cjs",
    outDir: "dist/cjs",
    entry: ["src/api/{index,agent,dom}.ts", "src/runners/{jest,playwright}/index.ts"],
    // Under jest-environment-jsdom, "ws" resolves to a stub for browsers.
    deps: { alwaysBundle: ["ws"], neverBundle: ["bufferutil", "utf-8-validate"], onlyBundle: false },
    inputOptions: {
      preserveEntrySignatures: "allow-extension",
      transform: {
        inject: {
          ...textGlobals,
          "URL.parse": shim("url-globals", "parseUrl"),
          "URL.canParse": shim("url-globals", "canParseUrl"),
        },
      },
    },
    outputOptions: { ...withoutComments, dynamicImportInCjs: false, codeSplitting: chunksFor(loadedByTests) },
    // Once a test has mocked "fs", Jest would give that mock to write-file-atomic, so it is loaded at the start.
    plugins: [requireOnUse("acorn"), notices()],
  },
  {
    ...shared,
    platform: "browser",
    target: "es2022",
    outDir: "dist/browser",
    // With ES modules turned on, Jest's jsdom environment takes this build, so it needs Jest's entry point too.
    entry: [
      "src/api/{browser,dom}.ts",
      "src/runners/*/browser.ts",
      "src/runners/jest/index.ts",
      "device-agent/dom/index.ts",
    ],
    deps: { ...withBundled, neverBundle: [/^node:/] },
    inputOptions: { transform: { inject: textGlobals } },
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
