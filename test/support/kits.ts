import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import writeFileAtomic from "write-file-atomic";

const root = fileURLToPath(new URL("../..", import.meta.url));
const cases = join(root, "test/cases");

const apps = {
  "radix.jsx": "Project settings",
  "mui.jsx": "Invoices",
  "shoelace.js": "Plant care",
  "tanstack-virtual.jsx": "Orders",
};

export interface Case {
  id: string;
  page: string;
  headers?: Record<string, string>;
  source: string;
  want: string;
  receiptHas?: string[];
  receiptLacks?: string[];
  why: string;
}

export const fieldFolder = join(cases, "field");
export const moreFolder = join(cases, "more");

export function casesOf(set: "field" | "kits" | "more"): Case[] {
  return JSON.parse(readFileSync(join(cases, set, "cases.json"), "utf8"));
}

/** An app's entry file as one self-contained page. `edited` gives other contents for some of its files. */
export async function buildPage(entry: string, title: string, edited: Record<string, string> = {}): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [entry],
    outdir: "out",
    write: false,
    bundle: true,
    minify: true,
    format: "esm",
    jsx: "automatic",
    define: { "process.env.NODE_ENV": '"production"' },
    logLevel: "error",
    plugins: Object.entries(edited).map(([path, contents]) => ({
      name: path,
      setup: ({ onLoad }) =>
        onLoad({ filter: new RegExp(`${basename(path)}$`) }, (file) =>
          file.path === path ? { contents, loader: "tsx" } : null,
        ),
    })),
  });
  const text = (extension: string) => outputFiles.find((file) => file.path.endsWith(extension))?.text ?? "";
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<link rel="icon" href="data:,">
<style>body { font-family: sans-serif } ${text(".css")}</style>
</head>
<body>
<div id="root"></div>
<script type="module">${text(".js").replaceAll("<!--", "\\x3C!--")}</script>
</body>
</html>
`;
}

/** The folder that holds `radix.html`, `mui.html`, `shoelace.html` and `tanstack-virtual.html`. */
export async function buildKits(): Promise<string> {
  const hash = createHash("sha256");
  const sources = Object.keys(apps).map((app) => join(cases, "kits", app));
  for (const path of [...sources, join(root, "package-lock.json"), fileURLToPath(import.meta.url)]) {
    hash.update(readFileSync(path));
  }
  const folder = join(root, "node_modules/.cache/kits", hash.digest("hex").slice(0, 12));
  mkdirSync(folder, { recursive: true });
  for (const [app, title] of Object.entries(apps)) {
    const page = join(folder, app.replace(/\.jsx?$/, ".html"));
    if (!existsSync(page)) await writeFileAtomic(page, await buildPage(join(cases, "kits", app), title));
  }
  return folder;
}
