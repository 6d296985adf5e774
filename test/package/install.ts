import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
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

/** An empty project that has `files`, and has installed `packages` and nothing else. */
export async function install(type: "module" | "commonjs", packages: string[], files: Record<string, string>) {
  const cwd = mkdtempSync(join(scratch, "project-"));
  mkdirSync(join(cwd, "node_modules"));
  for (const [name, text] of Object.entries({ "package.json": JSON.stringify({ type }), ...files })) {
    writeFileSync(join(cwd, name), text);
  }
  await shell(cwd).run("npm", "install", "--save-dev", "--prefer-offline", "--no-audit", "--no-fund", ...packages);
  return cwd;
}

/** Checks `files`, and every declaration that they load, under both of the resolutions in use. */
export async function typeCheck(cwd: string, files: string[], more: object = {}) {
  for (const [module, moduleResolution] of [
    ["nodenext", "nodenext"],
    ["preserve", "bundler"],
  ]) {
    const compilerOptions = { module, moduleResolution, target: "es2022", strict: true, noEmit: true, ...more };
    writeFileSync(join(cwd, "tsconfig.check.json"), JSON.stringify({ compilerOptions, files }));
    await shell(cwd).run(join(root, "node_modules/.bin/tsc"), "-p", "tsconfig.check.json");
  }
}
