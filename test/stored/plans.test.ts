// Packages as this format version wrote them. Every later release must open them whole.
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { parseHeist, readHeist } from "../../src/api/index.ts";

const sources = {
  "plain-v3.heist": `const add = define("Cart.add", param("item"), (item) => [activate(label(item)).expect(appeared(label("Added")))]);
    heist("plain", [forEach(["Milk", "Eggs"], (item) => add(item)), waitFor(missing(label("Busy")), { timeout: 2500 })]);`,
  "extensions-1.heist": `heist("extended", [
    choose("Large", { from: role("combobox") }).expect(focused(label("Size")), never(notification(), { for: 500 })),
  ]);`,
  "extensions-2.heist": String.raw`heist("newer", [
    doubleClick(element(role("link"), url(prefix("/files/"))), { holding: "Control+Shift", at: { x: 0.25, y: 1 } })
      .expect(appeared(label(/^Order \d{6}\/a$/i)), { settle: false }),
    rightClick(css(".bin")).expect(obscured(level(1)), visible(placeholder("Find")), inView(label("Menu"))),
    hover(label("Menu"), { at: { x: 0, y: 0 } }),
    drag(label("A"), { to: label("B"), holding: "Alt" }).expect(listed(role("cell"), ["B", /A/])),
    setChecked(label("Gift"), true),
    upload({ name: "a.csv", mimeType: "text/csv", buffer: "a,b" }, { into: label("File") }).expect(downloaded("b.csv")),
    back(), forward(), reload(), closeTab(),
    waitFor(exists(label("Busy")), { settle: false }),
  ]);`,
};

test.each(Object.entries(sources))("%s opens as the plan that was written", async (name, source) => {
  const plan = await readHeist(fileURLToPath(new URL(name, import.meta.url)));
  expect(plan).toEqual(parseHeist(source));
  expect(plan.extensions).toBe(name.startsWith("extensions") ? Number(/\d/.exec(name)[0]) : undefined);
});
