import { expect, test } from "vitest";
import { parseHeist } from "../../src/dsl/index.ts";
import {
  activate,
  appeared,
  contains,
  define,
  formatReceipt,
  heist,
  label,
  param,
  secret,
  typeText,
  updated,
  value,
} from "../../src/api/browser.ts";
import { open } from "./page.ts";

const WORD = 'plum "otter" 9&x';
const form = `<label>Password <input id="word" type="password" oninput="live.textContent = 'So far ' + this.value"></label>
  <label>Code <input id="code" autocomplete="one-time-code"></label>
  <label>Card <input id="card" autocomplete="cc-number"></label>
  <label>Note <input id="note"></label>
  <p id="live" role="status"></p><p id="out">Room 123</p>
  <button onclick="word.type = 'text'">Show</button>
  <button onclick="out.textContent = ['Echo', word.value, word.value.toUpperCase(), encodeURIComponent(word.value), note.value, card.value.replace(/(....)/g, '$1 ')].join(' '); word.value = ''">Echo</button>`;
const echo = activate(label("Echo"));

/** Everything that runs put out: receipts, their text and step titles. */
async function outputOf(page, ...runs) {
  const output = [];
  for (const [steps, options] of runs) {
    const receipt = await page.heist(steps, { ...options, onStep: (_step, _path, title) => void output.push(title()) });
    output.push(receipt.status, JSON.stringify(receipt), formatReceipt(receipt));
  }
  return output.join("\n");
}

test("a typed password is matched as it is, and masked wherever the page shows it, in later runs too", async () => {
  const login = define("login", param("word"), (word) =>
    typeText(word, { into: label("Password") }).expect(updated(label("Password"), value(word))),
  );
  const output = await outputOf(
    await open(form),
    [[login(WORD), activate(label("Show"))]],
    [echo.expect(appeared(label(contains(WORD))))],
    [activate(label("Echo plum"))],
  );
  expect(output.match(/^(passed|failed)$/gm)).toEqual(["passed", "passed", "failed"]);
  expect(output.replaceAll("Echo plum", "")).not.toMatch(/plu|otter/i);
});

test("a password that the test set by other means is masked after its field is cleared", async () => {
  const page = await open(form);
  page.window.word.value = WORD;
  expect(await outputOf(page, [echo])).not.toMatch(/plu|otter/i);
});

test("a secret is masked in an ordinary field, as an argument, and when the step fails", async () => {
  const plan = heist("note", param("text"), (text) => [
    typeText(text, { into: label("Note") }),
    echo.expect(updated(label("Note"), value("other"))),
  ]);
  const output = await outputOf(await open(form), [plan, { args: { text: secret("walnut-77") } }]);
  expect(output).toContain("expectationUnmet");
  expect(output).not.toMatch(/wal|nut/);
});

test("a card number is masked however it is grouped", async () => {
  const output = await outputOf(await open(form), [[typeText("4000056655665556", { into: label("Card") }), echo]]);
  expect(output).not.toMatch(/4000 ?05|5566 ?5556/);
});

test("a short code is masked in its field and its step only", async () => {
  const receipt = await (
    await open(form)
  ).heist(typeText("123", { into: label("Code") }).expect(updated(label("Code"), value("123"))));
  expect(receipt.status).toBe("passed");
  expect(JSON.stringify(receipt)).not.toMatch(/"12?3?\\?"(?!,"route)/);
  expect(JSON.stringify(receipt)).toContain("Room 123");
});

test("text that never reached its field is withheld too", async () => {
  const steps = [typeText(WORD, { into: label("Pasword") }), typeText("second-word", { into: label("Later") })];
  const output = await outputOf(await open(form), [steps]);
  expect(output).toContain("elementNotFound");
  expect(output).not.toMatch(/plu|otter|second-word/);
});

test("ordinary text is left alone, and a password that is one of our own words breaks nothing", async () => {
  const receipt = await (
    await open(form)
  ).heist([typeText("passed", { into: label("Password") }), typeText("Milk", { into: label("Note") })]);
  expect(receipt.status).toBe("passed");
  expect(receipt.steps.map(({ source }) => source)).toEqual([
    'typeText("••••", { into: label("Password") })',
    'typeText("Milk", { into: label("Note") })',
  ]);
});

test.each(["a", "ad", "ada"])("a password is masked in lower case, and in the Basic header of %s", async (user) => {
  const { heist } = await open(`<input id="pw" type="password" aria-label="Password">
    <button onclick="this.after(pw.value.toLowerCase() + ' Basic ' + btoa('${user}:' + pw.value))">Send</button>`);
  const receipt = await heist(
    parseHeist(`typeText("Hunter22x", { into: label("Password") }); activate(label("Send"))`),
  );
  const echo = receipt.steps[1].changes.find(({ kind }) => kind === "added").element.label;
  expect(echo).toMatch(/^•+ Basic \w{2,6}•+[\w=]{0,3}$/);
});

test("a password that is aimed at its field's caption is withheld", async () => {
  const { heist } = await open(`<p>Password:</p><input type="password" aria-label="auth">`);
  const receipt = await heist(parseHeist(`typeText("hunter22x", { into: label("Password:") })`));
  expect(receipt.status).toBe("failed");
  expect(JSON.stringify(receipt)).not.toContain("hunter22x");
});
