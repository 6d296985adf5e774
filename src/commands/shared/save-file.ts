import { mkdir } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { Caller } from "../../api/settings/environment.ts";

/** Writes a file whole or not at all, at a path from the caller's folder. Returns the full path. */
export async function saveFile(
  caller: Caller,
  path: string,
  data: string | Buffer,
  ownerOnly = false,
): Promise<string> {
  const file = resolve(caller.cwd, path);
  await mkdir(dirname(file), { recursive: true, ...(ownerOnly && { mode: 0o700 }) });
  await writeFileAtomic(file, data, ownerOnly ? { mode: 0o600 } : {});
  return file;
}
