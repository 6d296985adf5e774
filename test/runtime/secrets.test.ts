import { inspect } from "node:util";
import fc from "fast-check";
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
  setPasteboard,
  typeText,
  updated,
  value,
} from "../../src/api/browser.ts";
import { Mirror } from "../../src/runtime/mirror.ts";
import { holdsIn } from "../../src/runtime/replay.ts";
import { redact } from "../../src/runtime/secrets/redact.ts";
import { Secrets } from "../../src/runtime/secrets/secrets.ts";
import { unmaskedOf } from "../../src/runtime/secrets/unmasked.ts";
import { toPredicate } from "../../src/dsl/compile.ts";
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

function masked(text, ...known) {
  const secrets = new Secrets(new Mirror());
  for (const each of known) secrets.add(each);
  return redact(text, secrets);
}

test.each([
  ["Tr0ub4dor&3-horse", "<b>Tr0ub4dor&amp;3-horse</b>", "<b>••••</b>"],
  ["Tr0ub4dor&3-horse", "sent Tr0ub4dor%25263-horse twice", "sent •••• twice"],
  ["Tr0ub4dor&3-horse", String.raw`{"a":"Tr0ub4dor\u00263-horse"}`, '{"a":"••••"}'],
  [
    "Tr0ub4dor&3-horse",
    `Unexpected token 'T', "Tr0ub4dor&"... is not JSON`,
    `Unexpected token 'T', "••••"... is not JSON`,
  ],
  ["Tr0ub4dor&3-horse", "Key Tr0u… or …orse", "Key ••••… or …••••"],
  ["Tr0ub4dor&3-horse", "Tr0u b4do r&3- hors e", "••••"],
  ["Tr0ub4dor&3-horse", "starts with Tr0ub4, then", "starts with ••••, then"],
  ["Tr0ub4dor&3-horse", "T r 0 u b 4 d o r & 3 - h o r s e", "••••"],
  ["<é>'x", "got &#60;&#xe9;&gt;&#39;x", "got ••••"],
  ["correcthorsebattery", "was correcthor", "was ••••"],
  ["abcdefgh", "code ABCD-EFGH", "code ••••"],
  ["4000056655665556", "0566", "••••"],
  ["4000056655665556", "4000.0566.5566.5556", "••••"],
  ["tiger maple orbit lemon", "maple", "••••"],
  ["line one\nab1\nlast", "ab1", "••••"],
  ["Zq7#vLx9&kT2", "Zq7#, vLx9, &kT2", "••••"],
  ["Zq7#vLx9&kT2", "it starts with Zq7#v.", "it starts with ••••."],
  ["walnut", "hex 77616C6E7574", "hex ••••"],
  ["newpass", String.raw`C:\newpass`, String.raw`C:\••••`],
])("the secret %j is masked in %j", (known, text, expected) => {
  expect(masked(text, known)).toBe(expected);
});

test.each([
  ["Password123!", "Password"],
  ["password123", "Enter your password…"],
  ["password", "Password"],
  ["123456", "At 12:34:56 for 1,234.56"],
  ["changeme", "Change…"],
  ["correct-horse-9", "That is incorrect. Here is why"],
  ["4000056655665556", "Visa ****5556"],
  ["tiger maple orbit lemon", "A maple leaf"],
])("the secret %j leaves %j alone", (known, text) => {
  expect(masked(text, known)).toBe(text);
});

test("a secret is masked after any mix of cutting, regrouping and escaping", () => {
  const known = fc.stringMatching(/^([a-zA-Z][0-9][a-zA-Z&<>%=é#]){4,10}$/);
  const change = fc.constantFrom(
    encodeURIComponent,
    JSON.stringify,
    (text) => text.replace(/[&<>é]/g, (char) => `&#${char.charCodeAt(0)};`),
    (text) => text.toUpperCase(),
  );
  const echo = fc.tuple(
    known,
    fc.nat(3),
    fc.integer({ min: 11, max: 30 }),
    fc.constantFrom("", " ", "-", "\n"),
    change,
  );
  fc.assert(
    fc.property(echo, ([text, start, end, gap, escape]) => {
      const grouped = text
        .slice(start, end)
        .match(/.{1,4}/g)
        .join(gap);
      expect(masked(`Was [${escape(grouped)}] (wrong)`, text)).toMatch(/^Was \["?••••"?\] \(wrong\)$/);
    }),
    { seed: 3, numRuns: 500 },
  );
});

test("URLs lose their credentials and tokens, and in routes and errors their whole query", () => {
  const stored = {
    url: "https://ada:pw@shop.test/a?q=milk&access_token=abc&t=ya29SECRETTOKEN#id_token=x",
    message: "Failed to fetch /api/me?u=ada. Why?Because.",
    places: ["/a?x=1", "/a?x=2", "/a?x=1", "/reset/0a1b2c3d4e5f6a7b8c9d0e"].map((route) => ({ route })),
  };
  expect(masked(stored)).toEqual({
    url: "https://••••@shop.test/a?q=milk&access_token=••••&t=••••#id_token=••••",
    message: "Failed to fetch /api/me?••••. Why?Because.",
    places: ["/a?••••1", "/a?••••2", "/a?••••1", "/reset/••••3"].map((route) => ({ route })),
  });
  expect(masked(masked(stored))).toEqual(masked(stored));
});

test("text for the pasteboard, a button or a field that is never found is withheld", async () => {
  const page = await open(`<button>Go</button>`);
  const steps = [
    setPasteboard("walnut"),
    ...["Contraseña", "Go"].map((name) => typeText("walnut", { into: label(name) })),
  ];
  expect(await outputOf(page, ...steps.map((step) => [step]))).not.toContain("walnut");
});

const SIGN_IN = `<input type="password" aria-label="Password"><button onclick="this.after('Wrong ' + this.previousSibling.value)">Go</button>`;
const signIn = (word) => [typeText(word, { into: label("Password") }), activate(label("Go"))];

test("a receipt keeps its true text for the matchers, and out of sight", async () => {
  const receipt = await (await open(SIGN_IN)).heist(signIn("password"));
  expect(holdsIn(unmaskedOf(receipt), toPredicate(appeared(label("Wrong password"))))).toBe(true);
  expect(inspect(receipt, { showHidden: true, depth: null })).not.toContain("Wrong password");
});

test.each([
  [
    "a new page forgets an ordinary word",
    "password",
    "<button>Next</button><p>Forgot password?</p>",
    "Forgot password?",
  ],
  ["a page that stays keeps its echo masked", "walnut", undefined, "Wrong ••••"],
])("in the next test, %s", async (_name, word, html, expected) => {
  const { device, heist, window } = await open(`${SIGN_IN}<button>Next</button>`);
  const endTest = device.secrets.beginTest();
  await heist(signIn(word));
  endTest();
  device.secrets.beginTest();
  if (html) window.document.body.innerHTML = html;
  const json = JSON.stringify(await heist(activate(label("Next"))));
  expect(json).toContain(expected);
  expect(json).not.toContain(`Wrong ${word}`);
});

test.each([
  ["gecko417", "Was ••••"],
  ["unwary-heron-sings", "Was ••••"],
  ["sunflower", "Was sunflower"],
  ["20270102", "Was 20270102"],
])("after %s was a password on another device, a page that shows it reads %j", async (word, expected) => {
  const first = await open(SIGN_IN);
  await first.heist(signIn(word));
  await first.device.close();
  const { heist } = await open(`<button onclick="this.after('Was ${word}')">Show</button>`);
  expect((await heist(activate(label("Show")))).steps[0].changes[0].element.label).toBe(expected);
});

test.each([
  ["a status", "out.textContent = `Typed ${value} so far`"],
  ["a log", "out.append(Object.assign(document.createElement('p'), { textContent: `Typed ${value}` }))"],
  ["capitals", "out.textContent = value.toUpperCase()"],
  ["the title", "document.title = `Typed ${value}`"],
  ["a box for each key", "out.append(Object.assign(document.createElement('p'), { textContent: value.at(-1) }))"],
  [
    "a log that grows at the top",
    "out.prepend(Object.assign(document.createElement('p'), { textContent: 'Key ' + value.at(-1) }))",
  ],
  ["bullets with the last key", "out.textContent = '*'.repeat(value.length - 1) + value.at(-1)"],
])("no key of a password shows through a live echo in %s", async (_, echo) => {
  const page = await open(`<input type=password aria-label=Password oninput="${echo}"><div id=out role=status></div>`);
  const output = await outputOf(page, [typeText("жщюфжц", { into: label("Password") })], [activate(label("None"))]);
  expect(output).not.toMatch(/[жщюфц]/i);
});

test("nor through one behind the dialog that holds the field", async () => {
  const page = await open(`<p id=out></p><div role=dialog aria-modal=true>
    <input type=password aria-label=Password oninput="out.textContent = 'Key ' + value.at(-1)"></div>`);
  const output = await outputOf(page, [typeText("жщюфжц", { into: label("Password") })]);
  expect(output).toContain("Key ••••");
  expect(output).not.toMatch(/[жщюфц]/i);
});

test("nor when its keys are pressed one at a time, or taken back", async () => {
  const page = await open(
    `<input type=password aria-label=Password oninput="out.textContent = 'Is ' + value"><p id=out role=status></p>`,
  );
  const keys = ["Z", "Q", "X", "J", "Backspace", "Backspace", "Backspace"].map((key) => `press("${key}")`);
  const output = await outputOf(page, [parseHeist(`activate(label("Password")); ${keys.join(";")}`)]);
  expect(output).toContain("Is ••••");
  expect(output).not.toContain("Is Z");
});

test("advice that comes while a password is typed is no echo of it", async () => {
  const advise = "out.textContent = value.length < 4 ? 'Add a digit' : `Password has ${value.length} of 12`";
  const page = await open(`<input type=password aria-label=Key oninput="${advise}"><p id=out role=status></p>`);
  const output = await outputOf(page, [typeText("almond-5", { into: label("Key") })]);
  expect(output).toContain("Add a digit");
  expect(output).toContain("Password has 5 of 12");
});

test.each([
  ["admin123", ["Create a project", "Signed in as admin"]],
  ["1234", ["Page 1", "Page 2", "Page 3", "Page 4"]],
])("the screen that follows the password %s is no echo of it", async (password, texts) => {
  const enter = `if (event.key === 'Enter') this.outerHTML = '<p>${texts.join("<p>")}'`;
  const page = await open(`<input type=password aria-label=Key onkeydown="${enter}">`);
  const output = await outputOf(page, [typeText(`${password}\n`, { into: label("Key") })]);
  for (const text of texts) expect(output).toContain(text);
});

test("a secret is masked when it is pressed a key at a time, or shown a character to an element", async () => {
  const page = await open(`<input id="pw" type="password" aria-label="Password">
    <button onclick="this.outerHTML = [...pw.value].map((char) => '<div>' + char + '</div>').join('')">Show</button>`);
  const steps = 'typeText("QZXWVQ", { into: label("Password") }); press("J"); press("K")';
  expect(await outputOf(page, [parseHeist(steps)], [activate(label("Show"))])).not.toMatch(/"[QZXWVJK]\\?"/);
});
