// A plan from source text, a package or a trusted module, and the arguments to run it with.
import { extname, resolve } from "node:path";
import * as z from "zod";
import { readTextFile } from "../../settings/text-file.ts";
import { type HeistArguments, type HeistInput, toBindings, toPlan } from "../../dsl/compile.ts";
import { parseHeist } from "../../dsl/parse.ts";
import { parametersOf } from "../../plan/definitions.ts";
import { limits } from "../../plan/limits.ts";
import type { Plan } from "../../plan/model.ts";
import { readHeist } from "../../plan/package.ts";
import type { CliShape, Context } from "../descriptor.ts";
import { invalid } from "../execute.ts";
import { Problem, codeOf } from "../../runtime/problem.ts";
import { messageOf } from "../../protocol/errors.ts";
import { oneOf, readTarget, type SourceOrJson } from "./arguments.ts";

export const planParameters = {
  plan: z.string().describe("Source text.").optional(),
  path: z.string().min(1).describe("Or a .heist package, or a file of source.").optional(),
  entry: z.string().min(1).describe("The export to take from a .ts file. Default: its only heist.").optional(),
};

export const argumentParameter = z
  .union([z.string(), z.record(z.string(), z.unknown())], { error: "Expected text or a JSON object" })
  .describe("The heist's one argument, or {name: value} for several.")
  .optional();

const isModulePath = (path: unknown): boolean => typeof path === "string" && /\.[cm]?[jt]sx?$/.test(path);

export const planCli: CliShape = { positional: "path", ownProcess: ({ path }) => isModulePath(path) };

export async function loadPlan(args: z.output<z.ZodObject<typeof planParameters>>, context: Context): Promise<Plan> {
  oneOf(args, "plan", "path");
  const { plan = "", path, entry } = args;
  const file = resolve(context.caller.cwd, path ?? "");
  const isPackage = path !== undefined && extname(file) === ".heist";
  const text = path === undefined || isPackage ? plan : await readSource(file);
  if (isModulePath(path) && /^\s*(import|export)\b|\bexports\b/m.test(text)) {
    if (context.surface === "cli") return toPlan(await importEntry(file, entry));
    throw invalid(
      `${path} is a program, which only the command line runs.`,
      "Turn it into a package with `buttonheist compile`.",
    );
  }
  if (entry !== undefined) throw invalid("Only a .ts file with exports has an entry.", "Leave the entry out.");
  return isPackage ? readHeist(file) : parseHeist(text, { file: path });
}

function readSource(file: string): Promise<string> {
  return readTextFile(file, limits.sourceBytes).catch((error: unknown) => {
    const why = codeOf(error) === "ENOENT" ? "there is no such file" : messageOf(error);
    throw new Problem(
      "request.unreadable_file",
      `Can't read ${file}: ${why}.`,
      "Give a .heist package, or a UTF-8 file.",
    );
  });
}

const isHeist = (value: unknown): boolean =>
  typeof value === "object" && value !== null && "version" in value && "body" in value;

async function importEntry(file: string, entry: string | undefined): Promise<HeistInput> {
  const { createJiti } = await import("jiti");
  const jiti = createJiti(file, { fsCache: false, interopDefault: false, jsx: true, tsconfigPaths: true });
  const failed = (cause: unknown): never => {
    throw new Problem("heist.source.load_failed", `${file} failed to load: ${messageOf(cause)}`, "Fix the file.", {
      cause,
    });
  };
  const exports = await jiti.import<Record<string, unknown>>(file).catch(failed);

  const names = Object.keys(exports);
  const heists = names.filter((name) => isHeist(exports[name]));
  const name = entry ?? (names.includes("default") ? "default" : heists.length === 1 ? heists[0] : undefined);
  if (name === undefined || !names.includes(name)) {
    const reason =
      entry === undefined ? `${file} exports ${heists.length} heists.` : `${file} doesn't export ${entry}.`;
    throw invalid(reason, names.length > 0 ? `Give --entry, as one of: ${names.join(", ")}.` : "Export a heist(...).");
  }
  const value = exports[name];
  return (
    typeof value === "function"
      ? Promise.resolve()
          .then(value as () => unknown)
          .catch(failed)
      : value
  ) as HeistInput;
}

const planArgument = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("none") }),
  z.strictObject({ type: z.literal("string"), value: z.unknown() }),
  z.strictObject({ type: z.literal("accessibility_target"), target: z.record(z.string(), z.unknown()) }),
]);

/** Takes a bare value, `{ name: value }`, or a plan's own `{ type, value }`. A bad one is refused before a browser starts. */
export function readArguments(plan: Plan, given: SourceOrJson | undefined): HeistArguments {
  const args = byName(plan, given);
  const names = parametersOf(plan).map(({ name }) => name);
  if (given === undefined && names.length > 0) {
    const next = `Give an argument, such as ${JSON.stringify(Object.fromEntries(names.map((name) => [name, "..."])))}.`;
    throw new Problem("heist.invalid_argument", `The heist needs a value for ${names.join(", ")}.`, next);
  }
  toBindings(plan, args);
  return args;
}

function byName(plan: Plan, given: SourceOrJson | undefined): HeistArguments {
  const parameters = parametersOf(plan);
  const typed = planArgument.safeParse(given).data;
  if (given === undefined || typed?.type === "none") return {};
  let named = given;
  if (typed || typeof named === "string") {
    const [only, another] = parameters;
    if (!only || another || (typed && typed.type !== only.type)) {
      const takes = parameters.map(({ name, type }) => `${name} (${type})`).join(", ") || "no argument";
      throw new Problem("heist.invalid_argument", "The argument doesn't fit the heist.", `It takes ${takes}.`);
    }
    named = { [only.name]: typed ? ("value" in typed ? typed.value : typed.target) : named };
  }
  const targets = parameters.filter(({ type }) => type === "accessibility_target").map(({ name }) => name);
  const entries = Object.entries(named).map(([name, value]) => [
    name,
    targets.includes(name) && value && /string|object/.test(typeof value) ? readTarget(value as SourceOrJson) : value,
  ]);
  return Object.fromEntries(entries) as HeistArguments;
}
