import { expect, test } from "vitest";
import {
  activate,
  appeared,
  count,
  define,
  disappeared,
  exists,
  fail,
  forEach,
  formatReceipt,
  heist,
  label,
  missing,
  param,
  prefix,
  repeatUntil,
  targetParam,
  traits,
  typeText,
  updated,
  value,
  waitFor,
  warn,
  when,
} from "../../src/api/browser.ts";
import { open } from "./page.ts";

const counter = `<button onclick="out.textContent = 'Count ' + ++window.n">Add</button><p id="out">Count 0</p><script>n = 0</script>`;
const add = activate(label("Add"));

test("when takes the first true case, or else", async () => {
  const { heist: run } = await open(counter);
  const step = when(exists(label("Count 1")), warn("one"))
    .when(missing(label("Count 0")), warn("more"))
    .else(warn("none"));
  const receipt = await run([step, add, step, add, step]);
  expect(receipt.steps.flatMap(({ steps = [] }) => steps).map(({ warnings }) => warnings[0])).toEqual([
    "none",
    "one",
    "more",
  ]);
});

test("fail stops the heist, from any depth", async () => {
  const { heist: run, window } = await open(counter);
  const receipt = await run([forEach(["a", "b"], () => [add, fail("Stop here")]), add]);
  expect(receipt.failure).toMatchObject({
    kind: "explicitFailure",
    message: "Stop here",
    path: "$.body[0].for_each_string.iterations[0].body[1]",
  });
  expect(window.n).toBe(1);
});

test("waitFor runs else on its own timeout, and fails without one", async () => {
  const { heist: run, window } = await open(counter);
  const wait = waitFor(exists(label("Count 9")));
  expect((await run(wait.else(add))).status).toBe("passed");
  expect(window.n).toBe(1);
  expect((await run(wait)).failure).toMatchObject({ kind: "timedOut", expected: 'exists(label("Count 9"))' });
});

test("until repeats an action up to its goal, and expect covers the whole loop", async () => {
  const { heist: run, window } = await open(counter);
  const receipt = await run(
    add.until(exists(label("Count 4"))).expect(appeared(label("Count 2")), disappeared(label("Count 0"))),
  );
  expect([receipt.status, window.n]).toEqual(["passed", 4]);
});

test("a change predicate can end a loop", async () => {
  const { heist: run, window } = await open(counter);
  expect((await run(repeatUntil(appeared(label("Count 3")), [add, add]))).status).toBe("passed");
  expect(window.n).toBe(4);
});

test("a loop passes when its control has gone because its goal is met", async () => {
  const { heist: run } = await open("<p>All loaded</p>");
  const more = activate(label("Load more"));
  expect((await run(repeatUntil(exists(label("All loaded")), more))).status).toBe("passed");
  expect((await run(repeatUntil(exists(label("Other")), more))).failure.kind).toBe("elementNotFound");
});

const rows = (row, act) => `<div id="list"></div><script>
  items = ["Ash", "Birch", "Cedar"].map((name) => ({ name })); order = [];
  render = () => { list.innerHTML = items.map((item, i) => \`${row}\`).join(""); };
  act = (i, button) => { order.push(items[i].name); ${act} };
  render();</script>`;

test.each([
  ["removes its element", rows('<button onclick="act(${i})">Item</button>', "items.splice(i, 1); render()")],
  [
    "rebuilds the list",
    rows('<button onclick="act(${i})">Item ${item.done ?? ""}</button>', "items[i].done = 'done'; render()"),
  ],
  ["relabels its element", rows('<button onclick="act(${i}, this)">Item</button>', "button.textContent = 'Item done'")],
  ["moves its element last", rows('<button onclick="act(${i}, this)">Item</button>', "list.append(button)")],
  [
    "adds matches",
    rows('<button onclick="act(${i})">Item</button>', "list.insertAdjacentHTML('afterbegin', '<button>Item</button>')"),
  ],
  ["shares its name with text", rows('<p>Item</p><button onclick="act(${i})">Item</button>', "")],
])("forEach visits each element once when the body %s", async (_, html) => {
  const { heist: run, window } = await open(html);
  expect((await run(forEach(label(prefix("Item")), (item) => activate(item)))).status).toBe("passed");
  expect([...window.order]).toEqual(["Ash", "Birch", "Cedar"]);
});

test("a loop's element can be expected to disappear", async () => {
  const { heist: run } = await open('<button onclick="this.remove()">X</button>'.repeat(3));
  const receipt = await run([
    forEach(label("X"), (item) => activate(item).expect(disappeared(item))),
    waitFor(count(label("X"), 0)),
  ]);
  expect(receipt.status).toBe("passed");
});

test("forEach refuses more matches than its limit before it acts", async () => {
  const { heist: run, window } = await open('<button onclick="this.remove()">X</button>'.repeat(21));
  expect((await run(forEach(label("X"), (item) => activate(item)))).failure.message).toContain("21 match");
  expect(window.document.querySelectorAll("button")).toHaveLength(21);
});

test("definitions take text and targets, from root arguments too", async () => {
  const { heist: run } = await open(`<label>Name <input></label><label><input type="checkbox"> Agree</label>`);
  const fill = define("Form.fill", targetParam("field"), param("text"), (field, text) =>
    typeText(text, { into: field }).expect(updated(field, value(text))),
  );
  const sign = define("sign", param("who"), (who) => [fill(label("Name"), who), activate(label("Agree"))]);
  const plan = heist("main", param("who"), (who) =>
    sign(who).expect(updated(label("Name"), value(who)), updated(label("Agree"), traits("checked"))),
  );
  expect(formatReceipt(await run(plan, { args: { who: "Ada" } }))).toMatchInlineSnapshot(`
    "✓ sign("Ada")
        ✓ Form.fill(label("Name"), "Ada")
            ✓ typeText("Ada", { into: label("Name") })
                ~ "Name" textbox: value "" → "Ada"
        ✓ activate(label("Agree"))
            ~ "Agree" checkbox: now checked"
  `);
});

test("a step whose expectation already held, and that changed nothing, is warned about", async () => {
  const { heist: run } = await open(`${counter}<button>Dead</button>`);
  const held = exists(label("Add"));
  const dead = define("dead", () => activate(label("Dead")));
  const receipt = await run([
    activate(label("Dead")).expect(held),
    add.expect(held),
    dead().expect(held),
    waitFor(held),
  ]);
  expect(receipt.steps.map(({ warnings }) => warnings?.[0].includes("proved nothing") ?? false)).toEqual([
    true,
    false,
    true,
    false,
  ]);
});
