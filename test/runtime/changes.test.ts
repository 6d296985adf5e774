// The rules for change predicates that the model in model.test.ts leaves out.
import { expect, test } from "vitest";
import {
  activate,
  appeared,
  disappeared,
  element,
  elementsChanged,
  inOrder,
  label,
  never,
  notification,
  role,
  screenChanged,
  traits,
  updated,
  value,
} from "../../src/dsl/index.ts";
import { scripted } from "./scripted.ts";

const go = { id: 1, role: "button", label: "Go", actions: ["activate"] };
const page = (nodes, rest) => ({ tree: [go, ...nodes], ...rest });
const text = (id, words) => ({ id, label: words });
const field = (id, words) => ({ id, role: "textbox", label: "Qty", value: words });
const radio = (id, on) => ({ id, role: "radio", label: `R${id}`, traits: on ? ["checked"] : undefined });
const h1 = (words) => ({ id: 9, role: "heading", level: 1, label: words });
const at = (route, document = "1") => ({ place: { document, route, title: "App" } });
const said = (...texts) => ({ announcements: texts.map((words) => ({ text: words, priority: "polite" })) });
const over = (id) => ({ overlay: { layers: [id], exposed: [id] } });
const qty = label("Qty");

test.each([
  ["an identical re-render is no change", elementsChanged(), false, [page([text(2, "A")]), page([text(3, "A")])]],
  [
    "background work is no change",
    elementsChanged(),
    false,
    [page([]), page([text(2, "Tick")], { cause: "background" })],
  ],
  [
    "a refetch that brings the same rows is no change",
    elementsChanged(),
    false,
    [page([text(2, "A")]), page([]), page([text(3, "A")])],
  ],
  [
    "nor is a value that is rolled back",
    elementsChanged(),
    false,
    [page([field(2, "1")]), page([field(2, "2")]), page([field(2, "1")])],
  ],
  [
    "a message that comes and goes is a change",
    elementsChanged(),
    true,
    [page([]), page([text(2, "Copied")]), page([])],
  ],
  [
    "a removal that lasts is a change",
    elementsChanged(),
    true,
    [page([text(2, "A"), text(3, "B")]), page([]), page([text(4, "A")])],
  ],
  [
    "another order is a change",
    elementsChanged(),
    true,
    [page([text(2, "A"), text(3, "B")]), page([]), page([text(4, "B"), text(5, "A")])],
  ],
  [
    "a change of unknown cause is none",
    elementsChanged(),
    false,
    [page([]), page([text(2, "Tick")], { unsure: true })],
  ],
  ["a new text is a change", elementsChanged(), true, [page([text(2, "A")]), page([text(2, "B")])]],
  [
    "our scrolling makes nothing appear",
    appeared(label("A")),
    false,
    [page([]), page([text(2, "A")], { cause: "scroll" })],
  ],
  [
    "our scrolling makes nothing disappear",
    disappeared(label("A")),
    false,
    [page([text(2, "A")]), page([], { cause: "scroll" })],
  ],
  [
    "our scrolling updates nothing",
    updated(qty, value("2")),
    false,
    [page([field(2, "1")]), page([field(2, "2")], { cause: "scroll" })],
  ],
  [
    "what both pages have doesn't appear",
    appeared(label("Nav")),
    false,
    [page([text(2, "Nav")]), page([], at("/", "2")), page([text(3, "Nav")])],
  ],
  [
    "what both pages have doesn't disappear",
    disappeared(label("Nav")),
    false,
    [page([text(2, "Nav")]), page([], at("/", "2")), page([text(3, "Nav")])],
  ],
  [
    "an update passes through other values",
    updated(qty, { before: value("1"), after: value("12") }),
    true,
    [page([field(2, "1")]), page([field(2, "")]), page([field(2, "12")])],
  ],
  [
    "an update needs its before",
    updated(qty, { before: value("0"), after: value("2") }),
    false,
    [page([field(2, "1")]), page([field(2, "2")])],
  ],
  [
    "an element that arrives with the value isn't updated",
    updated(qty, value("2")),
    false,
    [page([]), page([field(2, "2")])],
  ],
  [
    "a value that is cleared and put back isn't updated",
    updated(qty, value("2")),
    false,
    [page([field(2, "2")]), page([field(2, "")]), page([field(2, "2")])],
  ],
  [
    "nor is it in a rebuilt node",
    updated(qty, value("2")),
    false,
    [page([field(2, "2")]), page([field(3, "")]), page([field(3, "2")])],
  ],
  [
    "nor through its before",
    updated(qty, { before: value("1"), after: value("2") }),
    false,
    [page([field(2, "2")]), page([field(2, "1")]), page([field(2, "2")])],
  ],
  [
    "inOrder says a value's dip and return",
    inOrder(updated(qty, value("1")), updated(qty, value("2"))),
    true,
    [page([field(2, "2")]), page([field(2, "1")]), page([field(2, "2")])],
  ],
  [
    "an update may reach its before on the way",
    updated(qty, { before: value("1"), after: value("2") }),
    true,
    [page([field(2, "0")]), page([field(2, "1")]), page([field(2, "2")])],
  ],
  [
    "a spinner before it doesn't make a return an appearance",
    inOrder(disappeared(label("Wait")), appeared(label("A"))),
    false,
    [page([text(2, "A")]), page([text(3, "Wait")]), page([text(4, "A")])],
  ],
  [
    "a rollback by a rebuilt node is a rollback",
    updated(qty, value("2")),
    false,
    [page([field(2, "1")]), page([field(2, "2")]), page([field(3, "1")])],
  ],
  [
    "an update stands when its element then goes",
    updated(qty, value("2")),
    true,
    [page([field(2, "1")]), page([field(2, "2")]), page([])],
  ],
  [
    "a rollback counts in inOrder",
    inOrder(updated(qty, value("2")), updated(qty, value("1"))),
    true,
    [page([field(2, "1")]), page([field(2, "2")]), page([field(2, "1")])],
  ],
  [
    "a rollback breaks never",
    never(updated(qty, value("2"))),
    false,
    [page([field(2, "1")]), page([field(2, "2")]), page([field(2, "1")])],
  ],
  [
    "one radio takes over from another",
    updated(role("radio"), traits("checked")),
    true,
    [page([radio(2, true), radio(3)]), page([radio(2), radio(3, true)])],
  ],
  [
    "an update may leave its target",
    updated(element(qty, value("1")), value("2")),
    true,
    [page([field(2, "1")]), page([field(2, "2")])],
  ],
  [
    "a label can be updated",
    updated(label("Play"), label("Pause")),
    true,
    [page([text(2, "Play")]), page([text(2, "Pause")])],
  ],
  ["one announcement isn't two", inOrder(notification("A"), notification("A")), false, [page([]), said("A")]],
  ["announcements keep their order", inOrder(notification("B"), notification("A")), false, [page([]), said("A", "B")]],
  ["announcements in order", inOrder(notification("A"), notification("B")), true, [page([]), said("A", "B")]],
  ["one rise isn't two", inOrder(appeared(label("A")), appeared(label("A"))), false, [page([]), page([text(2, "A")])]],
  ["a new heading is a new screen", screenChanged("Two"), true, [page([h1("One")]), page([h1("Two")])]],
  ["a heading that blinks is none", screenChanged(), false, [page([h1("One")]), page([]), page([h1("One")])]],
  [
    "a title may follow its route",
    screenChanged("Two"),
    true,
    [page([h1("One")]), at("/two"), page([]), page([h1("Two")])],
  ],
  ["a lingering title doesn't count", screenChanged("One"), false, [page([h1("One")]), at("/two"), page([h1("Two")])]],
  [
    "a modal dialog is a screen",
    screenChanged("Box"),
    true,
    [page([]), page([{ id: 5, role: "dialog", label: "Box" }], over(5))],
  ],
  ["a menu is no screen", screenChanged(), false, [page([]), page([{ id: 5, role: "menu" }], over(5))]],
  [
    "a menu that closes under its dialog has gone",
    disappeared(role("menu")),
    true,
    [
      page([]),
      page([{ id: 5, role: "menu" }], over(5)),
      page(
        [
          { id: 5, role: "menu" },
          { id: 6, role: "dialog" },
        ],
        over(6),
      ),
      page([{ id: 6, role: "dialog" }]),
    ],
  ],
])("%s", async (_, predicate, passes, [first, ...later]) => {
  const receipt = await scripted(first, () => later).heist(activate(label("Go")).expect(predicate));
  expect(receipt.failure?.kind).toBe(passes ? undefined : "expectationUnmet");
});
