import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { withJoinedHeistSession } from "../../src/session/join.ts";
import { parseTarget } from "../../src/dsl/parse.ts";
import { findAll } from "../../src/runtime/resolve.ts";
import { COUNTER, domDevice, LOGIN, project } from "./support.ts";

/** Runs command lines against a page that this test holds. */
async function onPage(
  html: string,
  use: (tools: ReturnType<typeof project> & Awaited<ReturnType<typeof domDevice>>) => unknown,
) {
  const tools = { ...project(), ...(await domDevice(html)) };
  await withJoinedHeistSession(tools.device, async ({ address }) => {
    await use({ ...tools, here: (...argv) => tools.here("--device", address, ...argv) });
  });
}

const ADD = 'label("Add")';

test("flags make the step that they name", () =>
  onPage(COUNTER, async ({ here }) => {
    const cases = {
      "activate -l Add --traits button --exclude-traits link selected --ordinal 0":
        'activate(element(label("Add"), traits("button"), exclude(traits("link")), exclude(traits("selected"))).ordinal(0))',
      'activate --target {"label":"Add","role":"button"}': 'activate(element(label("Add"), role("button")))',
      'activate --target {"checks":[{"kind":"label","match":{"mode":"prefix","value":"Ad"}}]}':
        'activate(label(prefix("Ad")))',
      'activate -l Add --expect {"type":"notification"} -t 40': `activate(${ADD}).expect(notification(), { timeout: 40000 })`,
      'activate -l Add --expect notification() --expect {"type":"changed","scope":"elements","assertions":[]}': `activate(${ADD}).expect(notification(), elementsChanged())`,
      "activate -l Add -t 40": `activate(${ADD})`,
      "activate -l Add --action increment -t 0.05": `increment(${ADD})`,
      "activate -l Add --action Flag -t 0.05": `customAction("Flag", ${ADD})`,
      "rotor -l Add --rotor Links -d previous -t 0.05": `rotor("Links", ${ADD}, { direction: "previous" })`,
      "wait -l Add": `waitFor(exists(${ADD}))`,
      "wait --missing --identifier x -t 40": 'waitFor(missing(identifier("x")), { timeout: 40000 })',
      "wait --change screen -t 0.01": "waitFor(screenChanged(), { timeout: 10 })",
      "edit_action --action selectAll": 'edit("selectAll")',
      "set_pasteboard --text hello": 'setPasteboard("••••")',
      dismiss_keyboard: "dismissKeyboard()",
      "one_finger_tap --x 1 --y 2": "oneFingerTap({ x: 1, y: 2 })",
      "long_press -l Add --duration 0.01": `longPress(${ADD}, { duration: 10 })`,
      "swipe -l Add -d left": `swipe(${ADD}, "left")`,
      "swipe -l Add --start-x 0 --start-y 0.5 --end-x 1 --end-y 0.5": `swipe(${ADD}, { from: { x: 0, y: 0.5 }, to: { x: 1, y: 0.5 } })`,
      "swipe --from-x 1 --from-y 2 -d up": 'swipe({ x: 1, y: 2 }, "up")',
      "drag -l Add --to-x 3 --to-y 4": `drag(${ADD}, { to: { x: 3, y: 4 } })`,
      "drag --from-x 1 --from-y 2 --to-x 3 --to-y 4": "drag({ x: 1, y: 2 }, { to: { x: 3, y: 4 } })",
      scroll: 'scroll("down")',
      "scroll_to_edge -e bottom": 'scrollToEdge("bottom")',
      "scroll_to_visible -l Add": `reveal(${ADD})`,
    };
    const made = {};
    for (const line of Object.keys(cases)) {
      const { json } = await here(...line.split(" "));
      made[line] = json.source ?? json;
    }
    expect(made).toEqual(cases);
  }));

test("one model gives three forms, and the exit code follows the verdict", () =>
  onPage(COUNTER, async ({ here }) => {
    const step = (count: number, ...more: string[]) =>
      here("activate", "-l", "Add", "--expect", `appeared(label("Count ${count}"))`, ...more);
    expect(await step(1)).toMatchObject({
      code: 0,
      json: { status: "ok", steps: [{ announcements: [{ text: "Count 1" }] }] },
    });
    expect((await step(2, "-f", "human")).stdout).toMatchInlineSnapshot(`
      "✓ activate(label("Add")).expect(appeared(label("Count 2")))
          + "Count 2" text
          announced "Count 2"
      "
    `);
    expect((await step(3, "-f", "compact")).stdout).toMatchInlineSnapshot(`
      "✓ activate(label("Add")).expect(appeared(label("Count 3")))
      announced "Count 3"
      + "Count 3" text
      "
    `);
    expect(await step(9, "-t", "3")).toMatchObject({
      code: 2,
      json: { status: "failed", failure: { kind: "expectationUnmet" } },
    });
    const missed = await here("activate", "-l", "Ad", "-t", "1", "-f", "compact");
    expect(missed).toMatchObject({ code: 2, stdout: expect.stringContaining(`try activate(label("Add"))`) });
    expect((await here("get_notifications")).json.notifications.map(({ text }) => text)).toEqual(
      [1, 2, 3, 4].map((n) => `Count ${n}`),
    );
  }));

test("a step that changes much lists it all in compact form, so that no second call is needed", () =>
  onPage(
    `<button onclick="for (let i = 0; i < 40; i++) document.body.insertAdjacentHTML('beforeend', '<p>Row number ' + i)">Fill</button>`,
    async ({ here }) => {
      const { stdout } = await here(
        "activate",
        "-l",
        "Fill",
        "--expect",
        'appeared(label("Row number 39"))',
        "-f",
        "compact",
      );
      expect(stdout.match(/^\+ "Row number \d+"/gm)).toHaveLength(40);
    },
  ));

test("run_heist takes an argument in each form, and writes JUnit", () =>
  onPage(COUNTER, async ({ here, cwd, window }) => {
    const text = 'heist("press", param("name"), (name) => [activate(label(name))])';
    const target = 'heist("press", targetParam("what"), (what) => [activate(what)])';
    const runs = [
      [text, "Add"],
      [text, '{"name": "Add"}'],
      [text, '{"type": "string", "value": "Add"}'],
      [target, ADD],
      [target, '{"type": "accessibility_target", "target": {"label": "Add"}}'],
    ];
    for (const [plan, argument] of runs)
      expect((await here("run_heist", "--plan", plan, "--argument", argument)).code).toBe(0);
    expect(window.clicks).toBe(runs.length);
    expect((await here("run_heist", "--plan", text)).json.code).toBe("heist.invalid_argument");
    expect((await here("run_heist", "--plan", 'fail("No <good>")', "--junit", "out/junit.xml")).code).toBe(2);
    expect(readFileSync(`${cwd}/out/junit.xml`, "utf8")).toMatch(/failures="1"[^]*No &lt;good&gt;/);

    const unmeasured = ["--plan", `activate(${ADD})`, "--budget", '{"outcomeMs":100}', "--junit", "budget.xml"];
    expect((await here("run_heist", ...unmeasured)).json.code).toBe("budget.unmeasured");
    expect(readFileSync(`${cwd}/budget.xml`, "utf8")).toMatch(/failures="1"[^]*<failure[^]*outcomeMs/);

    // The folder is there when the command checks it, and gone when the run has ended.
    window.addEventListener(
      "click",
      () => (rmSync(`${cwd}/out`, { recursive: true }), writeFileSync(`${cwd}/out`, "")),
      { once: true },
    );
    const unsaved = await here(
      "run_heist",
      "--plan",
      `activate(${ADD})`,
      "--junit",
      "out/junit.xml",
      "--format",
      "human",
    );
    expect(unsaved).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/^✓ activate[^]*out.junit.xml couldn't be written/),
    });
  }));

test.each(['hunter"22\\x', "pw!"])("the password %s is in no response, on any path", (password) =>
  onPage(LOGIN, async ({ here, window }) => {
    const lines = [
      ["type_text", "--text", password, "--label", "Pasword", "-t", "0.2"],
      ["type_text", "--text", password, "--label", "Password", "--mode", "replace"],
      ["perform", `typeText(${JSON.stringify(password)}, { into: label("Password"), replace: true })`],
      [
        "run_heist",
        "--plan",
        `typeText(${JSON.stringify(password)}, { into: label("Password"), replace: true }); fail("no")`,
      ],
      // A value too short to recognise is masked in its field and its step alone.
      ...(password.length > 3 ? [["activate", "--label", "Log In"]] : []),
      ["get_interface", "--detail", "full"],
      ["get_notifications"],
      ["ping"],
    ];
    for (const line of lines) {
      for (const format of ["json", "human", "compact"]) {
        const { stdout, stderr, code } = await here(...line, "-f", format);
        expect(code, stdout).not.toBe(1);
        expect(stdout + stderr).not.toMatch(/hunter|pw!/);
      }
    }
    expect(window.document.getElementById("password").value).toBe(password);
  }),
);

test("text typed with --secret stays masked for the next driver", () =>
  onPage(LOGIN, async ({ here }) => {
    expect((await here("type_text", "42", "--secret", "--label", "Name")).json.source).not.toContain("42");
    expect((await here("get_interface", "-f", "compact")).stdout).toContain('"Name" textbox = "••••"');
  }));

describe("get_interface", () => {
  const LIST = `<h1>Fruit</h1><ul aria-label="Shelf">${["Apple", "Pear", "Plum"].map((name) => `<li><span>${name}</span> <button>Add</button></li>`).join("")}</ul>
    <select aria-label="Size"><option>Small<option>Large</select><button disabled>Pay \u001b[2J</button>`;

  test("puts a row on a line, and spells only the targets that can't be guessed", () =>
    onPage(LIST, async ({ here }) => {
      expect((await here("get_interface", "-f", "compact")).stdout).toMatchInlineSnapshot(`
        "Screen "Fruit". A control's target is label("its name") unless → gives one. ^ is the target above, with this row's text.
        "Fruit" header
        "Shelf" list
         - "Apple" | "Add" button → within(container(role("listitem"), having(label("Apple"))), label("Add"))
         - "Pear" | "Add" button ^
         - "Plum" | "Add" button ^
        "Size" combobox = "Small" (collapsed): "Small" | "Large"
        "Pay \\u001b[2J" button (notEnabled)
        "
      `);
    }));

  test("gives each element a target that selects it alone", () =>
    onPage(LIST, async ({ here, device }) => {
      const named = (await here("get_interface")).json.elements.filter(({ label, closed }) => label && !closed);
      const found = named.map(({ target }) => findAll(device.mirror, parseTarget(target)));
      expect(found.map((nodes) => nodes.map(({ label }) => label))).toEqual(named.map(({ label }) => [label]));
      expect(new Set(found.flat()).size).toBe(10);
    }));

  test("takes a subtree", () =>
    onPage(LIST, async ({ here }) => {
      const { json } = await here("get_interface", "--label", "Size");
      expect(json.elements.map(({ label }) => label)).toEqual(["Size", "Small", "Large"]);
      expect((await here("get_interface", "--label", "Nothing")).json.code).toBe("request.element_not_found");
    }));
});
