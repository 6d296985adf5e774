import { spawnSync } from "node:child_process";
import { findBrowser, NO_BROWSER } from "../../src/devices/browser.ts";

const asRoot = process.getuid?.() === 0 ? "" : "sudo -n ";

const installers = [
  "npx playwright-core install chromium --no-shell",
  `${asRoot}apt-get update -qq && ${asRoot}apt-get install -y -qq chromium`,
];

/** vitest's global setup: makes sure that there is a browser to test in. */
export default async function getBrowser() {
  for (const installer of installers) {
    if (await findBrowser()) return;
    console.log(`No Chrome or Chromium was found. Trying: ${installer}`);
    const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
    spawnSync(installer, { shell: true, stdio: "inherit", env, timeout: 300_000 });
  }
  if (!(await findBrowser())) throw new Error(NO_BROWSER);
}
