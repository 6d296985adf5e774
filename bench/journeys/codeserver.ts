import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test as base } from "./support.ts";

const data = process.env.APP_DATA!;
const shop = join(data, "shop");
const files = {
  "cart.js": "export const total = (items) => items.reduce((sum, item) => sum + item.price, 0);\n",
  "checkout.js": 'import { total } from "./cart.js";\n\nexport const pay = (items) => total(items);\n',
  "notes.txt": "Ship on Monday\n",
  "todos.txt": "Count the stock\n",
};
const settings = {
  "workbench.startupEditor": "none",
  // Each of these would call another host.
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "json.schemaDownload.enable": false,
  "npm.fetchOnlinePackageInfo": false,
  "telemetry.telemetryLevel": "off",
  "typescript.disableAutomaticTypeAcquisition": true,
  "workbench.enableExperiments": false,
  "workbench.settings.enableNaturalLanguageSearch": false,
  // code-server saves by itself unless it is told not to.
  "files.autoSave": "off",
  // Other programs' ports would otherwise show in the status bar.
  "remote.autoForwardPorts": false,
  // One test's terminal would otherwise come back in the next.
  "terminal.integrated.enablePersistentSessions": false,
};

const git = (...args: string[]) =>
  execFileSync("git", args, { cwd: shop, env: { PATH: process.env.PATH, HOME: data }, encoding: "utf8" });

/** Before each test: the settings above, and a folder of four files, which are committed to git. */
export const test = base.extend<{ seed: void }>({
  seed: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      mkdirSync(join(data, "user/User"), { recursive: true });
      writeFileSync(join(data, "user/User/settings.json"), JSON.stringify(settings));
      for (const name of readdirSync(shop)) rmSync(join(shop, name), { recursive: true });
      for (const [name, text] of Object.entries(files)) writeFileSync(join(shop, name), text);
      git("init", "--initial-branch=main");
      git("config", "user.name", "ada");
      git("config", "user.email", "ada@example.test");
      git("add", ".");
      git("commit", "--message", "Open the shop");
      await use();
    },
    { auto: true },
  ],
});
