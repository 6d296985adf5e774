import { execFile } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { quickBrowser } from "../support/quick-browser.ts";

const root = fileURLToPath(new URL("../..", import.meta.url));

/** What would make a child runner act as part of this run, or as if it were in CI. */
export const INHERITED = /^(CI$|GITHUB_|VITEST|NODE_ENV$|NODE_OPTIONS$|TEST$|FORCE_COLOR$|PW_|PLAYWRIGHT_(?!BROWSERS))/;

/** A user's project in a temporary folder, with the built package installed and `folders` copied in. */
export function createProject(folders: Record<string, string>) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "heist-project-")));
  const installed = join(dir, "node_modules/button-heist");
  mkdirSync(installed, { recursive: true });
  for (const name of ["dist", "package.json"]) cpSync(join(root, name), join(installed, name), { recursive: true });
  for (const name of readdirSync(join(root, "node_modules"))) {
    if (name === ".bin" || !name.startsWith("."))
      symlinkSync(join(root, "node_modules", name), join(dir, "node_modules", name));
  }
  writeFileSync(join(dir, "package.json"), '{ "type": "module" }');
  const filter = (path: string) => !/node_modules|test-results|buttonheist-report/.test(relative(root, path));
  for (const [to, from] of Object.entries(folders))
    cpSync(join(root, from), join(dir, to), { recursive: true, filter });

  const read = (path: string) => readFileSync(join(dir, path), "utf8");
  const write = (path: string, text: string) => writeFileSync(join(dir, path), text);
  return {
    dir,
    read,
    write,
    has: (path: string) => existsSync(join(dir, path)),
    edit(path: string, from: string, to: string) {
      if (!read(path).includes(from)) throw new Error(`${path} has no ${from}`);
      write(path, read(path).replace(from, to));
    },
    /** The files under a folder, from that folder. */
    list: (folder: string) =>
      readdirSync(join(dir, folder), { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => relative(join(dir, folder), join(entry.parentPath, entry.name)))
        .sort(),
    /** The JSON report, with its tests also by title. */
    report(folder = "buttonheist-report") {
      const report = JSON.parse(read(`${folder}/report.json`));
      return { ...report, byTitle: Object.fromEntries(report.tests.map((test) => [test.titles.at(-1), test])) };
    },
    /** Runs one of the project's binaries. Words are split at spaces. */
    run(command: string, { env = {}, cwd = "." }: { env?: Record<string, string | undefined>; cwd?: string } = {}) {
      const [program, ...args] = command.split(" ");
      const own = Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED.test(name)));
      const PATH = join(dir, "node_modules/.bin") + delimiter + process.env.PATH;
      const variables = { ...own, PATH, NO_COLOR: "1", BUTTONHEIST_BROWSER: quickBrowser, ...env };
      const options = { cwd: join(dir, cwd), env: variables, maxBuffer: 1 << 28 };
      return new Promise<{ code: unknown; output: string }>((resolve) => {
        execFile(program, args, options, (error, stdout, stderr) =>
          resolve({ code: error ? (error.code ?? error.signal) : 0, output: stdout + stderr }),
        );
      });
    },
    remove: () => rmSync(dir, { recursive: true, force: true }),
  };
}

/** The line, from 1, that holds `text`. */
export function lineOf(source: string, text: string): number {
  const index = source.split("\n").findIndex((line) => line.includes(text));
  if (index < 0) throw new Error(`No line holds ${text}`);
  return index + 1;
}
