import { refuse } from "../plan/error.ts";
import type * as IR from "../plan/model.ts";
import { printString } from "../plan/print.ts";
import { knownRoles, roleSynonyms, type Role } from "../plan/roles.ts";
import { closestName } from "../plan/spelling.ts";
import { containerTypes } from "../plan/vocabulary/checks.ts";
import { scoped } from "../plan/vocabulary/targets.ts";
import { actionNames, type NodeAction } from "../protocol/node.ts";
import { traitNames, type Trait } from "../protocol/traits.ts";
import {
  booleanOf,
  Built,
  isOptions,
  isRegExp,
  kindOf,
  nameOf,
  refuseExtra,
  optionsOf,
  stringOf,
  wholeOf,
  refuseArgument,
} from "./arguments.ts";
import { refOf } from "./scope.ts";
import { Match, toMatch, type TextMatch } from "./text.ts";

function withOrdinal(target: IR.Target, ordinal: number): IR.Target {
  if ("target" in target) return { ...target, target: withOrdinal(target.target, ordinal) };
  if ("ref" in target) refuse("invalid_argument", "A parameter takes no ordinal.", "Put the ordinal on the argument.");
  if (target.ordinal !== undefined) refuse("invalid_argument", "This target has an ordinal already.", "Keep one.");
  return { ...target, ordinal };
}

/** Says which elements a step is about. */
export class Target extends Built<IR.Target> {
  readonly kind: "target" | "check" = "target";

  /** The match at this place in reading order, from 0. */
  ordinal(index: number, ...extra: never[]): Target {
    refuseExtra(".ordinal", extra);
    return new Target(withOrdinal(this.node, wholeOf("ordinal", index)));
  }
}

/** One test of an element. Alone, it is a target. */
export class Check extends Target {
  override readonly kind = "check";
  /** As it was written. */
  readonly check: IR.Check;

  constructor(check: IR.Check) {
    // Version 3 refuses "" in a target, but an empty field is an everyday thing to look for.
    const isBlank = check.kind === "value" && check.match.mode === "exact" && check.match.value === "";
    super({ checks: [isBlank ? { kind: "value", match: { mode: "isEmpty" } } : check] });
    this.check = check;
  }
}

/** A target parameter or loop variable. */
export class TargetParam<Name extends string = string> extends Target {
  declare readonly node: { readonly ref: Name };
}

export const isTarget = (given: unknown): given is Target => kindOf(given) === "target" || kindOf(given) === "check";

function targetHint(given: unknown): string {
  const isText =
    typeof given === "string" || isRegExp(given) || ["match", "param", "secret"].includes(kindOf(given) ?? "");
  if (isText) return 'Say which property has that text, as in label("Save") or identifier("save").';
  return 'A target is a check such as label("Save"), or element(...), container(...) or within(...).';
}

export function toTarget(given: unknown, recipient = "This"): IR.Target {
  if (!isTarget(given)) refuseArgument(recipient, "a target", given, targetHint(given));
  const { kind, node } = given;
  return "ref" in node ? refOf(given as { kind: typeof kind; node: IR.Ref }) : node;
}

/** The checks of a check, or of a plain `element(...)`. */
export function toChecks(given: unknown, recipient: string): readonly IR.Check[] {
  if (!isTarget(given)) refuseArgument(recipient, "checks", given, targetHint(given).replace(/, or element.*/, "."));
  if ("checks" in given.node && given.node.ordinal === undefined) return given.node.checks;
  const hint = "To look inside a target use within(scope, target), and to pick by what is inside use having(target).";
  refuse("invalid_argument", `${recipient} takes checks, but was given a target that is more than checks.`, hint);
}

function some<Item>(recipient: string, items: readonly Item[]): readonly Item[] {
  return items.length > 0
    ? items
    : refuse("invalid_argument", `${recipient} was given nothing.`, "Give it at least one.");
}

export const JOIN_CHECKS = "To join checks, use element(check, check).";

function property(kind: "label" | "value" | "hint" | "identifier" | "url" | "placeholder"): (text: TextMatch) => Check {
  return (text, ...extra: unknown[]) => {
    refuseExtra(kind, extra, JOIN_CHECKS);
    return new Check({ kind, match: toMatch(text, kind) });
  };
}

/** The accessible name. */
export const label = property("label");
/** The value, as it is spoken. */
export const value = property("value");
/** The accessible description. */
export const hint = property("hint");
/** The `data-testid`, else the `id`. */
export const identifier = property("identifier");

/** The address of a link or an image, as the markup spells it. */
export const url = property("url");
/** The placeholder of a field. */
export const placeholder = property("placeholder");

/** The level of a heading or a tree item, from 1. */
export function level(depth: number, ...extra: never[]): Check {
  refuseExtra("level", extra, JOIN_CHECKS);
  if (depth === 0) refuse("out_of_range", "level was given 0.", "Levels count from 1.");
  return new Check({ kind: "level", value: wholeOf("level", depth) });
}

/** The last resort, on the web: it also reaches elements that the accessibility interface leaves out. */
export function css(selector: string, ...extra: never[]): Check {
  refuseExtra("css", extra, JOIN_CHECKS);
  return new Check({ kind: "css", selector: stringOf("css", selector) });
}

/** An element that has all of these traits. */
export function traits(...names: (Trait | readonly Trait[])[]): Check {
  const values = some("traits", names.flat()).map((name) => nameOf("trait", name, traitNames));
  return new Check({ kind: "traits", values });
}

/** An ARIA role, or `text` for a run of static text. */
export function role(name: Role, ...extra: never[]): Check {
  refuseExtra("role", extra, 'To give a name too, use element(role("button"), label("Save")).');
  return new Check({ kind: "role", value: nameOf("role", roleSynonyms.get(name) ?? name, knownRoles) });
}

function toAction(given: unknown): NodeAction {
  if (isOptions(given)) return { custom: stringOf("custom", optionsOf("actions", given, "custom").custom) };
  const name = stringOf("actions", given);
  const closest = closestName(name, actionNames);
  if (closest === undefined) return { custom: name };
  if (closest === name) return name as NodeAction;
  const fix = `Did you mean "${closest}"? For a custom action, write { custom: ${printString(name)} }.`;
  refuse("unknown_name", `${printString(name)} is not an action.`, fix);
}

/** An element that takes all of these actions. Any other name is that of a custom action. */
export function actions(...names: (NodeAction | (string & {}))[]): Check {
  return new Check({ kind: "actions", values: some("actions", names).map(toAction) });
}

export interface Content {
  readonly label?: TextMatch;
  readonly value?: TextMatch;
  readonly isImportant?: boolean;
}

function contentOf(given: readonly unknown[]): Content {
  const content: { label?: Match; value?: Match } = {};
  for (const check of given.flatMap((each) => toChecks(each, "customContent"))) {
    if ((check.kind !== "label" && check.kind !== "value") || content[check.kind]) {
      refuse("invalid_argument", "An entry of custom content has one label and one value.", "Check only those.");
    }
    content[check.kind] = new Match(check.match);
  }
  return content;
}

/** An element with one entry of custom content that meets all of this. */
export function customContent(content: Content): Check;
export function customContent(label: TextMatch, value?: TextMatch): Check;
export function customContent(...checks: [Check, Check?]): Check;
export function customContent(
  first: Content | TextMatch | Check,
  second?: TextMatch | Check,
  ...extra: unknown[]
): Check {
  const recipient = "customContent";
  refuseExtra(
    recipient,
    isOptions(first) && second !== undefined ? [second] : extra,
    "Use one customContent for each entry.",
  );
  const given: Content = isOptions(first)
    ? optionsOf<Content>(recipient, first, "label", "value", "isImportant")
    : isTarget(first)
      ? contentOf(second === undefined ? [first] : [first, second])
      : { label: first as TextMatch, value: second as TextMatch | undefined };
  const match = {
    ...(given.label !== undefined && { label: toMatch(given.label, recipient) }),
    ...(given.value !== undefined && { value: toMatch(given.value, recipient) }),
    ...(given.isImportant !== undefined && { isImportant: booleanOf("isImportant", given.isImportant) }),
  };
  some(recipient, Object.keys(match));
  return new Check({ kind: recipient, match });
}

/** An element that has all of these rotors. */
export function rotors(...names: TextMatch[]): Check {
  return new Check({ kind: "rotors", values: some("rotors", names).map((name) => toMatch(name, "rotors")) });
}

/** An element with a descendant that matches. */
export function having(target: Target, ...extra: never[]): Check {
  refuseExtra("having", extra, JOIN_CHECKS);
  return new Check({ kind: "having", target: toTarget(target, "having") });
}

/** An element that fails this check. */
export function exclude(check: Check, ...extra: never[]): Check {
  const [only, ...others] = toChecks(check, "exclude");
  refuseExtra("exclude", [...others, ...extra], "Use one exclude for each check.");
  return new Check({ kind: "exclude", check: only as IR.Check });
}

/** A kind of container, as Apple's platforms name them. */
export function containerType(type: IR.ContainerType, ...extra: never[]): Check {
  refuseExtra("containerType", extra, JOIN_CHECKS);
  return new Check({ kind: "type", type: nameOf("container type", type, containerTypes) });
}

export function rowCount(rows: number, ...extra: never[]): Check {
  refuseExtra("rowCount", extra, JOIN_CHECKS);
  return new Check({ kind: "rowCount", value: wholeOf("rowCount", rows) });
}

export function columnCount(columns: number, ...extra: never[]): Check {
  refuseExtra("columnCount", extra, JOIN_CHECKS);
  return new Check({ kind: "columnCount", value: wholeOf("columnCount", columns) });
}

export function modalBoundary(is = true, ...extra: never[]): Check {
  refuseExtra("modalBoundary", extra, JOIN_CHECKS);
  return new Check({ kind: "modalBoundary", value: booleanOf("modalBoundary", is) });
}

export function scrollable(is = true, ...extra: never[]): Check {
  refuseExtra("scrollable", extra, JOIN_CHECKS);
  return new Check({ kind: "scrollable", value: booleanOf("scrollable", is) });
}

/** An element that meets all of these checks. */
export function element(...checks: Check[]): Target {
  return new Target({ checks: some("element", checks).flatMap((check) => toChecks(check, "element")) });
}

function forContainer(check: IR.Check): IR.Check {
  if (check.kind !== "label" && check.kind !== "value") return check;
  return { kind: "semantic", semantic: { kind: check.kind, match: check.match } };
}

/** A group, list, row, dialog or the like that meets all of these checks. */
export function container(...checks: Check[]): Target {
  const all = some("container", checks).flatMap((check) => toChecks(check, "container"));
  return new Target({ container: { checks: all.map(forContainer) } });
}

/** The matches of `target` that are inside a match of `scope`. */
export function within(scope: Target, target: Target, ...extra: never[]): Target {
  refuseExtra("within", extra, JOIN_CHECKS);
  return new Target(scoped(toTarget(scope, "within"), toTarget(target, "within")));
}
