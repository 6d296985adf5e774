import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import * as z from "zod";
import { catalog } from "../../src/commands/catalog/index.ts";
import { flagsOf } from "../../src/commands/cli/flags.ts";
import { parseCommandLine } from "../../src/commands/cli/parse.ts";
import { INSTRUCTIONS } from "../../src/commands/mcp/instructions.ts";
import { mcpCommands, toolOf } from "../../src/commands/mcp/tools.ts";
import * as language from "../../src/dsl/index.ts";
import { CLI } from "./support.ts";

/** The Swift project's commands and their parameters. `E` is `expect timeout`, and `S` is `plan path`. */
const inBoth = {
  connect: "target device token",
  get_session_state: "",
  get_notifications: "",
  get_pasteboard: "",
  get_interface: "subtree detail maxScrollsPerContainer maxScrollsPerDiscovery",
  get_screen: "output inlineData mode",
  run_heist: "S argument timeout",
  validate_heist: "S argument lint",
  list_heists: "S detail",
  describe_heist: "S heist",
  perform: "step",
};
const inCli = {
  ping: "",
  list_devices: "",
  list_targets: "",
  wait: "predicate timeout",
  activate: "target action E",
  rotor: "target rotor rotorIndex direction E",
  type_text: "text target mode E",
  edit_action: "action E",
  set_pasteboard: "text E",
  dismiss_keyboard: "E",
  one_finger_tap: "element unitPoint point E",
  long_press: "element unitPoint point duration E",
  swipe: "elementDirection elementUnitPoints pointToPoint pointDirection duration E",
  drag: "elementToPoint pointToPoint duration E",
  scroll: "target containerName direction E",
  scroll_to_edge: "target containerName edge E",
  scroll_to_visible: "target E",
};

test.each(Object.entries({ ...inBoth, ...inCli }))("%s has the Swift project's parameters", (name, keys) => {
  const wanted = keys.replace(/\bE\b/, "expect timeout").replace(/\bS\b/, "plan path").split(" ").filter(Boolean);
  const descriptor = (name in inBoth ? mcpCommands : catalog).find((each) => each.name === name)!;
  expect(Object.keys(descriptor.parameters.shape)).toEqual(expect.arrayContaining(wanted));
  expect(parseCommandLine([name, "--help"])).toMatchObject({ text: expect.stringContaining(`buttonheist ${name}`) });
});

test("the contract is as committed", async () => {
  const commands = catalog.map((descriptor) => {
    const { name, exposure, needs, parameters } = descriptor;
    const { properties, required } = z.toJSONSchema(parameters, { io: "input" });
    const flags = flagsOf(descriptor).map(({ usage }) => usage);
    return JSON.stringify({ name, exposure, needs, flags, required, properties });
  });
  await expect(`[\n${commands.join(",\n")}\n]\n`).toMatchFileSnapshot("contract.snap.json");
});

test("names are distinct, and every command refuses a parameter that it doesn't know", () => {
  expect(new Set(catalog.map(({ name }) => name)).size).toBe(catalog.length);
  for (const { parameters } of catalog) {
    expect(parameters.safeParse({ surprise: 1 }).error?.issues).toContainEqual(
      expect.objectContaining({ code: "unrecognized_keys" }),
    );
  }
});

test("the tool list and the instructions keep to their budgets", () => {
  expect(JSON.stringify(mcpCommands.map(toolOf)).length).toBeLessThan(11_000);
  expect(INSTRUCTIONS.length).toBeLessThanOrEqual(2048);
});

test("the instructions teach only what the language has", () => {
  const called = [...INSTRUCTIONS.matchAll(/(?<![.\w])(\w+)\(/g)].map(([, name]) => name);
  expect(called.filter((name) => !(name in language) && !["test", "runHeist"].includes(name))).toEqual([]);
  const examples = INSTRUCTIONS.split("\n").filter((line) => /^(activate|typeText|waitFor)\(/.test(line));
  expect(language.parseHeist(examples.join("\n")).body).toHaveLength(3);
});

test("a command on a live session loads no package, and little of ours", () => {
  const files = new Set([CLI]);
  let bytes = 0;
  for (const file of files) {
    const source = readFileSync(file, "utf8");
    bytes += source.length;
    for (const [, from] of source.matchAll(/^import (?:.* from )?"(.*)";$/gm)) {
      expect(from).toMatch(/^(node:|\.)/);
      if (from.startsWith(".")) files.add(join(dirname(file), from));
    }
  }
  expect(files.size).toBeGreaterThan(1);
  expect(bytes).toBeLessThan(30_000);
});
