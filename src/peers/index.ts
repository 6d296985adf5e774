// The optional peer dependencies. package.json accepts any version of each, so that a peer which a project
// doesn't use with Button Heist never blocks an install. The code that needs one checks its version here.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { codeOf, Problem } from "../runtime/problem.ts";

interface Peer {
  /** The oldest release that works, as its major and minor numbers. `npm run test:package` runs on it. */
  readonly oldest: readonly [major: number, minor: number];
  /** The subject of "... needs this package". */
  readonly neededBy: string;
  readonly code: string;
}

export const peers = {
  "@anthropic-ai/sdk": { oldest: [0, 60], neededBy: "Vision", code: "vision.no_sdk" },
  "@playwright/test": { oldest: [1, 59], neededBy: "button-heist/playwright", code: "setup.peer" },
  "playwright-core": { oldest: [1, 59], neededBy: "Driving a browser", code: "browser.unavailable" },
  vite: { oldest: [5, 0], neededBy: "button-heist/vite", code: "setup.peer" },
  vitest: { oldest: [2, 0], neededBy: "button-heist/vitest", code: "setup.peer" },
} as const satisfies Record<string, Peer>;

type PeerName = keyof typeof peers;

/** The version of the copy that this package would import. Not every peer exports its package.json, so it is read as a file. */
export function installedVersion(name: PeerName): string | undefined {
  const folders = createRequire(import.meta.url).resolve.paths(name) ?? [];
  const manifest = folders.map((folder) => join(folder, name, "package.json")).find((path) => existsSync(path));
  return manifest && (JSON.parse(readFileSync(manifest, "utf8")) as { version?: string }).version;
}

/** Throws if the peer is too old. A peer that isn't installed passes. */
export function checkPeer(name: PeerName, version = installedVersion(name)): void {
  if (version === undefined) return;
  const { oldest, neededBy, code } = peers[name];
  const [major = 0, minor = 0] = version.split(".").map(Number);
  if (major > oldest[0] || (major === oldest[0] && minor >= oldest[1])) return;
  const reason = `${neededBy} needs ${name} ${oldest.join(".")} or later, and this project has ${version}.`;
  throw new Problem(code, reason, `Run \`npm install --save-dev ${name}@latest\`.`);
}

/** Imports a peer. If it is missing or too old, the error says what to install. */
export async function importPeer<Module>(name: PeerName, load: () => Promise<Module>): Promise<Module> {
  checkPeer(name);
  try {
    return await load();
  } catch (cause) {
    if (!codeOf(cause)?.endsWith("MODULE_NOT_FOUND")) throw cause;
    const { neededBy, code } = peers[name];
    throw new Problem(code, `${neededBy} needs ${name}.`, `Run \`npm install --save-dev ${name}\`.`, { cause });
  }
}
