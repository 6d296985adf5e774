// Where the language and the IR differ in shape. Builders go one way and printers the other,
// through the same functions, so that the two can't drift apart.
import type { Assertion, Check, Content, Match, Predicate, SetMatch, Target, Updated } from "./model.ts";

export type Property = Updated["property"];
type Side = NonNullable<Updated["after"]>;

export const properties = ["value", "hint", "label", "customContent", "traits", "actions", "rotors", "checks"] as const;

/** The assertion that a predicate is, if it is just one. */
export function asAssertion(predicate: Predicate): Assertion | undefined {
  if (predicate.type === "exists" || predicate.type === "missing") return predicate as Assertion;
  if (predicate.type !== "changed" || predicate.scope !== "elements") return undefined;
  const [only, ...others] = predicate.assertions;
  return others.length === 0 && only?.type !== "exists" && only?.type !== "missing" ? only : undefined;
}

/** The one predicate that the arguments of `.expect` stand for. */
export function combine(predicates: readonly Predicate[]): Predicate {
  if (predicates.length === 1 && predicates[0]) return predicates[0];
  const assertions = predicates.map(asAssertion);
  return assertions.every((assertion) => assertion !== undefined)
    ? { type: "changed", scope: "elements", assertions }
    : { type: "all", predicates };
}

/** The `before` or `after` of an update, as checks that must all hold. */
export function sideChecks(update: Updated, side: "before" | "after"): readonly Check[] | undefined {
  const test = update[side];
  if (test === undefined) return undefined;
  const kind = update.property;
  if (kind === "checks") return test as readonly Check[];
  if (kind === "customContent") return Object.keys(test).length > 0 ? [{ kind, match: test as Content }] : [];
  if (kind === "value" || kind === "hint" || kind === "label") return [{ kind, match: test as Match }];
  const { include, exclude } = test as SetMatch<never>;
  const excluded = exclude.map((item): Check => ({ kind: "exclude", check: { kind, values: [item] } }));
  return include.length > 0 ? [{ kind, values: include }, ...excluded] : excluded;
}

function toSide(property: Property, checks: readonly Check[]): Side | undefined {
  if (property === "checks") return checks;
  if (property === "traits" || property === "actions" || property === "rotors") {
    const include: never[] = [];
    const exclude: never[] = [];
    for (const check of checks) {
      const inner = check.kind === "exclude" ? check.check : check;
      // Excluding two at once means "not both", which a set can't say.
      if (inner.kind !== property || (inner !== check && inner.values.length !== 1)) return undefined;
      (inner === check ? include : exclude).push(...(inner.values as never[]));
    }
    return { include, exclude };
  }
  const [only, ...others] = checks;
  if (!only) return property === "customContent" ? {} : undefined;
  return others.length === 0 && only.kind === property ? only.match : undefined;
}

export interface Sides {
  readonly before?: readonly Check[];
  readonly after?: readonly Check[];
}

/** The narrowest property that can say these checks. */
export function propertyOf({ before, after }: Sides): Property {
  const fits = (property: Property): boolean => [before, after].every((side) => !side || toSide(property, side));
  return properties.find(fits) ?? "checks";
}

/** Gives nothing if the checks aren't about that property. */
export function toUpdate(target: Target, sides: Sides, property: Property): Updated | undefined {
  const before = sides.before && toSide(property, sides.before);
  const after = sides.after && toSide(property, sides.after);
  if ((sides.before && !before) || (sides.after && !after)) return undefined;
  return { type: "updated", target, property, ...(before && { before }), ...(after && { after }) } as Updated;
}
