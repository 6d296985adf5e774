import { defineConfig, type UserConfig } from "tsdown";

// Declarations come from tsc, which writes them beside these bundles.
const shared: UserConfig = { dts: false, root: ".", fixedExtension: false, logLevel: "warn", clean: true };

export default defineConfig([
  {
    ...shared,
    platform: "node",
    entry: ["src/api/{index,dom,vite}.ts", "src/runners/*/{index,reporter}.ts", "src/commands/bin/*.ts"],
  },
]);
