// The manual's code compiles against the built package, its generated tables are current, and its links lead somewhere.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { referencePages } from "../../build/reference/pages.ts";
import { parseHeist } from "../../src/dsl/index.ts";
import { builderNames } from "../../src/plan/names.ts";
import { findingKinds } from "../../src/runtime/receipt.ts";
import { root } from "../support/browser.ts";

const pages = [
  "README.md",
  "CHANGELOG.md",
  ...readdirSync(join(root, "docs"), { recursive: true }).flatMap((file) =>
    file.endsWith(".md") ? `docs/${file}` : [],
  ),
];
const textOf = (page) => readFileSync(join(root, page), "utf8");
const blocksOf = (page, language) =>
  [...textOf(page).matchAll(new RegExp(`^\`\`\`${language}(?: [^\n]*)?\n(.*?)^\`\`\``, "gms"))].map(([, code]) => code);

test("every TypeScript example compiles", () => {
  // Inside the package, so that `button-heist` resolves through its own exports.
  mkdirSync(join(root, "test-results"), { recursive: true });
  const folder = mkdtempSync(join(root, "test-results/docs-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const examples = pages.flatMap((page) =>
    blocksOf(page, "ts").map((code, index) => [`${page.replaceAll("/", "-")}-${index + 1}.ts`, code]),
  );
  for (const [name, code] of examples) writeFileSync(join(folder, name), code);
  const compilerOptions = { moduleDetection: "force", noUncheckedIndexedAccess: false, declaration: false };
  writeFileSync(
    join(folder, "tsconfig.json"),
    JSON.stringify({ extends: "../../tsconfig.json", compilerOptions, include: ["*.ts"] }),
  );
  const { stdout, status } = spawnSync("npx", ["tsc", "-p", folder], { cwd: root, encoding: "utf8" });
  expect(examples.length).toBeGreaterThan(15);
  expect({ stdout, status }).toEqual({ stdout: "", status: 0 });
});

test("the example of source text parses", () => {
  const sources = blocksOf("docs/reference/source-text.md", "js");
  expect(sources.map((source) => parseHeist(source).name)).toEqual(["shop"]);
});

test("the generated parts of the reference are up to date", () => {
  for (const { stored, current } of referencePages()) expect(stored, "Run `npm run docs`.").toBe(current);
});

test("every function of the language, and every kind of finding, is in the reference", () => {
  const language = textOf("docs/reference/language.md") + textOf("docs/reference/flow.md");
  expect(builderNames.filter((name) => !language.includes(`\`${name}(`))).toEqual([]);
  expect(findingKinds.filter((kind) => !textOf("docs/reference/findings.md").includes(`| \`${kind}\` |`))).toEqual([]);
});

const anchorsOf = (page) =>
  [...textOf(page).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test.each(pages)("the links in %s lead somewhere", (page) => {
  const broken = [...textOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(root, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("no documented command can fetch a package by our name, and the tarball's name is current", () => {
  const { version } = JSON.parse(textOf("package.json"));
  const faults = pages.flatMap((page) => [
    ...(textOf(page).match(/(npm install|pnpm add).* button-heist(?![-/])|npx (?!--no -- )(\S+ )?button-?heist/g) ??
      []),
    ...blocksOf(page, "sh").flatMap((block) => block.match(/^buttonheist .*/gm) ?? []),
    ...(textOf(page).match(/button-heist-[\d.]+tgz/g) ?? []).filter((name) => name !== `button-heist-${version}.tgz`),
  ]);
  expect(faults).toEqual([]);
});

test("the README lists every page", () => {
  expect(pages.slice(1).filter((page) => !textOf("README.md").includes(`(${page})`))).toEqual([]);
});
