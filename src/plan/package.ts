// `.heist` packages: a directory that holds manifest.json and plan.json.
import type { Stats } from "node:fs";
import { cp, lstat, mkdir, mkdtemp, readdir, readFile, realpath, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import * as z from "zod/mini";
import { admit } from "./admit.ts";
import { PlanError, refuse } from "./error.ts";
import { parseShape } from "./admit/shape.ts";
import { canonicalJson } from "./json.ts";
import { byteLength, limits } from "./limits.ts";
import type { Plan } from "./model.ts";
import { printString } from "./print/syntax.ts";
import { refuseParts } from "./admit/size.ts";

const FORMAT = "com.royalpineapple.buttonheist.heist";
const LAYOUT = "A package is a directory named like checkout.heist, with manifest.json and plan.json in it.";

const nonBlank = z.string().check(z.regex(/\S/));

const manifestSchema = z.strictObject({
  createdAt: z.iso.datetime({ offset: true }),
  entry: z.string(),
  format: z.literal(FORMAT),
  formatVersion: z.literal(1),
  planVersion: z.literal(3),
  producer: z.strictObject({ name: nonBlank, version: z.optional(nonBlank) }),
});

type Manifest = z.output<typeof manifestSchema>;

function packagePath(path: string | URL): string {
  const directory = resolve(typeof path === "string" ? path : fileURLToPath(path));
  if (!directory.endsWith(".heist")) refuse("invalid_package", `${directory} does not end in .heist.`, LAYOUT);
  return directory;
}

async function ifPresent(stats: Promise<Stats>): Promise<Stats | undefined> {
  try {
    return await stats;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}

/**
 * Refuses a file with too many brackets and commas before it is parsed, since `JSON.parse` itself would take long
 * on one.
 */
function checkPunctuation(text: string): void {
  const marks = /[[{,]/g;
  for (let left = 4 * limits.parts + limits.totalStringBytes; marks.test(text); left--) if (left === 0) refuseParts();
}

async function readPart<Output>(file: string, most: number, parse: (json: unknown) => Output): Promise<Output> {
  const stats = await ifPresent(lstat(file));
  if (!stats) refuse("invalid_package", `${file} is missing.`, LAYOUT);
  if (!stats.isFile()) refuse("invalid_package", `${file} is a link or a directory.`, "Put the file itself there.");
  if (stats.size > most) refuse("too_large", `${file} is larger than ${most} bytes.`, "Split the heist into several.");
  const bytes = await readFile(file);
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    checkPunctuation(text);
    return parse(JSON.parse(text));
  } catch (error) {
    if (error instanceof PlanError) throw error.inFile(file);
    const cause = printString((error as Error).message);
    refuse("invalid_package", `${file} is not JSON in UTF-8: ${cause}.`, "Mend the file, or write the package again.");
  }
}

function readManifest(directory: string): Promise<Manifest> {
  const file = join(directory, "manifest.json");
  return readPart(file, limits.manifestBytes, (json) => parseShape(manifestSchema, json, "manifest"));
}

/** Gives the admitted plan of a package. */
export async function readHeist(path: string | URL): Promise<Plan> {
  const directory = packagePath(path);
  const stats = await ifPresent(stat(directory));
  if (!stats?.isDirectory())
    refuse("invalid_package", `${directory} ${stats ? "is a file" : "does not exist"}.`, LAYOUT);
  const { entry } = await readManifest(directory);
  const plan = await readPart(join(directory, "plan.json"), limits.planBytes, admit);
  if (plan.name === entry) return plan;
  const reason = `The entry of ${directory} is ${printString(entry)}, but its plan has ${plan.name ? `the name "${plan.name}"` : "no name"}.`;
  refuse("invalid_package", reason, "Make the two the same.");
}

/** The manifest of what is about to be replaced. Anything there that isn't a package is refused. */
async function existingManifest(directory: string): Promise<Manifest | undefined> {
  const stats = await ifPresent(lstat(directory));
  if (!stats || (stats.isDirectory() && (await readdir(directory)).length === 0)) return undefined;
  const hint = "Nothing was changed. Choose another path, or remove it yourself.";
  if (!stats.isDirectory()) refuse("invalid_package", `${directory} exists, and is not a directory.`, hint);
  if ((await ifPresent(lstat(join(directory, "plan.json"))))?.isFile() === false) {
    refuse("invalid_package", `plan.json in ${directory} is a link or a directory.`, hint);
  }
  return readManifest(directory).catch((error: unknown) => {
    if (!(error instanceof PlanError)) throw error;
    refuse("invalid_package", `${directory} exists, and is not a package: ${error.reason}`, hint);
  });
}

async function writePart(directory: string, name: string, text: string): Promise<void> {
  const { default: writeFile } = await import("write-file-atomic");
  await writeFile(join(directory, name), text);
}

/**
 * Builds the package in a temporary sibling folder, with the old package's other files, and then renames it into
 * place.
 */
async function swapIn(directory: string, manifest: Manifest, planText: string): Promise<void> {
  await mkdir(dirname(directory), { recursive: true });
  const staging = await mkdtemp(join(dirname(directory), `.${basename(directory)}-`));
  const [fresh, old] = [join(staging, "new"), join(staging, "old")];
  const replaces = await ifPresent(lstat(directory));
  let holdsOld = false;
  try {
    await (replaces ? cp(directory, fresh, { recursive: true, verbatimSymlinks: true }) : mkdir(fresh));
    await writePart(fresh, "plan.json", planText);
    await writePart(fresh, "manifest.json", canonicalJson(manifest));
    if (replaces) await rename(directory, old);
    holdsOld = replaces !== undefined;
    await rename(fresh, directory);
  } catch (error) {
    // If restoring the old package fails too, the temporary folder is kept, since it holds the only copy.
    if (holdsOld) await rename(old, directory);
    await rm(staging, { recursive: true, force: true });
    throw error;
  }
  await rm(staging, { recursive: true, force: true });
}

/** Writes a package in canonical bytes. A reader finds the old package or the new, never a mix. */
export async function writeHeist(path: string | URL, input: Plan): Promise<void> {
  const named = packagePath(path);
  // Bare steps with no `heist` around them get the same error as a plan with no name.
  const plan = Array.isArray(input) || Object.hasOwn(input ?? {}, "node") ? undefined : admit(input);
  if (plan?.name === undefined) refuse("invalid_name", "A packaged plan needs a name.", 'Use heist("name", steps).');
  const text = canonicalJson(plan);
  if (byteLength(text) > limits.planBytes) {
    refuse("too_large", `The plan takes more than ${limits.planBytes} bytes.`, "Split the heist into several.");
  }
  const directory = (await ifPresent(stat(named))) ? await realpath(named) : named;
  // The manifest is kept if the plan's name is the same, so writing an unchanged plan changes no byte.
  if ((await existingManifest(directory))?.entry === plan.name) return writePart(directory, "plan.json", text);
  const createdAt = new Date().toISOString().replace(/\.\d+Z$/, "Z");
  const producer = { name: "button-heist" };
  return swapIn(
    directory,
    { createdAt, entry: plan.name, format: FORMAT, formatVersion: 1, planVersion: 3, producer },
    text,
  );
}
