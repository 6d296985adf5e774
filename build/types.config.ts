// Bundles the declarations that tsc wrote, so that the package holds only the public types, in a few files.
import { defineConfig } from "tsdown";
import manifest from "../package.json" with { type: "json" };

const DECLARATIONS = "node_modules/.cache/declarations";

const paths = Object.values(manifest.exports).flatMap((entry) =>
  typeof entry === "object" && "types" in entry ? entry.types.default : [],
);

export default defineConfig({
  cwd: "..",
  entry: Object.fromEntries(
    paths.map((path) => [path.slice("./dist/".length, -".d.ts".length), path.replace("./dist", DECLARATIONS)]),
  ),
  dts: { dtsInput: true },
  deps: { neverBundle: ["expect"], onlyBundle: false },
  fixedExtension: false,
  clean: false,
  logLevel: "warn",
});
