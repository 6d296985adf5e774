import { mkdirSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const root = join(import.meta.dirname, "../..");
export const example = join(root, "examples/shop-native");
/** Loads one of the example's packages. */
export const requireNative = createRequire(join(example, "package.json"));

const out = join(example, "node_modules/.cache/bundles");
const entries = {
  shop: join(example, "index.js"),
  kit: join(import.meta.dirname, "kit.js"),
  expo: join(import.meta.dirname, "expo-kit.js"),
};

export const platforms = ["ios", "android"];

export const bundlePath = (name, platform, dev = true) => join(out, `${name}.${platform}${dev ? "" : ".release"}.js`);

/** Bundles with Metro, under the example's own configuration. */
export async function buildBundle(name, platform, dev = true) {
  const { loadConfig, mergeConfig, runBuild } = requireNative("metro");
  const base = await loadConfig({ cwd: example });
  const config = mergeConfig(base, {
    reporter: { update() {} },
    resolver: { useWatchman: false },
    cacheStores: ({ FileStore }) => [new FileStore({ root: join(out, "../metro") })],
    // The kit takes the reader from its source.
    watchFolders: [
      ...base.watchFolders,
      import.meta.dirname,
      join(root, "device-agent"),
      join(root, "src/protocol"),
      join(root, "src/clock"),
    ],
  });
  mkdirSync(out, { recursive: true });
  await runBuild(config, { entry: entries[name], platform, dev, minify: false, out: bundlePath(name, platform, dev) });
}
