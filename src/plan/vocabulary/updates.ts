// The `updated` predicate. The language describes its two sides as checks, and version 3 as the old
// and new state of one property. Builders and printers convert through the same functions here.
import * as z from "zod/mini";
import { literal, optional, strictObject as object } from "zod/mini";
import { fields, printString } from "../print/syntax.ts";
import { type Schema, some } from "../schema-parts.ts";
import { actionsSchema, contentSchema, rotorsSchema, traitsSchema } from "./checks.ts";
import { matchSchema } from "./matchers.ts";
import { definePredicate } from "./states.ts";
import {
  admitCheck,
  admitChecks,
  admitElement,
  type Check,
  checkSchema,
  printCheck,
  printTarget,
  type Target,
  targetSchema,
} from "./targets.ts";

/** From the narrowest to the widest. `label` and `checks` are extensions. */
export const properties = ["value", "hint", "label", "customContent", "traits", "actions", "rotors", "checks"] as const;
export type Property = (typeof properties)[number];

export interface SetMatch<Item> {
  readonly include: readonly Item[];
  readonly exclude: readonly Item[];
}

const setOf = <Item>(items: Schema<readonly Item[]>): Schema<SetMatch<Item>> =>
  object({ include: z._default(items, []), exclude: z._default(items, []) });

// oxlint-disable-next-line typescript/explicit-function-return-type -- The type of an update is inferred from this.
const updateOf = <const Name extends Property, Side>(names: Name[], side: Schema<Side>) =>
  object({
    type: literal("updated"),
    target: targetSchema,
    property: literal(names),
    before: optional(side),
    after: optional(side),
  });

const schema = z.discriminatedUnion("property", [
  updateOf(["value", "hint", "label"], matchSchema),
  updateOf(["customContent"], contentSchema),
  updateOf(["traits"], setOf(traitsSchema)),
  updateOf(["actions"], setOf(actionsSchema)),
  updateOf(["rotors"], setOf(rotorsSchema)),
  updateOf(["checks"], some(checkSchema)),
]);

export type Updated = Readonly<z.output<typeof schema>>;

function setChecks<Item>(
  set: SetMatch<Item> | undefined,
  check: (values: readonly Item[]) => Check,
): Check[] | undefined {
  if (!set) return undefined;
  const excluded = set.exclude.map((item): Check => ({ kind: "exclude", check: check([item]) }));
  return set.include.length > 0 ? [check(set.include), ...excluded] : excluded;
}

/** The `before` or `after` of an update, as checks that must all hold. */
export function sideChecks(update: Updated, side: "before" | "after"): readonly Check[] | undefined {
  switch (update.property) {
    case "checks":
      return update[side];
    case "traits":
      return setChecks(update[side], (values) => ({ kind: "traits", values }));
    case "actions":
      return setChecks(update[side], (values) => ({ kind: "actions", values }));
    case "rotors":
      return setChecks(update[side], (values) => ({ kind: "rotors", values }));
    case "customContent": {
      const match = update[side];
      return match && (Object.keys(match).length > 0 ? [{ kind: "customContent", match }] : []);
    }
    default: {
      const match = update[side];
      return match && [{ kind: update.property, match }];
    }
  }
}

/** Some checks as the state of one property, or nothing if they are about another. */
function toSide(property: Property, checks: readonly Check[]): object | undefined {
  if (property === "checks") return checks;
  if (property === "traits" || property === "actions" || property === "rotors") {
    const include: unknown[] = [];
    const exclude: unknown[] = [];
    for (const check of checks) {
      const inner = check.kind === "exclude" ? check.check : check;
      // Excluding two at once means "not both", which a set can't say.
      if (inner.kind !== property || (inner !== check && inner.values.length !== 1)) return undefined;
      (inner === check ? include : exclude).push(...inner.values);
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

function printSide(checks: readonly Check[] | undefined): string | undefined {
  const printed = checks?.map(printCheck).join(", ");
  return checks && checks.length !== 1 ? `[${printed}]` : printed;
}

export const updated = definePredicate({
  name: "updated",
  schema,
  usage: 't, value("2")',
  help: "A match came to meet the check.",
  print(update, call) {
    const sides = { before: sideChecks(update, "before"), after: sideChecks(update, "after") };
    const property = propertyOf(sides) === update.property ? undefined : printString(update.property);
    const [before, after] = [printSide(sides.before), printSide(sides.after)];
    const change = property === undefined && before === undefined ? after : fields({ property, before, after });
    return call(printTarget(update.target), change);
  },
  admit(update, admission) {
    const { property } = update;
    admitElement(update.target, admission, "updated");
    if (property === "label" || property === "checks") admission.extend(`An update of "${property}"`);
    const checks = [...(sideChecks(update, "before") ?? []), ...(sideChecks(update, "after") ?? [])];
    if (property === "checks") admitChecks(checks, "element", admission);
    else for (const check of checks) admitCheck(check, admission, true);
  },
});
