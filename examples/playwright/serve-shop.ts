import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, preview, type InlineConfig } from "vite";

/** Builds the shop and serves it on a free port, so that shards can share a machine. */
export default async function serveShop(): Promise<() => Promise<void>> {
  const outDir = await mkdtemp(join(tmpdir(), "shop-"));
  const root = fileURLToPath(new URL("../shop", import.meta.url));
  const config: InlineConfig = { root, logLevel: "error", build: { outDir }, preview: { host: "127.0.0.1", port: 0 } };
  await build(config);
  const server = await preview(config);
  process.env.SHOP_URL = server.resolvedUrls?.local[0];
  return async () => {
    await server.close();
    await rm(outDir, { recursive: true });
  };
}
