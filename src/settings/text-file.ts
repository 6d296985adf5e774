import { readFile, stat } from "node:fs/promises";

/** Reads a file that a person saved. A byte order mark is dropped, and bytes that aren't UTF-8 are refused. */
export async function readTextFile(path: string, maxBytes: number): Promise<string> {
  if ((await stat(path)).size > maxBytes) throw new Error(`it is over the limit of ${maxBytes} bytes`);
  const bytes = await readFile(path);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new Error("it is not UTF-8 text", { cause });
  }
}
