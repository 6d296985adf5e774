import { readFileSync } from "node:fs";
import { defineConfig, type UserConfig } from "tsdown";

// Declarations come from tsc, which writes them beside these bundles.
const shared: UserConfig = { dts: false, root: ".", fixedExtension: false, logLevel: "warn", clean: true };

// Tree-shaken, these load in a fraction of the time that their packages take.
const bundled = ["zod", "mime"];

const notices = bundled.map((name) => `${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`, "utf8")}`);

const withBundled: UserConfig["deps"] = { alwaysBundle: ["zod/mini", "mime/lite"], onlyBundle: false };

const script = (name: string, entry: string): UserConfig => ({
  ...shared,
  platform: "browser",
  target: "es2022",
  format: "iife",
  globalName: "buttonHeist",
  minify: true,
  entry: { [name]: entry },
  outputOptions: { entryFileNames: "[name].js" },
});

export default defineConfig([
  {
    ...shared,
    platform: "node",
    entry: ["src/api/{index,agent,dom,vite}.ts", "src/runners/*/{index,reporter}.ts", "src/commands/bin/*.ts"],
    deps: withBundled,
    plugins: [
      {
        name: "notices",
        generateBundle() {
          this.emitFile({ type: "asset", fileName: "THIRD-PARTY-NOTICES.txt", source: notices.join("\n\n") });
        },
      },
    ],
  },
  {
    ...shared,
    platform: "browser",
    target: "es2022",
    outDir: "dist/browser",
    entry: ["src/api/{browser,dom}.ts", "src/runners/*/browser.ts", "device-agent/dom/index.ts"],
    deps: withBundled,
  },
  {
    ...shared,
    platform: "neutral",
    target: "es2020",
    entry: ["device-agent/react-native/index.ts"],
    deps: { neverBundle: [/^react(-native)?(\/|$)/] },
  },
  // Drivers wrap an init script in a function, where a `var` is no global.
  { ...script("agent", "device-agent/dom/index.ts"), footer: "globalThis.buttonHeist = buttonHeist;" },
  script("injected", "device-agent/dom/injected.ts"),
  script("recorder", "device-agent/dom/recorder.ts"),
]);
