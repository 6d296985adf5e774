// The server finds an element again by a version 3 target, under its own rules of matching.
import * as z from "zod";
import type { Check, Predicate, Target } from "../../../plan/model.ts";
import { limits } from "../../../plan/limits.ts";
import { platformTraits } from "../../../protocol/traits.ts";
import { ancestorsOf, type Item } from "../capture.ts";
import { StepRefused } from "../errors.ts";
import type { Source } from "./schema.ts";

type Element = Item<Source>;

const texts = ["label", "identifier", "value", "hint"] as const;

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

const fits = (text: string | null | undefined): text is string =>
  !!text && Buffer.byteLength(text) <= limits.stringBytes;

function textCheck({ semantics }: Item, kind: (typeof texts)[number]): Check[] {
  const value = semantics[kind];
  if (value === undefined) return [{ kind, match: { mode: "isEmpty" } }];
  return fits(value) ? [{ kind, match: { mode: "exact", value } }] : [];
}

/** As few of the element's own checks as single it out, and all that they match. */
function narrow(item: Element, elements: readonly Element[]): { checks: Check[]; matches: readonly Element[] } {
  const { label, identifier } = item.semantics;
  // The server matches only the traits that it sent by name, and not those that it sent as a bit mask.
  const values = platformTraits.filter((trait) => item.source.element?.traits.includes(trait) && trait !== "isEditing");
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

/** Whether two elements are in rows that look alike to the server, and that an app could therefore reorder. */
function inLikeRows(a: Element, b: Element): boolean {
  const [ours, theirs] = [
    [a, ...ancestorsOf(a)],
    [b, ...ancestorsOf(b)],
  ];
  const ourRow = ours.findLast((each) => !theirs.includes(each))?.semantics;
  const theirRow = theirs.findLast((each) => !ours.includes(each))?.semantics;
  return ourRow?.role === theirRow?.role && ourRow?.scrollable === theirRow?.scrollable;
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
 *
 * The server can check how many look-alikes there are, but not their order. So one that could
 * trade places with another is sent by its ordinal only if the step chose it `byPlace`.
 */
export function targetFor(item: Element, elements: readonly Element[], byPlace: boolean): Targeting {
  const { checks, matches } = narrow(item, elements);
  if (matches.length === 1) return { target: { checks } };
  const scope = scopeFor(item, matches);
  if (scope) return { target: { container: { checks: [scope] }, target: { checks } } };

  const advice = "Give it, or its row, an accessibilityIdentifier or label of its own.";
  if (!byPlace && matches.some((other) => other !== item && inLikeRows(item, other))) {
    throw new StepRefused(
      `TheInsideJob can tell this element from its look-alikes only by its place, and would act on another if their rows traded places. ${advice}`,
    );
  }
  // An action's ordinal counts the matches in the viewport, and a condition's counts all that the server knows.
  const ordinal = matches.filter(({ source }) => source.inViewport).indexOf(item);
  if (ordinal < 0) throw new StepRefused(`TheInsideJob can't scroll to an element that has look-alikes. ${advice}`);
  const unless: Predicate[] = [
    { type: "exists", target: { checks, ordinal: matches.length } },
    { type: "missing", target: { checks, ordinal: matches.length - 1 } },
  ];
  return { target: { checks, ordinal }, unless };
}
