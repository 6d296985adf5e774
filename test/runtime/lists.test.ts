// Predicates and actions over a virtualised list of ten rows, which renders two or three at a time.
import { expect, test } from "vitest";
import {
  activate,
  appeared,
  container,
  count,
  exists,
  label,
  missing,
  never,
  prefix,
  role,
  waitFor,
  warn,
  when,
  within,
} from "../../src/dsl/index.ts";
import { clock } from "../../src/clock/real.ts";
import { scripted } from "./scripted.ts";

const rows = (from, to) =>
  Array.from({ length: to - from }, (_, index) => ({
    id: 100 + from + index,
    role: "button",
    label: `Row ${from + index}`,
    actions: ["activate"],
  }));
const showing = (from, to) => ({ tree: [{ id: 1, role: "list", children: rows(from, to) }] });

function list(end = "complete") {
  let top = 0;
  const app = scripted(showing(0, 2), undefined, {
    answer({ type, restore }, reply) {
      if (type === "endScan" && restore) {
        // Scrolling back up overscans the other way.
        app.show({ ...showing((top = 0), 3), cause: "scroll" });
      }
      if (type !== "scan") return false;
      top += 2;
      app.show({ ...showing(top, top + 2), cause: "scroll" });
      reply("scanned", { rows: rows(top, top + 2).map(({ id }) => id), ...(top === 8 && { end }) });
      return true;
    },
  });
  return app;
}

const inList = (target) => within(container(role("list")), target);

test.each([
  ["a scoped exists searches", waitFor(exists(inList(label("Row 7")))), undefined],
  ["a bare exists reads what is rendered", waitFor(exists(label("Row 7"))), "timedOut"],
  ["a scoped count takes in every row once", waitFor(count(inList(label(prefix("Row"))), 10)), undefined],
  ["a scoped count isn't met by the rendered rows", waitFor(count(inList(label(prefix("Row"))), 2)), "timedOut"],
  ["absence alone searches", activate(label("Row 0")).expect(missing(label("Row 9"))), "expectationUnmet"],
  ["a row that isn't there is missing", activate(label("Row 0")).expect(missing(label("Row 10"))), undefined],
  ["an action searches", activate(label("Row 7")), undefined],
  ["an action's search ends", activate(label("Row 10")), "elementNotFound"],
])("%s", async (_, step, kind) => {
  expect((await list().heist(step)).failure?.kind).toBe(kind);
});

test("rows that our scrolling brought and the step took away are not in its receipt", async () => {
  const app = scripted(showing(0, 2), () => [{ ...showing(1, 4), cause: "scroll" }, showing(0, 0)]);
  const [step] = (await app.heist(activate(label("Row 0")))).steps;
  expect(step.changes.map(({ kind, element }) => `${kind} ${element.label}`)).toEqual(["removed Row 1"]);
});

test("a search that gives up proves no absence", async () => {
  const receipt = await list("bounded").heist(waitFor(missing(inList(label("Row 10")))));
  expect(receipt.failure).toMatchObject({ kind: "timedOut", message: expect.stringContaining("couldn't be searched") });
});

test("a search that gives up chooses no branch", async () => {
  const step = when(exists(inList(label("Row 10"))), [warn("found")]).else([warn("not found")]);
  expect((await list("bounded").heist(step)).failure?.kind).toBe("timedOut");
  expect((await list().heist(step)).steps[0].steps[0].warnings).toEqual(["not found"]);
});

test("a deadline that comes before the search passes nothing on the rendered rows alone", async () => {
  const step = activate(label("Row 0")).expect(missing(label("Row 9")), never(appeared(label("Error")), { for: 600 }), {
    timeout: 600,
  });
  expect((await list().heist(step)).failure?.kind).toBe("timedOut");
  // With no list to search, the same step is proved.
  expect((await scripted(showing(0, 2)).heist(step)).status).toBe("passed");
});

test("a deadline that passes while the agent is saying that there is no list fails no absence", async () => {
  const app = scripted({ tree: [{ id: 1, label: "Empty" }] }, undefined, {
    answer({ type }, reply) {
      if (type !== "scan") return false;
      // The simulated clock rings the deadline in the first task, and the grace period's end in the next.
      clock.post(() => reply("scanned", { rows: [], end: "complete" }));
      return true;
    },
  });
  const receipt = await app.heist(waitFor(missing(label("Row 7"))));
  expect(receipt.history.events.map(({ type }) => type)).toContain("alarm");
  expect(receipt.status).toBe("passed");
});
