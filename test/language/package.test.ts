import { existsSync } from "node:fs";
import * as fs from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { activate, heist, label, parseHeist, printHeist, secret, typeText, warn } from "../../src/dsl/index.ts";
import { readHeist, writeHeist } from "../../src/plan/package.ts";

vi.mock("node:fs/promises", async (original) => {
  const real = await original();
  return { ...real, rename: vi.fn(real.rename) };
});

const plan = heist("shop", activate(label("Café/Bar")));
let folder;
let path;
const read = (name) => fs.readFile(join(path, name), "utf8");
const change = async (name, edit) => fs.writeFile(join(path, name), edit(await read(name)));

beforeEach(async () => {
  folder = await fs.mkdtemp(join(tmpdir(), "heist-package-"));
  path = join(folder, "shop.heist");
});

afterEach(() => fs.rm(folder, { recursive: true }));

const demo = fileURLToPath(new URL("../../../shared/cases/bh-demo-smoke.heist", import.meta.url));

test.skipIf(!existsSync(demo))("the Swift project's package survives source, to the byte", async () => {
  await writeHeist(path, parseHeist(printHeist(await readHeist(demo))));
  expect(await read("plan.json")).toBe(await fs.readFile(join(demo, "plan.json"), "utf8"));
});

test("a package reads back, also with CRLF and a byte order mark", async () => {
  await writeHeist(path, plan);
  expect(await readHeist(path)).toStrictEqual(plan);
  for (const name of ["plan.json", "manifest.json"])
    await change(name, (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`);
  expect(await readHeist(`${path}/`)).toStrictEqual(plan);
});

test("writing again keeps the manifest, and a new name keeps other files", async () => {
  await writeHeist(path, plan);
  await change("manifest.json", (text) => text.replace(/\d{4}-/, "2001-"));
  await fs.writeFile(join(path, "notes.md"), "mine");
  await writeHeist(path, heist("shop", warn("two")));
  expect(await read("manifest.json")).toContain("2001-");
  await writeHeist(path, heist("other", warn("three")));
  expect(await readHeist(path)).toStrictEqual(heist("other", warn("three")));
  expect([await read("notes.md"), await fs.readdir(folder)]).toEqual(["mine", ["shop.heist"]]);
});

test("a write that fails halfway leaves the old package", async () => {
  await writeHeist(path, plan);
  const { rename } = await vi.importActual("node:fs/promises");
  fs.rename.mockImplementationOnce(rename).mockRejectedValueOnce(new Error("no space"));
  await expect(writeHeist(path, heist("other", warn("hi")))).rejects.toThrow("no space");
  expect(await readHeist(path)).toStrictEqual(plan);
  expect(await fs.readdir(folder)).toEqual(["shop.heist"]);
});

test("a directory that isn't a package is left alone", async () => {
  await fs.mkdir(path);
  await fs.writeFile(join(path, "manifest.json"), '{"name":"an app"}');
  await expect(writeHeist(path, plan)).rejects.toMatchObject({ code: "invalid_package" });
  expect([await fs.readdir(path), await read("manifest.json")]).toEqual([["manifest.json"], '{"name":"an app"}']);
});

test.each([
  ["a secret", heist("login", typeText(secret("hunter2"))), "holds_secret"],
  ["no name", parseHeist("dismiss()"), "invalid_name"],
  ["bare steps", [warn("hi")], "invalid_name"],
])("a plan with %s is not written", async (_, input, code) => {
  await expect(writeHeist(path, input)).rejects.toMatchObject({ code });
  expect(await fs.readdir(folder)).toEqual([]);
});

async function linkPlan() {
  await fs.rename(join(path, "plan.json"), join(folder, "elsewhere.json"));
  await fs.symlink(join(folder, "elsewhere.json"), join(path, "plan.json"));
}

test.each([
  ["no directory", () => fs.rm(path, { recursive: true }), "does not exist"],
  ["no plan", () => fs.rm(join(path, "plan.json")), "plan.json is missing"],
  ["a link", linkPlan, "is a link"],
  ["cut JSON", () => change("plan.json", (text) => text.slice(0, 50)), "plan.json is not JSON"],
  ["Latin-1", () => change("plan.json", (text) => Buffer.from(text, "latin1")), "UTF-8"],
  ["another entry", () => change("manifest.json", (text) => text.replace('"shop"', '"other"')), 'has the name "shop"'],
  [
    "another version",
    () => change("manifest.json", (text) => text.replace('"formatVersion" : 1', '"formatVersion" : 2')),
    'Only "formatVersion": 1',
  ],
  [
    "a bad step",
    () => change("plan.json", (text) => text.replace('"activate"', '"activte"')),
    "plan.json: $.body[0].action.command.type",
  ],
  ["a huge file", () => change("plan.json", (text) => text.padEnd(9_000_000)), "larger than"],
  ["only brackets", () => change("plan.json", () => "[".repeat(8_000_000)), "parts"],
])("a package with %s is refused", async (_, damage, words) => {
  await writeHeist(path, plan);
  await damage();
  await expect(readHeist(path)).rejects.toMatchObject({ name: "PlanError", message: expect.stringContaining(words) });
});
