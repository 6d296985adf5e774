// A capture is one reading of the app's whole tree, in a form that is common to all three servers. Its items get their
// node ids later, from the projection.
import type { Point } from "../../protocol/input.ts";
import { NONE, type NodeId, type Semantics } from "../../protocol/node.ts";
import { roleTraits, type Trait } from "../../protocol/traits.ts";

export interface Rect extends Point {
  readonly width: number;
  readonly height: number;
}

export interface Item<Source = unknown> {
  semantics: Semantics;
  children: Item<Source>[];
  /** The server's own record of the element. */
  readonly source: Source;
  readonly frame: Rect | undefined;
  /** `id` and `parent` are set by the projection, when it pairs this capture with the previous one. */
  id: NodeId;
  parent: Item<Source> | undefined;
}

export interface Capture<Source = unknown> {
  /** The screen, without its modals. */
  readonly roots: Item<Source>[];
  /** The open modals, from the bottom one to the top one. */
  readonly modals: readonly Item<Source>[];
  readonly focus?: Item<Source>;
  readonly title: string;
  /** The server says that this is another screen than the last capture's. */
  readonly boundary?: boolean;
  /** While a modal is open, the server reports nothing behind it. */
  readonly topModalOnly?: true;
}

export interface Spoken {
  readonly text: string;
  readonly element?: Pick<Semantics, "label" | "identifier">;
}

/** What was observed at one point in time: a new tree, announcements, or both. */
export interface Sample<Source = unknown> {
  readonly capture?: Capture<Source>;
  readonly spoken?: readonly Spoken[];
}

export function itemOf<Source>(
  semantics: Semantics,
  children: Item<Source>[],
  source: Source,
  frame?: Rect,
): Item<Source> {
  return { semantics, children, source, frame, id: NONE, parent: undefined };
}

/** The items and all that is in them, in reading order. */
export function flatten<Source>(items: readonly Item<Source>[], all: Item<Source>[] = []): Item<Source>[] {
  for (const item of items) {
    all.push(item);
    flatten(item.children, all);
  }
  return all;
}

export function ancestorsOf<Source>(item: Item<Source>): Item<Source>[] {
  return item.parent ? [item.parent, ...ancestorsOf(item.parent)] : [];
}

/** All the text in an item, which is what tells one unnamed row from the next. */
export function contentOf(item: Item): string {
  return `${item.semantics.label ?? ""}\n${item.children.map(contentOf).join("")}`;
}

export const updatesFrequently = ({ traits }: Pick<Semantics, "traits">): boolean =>
  traits?.includes("updatesFrequently") ?? false;

/** Whether the text is the row of bullets that a secure field shows in place of its content. */
export const isBullets = (text: string): boolean => /^[•●\uf79a]+$/.test(text);

export const centreOf = (frame: Rect, unit: Point = { x: 0.5, y: 0.5 }): Point => ({
  x: frame.x + frame.width * unit.x,
  y: frame.y + frame.height * unit.y,
});

export const containsPoint = (frame: Rect, { x, y }: Point): boolean =>
  x >= frame.x && x <= frame.x + frame.width && y >= frame.y && y <= frame.y + frame.height;

const pressable = ["button", "link", "checkbox", "radio", "switch", "tab", "menuitem", "combobox"];
const roleActions: Readonly<Record<string, Semantics["actions"]>> = {
  ...Object.fromEntries(pressable.map((role) => [role, ["activate"]])),
  textbox: ["activate", "typeText"],
  searchbox: ["activate", "typeText"],
  slider: ["increment", "decrement"],
  spinbutton: ["increment", "decrement"],
};

export type Draft = { -readonly [Key in keyof Semantics]: Semantics[Key] };

/** Semantics for a server that reports no traits or actions, which the role then implies. */
export function semanticsOf(
  role: string,
  { label, value, identifier }: Pick<Semantics, "label" | "value" | "identifier">,
  states: readonly Trait[] = [],
): Draft {
  const semantics: Draft = { role };
  if (label) semantics.label = label;
  if (value) semantics.value = value;
  if (identifier) semantics.identifier = identifier;
  const traits = states.length > 0 ? [...(roleTraits[role] ?? []), ...states].sort() : roleTraits[role];
  if (traits) semantics.traits = traits;
  if (roleActions[role]) semantics.actions = roleActions[role];
  if (states.includes("secureTextField")) semantics.secret = true;
  return semantics;
}

/**
 * Drops the children that only repeat an element's label. A screen reader doesn't stop on a button's own text or
 * icon.
 */
export function withoutOwnText<Source>({ role, label }: Semantics, children: Item<Source>[]): Item<Source>[] {
  if (!label || children.length === 0) return children;
  const named = pressable.includes(role);
  return children.filter(({ semantics: own }) =>
    named ? own.role !== "text" && own.role !== "image" : own.role !== "text" || own.label !== label || own.identifier,
  );
}
