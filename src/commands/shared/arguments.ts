// Reads targets and predicates that are given as source, as plan JSON or as flags. `admit` validates them, as part of a plan.
import * as z from "zod";
import { parsePredicate, parseTarget } from "../../dsl/parse.ts";
import { admit } from "../../plan/admit.ts";
import { limits } from "../../plan/limits.ts";
import type { Predicate, Target } from "../../plan/model.ts";
import type { Flag, Flags } from "../descriptor.ts";
import { invalid } from "../execute.ts";

const sourceOrJson = z.union([z.string().min(1), z.record(z.string(), z.unknown())], {
  error: (issue) => (issue.input === undefined ? "Required" : "Expected source text or a JSON object"),
});
export type SourceOrJson = z.infer<typeof sourceOrJson>;

export const targetArgument = sourceOrJson.describe('A target, such as label("Pay").');
export const predicateArgument = sourceOrJson.describe('A predicate, such as appeared(label("Paid")).');
export const timeoutArgument = z.number().positive().max(limits.timeout).describe("Seconds.");

export function readPredicate(given: SourceOrJson): Predicate {
  const predicate = typeof given === "string" ? parsePredicate(given) : given;
  const [step] = admit({
    version: 3,
    extensions: 2,
    body: [{ type: "wait", wait: { predicate, timeout: limits.timeout } }],
  }).body;
  if (step?.type !== "wait") throw new Error("Admission changed a step's type.");
  return step.wait.predicate;
}

export function readTarget(given: SourceOrJson): Target {
  const json = typeof given === "string" ? { ...parseTarget(given) } : given;
  const isPlanJson = ["checks", "container", "within", "ref"].some((key) => key in json);
  const predicate = readPredicate({ type: "exists", target: isPlanJson ? json : fromFields(json) });
  if (predicate.type !== "exists") throw new Error("Admission changed a predicate's type.");
  return predicate.target;
}

export const readOptionalTarget = (given: SourceOrJson | undefined): Target | undefined =>
  given === undefined ? undefined : readTarget(given);

const FIELDS = ["label", "identifier", "value", "role", "traits", "excludeTraits", "ordinal"];

/** The short form, `{ "label": "Pay", "traits": ["button"] }`, which is also what the flags make. */
function fromFields(fields: Flags): object {
  const unknown = Object.keys(fields).find((key) => !FIELDS.includes(key));
  if (unknown !== undefined || Object.keys(fields).every((key) => key === "ordinal")) {
    const fault = unknown === undefined ? "The target checks nothing." : `A target has no field "${unknown}".`;
    throw invalid(fault, `Its fields are ${FIELDS.join(", ")}.`);
  }
  const { role, traits, excludeTraits = [], ordinal } = fields;
  const checks = [
    ...["label", "identifier", "value"].flatMap((kind) => {
      const value = fields[kind];
      return value === undefined ? [] : { kind, match: typeof value === "string" ? { mode: "exact", value } : value };
    }),
    ...(role === undefined ? [] : [{ kind: "role", value: role }]),
    ...(traits === undefined ? [] : [{ kind: "traits", values: traits }]),
    // Each trait gets a check of its own, since one check that excludes two means "not both".
    ...[excludeTraits].flat().map((trait) => ({ kind: "exclude", check: { kind: "traits", values: [trait] } })),
  ];
  return ordinal === undefined ? { checks } : { checks, ordinal };
}

export const targetFlags: readonly Flag[] = [
  { usage: "-l, --label <text>", description: "The element's whole label." },
  { usage: "--identifier <text>", description: "Its test id, or id." },
  { usage: "-v, --value <text>", description: "Its value." },
  { usage: "--role <role>", description: "Its ARIA role." },
  { usage: "--traits <names...>", description: "Traits that it has." },
  { usage: "--exclude-traits <names...>", description: "Traits that it lacks." },
  { usage: "--ordinal <number>", description: "Which of several matches, from 0.", kind: "number" },
  { usage: "--target <source|json>", description: 'Or the whole target, such as label("Pay").', kind: "json" },
];

/** Gathers the flags of a target into the parameter `key`. */
export function gatherTarget({ target, ...flags }: Flags, key = "target"): Record<string, unknown> {
  const entries = Object.entries(flags);
  const fields = entries.filter(([name]) => FIELDS.includes(name));
  const rest = Object.fromEntries(entries.filter(([name]) => !FIELDS.includes(name)));
  if ([target !== undefined, fields.length > 0, key in rest].filter(Boolean).length > 1) {
    throw invalid("The target is given in two ways.", "Use --target alone, or flags such as --label.");
  }
  const gathered = fields.length > 0 ? Object.fromEntries(fields) : target;
  return gathered === undefined ? rest : { ...rest, [key]: gathered };
}

/** The one key of `args` that is set, among `keys`. */
export function oneOf<Key extends string>(args: Partial<Record<Key, unknown>>, ...keys: Key[]): Key {
  const [first, second] = keys.filter((key) => args[key] !== undefined);
  if (first !== undefined && second === undefined) return first;
  if (first === undefined) throw invalid(`None of ${keys.join(", ")} is given.`, "Give one of them.");
  throw invalid(`Both ${first} and ${second} are given.`, `Give only one of ${keys.join(", ")}.`);
}
