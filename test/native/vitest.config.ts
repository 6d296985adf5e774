import { defineConfig } from "vitest/config";

export default defineConfig({
  // Apps in tests take `h` from the React of the bundle that they run in.
  oxc: { jsx: { runtime: "classic", pragma: "h", pragmaFrag: "Fragment", development: false } },
  test: {
    root: import.meta.dirname,
    globalSetup: "./bundles.ts",
    testTimeout: 60_000,
    maxWorkers: 2,
    // The package is tested as it was built, in one copy.
    server: { deps: { external: [/\/dist\//] } },
  },
});
