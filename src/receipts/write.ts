import { randomBytes } from "node:crypto";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { performance } from "node:perf_hooks";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import writeFileAtomic from "write-file-atomic";
import type { Receipt } from "../runtime/receipt.ts";
import { fingerprintOf } from "./fingerprint.ts";

/** What a stored file's name says, so that a folder can be sorted without opening every file. */
export interface StoredName {
  readonly time: number;
  readonly fingerprint: string;
  readonly status: Receipt["status"];
}

const NAME = /(\d{4}-\d\d-\d\dT\d\d)-(\d\d)-([\d.]+Z)-([\da-f]{12})-[\da-f]+-(passed|failed)\.json(\.gz)?$/;

export function readName(path: string): StoredName | undefined {
  const [, hour, minute, rest, fingerprint, status] = NAME.exec(path) ?? [];
  if (!fingerprint) return undefined;
  return { time: Date.parse(`${hour}:${minute}:${rest}`), fingerprint, status: status as Receipt["status"] };
}

/** Writes a receipt under `folder`, whole or not at all, with a name that no other process picks. */
export async function writeReceipt(folder: string, receipt: Receipt): Promise<string> {
  const own = join(folder, receipt.name?.replace(/[^\p{L}\d_-]/gu, "_") ?? "steps");
  // A test may have faked the present that `Date` gives.
  const stamp = new Date(performance.timeOrigin + performance.now()).toISOString().replaceAll(":", "-");
  const name = [stamp, fingerprintOf(receipt.job.plan), randomBytes(6).toString("hex"), receipt.status].join("-");
  const path = join(own, `${name}.json.gz`);
  await mkdir(own, { recursive: true });
  await writeFileAtomic(path, await promisify(gzip)(JSON.stringify(receipt)));
  return path;
}
