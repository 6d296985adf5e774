import { randomBytes } from "node:crypto";
import { accessSync, constants, mkdirSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { type Caller, storageDir } from "../../settings/environment.ts";
import { invalid } from "../execute.ts";

/** Makes the folder of a file that is to be written, and gives its full path. Call it before work that a bad path would waste. */
export function prepareFile(caller: Caller, path: string): string {
  const file = resolve(caller.cwd, path);
  mkdirSync(dirname(file), { recursive: true });
  accessSync(dirname(file), constants.W_OK);
  if (statSync(file, { throwIfNoEntry: false })?.isDirectory()) throw invalid(`${file} is a folder.`, "Name a file.");
  return file;
}

/** Writes a file whole or not at all, and gives its full path. It is synchronous, so that a signal can't leave a temporary file behind. */
export function saveFile(caller: Caller, path: string, data: string | Buffer): string {
  const file = prepareFile(caller, path);
  writeFileAtomic.sync(file, data);
  return file;
}

/** Stores a screenshot that was given no path, where only its owner can read it. */
export function storeScreenshot(caller: Caller, png: Uint8Array): string {
  const folder = join(storageDir(caller), "screenshots");
  const time = new Date().toISOString().replaceAll(":", "-").slice(0, 19);
  const file = join(folder, `${time}-${randomBytes(2).toString("hex")}.png`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(file, Buffer.from(png), { mode: 0o600 });
  return file;
}
