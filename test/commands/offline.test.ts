import { spawnSync } from "node:child_process";
import { closeSync, existsSync, openSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readHeist } from "../../src/plan/package.ts";
import { CLI, project } from "./support.ts";

const SOURCE = `const add = define("Cart.add", param("item"), (item) => [
  activate(label(item)).expect(appeared(label("Added"))),
]);
heist("shop", [add("Milk"), waitFor(exists(label("Done")))]);`;

const MODULE = `import { activate, heist, label } from "button-heist";
const names: string[] = ["A", "B"];
export const first = heist("first", names.map((name) => activate(label(name))));
export const make = () => heist("made", [activate(label("C"))]);`;

describe("validate_heist", () => {
  test("admits, lints and prints", async () => {
    const { code, json } = await project().here("validate_heist", "--plan", "activate( label('Pay') )");
    expect(code).toBe(0);
    expect(json).toMatchObject({ admissible: true, canonicalPlan: 'activate(label("Pay"));\n' });
    expect(json.lint.findings).toMatchObject([{ severity: "warning", line: 1 }]);
  });

  test.each([
    [["--plan", 'activate(label("Pay"))', "--lint", "strict_test"], { admissible: true }],
    [["--plan", 'activat(label("Pay"))'], { admissible: false, plan: { next: expect.stringContaining("activate") } }],
    [
      ["--plan", SOURCE, "--argument", "Milk"],
      { admissible: false, plan: { valid: true }, invocation: { valid: false } },
    ],
    [["--plan", SOURCE, "--path", "a.heist"], { code: "request.invalid" }],
    [["--path", "absent.txt"], { code: "request.unreadable_file" }],
  ])("exits 1 for %j", async (args, model) => {
    expect(await project().here("validate_heist", ...args)).toMatchObject({ code: 1, json: model });
  });

  test("reads a file with a byte order mark and CRLF like a clean one", async () => {
    const { here, write } = project();
    write("shop.txt", `\ufeff${SOURCE.replaceAll("\n", "\r\n")}`);
    expect((await here("validate_heist", "shop.txt")).json).toEqual(
      (await here("validate_heist", "--plan", SOURCE)).json,
    );
  });
});

test("list_heists and describe_heist say what a plan offers", async () => {
  const { here } = project();
  expect((await here("list_heists", "--plan", SOURCE, "-f", "human")).stdout).toBe(
    "shop() entry\nCart.add(item: text)\n",
  );
  expect((await here("describe_heist", "Cart.add", "--plan", SOURCE)).json.heist).toMatchObject({
    actions: ["activate(label(item))"],
    expectations: ['appeared(label("Added"))'],
  });
  expect((await here("list_heists", "--plan", SOURCE, "--detail")).json.heists[0].calls).toEqual(["Cart.add"]);
  expect((await here("describe_heist", "Cart.ad", "--plan", SOURCE)).json.next).toBe('Did you mean "Cart.add"?');
});

test.each(["module", "commonjs"])("compile turns a .ts file of a %s project into a package", async (type) => {
  const { cli, write, cwd } = project();
  write("package.json", JSON.stringify({ type }));
  write("flows.ts", MODULE);
  expect(await cli("compile", "flows.ts")).toMatchObject({ code: 0, json: { name: "first" } });
  expect((await readHeist(`${cwd}/first.heist`)).body).toHaveLength(2);
  expect((await cli("compile", "flows.ts", "--entry", "make", "--output", "out/b.heist")).code).toBe(0);
  expect((await readHeist(`${cwd}/out/b.heist`)).name).toBe("made");
});

describe(".buttonheist.json", () => {
  test("names targets, and shows no token", async () => {
    const { here, write } = project();
    const targets = {
      dev: { device: "http://me:pw@localhost:5173/?key=k" },
      phone: { device: "127.0.0.1:1455", token: "hush" },
    };
    write(".buttonheist.json", `\ufeff${JSON.stringify({ targets, default: "dev" })}\r\n`);
    expect((await here("list_targets", "-f", "human")).stdout).toBe(
      "dev  http://localhost:5173/  (default)\nphone  127.0.0.1:1455\n",
    );
    expect((await here("list_targets")).stdout).not.toContain("hush");
  });

  test("takes a name however its accents were saved", async () => {
    const { here, write } = project();
    write(
      ".buttonheist.json",
      JSON.stringify({ targets: { "cafe\u0301": { device: "ftp://x" } }, default: "caf\u00e9" }),
    );
    expect((await here("ping")).json.message).toContain("ftp://x");
  });

  test.each([
    ['{"targets": {}, "defualt": "a"}', "defualt"],
    ['{"targets": {"a": {"device": "x:1", "tokn": "hush"}}}', "targets.a"],
    ['{"targets": {}, "default": "constructor"}', "names no target"],
    ['{"targets": {"a": {"device": "x:1", "token": hush}}}', "not valid JSON"],
    [Buffer.from('\ufeff{"targets": {}}', "utf16le"), "not UTF-8"],
  ])("refuses %s", async (content, cause) => {
    const { here, write } = project();
    write(".buttonheist.json", content);
    const { code, json, stdout } = await here("list_targets");
    expect([code, json.code.split(".")[0]]).toEqual([1, "config"]);
    expect(json.message).toContain(cause);
    expect(stdout).not.toContain("hush");
  });
});

test.each([
  [["activte"], "Did you mean activate"],
  [["activate"], "target: Required"],
  [["activate", "--label", "A", "--target", 'label("B")'], "two ways"],
  [["activate", "--label", "A", "--traits", "buton"], "buton"],
  [["activate", "--label", "A", "--timeout", "61"], "timeout"],
  [["activate", "--label", "A", "--timeout", "soon"], "takes a number"],
  [["activate", "--label", "A", "--label", "B"], "twice"],
  [["activate", "--label", "A", "--action", ""], "action: It is empty"],
  [["run_heist", "--plan", `heist("a", param("pin"), (pin) => [typeText(pin)])`], "needs a value for pin"],
  [["activate", "--target", '{"lable": "A"}'], "lable"],
  [["swipe", "--from-x", "1", "--direction", "up"], "one coordinate"],
  [["swipe", "--label", "A", "--direction", "up", "--to-x", "1", "--to-y", "2"], '"to"'],
  [["perform", 'warn("a")'], "one action"],
  [["ping", "--device", "ftp://localhost"], "no known kind"],
  [["ping", "--device", "nobody"], "No target or device"],
  [["activate", "--label", "A"], "No app is connected"],
])("%j is an error with a code and a next step", async (argv, cause) => {
  const { code, json, stderr } = await project().here(...argv);
  expect(code).toBe(1);
  expect(json).toEqual({
    status: "error",
    code: expect.stringMatching(/^(?!client)\w+\.\w+/),
    message: expect.stringContaining(cause),
    next: expect.stringMatching(/\w/),
  });
  expect(stderr).toContain(cause);
});

test.each([
  [["type_text", "--label", "Password", "--hunter22"]],
  [["type_text", "--txt=hunter22", "--label", "Password"]],
  [["type_text", "--label", "Password", "correct", "hunter22"]],
  [["perform", 'typeText("hunter22", { into: label("Password") }']],
  [["perform", 'typeText("hunter22", { in: label("Password") })']],
  [["run_heist", "--plan", "dismiss()", "--argument", '{"password": hunter22}']],
])("%j doesn't quote the text back", async (argv) => {
  const { code, stdout, stderr } = await project().here(...argv);
  expect(code).toBe(1);
  expect(stdout + stderr).not.toContain("hunter22");
});

test.skipIf(!existsSync("/dev/full"))("output that can't be written is an error", () => {
  const full = openSync("/dev/full", "w");
  const { status, stderr } = spawnSync(process.execPath, [CLI, "--help"], { stdio: ["ignore", full, "pipe"] });
  closeSync(full);
  expect([status, String(stderr)]).toEqual([1, expect.stringContaining("The output couldn't be written: ENOSPC")]);
});
