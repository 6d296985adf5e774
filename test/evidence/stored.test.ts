import { readdirSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, test, vi } from "vitest";
import { formatReceipt, parseHeist, readReceipt, refine, runHeist } from "../../src/api/index.ts";
import { MAX_RECEIPT_BYTES } from "../../src/receipts/read.ts";
import { replay } from "../../src/runtime/replay.ts";
import { COUNTER, domDevice, LOGIN, project } from "../commands/support.ts";
import { root } from "../support/browser.ts";

const SAMPLE = join(root, "test/stored/shop-v1.json.gz");
const zipped = readFileSync(SAMPLE);
const json = gunzipSync(zipped).toString();
const sample = JSON.parse(json);

function reading(content: string | Buffer) {
  const { cwd, write } = project();
  write("receipt", content);
  return readReceipt(join(cwd, "receipt"));
}

test("a stored version 1 receipt opens, replays and can be refined", async () => {
  const receipt = await readReceipt(SAMPLE);
  expect(formatReceipt(replay(receipt.job, receipt.history))).toContain('+ "Payment Complete" header');
  expect(replay(receipt.job, receipt.history)).toMatchObject({ status: "passed", steps: receipt.steps });
  expect((await refine(receipt)).plan).toEqual(receipt.job.plan);
});

test("a BOM, CRLF and fields of a later release change nothing, and those fields survive", async () => {
  const more = { ...sample, weather: "fine", steps: sample.steps.map((step) => ({ ...step, mood: [1] })) };
  const saved = `\uFEFF${JSON.stringify(more, null, 2).replaceAll("\n", "\r\n")}`;
  expect(await reading(saved)).toEqual(more);
  expect(await reading(gzipSync(saved))).toEqual(more);
});

const patchAt = sample.history.events.findIndex(({ put }) => put);
const badNode = structuredClone(sample);
badNode.history.events[patchAt].put[0].label = 7;

test.each([
  ["cut off", json.slice(0, 5000), "receipt.cut_off"],
  ["cut off and zipped", zipped.subarray(0, 500), "receipt.cut_off"],
  ["empty", "", "receipt.cut_off"],
  ["a picture", Buffer.from([0x89, 0x50, 0x4e, 0x47]), "receipt.foreign"],
  ["the text receipt", formatReceipt(sample), "receipt.foreign"],
  ["other JSON", '{ "name": "app", "version": "1.0.0" }', "receipt.foreign"],
  ["a plan", JSON.stringify(sample.job.plan), "receipt.foreign"],
  ["null", "null", "receipt.foreign"],
  ["newer", JSON.stringify({ ...sample, version: 2 }), "receipt.unsupported_version"],
  ["without its plan", JSON.stringify({ ...sample, job: { ...sample.job, plan: {} } }), "receipt.damaged"],
])("a file that is %s is refused", async (_, content, code) => {
  await expect(reading(content)).rejects.toMatchObject({ code, message: expect.stringContaining("receipt") });
});

test("damage is named by its place", async () => {
  await expect(reading(JSON.stringify(badNode))).rejects.toThrow(`history.events[${patchAt}].put[0].label is missing`);
});

test("the size limit holds on disk and when unzipping", async () => {
  const { cwd, write } = project();
  write("big.json", "{");
  truncateSync(join(cwd, "big.json"), MAX_RECEIPT_BYTES + 1);
  await expect(readReceipt(join(cwd, "big.json"))).rejects.toThrow("over the limit of 128 MB");
  const member = gzipSync(Buffer.alloc(2 ** 20, " "));
  await expect(reading(Buffer.concat(Array(129).fill(member)))).rejects.toThrow("over the limit of 128 MB");
});

async function storing(mode: string, html = COUNTER) {
  const { cwd, write } = project();
  vi.stubEnv("BUTTONHEIST_RESULTS_DIR", join(cwd, "results"));
  vi.stubEnv("BUTTONHEIST_RESULTS_MODE", mode);
  const { device } = await domDevice(html);
  const files = () =>
    readdirSync(cwd, { recursive: true, encoding: "utf8" })
      .filter((name) => name.startsWith("results") && name.includes("."))
      .map((name) => join(cwd, name))
      .sort();
  return { files, write, run: (source) => runHeist(parseHeist(source), { device }) };
}

test.each([
  ["", ["failed"]],
  ["all", ["passed", "passed", "failed"]],
  ["off", []],
])("mode %j stores %j", async (mode, statuses) => {
  const { run, files } = await storing(mode);
  await Promise.all([run('activate(label("Add"))'), run('activate(label("Add"))')]);
  await expect(run('fail("no")')).rejects.toThrow("no");
  expect((await Promise.all(files().map(readReceipt))).map(({ status }) => status).sort()).toEqual(statuses.toSorted());
});

test("an unknown mode is refused before anything runs", async () => {
  const { run } = await storing("always");
  await expect(run('activate(label("Add"))')).rejects.toThrow("Give one of failures, all, off.");
});

test("a folder that can't be written costs a warning, not the verdict", async () => {
  const { run, write } = await storing("all");
  write("results", "a file");
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  expect((await run('activate(label("Add"))')).status).toBe("passed");
  expect(warn).toHaveBeenCalledWith(expect.stringContaining("BUTTONHEIST_RESULTS_DIR"));
});

test("a stored receipt holds no password", async () => {
  const { run, files } = await storing("all", LOGIN);
  await run('typeText("hunter2!", { into: label("Password") }); activate(label("Log In"))');
  expect(gunzipSync(readFileSync(files()[0])).toString()).not.toContain("hunter2");
});
