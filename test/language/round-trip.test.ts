import fc from "fast-check";
import { expect, test } from "vitest";
import * as language from "../../src/dsl/index.ts";
import { admit, PlanError } from "../../src/plan/admit.ts";
import { canonicalJson } from "../../src/plan/json.ts";
import { plans } from "./plans.ts";

const { parseHeist, printHeist } = language;
const settings = { seed: 3, numRuns: 300, maxSkipsPerRun: 1, endOnFailure: true };

function admitted(json) {
  try {
    return admit(json);
  } catch (error) {
    if (!(error instanceof PlanError)) throw error;
    expect(["nested_loop", "unresolved_path", "invalid_argument", "recursion", "too_many_steps"]).toContain(error.code);
    return fc.pre(false);
  }
}

test("printing and parsing give the same plan, to the byte", () => {
  fc.assert(
    fc.property(plans, (json) => {
      const plan = admitted(json);
      const source = printHeist(plan);
      expect(JSON.stringify(parseHeist(source)), source).toBe(JSON.stringify(plan));
    }),
    settings,
  );
});

test("canonical JSON reads back as the same plan", () => {
  fc.assert(
    fc.property(plans, (json) => {
      const plan = admitted(json);
      expect(JSON.stringify(admit(JSON.parse(canonicalJson(plan))))).toBe(JSON.stringify(plan));
    }),
    { ...settings, seed: 4, numRuns: 100 },
  );
});

test("printed source means the same when JavaScript runs it", () => {
  fc.assert(
    fc.property(plans, (json) => {
      const plan = admitted({ ...json, name: "main" });
      const program = `"use strict";${printHeist(plan).replace(/^heist\(/m, "return heist(")}`;
      const run = new Function(...Object.keys(language), program);
      expect(JSON.stringify(run(...Object.values(language))), program).toBe(JSON.stringify(plan));
    }),
    { ...settings, seed: 5, numRuns: 100 },
  );
});

test("a damaged plan is admitted or refused, and never crashes", () => {
  const places = (node) =>
    Object.keys(node).flatMap((key) => [[node, key], ...(typeof node[key] === "object" ? places(node[key]) : [])]);
  fc.assert(
    fc.property(
      plans,
      fc.nat(),
      fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constant(undefined)),
      (json, index, junk) => {
        const copy = JSON.parse(JSON.stringify(json));
        const all = places(copy);
        const [owner, key] = all[index % all.length];
        owner[key] = junk;
        let plan;
        try {
          plan = admit(copy);
        } catch (error) {
          return void expect(error).toBeInstanceOf(PlanError);
        }
        expect(parseHeist(printHeist(plan))).toEqual(plan);
      },
    ),
    { ...settings, seed: 6 },
  );
});
