import { tagOf } from "./flat-tree.ts";
import type { ElementBox } from "./box.ts";

/** A window, typed with its constructors, which differ from one frame to the next. */
export type Realm = Window & typeof globalThis;

export function setOf(list: string): ReadonlySet<string> {
  return new Set(list.split(" "));
}

/**
 * Each element's `ElementInternals`. The DOM gives them only to the caller of `attachInternals`, so a hook
 * records them.
 */
export const internalsOf = new WeakMap<Element, ElementInternals>();

/** The element that an `ElementInternals`, or its `states` set, belongs to. */
export const elementBehind = new WeakMap<object, Element>();

/**
 * An ARIA attribute's value, from the markup or from `ElementInternals`. `name` is spelled as in the
 * reflecting property: `ValueText` is `aria-valuetext`.
 */
export function aria(box: ElementBox, name: string): string | undefined {
  if (!box.aria) return undefined;
  const own = attribute(box, `aria-${name.toLowerCase()}`);
  const internals = internalsOf.get(box.node) as Record<string, string | null> | undefined;
  return own ?? internals?.[`aria${name}`] ?? undefined;
}

/** An ARIA attribute whose value is a keyword, trimmed and in lower case. */
export function ariaToken(box: ElementBox, name: string): string | undefined {
  return aria(box, name)?.trim().toLowerCase() || undefined;
}

export function ariaTrue(box: ElementBox, name: string): boolean {
  return ariaToken(box, name) === "true";
}

/** The elements that a relation such as `LabelledBy` points at. `note` is called with each id that is looked up. */
export function ariaElements(box: ElementBox, name: string, note?: (id: string) => void): Element[] {
  if (!box.aria) return [];
  const element = box.node;
  const ids = attribute(box, `aria-${name.toLowerCase()}`);
  if (!ids) {
    // A script that sets a property such as `ariaLabelledByElements` leaves the attribute empty, so the property
    // is read.
    const holder = (ids === "" ? element : internalsOf.get(element)) as Record<string, Element | null> | undefined;
    if (!holder) return [];
    note?.("");
    return [holder[`aria${name}Elements`] ?? holder[`aria${name}Element`] ?? []].flat();
  }
  const root = element.getRootNode() as Partial<Document>;
  return ids.split(/\s+/).flatMap((id) => {
    if (id) note?.(id);
    return (id && root.getElementById?.(id)) || [];
  });
}

/** An attribute's value. The box's list of names is checked first, which saves a DOM call for an absent one. */
export function attribute(box: ElementBox, name: string): string | undefined {
  return has(box, name) ? (box.node.getAttribute(name) ?? undefined) : undefined;
}

export function has(box: ElementBox, name: string): boolean {
  return box.attributes.includes(name);
}

export function identifierOf(box: ElementBox): string | undefined {
  return attribute(box, "data-testid") || attribute(box, "id") || undefined;
}

/** Reads an element's tag and attribute names into its box. */
export function readMarkup(box: ElementBox): void {
  const { node } = box;
  box.attributes = node.getAttributeNames();
  box.tag = tagOf(node);
  box.aria =
    box.attributes.some((name) => name.startsWith("aria-")) || (box.tag.includes("-") && internalsOf.has(node));
}

/**
 * An element's keys, by which style rules are indexed: its `tag`, `#id`, each `.class` and each
 * `[attribute`, in lower case.
 */
export function keysOf(element: Element, attributes: readonly string[] = element.getAttributeNames()): string[] {
  const keys = [tagOf(element)];
  for (const name of attributes) {
    keys.push(`[${name.toLowerCase()}`);
    if (name === "id") keys.push(`#${element.getAttribute(name)?.toLowerCase()}`);
    else if (name === "class") keys.push(...classKeys(element.getAttribute(name)));
  }
  return keys;
}

/**
 * The keys of a box's element. They are computed on first use, so a page with no relevant rules never pays
 * for them.
 */
export function keysOfBox(box: ElementBox): readonly string[] {
  return (box.keys ??= keysOf(box.node, box.attributes));
}

export function classKeys(classes: string | null): string[] {
  return (classes?.toLowerCase().match(/\S+/g) ?? []).map((name) => `.${name}`);
}
