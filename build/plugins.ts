// The plugins of tsdown.config.ts.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Rolldown } from "tsdown";

/** Writes the licence of each package that the build bundles. */
export function notices(): Rolldown.Plugin {
  return {
    name: "notices",
    generateBundle(_, bundle) {
      const modules = Object.values(bundle).flatMap((file) => (file.type === "chunk" ? file.moduleIds : []));
      const folders = new Set(
        modules.flatMap((id) => /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0] ?? []),
      );
      const texts = [...folders].sort().map((folder) => {
        const { name } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) as { name: string };
        const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
        if (!licence) throw new Error(`${name} has no licence file, so it can't be bundled.`);
        return `${name}\n\n${readFileSync(join(folder, licence), "utf8")}`;
      });
      this.emitFile({ type: "asset", fileName: "THIRD-PARTY-NOTICES.txt", source: texts.join("\n\n") });
    },
  };
}

/**
 * Writes the .d.cts file of each entry point in package.json. Each re-exports the one set of declarations,
 * so that a `Device` is the same type in CommonJS and in ES modules.
 */
export function commonJsTypes(): Rolldown.Plugin {
  const { exports } = JSON.parse(readFileSync("package.json", "utf8")) as {
    exports: Record<string, { types?: { require: string } }>;
  };
  const ignore = "// @ts-ignore Before 5.8, TypeScript reports this import of an ES module, but it resolves the types.";
  return {
    name: "commonjs-types",
    generateBundle() {
      for (const path of Object.values(exports).flatMap(({ types }) => types?.require ?? [])) {
        const stem = path.replace("./dist/", "").replace(".d.cts", "");
        const hasDefault = /^export default /m.test(readFileSync(`${stem}.ts`, "utf8"));
        const lists = hasDefault ? ["*", "{ default }"] : ["*"];
        const source = lists.map((list) => `${ignore}\nexport ${list} from "./${basename(stem)}.js";\n`).join("");
        this.emitFile({ type: "asset", fileName: `${stem}.d.cts`, source });
      }
    },
  };
}

/**
 * vitest resolves `setupFiles` as Node would, even when it then loads them in a browser. So the file that Node gets for
 * `button-heist/vitest` only imports the package again, and whatever loads it picks the build that it can run.
 */
export function vitestEntry(): Rolldown.Plugin {
  return {
    name: "vitest-entry",
    generateBundle() {
      this.emitFile({
        type: "asset",
        fileName: "vitest.js",
        source: 'export * from "button-heist/internal/vitest";\n',
      });
    },
  };
}

/**
 * Loads each of these dependencies when it is first used. Most test files use none of them, and a runner would load
 * them again for every file. Their callers are synchronous, so `import()` won't do. Import them whole, by one name.
 */
export function requireOnUse(...names: string[]): Rolldown.Plugin {
  const imports = new RegExp(`^import (?!type )(.*) from "(${names.join("|")})";$`, "gm");
  const declare = (_: string, binding: string, name: string): string => {
    const local = /^(?:\* as )?(\w+)$/.exec(binding)?.[1];
    if (!local) throw new Error(`Import ${name} by one name, so that it can be loaded when it is first used.`);
    const load = `require("${name}")`;
    return `const ${local} = /* @__PURE__ */ new Proxy((...args) => ${load}(...args), { get: (_, key) => ${load}[key] });`;
  };
  return {
    name: "require-on-use",
    transform: { filter: { id: { exclude: /node_modules/ } }, handler: (code) => code.replace(imports, declare) },
  };
}
