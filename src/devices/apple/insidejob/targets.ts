// The server finds an element again by a version 3 target, under its own rules of matching.
import * as z from "zod";
import type { Check, Target } from "../../../plan/model.ts";
import { platformTraits, type Trait } from "../../../tree/traits.ts";
import type { Item } from "../capture.ts";

const MAX_STRING_BYTES = 4096;
const texts = ["label", "identifier", "value", "hint"] as const;
const known = new Set<Trait>(platformTraits);

/** Stricter than our own folding: the server keeps white space and invisible characters. */
const serverFold = (text: string): string =>
  text
    .replace(/[\u2018-\u201b\u2032]/g, "'")
    .replace(/[\u201c-\u201f\u2033]/g, '"')
    .replace(/[\u2010-\u2015\u2212]/g, "-")
    .replace(/[\u00a0\u2007\u202f]/g, " ")
    .replaceAll("\u2026", "...")
    .toUpperCase()
    .normalize("NFC");

const simpleCheck = z.union([
  z.object({
    kind: z.enum(texts),
    match: z.union([
      z.object({ mode: z.literal("exact"), value: z.string() }),
      z.object({ mode: z.literal("isEmpty") }),
    ]),
  }),
  z.object({ kind: z.literal("traits"), values: z.array(z.enum(platformTraits)) }),
]);
const plainCheck = z.union([simpleCheck, z.object({ kind: z.literal("exclude"), check: simpleCheck })]);
const plainTarget = z.object({ checks: z.array(plainCheck), ordinal: z.number().optional() });

function testOf(check: z.output<typeof plainCheck>): (item: Item) => boolean {
  if (check.kind === "exclude") {
    const test = testOf(check.check);
    return (item) => !test(item);
  }
  if (check.kind === "traits") return ({ semantics }) => check.values.every((name) => semantics.traits?.includes(name));
  const wanted = check.match.mode === "exact" ? check.match.value : "";
  const folded = serverFold(wanted);
  return ({ semantics }) => {
    const text = semantics[check.kind] ?? "";
    return text === wanted || serverFold(text) === folded;
  };
}

/** The elements that the server would match. It reads the targets that we write, and those that it names focus by. */
export function resolve<Source>(target: unknown, elements: readonly Item<Source>[]): Item<Source>[] {
  const { checks, ordinal } = (target !== undefined && plainTarget.safeParse(target).data) || {};
  if (!checks) return [];
  const tests = checks.map(testOf);
  const matches = elements.filter((item) => tests.every((test) => test(item)));
  return ordinal === undefined ? matches : matches.slice(ordinal, ordinal + 1);
}

function textCheck({ semantics }: Item, kind: (typeof texts)[number]): Check[] {
  const value = semantics[kind];
  if (value === undefined) return [{ kind, match: { mode: "isEmpty" } }];
  return Buffer.byteLength(value) > MAX_STRING_BYTES ? [] : [{ kind, match: { mode: "exact", value } }];
}

/**
 * A target for exactly this element, built from the element and not from what the step wrote,
 * which may use checks and foldings that the server lacks. An ordinal is the last resort: without
 * one, the server itself refuses when a second match has turned up.
 */
export function targetFor(item: Item, elements: readonly Item[]): Target {
  const { label, identifier, traits = [] } = item.semantics;
  const values = traits.filter((trait) => known.has(trait) && trait !== "isEditing");
  const tiers: Check[][] = [
    [...(label ? textCheck(item, "label") : []), ...(identifier ? textCheck(item, "identifier") : [])],
    values.length > 0 ? [{ kind: "traits", values }] : [],
    [...(label ? [] : textCheck(item, "label")), ...(identifier ? [] : textCheck(item, "identifier"))],
    [...textCheck(item, "hint"), ...textCheck(item, "value")],
  ];
  const checks: Check[] = [];
  let matches = elements;
  for (const tier of tiers.filter(({ length }) => length > 0)) {
    checks.push(...tier);
    matches = resolve({ checks: tier }, matches);
    if (matches.length === 1) return { checks };
  }
  return { checks, ordinal: matches.indexOf(item) };
}
