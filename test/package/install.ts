import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { expect } from "vitest";
import { root } from "../support/browser.ts";
import { INHERITED } from "../runners/project.ts";

export const scratch = realpathSync(mkdtempSync(join(tmpdir(), "heist-package-")));

/** A package at the version that this project is tested with. */
export const locked = (name: string) =>
  `${name}@${JSON.parse(readFileSync(join(root, "node_modules", name, "package.json"), "utf8")).version}`;

/** Runs programs in `cwd` as a user's shell would: nothing of this project is on the path. */
export function shell(cwd: string, nodeFolder?: string) {
  const own = Object.entries(process.env).filter(([name]) => !INHERITED.test(name) && !/^(npm_|NODE_PATH)/.test(name));
  const path = process.env.PATH!.split(delimiter).filter((folder) => !folder.startsWith(root));
  const env = {
    ...Object.fromEntries(own),
    PATH: [nodeFolder ?? [], join(cwd, "node_modules/.bin"), path].flat().join(delimiter),
    NO_COLOR: "1",
    BUTTONHEIST_STORAGE_DIR: join(cwd, ".storage"),
  } as Record<string, string>;

  const attempt = (program: string, ...args: string[]) =>
    new Promise<{ code: unknown; output: string }>((resolve) => {
      execFile(program, args, { cwd, env }, (error, stdout, stderr) =>
        resolve({ code: error ? (error.code ?? error.signal) : 0, output: stdout + stderr }),
      );
    });
  async function run(program: string, ...args: string[]) {
    const { code, output } = await attempt(program, ...args);
    expect(code, `${program} ${args.join(" ")}\n${output}`).toBe(0);
    return output;
  }
  return { cwd, env, attempt, run };
}

export type Manager = "npm" | "pnpm";

/** The environment keeps installs quick and quiet. No flag changes how versions are resolved. */
export const QUIET = { npm_config_audit: "false", npm_config_fund: "false", npm_config_prefer_offline: "true" };

function create(type: "module" | "commonjs", files: Record<string, string>) {
  const cwd = mkdtempSync(join(scratch, "project-"));
  for (const [name, text] of Object.entries({ "package.json": JSON.stringify({ type }), ...files })) {
    writeFileSync(join(cwd, name), text);
  }
  return cwd;
}

let tools: Promise<string> | undefined;

/** The path of a program that only these tests need. attw needs a TypeScript of its own, so they aren't our dependencies. */
export async function tool(name: "pnpm" | "publint" | "attw" | "tsc") {
  const packages = ["pnpm@10.34.11", "publint@0.3.25", "@arethetypeswrong/cli@0.18.5", "typescript@5.4.5"];
  return join(await (tools ??= install("npm", "module", packages, {})), "node_modules/.bin", name);
}

/** An empty project that has `files`, and has installed `packages` and nothing else. */
export async function install(
  manager: Manager,
  type: "module" | "commonjs",
  packages: string[],
  files: Record<string, string>,
) {
  const { cwd, env, run } = shell(create(type, files));
  Object.assign(env, QUIET);
  await run(manager === "npm" ? "npm" : await tool("pnpm"), "add", "--save-dev", ...packages);
  return cwd;
}

const resolutions = { nodenext: "nodenext", node16: "node16", bundler: "preserve", node10: "commonjs" };

/** Checks `files`, and every declaration that they load, on our TypeScript or on the oldest that the manual names. */
export async function typeCheck(
  cwd: string,
  files: string[],
  { on, under, ...more }: { on: 5 | 7; under: (keyof typeof resolutions)[]; [option: string]: unknown },
) {
  const tsc = on === 5 ? await tool("tsc") : join(root, "node_modules/.bin/tsc");
  for (const moduleResolution of under) {
    const options = {
      module: resolutions[moduleResolution],
      moduleResolution,
      target: "es2022",
      strict: true,
      noEmit: true,
    };
    writeFileSync(
      join(cwd, "tsconfig.check.json"),
      JSON.stringify({ compilerOptions: { ...options, ...more }, files }),
    );
    await shell(cwd).run(tsc, "-p", "tsconfig.check.json");
  }
}
