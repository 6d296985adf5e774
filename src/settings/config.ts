import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import * as z from "zod";
import { Problem } from "../runtime/problem.ts";
import { messageOf } from "../protocol/errors.ts";
import { type Caller, projectDir } from "./environment.ts";
import { readTextFile } from "./text-file.ts";

export const MAX_BYTES = 1 << 20;

const text = z.string().min(1);
/** Names are normalised, because an accented letter may be saved as one code point or as two. */
const name = text.normalize();

const schema = z
  .strictObject({
    targets: z.record(name, z.strictObject({ device: text, token: text.optional() })),
    default: name.optional(),
  })
  .refine((config) => config.default === undefined || Object.hasOwn(config.targets, config.default), {
    path: ["default"],
    message: "It names no target",
  });

export type Config = z.infer<typeof schema> & { readonly file?: string };

const SHAPE = 'The shape is {"targets": {"NAME": {"device": "ADDRESS", "token": "..."}}, "default": "NAME"}.';

/** The project's `.buttonheist.json`, or else the user's file. */
export async function loadConfig(caller: Caller): Promise<Config> {
  const file = [
    join(projectDir(caller), ".buttonheist.json"),
    join(homedir(), ".config", "buttonheist", "config.json"),
  ].find((path) => existsSync(path));
  if (file === undefined) return { targets: {} };

  const source = await readTextFile(file, MAX_BYTES).catch((error: unknown) => {
    throw new Problem("config.read_failed", `Can't read ${file}: ${messageOf(error)}.`, "Save it as UTF-8 JSON.");
  });
  const parsed = schema.safeParse(parseJson(source, file));
  if (parsed.success) return { ...parsed.data, file };
  throw new Problem("config.decode_failed", `${file}: ${describeIssues(parsed.error)}.`, SHAPE);
}

function parseJson(source: string, file: string): unknown {
  try {
    return JSON.parse(source);
  } catch (error) {
    // The parser's own message quotes the text around the fault, which may be a token.
    const position = /position (\d+)/.exec(messageOf(error))?.[1];
    const line = position ? ` at line ${source.slice(0, Number(position)).split("\n").length}` : "";
    throw new Problem(
      "config.decode_failed",
      `${file} is not valid JSON${line} (comments and trailing commas aren't allowed).`,
      SHAPE,
    );
  }
}

export function describeIssues(error: z.ZodError): string {
  return error.issues
    .slice(0, 5)
    .map((issue) => (issue.path.length > 0 ? `${issue.path.join(".")}: ${issue.message}` : issue.message))
    .join("; ");
}
