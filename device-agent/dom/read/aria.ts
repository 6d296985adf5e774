import { tagOf } from "./flat-tree.ts";
import { Hooks } from "../../core/hooks.ts";
import type { ElementBox } from "./box.ts";

/** A window with its own constructors. */
export type Realm = Window & typeof globalThis;

export function words(list: string): ReadonlySet<string> {
  return new Set(list.split(" "));
}

/** An element's `ElementInternals`, which only the one who attached them can otherwise reach. */
export const internalsOf = new WeakMap<Element, ElementInternals>();

/** The element behind an `ElementInternals` or its set of states. */
export const elementBehind = new WeakMap<object, Element>();

/** Call before the app runs: internals attached earlier can't be found. The result undoes it. */
export function watchInternals(window: Window): () => void {
  const hooks = new Hooks();
  hooks.after((window as Realm).HTMLElement.prototype, "attachInternals", (element, _, internals) => {
    internalsOf.set(element, internals);
    elementBehind.set(internals, element);
    if (internals.states) elementBehind.set(internals.states, element);
  });
  return () => hooks.undo();
}

/** `name` is spelled as in the reflecting property: `ValueText` is `aria-valuetext`. */
export function aria(box: ElementBox, name: string): string | undefined {
  if (!box.aria) return undefined;
  const own = attribute(box, `aria-${name.toLowerCase()}`);
  const internals = internalsOf.get(box.node) as Record<string, string | null> | undefined;
  return own ?? internals?.[`aria${name}`] ?? undefined;
}

/** As `aria`, for a keyword. */
export function ariaToken(box: ElementBox, name: string): string | undefined {
  return aria(box, name)?.trim().toLowerCase() || undefined;
}

export function ariaTrue(box: ElementBox, name: string): boolean {
  return ariaToken(box, name) === "true";
}

/** The elements that a relation such as `LabelledBy` points at. `note` hears each id looked for. */
export function ariaElements(box: ElementBox, name: string, note?: (id: string) => void): Element[] {
  if (!box.aria) return [];
  const element = box.node;
  const ids = attribute(box, `aria-${name.toLowerCase()}`);
  if (!ids) {
    // Setting the reflecting property leaves the attribute empty.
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

/** An attribute, without asking the DOM for one that isn't there. */
export function attribute(box: ElementBox, name: string): string | undefined {
  return has(box, name) ? (box.node.getAttribute(name) ?? undefined) : undefined;
}

export function has(box: ElementBox, name: string): boolean {
  return box.attributes.includes(name);
}

export function identifierOf(box: ElementBox): string | undefined {
  return attribute(box, "data-testid") || attribute(box, "id") || undefined;
}

/** Reads what an element is and has, into its box. */
export function readMarkup(box: ElementBox): void {
  const { node } = box;
  box.attributes = node.getAttributeNames();
  box.tag = tagOf(node);
  box.aria =
    box.attributes.some((name) => name.startsWith("aria-")) || (box.tag.includes("-") && internalsOf.has(node));
}

/** What a selector can require of an element, in lower case: `tag`, `#id`, `.class`, `[attribute`. */
export function keysOf(element: Element, attributes: readonly string[] = element.getAttributeNames()): string[] {
  const keys = [tagOf(element)];
  for (const name of attributes) {
    keys.push(`[${name.toLowerCase()}`);
    if (name === "id") keys.push(`#${element.getAttribute(name)?.toLowerCase()}`);
    else if (name === "class") keys.push(...classKeys(element.getAttribute(name)));
  }
  return keys;
}

/** As `keysOf`, worked out once, and only on a page that has rules to ask. */
export function keysOfBox(box: ElementBox): readonly string[] {
  return (box.keys ??= keysOf(box.node, box.attributes));
}

export function classKeys(classes: string | null): string[] {
  return (classes?.toLowerCase().match(/\S+/g) ?? []).map((name) => `.${name}`);
}
