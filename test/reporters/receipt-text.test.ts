// What a receipt file holds: the outcome first, little else, and the same bytes for the same behaviour.
import { expect, test } from "vitest";
import { formatReceipt, identifier, parseHeist } from "../../src/api/index.ts";
import { withoutUploadFolders } from "../../src/reporters/local-details.ts";
import { masksThatWouldFix } from "../../src/reporters/mask-advice.ts";
import { maskMatches, PLAINLY_VOLATILE } from "../../src/reporters/volatile.ts";
import { scripted } from "../runtime/scripted.ts";

const button = { id: 1, role: "button", label: "Go", actions: ["activate"] };
const texts = (firstId, ...labels) => labels.map((label, index) => ({ id: firstId + index, label }));
const place = (document, title) => ({ place: { document, route: "/", title } });

/** Runs steps on a page with a Go button. `frames` follow the first action. */
function run(source, start, ...frames) {
  const withButton = ({ tree, ...rest }) => ({ ...rest, tree: tree && [button, ...tree] });
  return scripted(withButton({ tree: start }), () => frames.splice(0).map(withButton)).heist(parseHeist(source));
}

const go = (expected = "") => `activate(label("Go"))${expected && `.expect(${expected})`}`;
const linesOf = (receipt, options = {}) =>
  formatReceipt(receipt, options)
    .split("\n")
    .slice(1)
    .map((line) => line.trim())
    .filter((line) => !line.startsWith("finding"));

test.each([
  [
    "a push",
    [{ tree: texts(2, "Old", "Sent") }, { tree: texts(2, "Old", "Sent", "42", "tick"), cause: "background" }],
    ['+ "42" text', '+ "Sent" text'],
  ],
  ["a passing state", [{ tree: texts(2, "42") }, { tree: texts(2, "Old") }], ['+ "42" text (came and went)']],
  [
    "a toast that its timer took away",
    [{ tree: texts(2, "Old", "42") }, { tree: texts(2, "Old"), cause: "background" }],
    ['+ "42" text'],
  ],
])("the outcome comes first when it is %s", async (_name, frames, expected) => {
  const receipt = await run(go('appeared(label("42"))'), texts(2, "Old"), ...frames);
  expect(linesOf(receipt)).toEqual(expected);
  expect(receipt.steps[0].changes.filter(({ outcome }) => outcome)).toMatchObject([{ element: { label: "42" } }]);
});

test("a row that goes with a change of screen is listed, with what it held, and the rest of the old screen isn't", async () => {
  const row = { id: 5, role: "row", children: texts(6, "notes.txt", "2 kB") };
  const source = go('disappeared(container(role("row"), having(label("notes.txt"))))');
  const receipt = await run(source, [...texts(2, "Help"), row], { tree: [], ...place("2", "Archive") });
  expect(linesOf(receipt)).toEqual(['- "notes.txt" text', '- "2 kB" text']);
});

test("a reload lists what went, and doesn't give its title twice", async () => {
  const receipt = await run(go(), texts(2, "bug", "docs"), { tree: texts(10, "bug"), ...place("2", "App") });
  expect(formatReceipt(receipt)).toMatch(/^✓ .* screen changed, same title\n {4}- "docs" text$/);
});

test("a log is told by its new entries, whichever of the old ones are still in it", async () => {
  const log = (...entries) => [{ id: 2, role: "log", value: entries.join(" "), children: texts(3, ...entries) }];
  const announcements = [{ text: "Saved", priority: "polite", node: 2 }];
  const receipt = await run(go(), log("Opened"), { tree: log("Opened", "Saved"), announcements });
  expect(linesOf(receipt)).toEqual(['+ "Saved" text', 'announced "Saved"']);
});

test("an expected announcement from the background is listed, and others from there aren't", async () => {
  const announcements = ["Price tick", "Paid"].map((text) => ({ text, priority: "polite" }));
  expect(linesOf(await run(go('notification("Paid")'), [], { announcements, cause: "background" }))).toEqual([
    'announced "Paid"',
  ]);
});

const page = (...labels) => [
  { id: 10, role: "heading", level: 2, label: "Files" },
  ...labels.map((label, index) => ({ id: 20 + index, role: "link", label })),
  { id: 11, role: "alert", value: "Almost full" },
];
const links = Array.from({ length: 40 }, (_, n) => `Link ${n}`);

test("a new screen is its outcome, headings and alerts, unless it is small", async () => {
  const visit = async (...labels) =>
    linesOf(
      await run(go('appeared(label("Link 30"))'), [], { tree: page(...links, ...labels), ...place("2", "Repo") }),
    );
  const lines = await visit();
  expect(lines).toEqual(['+ "Link 30" link', '+ "Files" header', '+ alert = "Almost full"']);
  expect(await visit("Another link")).toEqual(lines);
  expect(linesOf(await run(go(), [], { tree: page("Total $9"), ...place("2", "Repo") }))).toContain(
    '+ "Total $9" link',
  );
});

test("a large new screen has a digest of all but its links and bare dates", async () => {
  const visit = async (words, ...labels) => {
    const tree = [...page(...links, ...labels), ...words.map((label, at) => ({ id: 100 + at, role: "text", label }))];
    return linesOf(await run(go(), [], { tree, ...place("2", "Repo") }));
  };
  const lines = await visit(["Milk", "Total $9"]);
  expect(lines.at(-1)).toMatch(/^\+ … 2 more text elements \(digest \w{8}\)$/);
  expect(await visit(["Jan", "Milk", "Total $9", "14ms"], "Another link")).toEqual(lines);
  expect(await visit(["Milk", "Total $0"])).not.toEqual(lines);
  expect(await visit(["Total $9"])).toContain('+ "Total $9" text');
});

test("a digest changes with the text that it stands for, but not with its dates or durations", async () => {
  const add = async (...labels) => linesOf(await run(go(), [], { tree: page(...links, ...labels) }));
  const lines = await add("Total $9", "Built in 3ms on Jan 2, 2027");
  expect(lines.at(-1)).toMatch(/^\+ … 40 more link elements \(digest \w{8}\)$/);
  expect(await add("Total $9", "Built in 14ms on Feb 11, 2027")).toEqual(lines);
  expect(await add("Total $0", "Built in 3ms on Jan 2, 2027")).not.toEqual(lines);
});

test("what met the expectation of a call is listed in the step that caused it", async () => {
  const source = `const visit = define("visit", [${go()}]); visit().expect(appeared(label("Link 30")));`;
  const lines = linesOf(await run(source, [], { tree: page(...links), ...place("2", "Repo") }));
  expect(lines.slice(0, 2)).toEqual([
    '✓ activate(label("Go"))                    screen changed: App → Repo',
    '+ "Link 30" link',
  ]);
  expect(lines.filter((line) => line.includes("Link 30"))).toHaveLength(1);
});

test("neighbours that read the same are counted, and another order is another text", async () => {
  expect(linesOf(await run(go(), [], { tree: texts(2, "a", "a", "b", "a") }))).toEqual([
    '+ "a" text ×2',
    '+ "b" text',
    '+ "a" text',
  ]);
});

test("a finding is given once in a run", async () => {
  const unnamed = { id: 2, role: "button", identifier: "x", actions: ["activate"] };
  const receipt = await run('activate(identifier("x")); activate(identifier("x"))', [unnamed]);
  expect(formatReceipt(receipt).match(/finding unnamedControl/g)).toHaveLength(1);
});

test.each([[/\d+ms/], [identifier("foot")]])(
  "masked text makes no difference whether it repeats or not: %s",
  async (mask) => {
    const reload = async (title, ...times) => {
      const footer = (id, labels) => ({ id, role: "group", identifier: "foot", children: texts(id + 1, ...labels) });
      const receipt = await run(go(), [footer(2, ["3ms", "1ms"])], {
        tree: [...texts(10, "Saved"), footer(20, times)],
        ...place("2", title),
      });
      return formatReceipt(receipt, { mask });
    };
    for (const title of ["App", "Other"]) {
      const all = await Promise.all([
        reload(title, "3ms", "1ms"),
        reload(title, "4ms", "3ms"),
        reload(title, "5ms", "5ms"),
      ]);
      expect(new Set(all).size).toBe(1);
      expect(all[0]).toContain("Saved");
    }
  },
);

test.each([
  ["opened 2 minutes ago by", "opened <masked> by"],
  ["ada commented now", "ada commented <masked>"],
  ["Just now", "<masked>"],
  ["about an hour ago, 5m ago, less than a minute ago, a few seconds ago", "<masked>, <masked>, <masked>, <masked>"],
  ["Expires in 59 seconds", "Expires <masked>"],
  ["id 3F2504E0-4F89-11D3-9A0C-0305E82C3301.", "id <masked>."],
  ["commit 21a4ebc, order_9f86d081884c7d65", "commit <masked>, order_<masked>"],
  ["at 2027-01-02T13:22:50.123Z", "at <masked>"],
  ...[
    "Pay now",
    "Due Jan 5, 2027 at 10:00",
    "Call 5550123456",
    "#ff0000aa",
    "defaced",
    "Delivery in 3 days",
    "$1,200.00",
  ].map((text) => [text, text]),
])("by default, %j reads %j", (text, expected) => {
  expect(maskMatches(text, PLAINLY_VOLATILE)).toBe(expected);
});

test("volatile text is kept when the test expects it, or asks for it", async () => {
  const receipt = await run(go('appeared(label(contains("21a4ebc")))'), [], {
    tree: texts(2, "At 21a4ebc", "Was 47aac45"),
  });
  expect(linesOf(receipt)).toEqual(['+ "At 21a4ebc" text', '+ "Was <masked>" text']);
  expect(linesOf(receipt, { maskVolatile: false })[1]).toBe('+ "Was 47aac45" text');
});

test("no absolute path is kept", async () => {
  const files = ["/home/ada/shop/a.csv", "C:\\work\\b.csv", "tests/c.csv"];
  expect(withoutUploadFolders(JSON.stringify(files), { type: "upload", payload: { files } })).toBe(
    '["…/a.csv","…/b.csv","tests/c.csv"]',
  );
  expect(linesOf(await run(go(), [], { tree: texts(2, "At file:///home/ada/shop/app.js") }))).toEqual([
    '+ "At file:///…/app.js" text',
  ]);
});

test.each([
  ['+ "Took 3ms" text', '+ "Took 14ms" text', ["14ms"]],
  ['+ "Order #1042 at 9:05 PM" text', '+ "Order #1043 at 10:15 PM" text', ["10:15 PM", "1043"]],
  ['- "3ms" text\n    + "4ms" text\n    + "Took 1ms" text', '+ "Took 2ms" text', ["2ms"]],
  ['+ "Total $9.64" text', '+ "Total $10964" text', []],
  ['+ "2 items" text', '+ "3 items" text', []],
  ['+ "Took 3ms" text\n    + "Saved" text', '+ "Took 4ms" text', []],
  ["+ … 9 more elements (digest 1a2b3c4d)", "+ … 9 more elements (digest 5e6f7a8b)", []],
])("the masks that would make %j agree with %j", (kept, actual, masked) => {
  const masks = masksThatWouldFix(`✓ a\n    ${kept}\n`, `✓ a\n    ${actual}\n`);
  const patterns = masks.map((source) => new RegExp(...source.match(/^\/(.*)\/(\w*)$/).slice(1)));
  expect(patterns.map((pattern) => pattern.exec(actual)?.[0])).toEqual(masked);
});

test.each([
  ["appeared", "disappeared", [[], ["Saving"], []], '+ "Saving" text (came and went)'],
  ["disappeared", "appeared", [["Saving"], [], ["Saving"]], '- "Saving" text (went and came back)'],
])("what %s and then %s is one line", async (first, second, [start, ...later], expected) => {
  const source = go(`inOrder(${first}(label("Saving")), ${second}(label("Saving")))`);
  const frames = later.map((labels) => ({ tree: texts(2, ...labels) }));
  expect(linesOf(await run(source, texts(2, ...start), ...frames))).toEqual([expected]);
});

test("the card that was acted on is what moved, though it has more parts than what it passed", async () => {
  const card = [{ id: 2, role: "button", label: "Card", actions: ["activate"] }, ...texts(3, "by Ada", "#1", "urgent")];
  const columns = texts(10, "Doing", "Done");
  const receipt = await run('activate(label("Card"))', [...card, ...columns], { tree: [...columns, ...card] });
  expect(linesOf(receipt)).toEqual(['↕ "Card" button: moved, now after "Done" text']);
});

test("a sentence reads the same whether or not its time has been given a tooltip", async () => {
  const plain = (id, verb) => texts(id, `${verb} 2 minutes ago by Ada`);
  const split = (id, verb) => [
    ...texts(id, verb),
    { id: id + 1, role: "generic", label: "Jan 2", value: "just now" },
    ...texts(id + 2, "by Ada"),
  ];
  for (const [before, after] of [
    [plain, plain],
    [plain, split],
    [split, plain],
    [split, split],
  ]) {
    const receipt = await run(go(), before(2, "Opened"), {
      tree: [...after(10, "Opened"), ...after(20, "Closed")],
      ...place("2", "App"),
    });
    expect(linesOf(receipt, { mask: /Jan \d+/ })).toEqual(['+ "Closed <masked> by Ada" text']);
  }
});

test("removals are in reading order, whichever the agent noticed first", async () => {
  const [first, second] = texts(2, "First", "Second");
  for (const left of [first, second]) {
    expect(linesOf(await run(go(), [first, second], { tree: [left] }, { tree: [] }))).toEqual([
      '- "First" text',
      '- "Second" text',
    ]);
  }
});

test("a run that starts by waiting for a state reads the same whether that came before it or during it", async () => {
  const wait = parseHeist('waitFor(exists(label("Ready")))');
  const answer = ({ type }) => void (type === "settle" && late.show({ tree: [button, ...texts(2, "Ready")] }));
  const late = scripted({ tree: [button] }, undefined, { answer });
  const receipt = await late.heist(wait);
  expect(receipt.steps[0].changes).toHaveLength(1);
  expect(formatReceipt(receipt)).toBe(formatReceipt(await scripted({ tree: texts(2, "Ready") }).heist(wait)));
});
