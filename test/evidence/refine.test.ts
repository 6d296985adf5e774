import { describe, expect, test } from "vitest";
import { parseHeist, refine, runHeist, step } from "../../src/api/index.ts";
import { stabiliser } from "../../src/refine/stable.ts";
import { domDevice, LOGIN } from "../commands/support.ts";
import { withoutTimeouts } from "./breakages.ts";

/** Refines steps on one copy of a page, and runs the printed source on another. */
async function refined(html: string, steps: string, args = {}, again = args) {
  const result = await refine(parseHeist(steps), { device: (await domDevice(html)).device, args });
  await runHeist(parseHeist(result.source), { device: (await domDevice(html)).device, args: again });
  return { ...result, source: withoutTimeouts(result.source) };
}

const CART = `<label>Item <input id="item"></label>
  <button onclick="list.insertAdjacentHTML('beforeend', '<li>' + item.value + ' in the cart</li>')">Add</button><ul id="list"></ul>`;

describe("volatile text", () => {
  const stable = stabiliser(["2030-05-17"]);
  test.each([
    ["Saved at 14:03:22", "prefix", "Saved at"],
    ["Order #48213 confirmed", "suffix", "confirmed"],
    ["Your ticket 83 is open", "prefix", "Your ticket"],
    ["Reference K7Q2ZP", "prefix", "Reference"],
    ["Created 3f2b8c1e-9a4d-4e6f-8b1a-2c3d4e5f6a7b", "prefix", "Created"],
    ["Arrives Monday, January 4, 2027", "prefix", "Arrives"],
    ["Edited 2 minutes ago", "prefix", "Edited"],
    ["Search finished in 12 ms", "prefix", "Search finished in"],
    ["Welcome, ••••", "prefix", "Welcome,"],
    ["Away until 2030-05-17", "exact", "Away until 2030-05-17"],
    ["Total $1041.00", "exact", "Total $1041.00"],
    ["4999 listed, 0 flagged", "exact", "4999 listed, 0 flagged"],
  ])("%s", (text, mode, value) => expect(stable(text)).toEqual({ mode, value }));

  test.each(["12:30", "1767225600000", "0.8317264", "••••"])("%s is nothing to match", (text) => {
    expect(stable(text)).toBeUndefined();
  });
});

test("a clock and a generated number stay out", async () => {
  const { source } = await refined(
    `<p id="clock">tick</p><p id="out"></p><script>setInterval(() => (clock.textContent += "k"), 5)</script>
     <button onclick="setTimeout(() => (out.textContent = 'Booked as ' + String(Math.random()).slice(2, 10)), 50)">Book</button>`,
    'activate(label("Book"))',
  );
  expect(source).toBe('activate(label("Book")).expect(appeared(label(prefix("Booked as"))));\n');
});

const LATE = `<p id="out"></p><button onclick="out.textContent = 'Saving…'; setTimeout(() => (out.innerHTML = '<button>Share</button>'), 700)">Save</button>
  <button onclick="this.textContent = 'Starred'">Star</button>`;

test("a late outcome goes to the step that caused it, not to the next", async () => {
  const { source } = await refined(LATE, 'activate(label("Save")); activate(label("Star"))');
  expect(source).toMatchInlineSnapshot(`
    "activate(label("Save")).expect(appeared(label("Share")));
    activate(label("Star")).expect(disappeared(label("Star")), appeared(label("Starred")));
    "
  `);
});

test("in an ordinary receipt, what lands during the next step's search is credited too", async () => {
  const { device } = await domDevice(LATE);
  const receipt = await runHeist(parseHeist('activate(label("Save")); hover(label("Share"))'), { device });
  expect(withoutTimeouts((await refine(receipt)).source)).toContain(
    'activate(label("Save")).expect(appeared(label("Share")))',
  );
});

test("a receipt that ends on a busy app says so", async () => {
  const { device } = await domDevice(LATE.replace("700", "60000"));
  const { source, notes } = await refine(await runHeist(parseHeist('activate(label("Save"))'), { device }));
  expect(source).toBe('activate(label("Save"));\n');
  expect(notes).toEqual([expect.stringContaining("still busy")]);
});

test("calls, loops and parameters keep their shape, and work for other values", async () => {
  const { source } = await refined(
    CART,
    `const add = define("add", param("name"), (name) => [typeText(name, { into: label("Item"), replace: true }), activate(label("Add"))]);
     heist("cart", param("first"), (first) => [add(first), forEach(["Tea", "Rye"], (each) => [add(each)])])`,
    { first: "Milk" },
    { first: "Eggs" },
  );
  expect(source).toMatchInlineSnapshot(`
    "const add = define("add", param("name"), (name) => [
      typeText(name, { into: label("Item"), replace: true }),
      activate(label("Add")),
    ]);

    heist("cart", param("first"), (first) => [
      add(first).expect(appeared(label(contains(first))), updated(label("Item"), value(first))),
      forEach(["Tea", "Rye"], (each) => [
        add(each).expect(appeared(label(contains(each))), updated(label("Item"), value(each))),
      ]),
    ]);
    "
  `);
});

test("what is already expected or waived stays", async () => {
  const steps = `typeText("Tea", { into: label("Item") }).withoutExpectation("setup");\nactivate(label("Add")).expect(elementsChanged());\n`;
  expect((await refined(CART, steps)).source).toBe(steps);
});

test("secrets become parameters, also inside a definition", async () => {
  const { source, secrets } = await refined(
    LOGIN,
    `const logIn = define("logIn", () => [typeText("hunter2!", { into: label("Password") }), activate(label("Log In"))]);
     heist("login", [typeText(secret("ada-lovelace"), { into: label("Name") }), logIn()])`,
    {},
    { name: "grace", password: "another one" },
  );
  expect(secrets).toEqual(["name", "password"]);
  expect(source).toMatchInlineSnapshot(`
    "const logIn = define("logIn", param("password"), (password) => [
      typeText(password, { into: label("Password") }),
      activate(label("Log In")),
    ]);

    heist("login", param("name"), param("password"), (name, password) => [
      typeText(name, { into: label("Name") }),
      logIn(password).expect(notification(prefix("Wrong:"))),
    ]);
    "
  `);
});

test("secrets in arguments, loops and groups become parameters too", async () => {
  const { secrets, source } = await refined(
    LOGIN,
    `const fill = define("fill", param("pin"), (pin) => [typeText(pin, { into: label("Password"), replace: true })]);
     heist("login", [fill("first one"), forEach([secret("second one")], (each) => [fill(each)]),
       heist("again", [typeText("third one", { into: label("Password") })])])`,
    {},
    { pin2: "aaaaa", secretText: "bbbbb", password: "ccccc" },
  );
  expect(secrets).toEqual(["pin2", "secretText", "password"]);
  expect(source).not.toMatch(/ one|••/);
});

test("a secret in a pattern can't become a parameter, and a note says so", async () => {
  const steps = `typeText("hunter2x", { into: label("Password") }); waitFor(missing(label(/^Hello hunter2x/)))`;
  const { source, notes } = await refined(LOGIN, steps, {}, { password: "another one" });
  expect(source).toContain("/^Hello ••••/");
  expect(notes[0]).toContain("Write that text again");
});

test("a loop over elements gets what held on every turn", async () => {
  const boxes = ["Tea", "Rye"].map((name) => `<label><input type="checkbox"> ${name}</label>`).join("");
  const { source } = await refined(boxes, 'forEach(role("checkbox"), (box) => [activate(box)])');
  expect(source).toContain('activate(box).expect(updated(box, traits("checked")))');
});

test("a failed run is refused", async () => {
  const { device } = await domDevice(CART);
  const error = await refine(parseHeist('fail("no")'), { device }).catch((thrown) => thrown);
  await expect(refine(error.receipt)).rejects.toMatchObject({ code: "refine.run_failed" });
});

test("the test's own code is refined too, and keeps its function in the plan", async () => {
  let { device, window } = await domDevice(CART);
  const add = () => window.list.insertAdjacentHTML("beforeend", "<li>Milk in the cart</li>");
  const { source, plan, notes } = await refine(step("Add", add), { device });
  expect(withoutTimeouts(source)).toBe('step("Add").expect(appeared(label("Milk in the cart")));\n');
  expect(notes).toEqual(["The source has only the title of each step(...): put its function back."]);
  ({ device, window } = await domDevice(CART));
  expect((await runHeist(plan, { device })).status).toBe("passed");
});

test("setChecked gets no expectation, which would fail where the box is checked already", async () => {
  const steps = 'setChecked(label("Gift"), true);\n';
  expect((await refined('<label><input type="checkbox"> Gift</label>', steps)).source).toBe(steps);
});
