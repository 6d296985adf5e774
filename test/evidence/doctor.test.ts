import { describe, expect, test } from "vitest";
import { doctor, parseHeist } from "../../src/api/index.ts";
import { open } from "../runtime/page.ts";

const receiptOf = async (html: string, source: string) => (await open(html)).heist(parseHeist(source));

async function examine(html: string, edits: [string | RegExp, string][], source: string) {
  const changed = edits.reduce((text, [from, to]) => text.replaceAll(from, to), html);
  const [pass, fail] = [await receiptOf(html, source), await receiptOf(changed, source)];
  const diagnosis = await doctor(pass, fail);
  const mended =
    diagnosis.repaired &&
    (await receiptOf(
      changed,
      source.replace(/[^;]*$/, () => diagnosis.repaired),
    ));
  return { ...diagnosis, mended: mended?.status };
}

const row = (name) => `<li>${name} <button onclick="this.parentNode.remove()">Delete</button></li>`;
const SHOP = `<h1 id="title">Cart</h1><a href="#help">Help</a>
  <ul>${row("Milk")}${row("Eggs")}</ul>
  <p><button>Save Milk</button> <button>Save Eggs</button></p>
  <form aria-label="Delivery" onsubmit="return false">
    <label>Name <input id="who"></label>
    <label><input type="checkbox"> Gift wrap</label>
    <label>Speed <select><option>Standard<option>Next day<option>Collect</select></label>
    <button onclick="news.textContent = 'Address saved'; out.textContent = 'Going to ' + who.value">Save</button>
  </form>
  <button onclick="window.title.textContent = 'Payment Complete'; out.textContent = 'Total $41.00'">Pay</button>
  <button onclick="out.innerHTML = '<b>Link copied</b>'; setTimeout(() => out.replaceChildren(), 20)">Copy</button>
  <p id="out"></p><p role="status" id="news"></p>`;

const inRow = 'activate(within(container(role("listitem"), having(label("Milk"))), label("Delete")))';
const pay = 'activate(label("Pay"))';
const save = 'typeText("Ada", { into: label("Name") }); activate(label("Save"))';

describe("repairs, which then pass", () => {
  test.each([
    ["a reworded button", [[">Pay<", ">Pay now<"]], pay, 'label("Pay now")'],
    ["a new name in the same place", [[">Pay<", ">Checkout<"]], pay, 'label("Checkout")'],
    [
      "a link that became a button",
      [[/<a.*a>/g, "<button>Help</button>"]],
      'activate(element(role("link"), label("Help")))',
      'label("Help")',
    ],
    ["a new identifier", [['"who"', '"name"']], 'typeText("A", { into: identifier("who") })', 'label("Name")'],
    [
      "a duplicate",
      [["</h1>", "</h1><button>Save</button>"]],
      'activate(label("Save"))',
      'within(container(label("Delivery")), label("Save"))',
    ],
    [
      "a renamed scope",
      [["Delivery", "Shipping"]],
      'activate(within(container(label("Delivery")), label("Save")))',
      'label("Save")',
    ],
    ["every row's button renamed", [["Delete", "Remove"]], inRow, inRow.slice(9, -1).replace("Delete", "Remove")],
    [
      "an ordinal that now means another",
      [["<ul>", `<ul>${row("Tea")}`]],
      'activate(label("Delete").ordinal(0)).expect(disappeared(label("Milk")))',
      inRow.slice(9, -1),
    ],
    [
      "an action and its expectation at once",
      [["Gift wrap", "Wrap as a gift"]],
      'activate(label("Gift wrap")).expect(updated(label("Gift wrap"), traits("checked")))',
      'label("Wrap as a gift")',
    ],
    [
      "an option",
      [["Next day", "Next working day"]],
      'choose("Next day", { from: label("Speed") }).expect(updated(label("Speed"), value("Next day")))',
      '"Next working day"',
    ],
    [
      "an expected heading",
      [["Payment Complete", "Payment Received"]],
      `${pay}.expect(appeared(label("Payment Complete")))`,
      'label("Payment Received")',
    ],
    [
      "a screen's title",
      [["Payment Complete", "Thank you"]],
      `${pay}.expect(screenChanged("Payment Complete"))`,
      'screenChanged("Thank you")',
    ],
    [
      "an announcement",
      [["Address saved", "Your address was saved"]],
      `${save}.expect(notification("Address saved"))`,
      'notification("Your address was saved")',
    ],
    [
      "a passing message",
      [["Link copied", "Copied the link"]],
      'activate(label("Copy")).expect(appeared(label("Link copied")))',
      'label("Copied the link")',
    ],
    [
      "a wait",
      [["Total $", "Order total $"]],
      `${pay}; waitFor(exists(label("Total $41.00")))`,
      'label("Order total $41.00")',
    ],
  ])("%s", async (_, edits, source, to) => {
    const { suggestions, refusal, mended } = await examine(SHOP, edits, source);
    expect(refusal).toBeUndefined();
    expect(suggestions[0].to).toBe(to);
    expect(mended).toBe("passed");
  });
});

describe("refusals", () => {
  test.each([
    ["a removed button", [[/<button[^>]*>Pay<.button>/g, ""]], pay, "removed"],
    ["one whose look-alike stays", [["<button>Save Milk</button>", ""]], 'activate(label("Save Milk"))', "removed"],
    ["a removed row", [[row("Milk"), ""]], inRow, "removed"],
    ["another row in its place", [[row("Milk"), row("Tea")]], inRow, "notTheSame"],
    ["another item's button", [["Save Milk", "Save Tea"]], 'activate(label("Save Milk"))', "notTheSame"],
    ["the opposite in its place", [[">Pay<", ">Cancel<"]], pay, "notTheSame"],
    ["a lost name", [[">Pay<", "><"]], pay, "notTheSame"],
    ["twins", [["<button>Save Milk</button>", "$&$&"]], 'activate(label("Save Milk"))', "undecidable"],
    ["a hidden button", [[">Pay<", " hidden>Pay<"]], pay, "outOfReach"],
    ["a disabled button", [[">Pay<", " disabled>Pay<"]], pay, "behaviourChanged"],
    ["another screen", [[/^[^]*$/g, "<h1>Log in</h1><button>Pay later</button>"]], pay, "otherScreen"],
    [
      "a failure in place of success",
      [["Payment Complete", "Payment Failed"]],
      `${pay}.expect(appeared(label("Payment Complete")))`,
      "notTheSame",
    ],
    ["a wrong amount", [["41.00", "14.00"]], `${pay}.expect(appeared(label("Total $41.00")))`, "notTheSame"],
    ["lost input", [["who.value", "'Bob'"]], `${save}.expect(appeared(label("Going to Ada")))`, "notTheSame"],
    [
      "a negated announcement",
      [["Address saved", "Address not saved"]],
      `${save}.expect(notification("Address saved"))`,
      "notTheSame",
    ],
    [
      "a button that does nothing",
      [["window.title.textContent =", ""]],
      `${pay}.expect(appeared(label("Payment Complete")))`,
      /notTheSame|behaviourChanged/,
    ],
  ])("%s", async (_, edits, source, kind) => {
    const { suggestions, refusal } = await examine(SHOP, edits, source);
    expect(suggestions).toEqual([]);
    expect(refusal?.kind).toMatch(kind);
  });
});

test("it says what changed", async () => {
  const { changes } = await examine(
    SHOP,
    [
      [">Pay<", ">Pay now<"],
      [/<a.*a>/g, "<h2>Offers</h2>"],
    ],
    pay,
  );
  expect(changes).toMatchInlineSnapshot(`
    [
      "renamed  "Pay" button → "Pay now" button",
      "removed  "Help" link",
      "added    "Offers" header in the page",
    ]
  `);
});

test("a failure that masks what it had yet to type is still the same plan", async () => {
  const source = `activate(label("Open")); typeText("Ada", { into: label("Name") })`;
  const page = `<h1>Form</h1><button onclick="this.outerHTML = '<input aria-label=Name>'">Open</button>`;
  const { suggestions } = await doctor(
    await receiptOf(page, source),
    await receiptOf(page.replace("Open", "Open form"), source),
  );
  expect(suggestions[0].to).toBe('label("Open form")');
});

test("receipts of other plans, or the wrong way round, are errors", async () => {
  const [pass, fail] = [await receiptOf(SHOP, pay), await receiptOf(SHOP, 'activate(label("Buy"))')];
  await expect(doctor(pass, fail)).rejects.toMatchObject({ code: "doctor.different_plans" });
  await expect(doctor(fail, pass)).rejects.toMatchObject({ code: "doctor.not_a_pass" });
  await expect(doctor(pass, pass)).rejects.toMatchObject({ code: "doctor.nothing_failed" });
});

describe("the words of extensions 2", () => {
  test.each([
    [
      'setChecked(label("Gift wrap"), true)',
      [["Gift wrap", "Gift wrapping"]],
      'setChecked(label("Gift wrapping"), true)',
    ],
    [
      'activate(label("Pay"), { holding: "Shift" })',
      [[">Pay<", ">Pay now<"]],
      'activate(label("Pay now"), { holding: "Shift" })',
    ],
    ["activate(label(/^Pay$/))", [[">Pay<", ">Pay now<"]], 'activate(label("Pay now"))'],
    ['typeText("A", { into: css("#who") })', [['"who"', '"name"']], 'typeText("A", { into: label("Name") })'],
  ])("%s is repaired", async (source, edits, repaired) => {
    expect(await examine(SHOP, edits, source)).toMatchObject({ repaired, mended: "passed" });
  });

  test("a list with an item too many is not narrowed until it passes", async () => {
    const source = 'waitFor(listed(role("link"), ["Help"]))';
    const { refusal } = await examine(SHOP, [["</h1>", '</h1><a href="#ad">Advert</a>']], source);
    expect(refusal.kind).toBe("behaviourChanged");
  });

  test("an element that only css reaches has no successor", async () => {
    const { refusal } = await examine(`${SHOP}<i class="bin"></i>`, [['"bin"', '"trash"']], 'activate(css(".bin"))');
    expect(refusal).toMatchObject({ kind: "notComparable", reason: expect.stringContaining("Only css reaches") });
  });
});
