import { spawnSync } from "node:child_process";
import { createInterface } from "node:readline/promises";
import { findBrowser, NO_BROWSER } from "../../src/devices/browser.ts";

const isRoot = process.getuid?.() === 0;
const sudo = isRoot ? "" : "sudo ";

const download = "npx playwright-core install chromium --no-shell";
const systemInstall = `${sudo}apt-get update -qq && ${sudo}apt-get install -y -qq chromium`;

async function install(command: string) {
  console.log(`No Chrome or Chromium was found. Trying: ${command}`);
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  spawnSync(command, { shell: true, stdio: "inherit", env, timeout: 300_000 });
  return findBrowser();
}

/** Anyone but root is asked before the system's packages change. With no terminal to ask at, the answer is no. */
async function mayChangeSystem() {
  if (isRoot) return true;
  if (!process.stdin.isTTY || !process.stdout.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await terminal.question(`The tests need Chromium. Run \`${systemInstall}\`? [y/N] `);
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

/** vitest's global setup: makes sure that there is a browser to test in. */
export default async function getBrowser() {
  if ((await findBrowser()) || (await install(download))) return;
  if (!(await mayChangeSystem()) || !(await install(systemInstall))) throw new Error(NO_BROWSER);
}
