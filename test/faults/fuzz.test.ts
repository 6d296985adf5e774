// Good input, damaged at random: it is read, or refused with an error of ours.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { loadConfig } from "../../src/settings/config.ts";
import {
  doctor,
  formatReceipt,
  parseHeist,
  printHeist,
  readHeist,
  readReceipt,
  writeHeist,
} from "../../src/api/index.ts";
import { catalog } from "../../src/commands/catalog/index.ts";
import { PlanError } from "../../src/plan/error.ts";
import { readFromAgent, WireError } from "../../src/wire/schema.ts";
import { project } from "../commands/support.ts";
import { scripted } from "../runtime/scripted.ts";
import { Problem } from "../../src/runtime/problem.ts";

const seed = Number(process.env.FUZZ_SEED ?? 1);

const SOURCE = `const add = define("Cart.add", param("item"), (item) => [typeText(item, { into: label("Search"), replace: true })]);
heist("shop", [
  add("Milk").expect(updated(label("subtotal"), value(contains("1 item"))), { timeout: 100 }),
  forEach(["a", "b"], (each) => [activate(within(container(role("list")), label(each).ordinal(0)))]),
  when(exists(traits("button")), [press("Enter").expect(never(notification("No"), { for: 10 }))]).else([fail("x")]),
  repeatUntil(count(having(identifier("a")), 2), [warn("again")]),
]);`;

const pieces = [..."()[]{},.\"'`\\\n\0\ufeff\ud800", "=>", "...", "${", "/*", "-1", "1e999", "1n", "null", "__proto__"];

function damagedText(text: string) {
  const words = text.match(/\w+|"[^"]*"/g)!;
  const edit = fc.tuple(fc.noBias(fc.nat(text.length)), fc.nat(12), fc.constantFrom("", ...pieces, ...words));
  const swap = fc.tuple(fc.noBias(fc.constantFrom(...words)), fc.noBias(fc.constantFrom(...words, ...pieces)));
  return fc.oneof(
    edit.map(([at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut)),
    swap.map(([from, to]) => text.replace(from, () => to)),
  );
}

const pathsOf = (json): string[][] =>
  typeof json === "object" && json
    ? Object.keys(json).flatMap((key) => [[key], ...pathsOf(json[key]).map((rest) => [key, ...rest])])
    : [];

const odd = fc.constantFrom(
  undefined,
  null,
  true,
  0,
  1,
  2,
  3,
  -1,
  0.5,
  1e99,
  "",
  "x",
  "constructor",
  [],
  [null],
  [[]],
  {},
);

/** One value anywhere is another, or is gone. */
function damagedJson(text: string) {
  return fc.tuple(fc.noBias(fc.constantFrom(...pathsOf(JSON.parse(text)))), fc.noBias(odd)).map(([path, value]) => {
    const json = JSON.parse(text);
    path.slice(0, -1).reduce((part, key) => part[key], json)[path.at(-1)!] = value;
    return JSON.stringify(json);
  });
}

const damaged = (json: string) => fc.oneof(damagedText(json), damagedJson(json), damagedJson(json));

async function fuzz<Input>(inputs: fc.Arbitrary<Input>, numRuns: number, ours, read: (input: Input) => unknown) {
  const endings = new Set<string>();
  const property = fc.asyncProperty(inputs, async (input) => {
    try {
      await read(input);
      endings.add("read");
    } catch (error) {
      if (!(error instanceof ours) && !error.message.includes("a tree that contains itself")) throw error;
      expect(error.message).not.toMatch(/Cannot read prop|is not iterable|\[object Object\]/);
      endings.add("refused");
    }
  });
  await fc.assert(property, { seed, numRuns, endOnFailure: true });
  expect([...endings].sort()).toEqual(["read", "refused"]);
}

/** A receipt on a simulated clock, so that a seed always damages the same text. */
function counted(label = "Add") {
  const button = { id: 1, role: "button", label, traits: ["button"], actions: ["activate"] };
  const tree = (count: number) => [
    button,
    { id: 2, role: "status", value: `${count}`, children: [{ id: 3, label: `Count ${count}` }] },
  ];
  const after = { tree: tree(1), focus: 1, announcements: [{ text: "Count 1", priority: "polite", node: 2 }] };
  return scripted({ tree: tree(0) }, () => [after]).heist(
    parseHeist('activate(label("Add")).expect(appeared(label("Count 1")))'),
  );
}

test("source text", () => fuzz(damagedText(SOURCE), 1500, PlanError, (text) => printHeist(parseHeist(text))));

test.each(["plan.json", "manifest.json"])("a package's %s", async (file) => {
  const { cwd, write } = project();
  const path = join(cwd, "shop.heist");
  await writeHeist(path, parseHeist(SOURCE));
  await fuzz(damaged(readFileSync(join(path, file), "utf8")), 300, PlanError, async (text) => {
    write(`shop.heist/${file}`, text);
    printHeist(await readHeist(path));
  });
});

test("a stored receipt, which is then printed and diagnosed", async () => {
  const { cwd, write } = project();
  const passed = await counted();
  const failed = await counted("Add one");
  for (const [index, receipt] of [passed, failed].entries()) {
    await fuzz(fc.tuple(damaged(JSON.stringify(receipt)), fc.boolean()), 300, Problem, async ([text, zipped]) => {
      write("receipt.json", zipped ? gzipSync(text) : text);
      const read = await readReceipt(join(cwd, "receipt.json"));
      formatReceipt(read);
      await (index === 0 ? doctor(read, failed) : doctor(passed, read));
    });
  }
});

test("the settings file", () => {
  const { caller, write } = project();
  const config = { targets: { dev: { device: "http://localhost:5173", token: "a token" } }, default: "dev" };
  return fuzz(damaged(JSON.stringify(config)), 300, Problem, (text) => {
    write(".buttonheist.json", text);
    return loadConfig(caller);
  });
});

test("an agent's messages, which a run then takes", async () => {
  const { history, job } = await counted();
  const tree = { put: history.baseline.nodes };
  const overlay = { layers: [1], exposed: [1, 2] };
  const patches = [{ type: "patch", ...tree, overlay }, ...history.events.filter(({ type }) => type === "patch")];
  await fuzz(damaged(JSON.stringify(patches)), 500, WireError, async (text) => {
    const messages = readFromAgent(text);
    expect(formatReceipt(await scripted(tree, () => messages).heist(job.plan))).toMatch(/^[✓✗]/);
  });
});

test("json_lines answers each line, with no error that it doesn't know", async () => {
  const offline = catalog.filter(({ name, needs }) => needs === "device" || /_heists?$/.test(name));
  // With no device named, nothing is opened: what is tried is the reading of each parameter.
  const requests = offline.map(({ name, parameters }) => {
    const keys = Object.keys(parameters.shape).filter((key) => !/url|device|token|output|junit/i.test(key));
    const value = fc.oneof(
      odd,
      damagedText('label("Pay")'),
      damagedJson('{"label":"Pay","traits":["button"]}').map(JSON.parse),
    );
    const args = keys.length > 0 ? fc.dictionary(fc.constantFrom(...keys), value, { maxKeys: 3 }) : fc.constant({});
    return args.map((each) => JSON.stringify({ command: name, ...each }));
  });
  const lines = fc
    .sample(fc.oneof(damagedText('{"id":1,"command":"get_interface"}'), ...requests), { seed, numRuns: 800 })
    .map((line) => line.replaceAll("\n", " "));
  const { child, done } = project().start(["json_lines"]);
  child.stdin.end(lines.join("\n"));
  const { stdout, stderr } = await done;
  const answers = stdout.trimEnd().split("\n");
  expect(stderr).toBe("");
  expect(answers).toHaveLength(lines.length);
  expect(answers.flatMap((answer, at) => (answer.includes("client.unknown") ? [[lines[at], answer]] : []))).toEqual([]);
});
