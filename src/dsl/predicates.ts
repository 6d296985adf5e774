import { refuse } from "../plan/error.ts";
import type * as IR from "../plan/model.ts";
import { asAssertion } from "../plan/vocabulary/predicates.ts";
import { properties, propertyOf, toUpdate, type Property } from "../plan/vocabulary/updates.ts";
import {
  Built,
  isOptions,
  isRegExp,
  kindOf,
  nameOf,
  refuseExtra,
  optionsOf,
  secondsOf,
  wholeOf,
  refuseArgument,
} from "./arguments.ts";
import { isTarget, JOIN_CHECKS, toChecks, toTarget, type Check, type Target } from "./targets.ts";
import { toMatch, type TextMatch } from "./text.ts";

/** Something that must be true of the interface, or must happen to it. */
export class Predicate<Node extends IR.Predicate = IR.Predicate> extends Built<Node> {
  readonly kind = "predicate";
}

/** A predicate about the interface as it is, not about a change. */
export type StatePredicate = Predicate<IR.StatePredicate>;

export function toPredicate(given: unknown, recipient = "This"): IR.Predicate {
  if (kindOf(given) === "predicate") return (given as Predicate).node;
  const hint = isTarget(given)
    ? "Say what must be true of it, as in exists(target) or appeared(target)."
    : 'A predicate is exists(label("Saved")), appeared(label("Saved")), screenChanged() or the like.';
  return refuseArgument(recipient, "a predicate", given, hint);
}

function state(
  type: "exists" | "missing" | "focused" | "obscured" | "visible" | "inView",
): (target: Target) => StatePredicate {
  return (target, ...extra: unknown[]) => {
    refuseExtra(type, extra, `${JOIN_CHECKS} A timeout belongs to .expect or waitFor.`);
    return new Predicate({ type, target: toTarget(target, type) });
  };
}

/** The settled interface has at least one match. */
export const exists = state("exists");
/** There is no match, neither in the settled interface nor behind an overlay. */
export const missing = state("missing");
/** A match has the focus. */
export const focused = state("focused");
/** A match is behind an overlay, such as a modal dialog. */
export const obscured = state("obscured");
/** A sighted person can see a match: it has size, and is neither transparent nor clipped away. */
export const visible = state("visible");
/** A match is visible, and in the viewport. */
export const inView = state("inView");

/** The labels of the matches, in reading order, are these and no more. */
export function listed(target: Target, labels: readonly TextMatch[], ...extra: never[]): StatePredicate {
  const example = 'Write listed(role("option"), ["Small", "Large"]).';
  if (!Array.isArray(labels)) refuseArgument("listed", "an array of texts", labels, example);
  refuseExtra("listed", extra, example);
  const matches = labels.map((label) => toMatch(label, "listed"));
  return new Predicate({ type: "listed", target: toTarget(target, "listed"), labels: matches });
}

/** The settled interface has exactly this many matches. */
export function count(target: Target, matches: number, ...extra: never[]): StatePredicate {
  refuseExtra("count", extra);
  return new Predicate({ type: "count", target: toTarget(target, "count"), count: wholeOf("count", matches) });
}

function changes(assertions: readonly IR.Assertion[]): Predicate {
  return new Predicate({ type: "changed", scope: "elements", assertions });
}

function change(type: "appeared" | "disappeared"): (target: Target) => Predicate {
  return (target, ...extra: unknown[]) => {
    refuseExtra(type, extra, `${JOIN_CHECKS} A timeout belongs to .expect or waitFor.`);
    return changes([{ type, target: toTarget(target, type) }]);
  };
}

/** The number of matches rose during the step. */
export const appeared = change("appeared");
/** The number of matches fell during the step. */
export const disappeared = change("disappeared");

/** A check, or several that must all hold. */
export type Checks = Target | readonly Target[];

export interface Update {
  readonly before?: Checks;
  readonly after?: Checks;
  /** The property that must change, where the checks don't say. */
  readonly property?: Property;
}

function toSide(given: Checks | undefined): readonly IR.Check[] | undefined {
  if (given === undefined) return undefined;
  if (typeof given === "string" || isRegExp(given) || kindOf(given) === "match") {
    refuseArgument("updated", "a check", given, 'Say which property changes, as in updated(target, value("On")).');
  }
  return [given]
    .flat()
    .flatMap((check) => (kindOf(check) === "check" ? (check as Check).check : toChecks(check, "updated")));
}

/** A match came to meet a check during the step. With no check, its value changed. */
export function updated(target: Target, after?: Checks | Update, ...extra: never[]): Predicate {
  refuseExtra("updated", extra, "Write updated(target, { before, after }), or list several checks in an array.");
  const given: Update = isOptions(after)
    ? optionsOf<Update>("updated", after, "before", "after", "property")
    : { after: after as Checks | undefined };
  const sides = { before: toSide(given.before), after: toSide(given.after) };
  const property = given.property === undefined ? propertyOf(sides) : nameOf("property", given.property, properties);
  const update = toUpdate(toTarget(target, "updated"), sides, property);
  if (update) return changes([update]);
  refuse("invalid_argument", `The checks of updated aren't about "${property}".`, "Leave the property out.");
}

/** With no assertions, anything in the interface changed. With some, they all hold. */
export function elementsChanged(...assertions: Predicate[]): Predicate {
  const hint = "Pass other predicates straight to .expect, or use allOf.";
  const reason = "elementsChanged takes only exists, missing, appeared, disappeared and updated.";
  return changes(
    assertions.map(
      (each) => asAssertion(toPredicate(each, "elementsChanged")) ?? refuse("invalid_argument", reason, hint),
    ),
  );
}

/** A new document, route or main heading, or a modal dialog that opened or closed. */
export function screenChanged(title?: TextMatch, ...extra: never[]): Predicate {
  refuseExtra("screenChanged", extra, "A timeout belongs to .expect or waitFor.");
  const match = title === undefined ? undefined : toMatch(title, "screenChanged");
  return new Predicate({ type: "changed", scope: "screen", ...(match && { match }) });
}

/** A download began, of a file with this name if one is given. */
export function downloaded(name?: TextMatch, ...extra: never[]): Predicate {
  refuseExtra("downloaded", extra, "A timeout belongs to .expect or waitFor.");
  return new Predicate({ type: "downloaded", ...(name !== undefined && { name: toMatch(name, "downloaded") }) });
}

export interface NotificationOptions {
  readonly priority?: "polite" | "assertive";
  /** Checks on the element that speaks. */
  readonly element?: Target;
}

/** A screen reader would have been told something. */
export function notification(text?: TextMatch, options?: NotificationOptions): Predicate;
export function notification(options: NotificationOptions): Predicate;
export function notification(
  first?: TextMatch | NotificationOptions,
  second?: NotificationOptions,
  ...extra: unknown[]
): Predicate {
  refuseExtra("notification", extra, "A timeout belongs to .expect or waitFor.");
  const [text, options] = isOptions(first) && !second ? [undefined, first as NotificationOptions] : [first, second];
  const { priority, element } = optionsOf("notification", options, "priority", "element");
  return new Predicate({
    type: "notification",
    ...(text !== undefined && { text: toMatch(text, "notification") }),
    ...(element !== undefined && { element: { checks: toChecks(element, "A notification's element") } }),
    ...(priority !== undefined && { priority: nameOf("priority", priority, ["polite", "assertive"] as const) }),
  });
}

export function toPredicates(given: readonly unknown[], recipient: string): IR.Predicate[] {
  return (given.length > 0 ? given : [undefined]).map((each) => toPredicate(each, recipient));
}

/** These are met one after another. */
export function inOrder(...predicates: Predicate[]): Predicate {
  return new Predicate({ type: "inOrder", predicates: toPredicates(predicates, "inOrder") });
}

/** These all hold, in any order: the list that `.expect` takes, for where one predicate is taken. */
export function allOf(...predicates: Predicate[]): Predicate {
  return new Predicate({ type: "all", predicates: toPredicates(predicates, "allOf") });
}

/** This is not met at any moment until the step settles, nor for `for` milliseconds. */
export function never(predicate: Predicate, options?: { readonly for?: number }, ...extra: never[]): Predicate {
  refuseExtra("never", extra, "Use one never for each predicate.");
  const span = optionsOf("never", options, "for").for;
  const inner = toPredicate(predicate, "never");
  return new Predicate({ type: "never", predicate: inner, ...(span !== undefined && { for: secondsOf("for", span) }) });
}
