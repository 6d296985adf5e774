// Finds the two receipts to compare, in files or folders.
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Receipt } from "../runtime/receipt.ts";
import { fingerprintOf, samePlan } from "../receipts/fingerprint.ts";
import { readReceipt } from "../receipts/read.ts";
import { toReceipt } from "../receipts/schema.ts";
import { readName, type StoredName } from "../receipts/write.ts";
import { Problem } from "../runtime/problem.ts";
import { diagnose } from "./diagnose.ts";
import type { Diagnosis } from "./diagnosis.ts";

interface Entry extends Partial<StoredName> {
  readonly time: number;
  readonly path?: string;
  readonly read: () => Promise<Receipt | undefined>;
}

interface Source {
  readonly isFolder: boolean;
  /** Newest first. */
  readonly entries: readonly Entry[];
}

async function sourceOf(given: string | Receipt, what: string, skipped: Set<string>): Promise<Source> {
  const isFolder = typeof given === "string" && (await stat(given).catch(() => undefined))?.isDirectory();
  if (!isFolder) {
    const receipt = typeof given === "string" ? await readReceipt(given) : toReceipt(given, what);
    const path = typeof given === "string" ? given : undefined;
    return { isFolder: false, entries: [{ time: Infinity, path, read: () => Promise.resolve(receipt) }] };
  }
  const names = (await readdir(given, { recursive: true })).filter((name) => /\.json(\.gz)?$/.test(name));
  const entries = await Promise.all(
    names.map(async (name): Promise<Entry> => {
      const path = join(given, name);
      const skip = (error: unknown): undefined => {
        if (!(error instanceof Problem)) throw error;
        skipped.add(error.reason);
      };
      // Copying a folder loses the times of its files, so the time in a name comes first.
      const named = readName(name) ?? { time: (await stat(path).catch(() => undefined))?.mtimeMs ?? 0 };
      return { ...named, path, read: () => readReceipt(path).catch(skip) };
    }),
  );
  return { isFolder: true, entries: entries.sort((one, other) => other.time - one.time) };
}

async function* withStatus({ isFolder, entries }: Source, status: Receipt["status"]): AsyncGenerator<[Entry, Receipt]> {
  for (const entry of entries) {
    const receipt = (entry.status ?? status) === status ? await entry.read() : undefined;
    if (receipt && (!isFolder || receipt.status === status)) yield [entry, receipt];
  }
}

/** Given folders, this compares the newest failure whose plan has ever passed with the last pass before it. */
export async function diagnoseStored(lastPass: string | Receipt, newFail: string | Receipt): Promise<Diagnosis> {
  const skipped = new Set<string>();
  const passes = await sourceOf(lastPass, "The last pass", skipped);
  const fails = await sourceOf(newFail, "The new failure", skipped);
  let failures = 0;
  for await (const [failed, fail] of withStatus(fails, "failed")) {
    failures++;
    const fingerprint = fingerprintOf(fail.job.plan);
    const own = passes.entries.filter((entry) => (entry.fingerprint ?? fingerprint) === fingerprint);
    const entries = own.toSorted((one, other) => Number(one.time > failed.time) - Number(other.time > failed.time));
    for await (const [passed, pass] of withStatus({ ...passes, entries }, "passed")) {
      if ((passes.isFolder || fails.isFolder) && !samePlan(pass.job.plan, fail.job.plan)) continue;
      const files = passed.path && failed.path ? { files: { lastPass: passed.path, newFail: failed.path } } : {};
      return { ...diagnose(pass, fail), ...files, ...(skipped.size > 0 && { skipped: [...skipped] }) };
    }
  }
  const reason =
    failures === 0
      ? "The folder of failures holds no failed receipt."
      : "No failed receipt has a passing one of the same heist.";
  const next = "Store passes too, with BUTTONHEIST_RESULTS_MODE=all.";
  throw new Problem("doctor.no_pair", [reason, ...[...skipped].slice(0, 3)].join(" "), next);
}
