import { nameElement as plainName, roleName } from "../runtime/explain/describe.ts";
import type { Change } from "../runtime/receipt.ts";
import type { Semantics } from "../protocol/node.ts";
import { stateTraits, type Trait } from "../protocol/traits.ts";
import { inert, quote } from "./inert.ts";

const STATES: ReadonlySet<Trait> = new Set<Trait>([...stateTraits, "selected", "notEnabled"]);
const DISCLOSURE_STATES: readonly Trait[] = ["expanded", "collapsed"];
/** The roles whose presence tells a person something, even with no name. */
const MEANINGFUL_UNNAMED = new Set(["dialog", "alertdialog", "image", "progressbar", "menu"]);

export function roleWord(element: Semantics): string {
  return inert(roleName(element));
}

function states(element: Semantics): string {
  return (element.traits ?? []).filter((trait) => STATES.has(trait)).join(", ");
}

/** An element by its name and role alone: `"Pay" button`. */
export function nameElement(element: Semantics): string {
  return inert(plainName(element, quote));
}

/** An element as a person hears it: `"Quantity" spinbutton = "2" (required)`. */
export function describeElement(element: Semantics): string {
  const value = element.value ? ` = ${quote(element.value)}` : "";
  const state = states(element);
  return `${nameElement(element)}${value}${state && ` (${state})`}${element.hint ? ` hint ${quote(element.hint)}` : ""}`;
}

function content(element: Semantics): string {
  return (element.customContent ?? []).map((item) => `${quote(item.label)}: ${quote(item.value)}`).join(", ");
}

function customActions(element: Semantics): string {
  return (element.actions ?? [])
    .flatMap((action) => (typeof action === "string" ? [] : quote(action.custom)))
    .join(", ");
}

/** What an update can change. Identifiers are left out, since frameworks generate them and nobody hears them. */
const FACETS: readonly (readonly [name: string, read: (element: Semantics) => string])[] = [
  ["value ", (element) => quote(element.value ?? "")],
  ["hint ", (element) => quote(element.hint ?? "")],
  ["level ", (element) => String(element.level ?? "")],
  ["rows ", (element) => String(element.rowCount ?? "")],
  ["content ", content],
  ["actions ", customActions],
];

function describeUpdate(before: Semantics, after: Semantics): string | undefined {
  const parts = FACETS.flatMap(([name, read]) => {
    const [was, now] = [read(before), read(after)];
    return was === now ? [] : `${name}${was || "none"} → ${now || "none"}`;
  });
  const gained = (from: Semantics, to: Semantics): Trait[] =>
    (to.traits ?? []).filter((trait) => STATES.has(trait) && !from.traits?.includes(trait));
  const [won, lost] = [gained(before, after), gained(after, before)];
  const implied = (trait: Trait): boolean =>
    DISCLOSURE_STATES.includes(trait) && won.some((other) => DISCLOSURE_STATES.includes(other));
  parts.push(...won.map((trait) => `now ${trait === "notEnabled" ? "disabled" : trait}`));
  parts.push(
    ...lost.flatMap((trait) => (implied(trait) ? [] : trait === "notEnabled" ? "now enabled" : `no longer ${trait}`)),
  );

  const renamed = before.label !== after.label || roleWord(before) !== roleWord(after);
  if (!renamed && parts.length === 0) return undefined;
  const name = renamed ? `${nameElement(before)} → ${nameElement(after)}` : nameElement(after);
  return parts.length > 0 ? `${name}: ${parts.join(", ")}` : name;
}

/** Whether an element is only unnamed structure, such as a list or a row. Its content is listed in its place. */
export function isNoise(element: Semantics): boolean {
  return (
    !element.cssOnly &&
    !element.label &&
    !element.value &&
    !element.actions?.length &&
    !MEANINGFUL_UNNAMED.has(element.role)
  );
}

function describeMove({ element, from, to, after }: Extract<Change, { kind: "moved" }>): string {
  const name = (node: Semantics): string => nameElement(node.label ? node : { ...node, label: node.value });
  const containers = `${from ? ` from ${name(from)}` : ""}${to ? ` to ${name(to)}` : ""}`;
  return `${name(element)}: moved${containers}, now ${after ? `after ${name(after)}` : "first"}`;
}

/** A dialog's hint is usually the text inside it over again. */
function withoutEcho(element: Semantics): Semantics {
  return element.role.endsWith("dialog") ? { ...element, hint: undefined } : element;
}

/** A change in words, or nothing if a person couldn't tell. */
export function describeChange(change: Change): string | undefined {
  if (change.kind === "moved") return describeMove(change);
  if (change.kind === "updated") return describeUpdate(withoutEcho(change.before), withoutEcho(change.element));
  const { label, value, role } = change.element;
  // The items of an unnamed menu or list box say that it is there.
  if (isNoise(change.element) || (!label && !value && (role === "menu" || role === "listbox"))) return undefined;
  const text = describeElement(withoutEcho(change.element));
  return change.undone ? `${text} (${change.kind === "added" ? "came and went" : "went and came back"})` : text;
}
