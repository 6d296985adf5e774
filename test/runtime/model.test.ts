// The predicates beside a naive model of the design's rules, which rereads whole trees.
import fc from "fast-check";
import { expect, test } from "vitest";
import {
  activate,
  appeared,
  count,
  disappeared,
  exists,
  inOrder,
  label,
  missing,
  never,
  notification,
  obscured,
  updated,
  value,
} from "../../src/dsl/index.ts";
import { replay } from "../../src/runtime/replay.ts";
import { scripted } from "./scripted.ts";

const seeded = { seed: 20270102, numRuns: 1500 };
const name = fc.constantFrom("a", "b");
const digit = fc.constantFrom("0", "1");

/** A page: a few texts that come and go, one field that may be rebuilt, and perhaps a modal. */
const page = fc.record({
  texts: fc.uniqueArray(fc.record({ id: fc.integer({ min: 10, max: 13 }), label: name }), { selector: ({ id }) => id }),
  field: digit,
  rebuilt: fc.boolean(),
  modal: fc.option(fc.array(name, { maxLength: 2 }), { freq: 2, nil: undefined }),
  spoken: fc.array(name, { maxLength: 2 }),
});

function framesOf(pages) {
  let fieldId = 100;
  return pages.map(({ texts, field, rebuilt, modal, spoken }) => ({
    tree: [
      { id: 1, role: "button", label: "Go", actions: ["activate"] },
      ...texts,
      { id: rebuilt ? ++fieldId : fieldId, role: "textbox", label: "Field", value: field },
      ...(modal
        ? [{ id: 2, role: "dialog", children: modal.map((text, index) => ({ id: 20 + index, label: text })) }]
        : []),
    ],
    overlay: modal ? { layers: [2], exposed: [2] } : null,
    announcements: spoken.map((text) => ({ text, priority: "polite" })),
  }));
}

/** For each moment: what is in the interface; what is known, with the obscured page as last seen; and what the app has. */
function momentsOf(pages) {
  let seen = pages[0];
  return pages.map((now) => {
    if (!now.modal) seen = now;
    const behind = seen.texts.map((text) => text.label);
    return {
      shown: now.modal ?? behind,
      known: [...behind, ...(now.modal ?? [])],
      actual: [...now.texts.map((text) => text.label), ...(now.modal ?? [])],
      behind: now.modal ? now.texts.map((text) => text.label) : [],
      field: seen.field,
      actualField: now.field,
      spoken: now.spoken,
    };
  });
}

const tally = (texts, text) => texts.filter((other) => other === text).length;

// `at` says whether the predicate came true at a moment, and `end` gives its verdict.
const events = {
  appeared: (text) => ({
    build: () => appeared(label(text)),
    rose: (ms, i) => i > 0 && tally(ms[i].known, text) > tally(ms[i - 1].known, text),
    at: (ms, i) => i > 0 && tally(ms[i].known, text) > Math.max(tally(ms[i - 1].known, text), tally(ms[0].known, text)),
  }),
  disappeared: (text) => ({
    build: () => disappeared(label(text)),
    at: (ms, i) => i > 0 && tally(ms[i].known, text) < tally(ms[i - 1].known, text),
    stands: (ms) =>
      [ms.at(-1).known, ms.at(-1).actual].every((texts) => tally(texts, text) < Math.max(1, tally(ms[0].known, text))),
  }),
  notification: (text) => ({ build: () => notification(text), at: (ms, i) => i > 0 && ms[i].spoken.includes(text) }),
};
const ever = (model, ms) => ms.some((_, i) => model.at(ms, i));
const event = fc
  .tuple(fc.constantFrom(...Object.keys(events)), name)
  .map(([kind, text]) => ({ kind, text, ...events[kind](text) }));

const states = {
  exists: (text) => ({
    build: () => exists(label(text)),
    behind: events.appeared(text),
    at: (ms, i) => ms[i].shown.includes(text),
  }),
  missing: (text) => ({ build: () => missing(label(text)), at: (ms, i) => !ms[i].actual.includes(text) }),
  obscured: (text) => ({ build: () => obscured(label(text)), at: (ms, i) => ms[i].behind.includes(text) }),
  count: (text, n) => ({
    build: () => count(label(text), n),
    at: (ms, i) => tally(n === 0 ? ms[i].actual : ms[i].shown, text) === n,
  }),
};
const state = fc
  .tuple(fc.constantFrom(...Object.keys(states)), name, fc.nat(2))
  .map(([kind, text, n]) => states[kind](text, n));

const predicate = fc.oneof(
  event.map((model) => ({ ...model, end: (ms) => ever(model, ms) && (model.stands?.(ms) ?? true) })),
  state.map((model) => ({ ...model, end: (ms) => model.at(ms, ms.length - 1) })),
  fc.oneof(event, state).map((model) => ({
    build: () => never(model.build()),
    end: (ms) =>
      !ever(model, ms) &&
      !ever(
        model.behind ?? model,
        ms.map((now) => ({ ...now, known: now.actual })),
      ),
  })),
  digit.map((wanted) => ({
    build: () => updated(label("Field"), value(wanted)),
    end: (ms) => ms.at(-1).field === wanted && ms.at(-1).actualField === wanted && ms[0].field !== wanted,
  })),
  fc
    .tuple(event, event)
    .filter(([first, second]) => first.kind !== second.kind)
    .map(([first, second]) => ({
      build: () => inOrder(first.build(), second.build()),
      end: (ms) =>
        ms.some(
          (_, i) =>
            first.at(ms, i) &&
            ms.some(
              (__, j) =>
                j >= i &&
                (first.kind === "disappeared" && first.text === second.text ? (second.rose ?? second.at) : second.at)(
                  ms,
                  j,
                ),
            ),
        ),
    })),
);

const history = fc
  .array(page, { minLength: 1, maxLength: 6 })
  .map(([first, ...rest]) => [{ ...first, modal: undefined }, ...rest]);

async function runOn(pages, models) {
  const [first, ...rest] = framesOf(pages);
  return scripted(first, () => rest).heist(activate(label("Go")).expect(...models.map((model) => model.build())));
}

test("predicates agree with the model on any history", async () => {
  const verdicts = { passed: 0, failed: 0 };
  await fc.assert(
    fc.asyncProperty(history, fc.array(predicate, { minLength: 1, maxLength: 2 }), async (pages, models) => {
      const moments = momentsOf(pages);
      const receipt = await runOn(pages, models);
      verdicts[receipt.status]++;
      expect(receipt.failure?.kind).toBe(models.every((model) => model.end(moments)) ? undefined : "expectationUnmet");
    }),
    seeded,
  );
  expect(Math.min(verdicts.passed, verdicts.failed)).toBeGreaterThan(200);
});

test("a stored history replays to the same receipt", async () => {
  await fc.assert(
    fc.asyncProperty(history, predicate, async (pages, model) => {
      const receipt = await runOn(pages, [model]);
      const stored = JSON.parse(JSON.stringify(receipt));
      expect(stored).toEqual(receipt);
      expect(replay(stored.job, stored.history)).toEqual(receipt);
    }),
    { ...seeded, numRuns: 300 },
  );
});
