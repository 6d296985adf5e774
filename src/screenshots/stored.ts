// Compares the screen with an image on disk, and stores new images.
import { existsSync } from "node:fs";
import { mkdir, readFile, rm } from "node:fs/promises";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { Device } from "../runtime/device.ts";
import type { Size } from "../runtime/link.ts";
import { Problem } from "../runtime/problem.ts";
import { captureScreen } from "./capture.ts";
import { checkTolerance, compareImages, type Tolerance } from "./compare.ts";

/**
 * When to store the screenshot: never, if there is no image yet, also if the image doesn't match, or whenever the
 * bytes differ.
 */
export type Update = "none" | "missing" | "changed" | "all";

export interface ScreenComparison {
  readonly state: "matches" | "differs" | "missing" | "written" | "updated";
  readonly path: string;
  readonly summary: string;
  readonly differentPixels?: number;
  readonly ratio?: number;
  /** Written when the screen differs: the differences in red, and the screen as it is. */
  readonly diffPath?: string;
  readonly actualPath?: string;
}

export interface StoredOptions extends Tolerance {
  readonly preset?: string | Size;
  readonly update?: Update;
  /** The path whose name the diff and the actual image extend. By default, the stored image's. */
  readonly beside?: string;
}

async function save(path: string, bytes: Uint8Array): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFileAtomic(path, Buffer.from(bytes));
}

export async function compareWithStored(
  device: Device,
  path: string,
  options: StoredOptions,
): Promise<ScreenComparison> {
  if (!/\.png$/i.test(path)) throw new Problem("request.invalid", `${path} is no .png path.`, "Give one that is.");
  checkTolerance(options);
  const { preset, update = "none", beside = path } = options;
  const taken = await captureScreen(device, preset);
  const stem = beside.slice(0, -".png".length);
  const [diffPath, actualPath] = [`${stem}.diff.png`, `${stem}.actual.png`];
  await Promise.all([rm(diffPath, { force: true }), rm(actualPath, { force: true })]);

  const store = async (state: "written" | "updated"): Promise<ScreenComparison> => {
    await save(path, taken);
    return { state, path, summary: state === "written" ? "A new image was stored." : "The stored image was replaced." };
  };
  if (!existsSync(path)) {
    return update === "none" ? { state: "missing", path, summary: "There is no stored image." } : store("written");
  }
  const stored = await readFile(path);
  if (update === "all" && !stored.equals(taken)) return store("updated");
  const { matches, diff, ...figures } = compareImages(stored, taken, path, options);
  if (matches || !diff) return { state: "matches", path, ...figures };
  if (update === "changed") return store("updated");
  await Promise.all([save(diffPath, diff), save(actualPath, taken)]);
  return { state: "differs", path, ...figures, diffPath, actualPath };
}
