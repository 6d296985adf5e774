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
};

test.each(Object.entries(sources))("%s opens as the plan that was written", async (name, source) => {
  const plan = await readHeist(fileURLToPath(new URL(name, import.meta.url)));
  expect(plan).toEqual(parseHeist(source));
  expect(plan.extensions).toBe(name.startsWith("extensions") ? 1 : undefined);
});
