// The server finds an element again by a version 3 target, under its own rules of matching.
import * as z from "zod";
import type { Check, Predicate, Target } from "../../../plan/model.ts";
import { limits } from "../../../plan/limits.ts";
import { platformTraits, type Trait } from "../../../protocol/traits.ts";
import { ancestorsOf, flatten, type Item, updatesFrequently } from "../capture.ts";
import type { Source } from "./schema.ts";

/** With their labels, these keep a plan under the server's limits. */
const [MAX_GUARDED_ROWS, MAX_GUARD_BYTES] = [40, 1000];
type Element = Item<Source>;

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

/** The elements that the server would match. It reads targets with no scope, such as the server names focus by. */
export function resolve(target: unknown, elements: readonly Element[]): Element[] {
  const { checks, ordinal } = plainTarget.safeParse(target).data ?? {};
  if (!checks) return [];
  const tests = checks.map(testOf);
  const matches = elements.filter((item) => tests.every((test) => test(item)));
  return ordinal === undefined ? matches : matches.slice(ordinal, ordinal + 1);
}

const fits = (text: string | null | undefined, bytes: number = limits.stringBytes): text is string =>
  !!text && Buffer.byteLength(text) <= bytes;

function textCheck({ semantics }: Item, kind: (typeof texts)[number]): Check[] {
  const value = semantics[kind];
  if (value === undefined) return [{ kind, match: { mode: "isEmpty" } }];
  return fits(value) ? [{ kind, match: { mode: "exact", value } }] : [];
}

/** As few of the element's own checks as single it out, and all that they match. */
function narrow(item: Element, elements: readonly Element[]): { checks: Check[]; matches: readonly Element[] } {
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
    if (matches.length === 1) break;
  }
  return { checks, matches };
}

/** A container around the element that the server can name, and that holds none of its look-alikes. */
function scopeFor(item: Element, matches: readonly Element[]): Check | undefined {
  const others = matches.filter((each) => each !== item).flatMap(ancestorsOf);
  for (const scope of ancestorsOf(item)) {
    for (const kind of ["identifier", "label"] as const) {
      const nameOf = ({ source: { container } }: Element): string | null | undefined =>
        kind === "label" ? container?.type["semanticGroup"]?.label : container?.identifier;
      const value = nameOf(scope);
      if (!fits(value) || others.some((other) => serverFold(nameOf(other) ?? "") === serverFold(value))) continue;
      const match = { mode: "exact", value } as const;
      return kind === "label" ? { kind: "semantic", semantic: { kind, match } } : { kind, match };
    }
  }
  return undefined;
}

/** Signs that an ordinal has come to mean another element: a look-alike more or fewer, or a row gone. */
function shiftsOf(checks: Check[], matches: readonly Element[], ordinal: number): Predicate[] {
  // A row that comes in above may push the last one out of the tree.
  const rows = [...matches.slice(0, ordinal + 1), ...matches.slice(-1)].flatMap(({ parent }) => parent ?? []);
  const names = [...new Set(rows)].slice(-MAX_GUARDED_ROWS).flatMap((row) => {
    const name = flatten(row.children).find((item) => item.source.element && !matches.includes(item));
    const steady = name && fits(name.semantics.label, MAX_GUARD_BYTES) && !updatesFrequently(name.semantics);
    return steady ? [{ checks: textCheck(name, "label") }] : [];
  });
  return [
    { type: "exists", target: { checks, ordinal: matches.length } },
    ...[{ checks, ordinal: matches.length - 1 }, ...names].map((target) => ({ type: "missing", target }) as const),
  ];
}

export interface Targeting {
  readonly target: Target;
  /** If any of these holds as the action arrives, the target may mean another element. */
  readonly unless?: readonly Predicate[];
}

/**
 * A target for exactly this element, built from the element and not from what the step wrote,
 * which may use checks and foldings that the server lacks. An ordinal is the last resort: without
 * one, the server itself refuses when a second match has turned up.
 */
export function targetFor(item: Element, elements: readonly Element[]): Targeting {
  const { checks, matches } = narrow(item, elements);
  if (matches.length === 1) return { target: { checks } };
  const scope = scopeFor(item, matches);
  if (scope) return { target: { container: { checks: [scope] }, target: { checks } } };
  const ordinal = matches.indexOf(item);
  return { target: { checks, ordinal }, unless: shiftsOf(checks, matches, ordinal) };
}
