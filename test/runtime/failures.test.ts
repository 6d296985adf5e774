// What a failure says, as a user reads it.
import { expect, test } from "vitest";
import {
  activate,
  appeared,
  choose,
  container,
  define,
  disappeared,
  element,
  focused,
  formatReceipt,
  HeistError,
  inOrder,
  label,
  notification,
  parseHeist,
  role,
  runHeist,
  screenChanged,
  updated,
  value,
  within,
} from "../../src/api/browser.ts";
import { open } from "./page.ts";

const menu = `<h1>Menu</h1>
  <button>Calamari Fritti, $14.00</button> <button data-testid="pay">Pay now</button> <button disabled>Refund</button>
  <details><summary>More</summary><button>Split bill</button></details>
  <label>Size <select><option>Small</option><option>Médium</option></select></label>
  <label>Tip <input value="5"></label>
  <ul aria-label="Order"><li><p>Soup</p><button>Remove</button></li><li><p>Bread</p><button>Remove</button></li></ul>`;
const pay = activate(label("Pay now"));

test.each([
  ["a longer label", activate(label("Calamari Fritti"))],
  ["a typo", activate(label("Pya now"))],
  ["the wrong role", activate(element(role("link"), label("Pay now")))],
  ["nothing near", activate(label("Zzyzx"))],
  ["a hidden element", activate(label("Split bill"))],
  ["a closed list", activate(label("Small"))],
  ["the wrong scope", activate(within(container(label("Order")), label("Pay now")))],
  ["an ordinal too high", activate(label("Remove").ordinal(2))],
  ["a disabled element", activate(label("Refund"))],
  ["several elements", activate(label("Remove"))],
  ["a missing option", choose("Medium", { from: label("Size") })],
  ["what was already there", pay.expect(appeared(label("Soup")))],
  ["what stayed", pay.expect(disappeared(label("Soup")), updated(label("Tip"), value("6")))],
  ["no screen, word or focus", pay.expect(screenChanged(), notification("Soup"), focused(label("Tip")))],
  ["an order", pay.expect(inOrder(focused(label("Pay now")), appeared(label("Bred"))))],
])("%s", async (_, step) => {
  const { heist } = await open(menu);
  expect(formatReceipt(await heist(step))).toMatchSnapshot();
});

test("a hidden namesake doesn't hide the control that was meant", async () => {
  const { heist } = await open(`<p hidden>Name</p><label>* Name <input></label>`);
  const { failure } = await heist(parseHeist(`typeText("Ada", { into: label("Name") })`));
  expect(failure.nearMisses.map(({ element, target }) => [element.label, target])).toEqual([
    ["Name", undefined],
    ["* Name", 'label(contains("Name"))'],
  ]);
});

test("each target that a failure offers works", async () => {
  const { heist } = await open(menu);
  const missed = await heist(activate(label("Calamari Fritti")));
  const ambiguous = await heist(activate(label("Remove")));
  const sources = [
    missed.failure.suggestion,
    ...ambiguous.failure.candidates.map(({ target }) => `activate(${target})`),
  ];
  const receipt = await heist(parseHeist(sources.join(";")));
  const offered = [missed.failure.nearMisses[0], ...ambiguous.failure.candidates];
  expect(receipt.steps.map(({ subject }) => subject.id)).toEqual(offered.map((candidate) => candidate.element.id));
});

test("the error's stack is the failed step's line, then the call around it", async () => {
  const { device } = await open(menu);
  const here = Number(/:(\d+):\d+\)?$/.exec(new Error().stack.split("\n")[1])[1]);
  const order = define("order", () => [pay, activate(label("Remove"))]);
  const steps = [pay, order()];
  const error = await runHeist(steps, { device }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(HeistError);
  expect(error).toMatchObject({ receipt: { failure: { kind: "ambiguousTarget" } } });
  const lines = [...error.stack.matchAll(/failures\.test\.ts:(\d+):/g)].map(([, line]) => line - here);
  expect(lines).toEqual([1, 2, 3]);
});

test.each([
  [{ timeout: -1 }, "above 0"],
  [{ timeOut: 5 }, 'no option "timeOut"'],
  [{ device: Promise.resolve() }, "isn't a device"],
  [{ signal: new AbortController() }, "is an AbortSignal"],
  [{ onStep: true }, "is a function"],
  [500, "options such as { timeout"],
  [null, "options such as { timeout"],
  [{}, "no app to run on"],
])("the options %o are refused", async (options, message) => {
  await expect(runHeist(pay, options)).rejects.toThrow(message);
});

test("steps that aren't in an array are refused, since only the first would run", async () => {
  await expect(runHeist(pay, pay)).rejects.toThrow("Put several steps in an array");
  await expect(runHeist(pay, {}, pay)).rejects.toThrow("Put several steps in an array");
});

test("formatReceipt names a missing await and a misspelt option", () => {
  expect(() => formatReceipt(Promise.resolve())).toThrow("Put `await` before runHeist()");
  expect(() => formatReceipt({}, { masks: /a/ })).toThrow('no option "masks"');
});

test.each([
  [`typeText("ada", { into: label("Username:") })`, 'label("auth-user")'],
  [`typeText("ada", { into: label("Usernam") })`, 'label("auth-user")'],
  [`choose("Long", { from: element(role("combobox"), label("View")) })`, 'role("combobox")'],
])("%s, which finds only a caption, is offered the fields", async (source, target) => {
  const { heist } = await open(
    `<p>Username:</p><input aria-label="auth-user"><p>View</p><select><option>Long</option></select>`,
  );
  const { failure } = await heist(parseHeist(source));
  expect(failure.candidates.map((candidate) => candidate.target)).toEqual([target]);
  expect(failure.suggestion).toBeUndefined();
});
