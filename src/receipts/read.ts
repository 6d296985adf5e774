import { readFile, stat } from "node:fs/promises";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import type { Receipt } from "../runtime/receipt.ts";
import { Problem } from "../runtime/problem.ts";
import { toReceipt } from "./schema.ts";

/** On disk, and again once unzipped. */
export const MAX_RECEIPT_BYTES = 128 * 2 ** 20;

const isGzip = (bytes: Buffer): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

/** Reads a stored receipt, plain or gzipped. Anything else throws a `Problem`. */
export async function readReceipt(path: string): Promise<Receipt> {
  const refuse = (code: string, fault: string, next: string): never => {
    throw new Problem(`receipt.${code}`, `${path} ${fault}.`, next);
  };
  const tooLarge = (): never =>
    refuse("too_large", `is over the limit of ${MAX_RECEIPT_BYTES / 2 ** 20} MB for a receipt`, "Use a shorter heist.");
  const cutOff = (): never => refuse("cut_off", "is cut off or damaged", "Copy it again, or run the heist again.");
  const foreign = (): never =>
    refuse("foreign", "is not a Button Heist receipt: it isn't JSON", "Give a file from BUTTONHEIST_RESULTS_DIR.");
  const unreadable = ({ code }: NodeJS.ErrnoException): never =>
    refuse("unreadable", code === "ENOENT" ? "doesn't exist" : `can't be read (${code})`, "Check the path.");

  const file = await stat(path).catch(unreadable);
  if (!file.isFile()) refuse("unreadable", "is not a file", "Give one .json or .json.gz receipt.");
  if (file.size > MAX_RECEIPT_BYTES) tooLarge();
  let bytes = await readFile(path).catch(unreadable);
  if (isGzip(bytes)) {
    bytes = await promisify(gunzip)(bytes, { maxOutputLength: MAX_RECEIPT_BYTES }).catch(
      ({ code }: NodeJS.ErrnoException) => (code === "ERR_BUFFER_TOO_LARGE" ? tooLarge() : cutOff()),
    );
  }
  let data: unknown;
  try {
    data = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch {
    // The parser's own message quotes the file, which may hold anything.
    return /^\s*(\{|$)/.test(bytes.toString("utf8", 0, 64)) ? cutOff() : foreign();
  }
  return toReceipt(data, path);
}
