import { buildBundle, platforms } from "./metro.ts";

export default async function setup() {
  for (const platform of platforms) {
    await buildBundle("kit", platform);
    await buildBundle("expo", platform);
    await buildBundle("shop", platform);
    await buildBundle("shop", platform, false);
  }
}
