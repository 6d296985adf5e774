// Converts TheInsideJob's `Interface` to a capture.
import type { Semantics } from "../../../protocol/node.ts";
import { platformTraits, type Trait } from "../../../protocol/traits.ts";
import { type Capture, type Draft, flatten, type Item, itemOf } from "../capture.ts";
import type { Container, Element, Interface, Node, Source } from "./schema.ts";
import { resolve } from "./targets.ts";

export interface Reading extends Capture<Source> {
  /** Every element that the server has, in the order that its ordinals count. */
  readonly elements: readonly Item<Source>[];
}

const known = new Set<string>(platformTraits);

/** The bits that the server's parser has no name for, and sends as `unknown(<mask>)`. */
const traitBits: Partial<Record<Trait, bigint>> = {
  webContent: 17n,
  pickerElement: 19n,
  radioButton: 20n,
  launchIcon: 22n,
  statusBarElement: 23n,
  inactive: 25n,
  footer: 26n,
  autoCorrectCandidate: 29n,
  deleteKey: 30n,
  selectionDismissesItem: 31n,
  visited: 32n,
  spacer: 34n,
  tableIndex: 35n,
  map: 36n,
  textOperationsAvailable: 37n,
  draggable: 38n,
  popupButton: 40n,
  menuItem: 52n,
};

function traitsOf(name: string): Trait[] {
  if (known.has(name)) return [name as Trait];
  const mask = BigInt(/^unknown\((\d+)\)$/.exec(name)?.[1] ?? 0);
  return Object.entries(traitBits).flatMap(([trait, bit]) => ((mask >> bit) & 1n ? [trait as Trait] : []));
}

/** The first trait that an element has gives its role. */
const roles: readonly (readonly [Trait, string])[] = [
  ["searchField", "searchbox"],
  ["textEntry", "textbox"],
  ["secureTextField", "textbox"],
  ["switchButton", "switch"],
  ["tabBarItem", "tab"],
  ["radioButton", "radio"],
  ["menuItem", "menuitem"],
  ["popupButton", "combobox"],
  ["adjustable", "slider"],
  ["link", "link"],
  ["button", "button"],
  ["header", "heading"],
  ["image", "image"],
  ["alert", "alert"],
  ["staticText", "text"],
];

const containerRoles: Readonly<Record<string, string>> = {
  list: "list",
  landmark: "region",
  tabBar: "tablist",
  series: "series",
  semanticGroup: "group",
  dataTable: "table",
};

function elementSemantics(element: Element, actions: Semantics["actions"] = []): Semantics {
  const { label, value, hint, identifier, customContent, customRotors } = element;
  const traits = element.traits.flatMap(traitsOf);
  const role = roles.find(([trait]) => traits.includes(trait))?.[1] ?? (actions.length > 0 ? "generic" : "text");
  if (role === "switch" && value === "1") traits.push("checked");
  const semantics: Draft = { role };
  if (label) semantics.label = label;
  if (value) semantics.value = value;
  if (hint) semantics.hint = hint;
  if (identifier) semantics.identifier = identifier;
  if (traits.length > 0) semantics.traits = traits.sort();
  if (actions.length > 0) semantics.actions = actions;
  if (customContent.length > 0) semantics.customContent = customContent;
  if (customRotors.length > 0) semantics.rotors = customRotors.map(({ name }) => name);
  if (role === "heading") semantics.level = 2;
  if (traits.includes("secureTextField")) semantics.secret = true;
  return semantics;
}

function containerSemantics({ type, identifier, scrollableContentSize, customActions }: Container): Semantics {
  const [kind = "none", { label, value, rowCount, columnCount } = {}] = Object.entries(type)[0] ?? [];
  return {
    role: containerRoles[kind] ?? "generic",
    ...(label && { label }),
    ...(value && { value }),
    ...(identifier && { identifier }),
    ...(kind === "tabBar" && { traits: ["tabBar"] }),
    ...(customActions.length > 0 && { actions: customActions.map(({ name }) => ({ custom: name })) }),
    ...(kind === "dataTable" && { rowCount, columnCount }),
    ...((kind === "scrollable" || scrollableContentSize) && { scrollable: true }),
  };
}

interface Context {
  /** The server's target for the field that has the keyboard. */
  readonly firstResponder?: unknown;
  readonly boundary: boolean;
  /**
   * The screen's current title. It is kept until the server reports a new screen, so that section headers that
   * scroll by don't rename the screen.
   */
  readonly title: string | undefined;
  /**
   * The server goes on listing the rows that it once scrolled past, as they were then. They are in the
   * capture only when this is set, since the app may have changed or deleted them.
   */
  readonly withRemembered: boolean;
}

export function readInterface({ tree, annotations }: Interface, context: Context): Reading {
  const { firstResponder, boundary, title, withRemembered } = context;
  const notes = new Map(annotations.elements.map((note) => [note.path.indices.join(), note]));
  const names = new Map(annotations.containers.map((note) => [note.path.indices.join(), note.containerName]));
  const elements: Item<Source>[] = [];
  const headings: { item: Item<Source>; fixed: boolean }[] = [];
  const modals: Item<Source>[] = [];

  const read = (nodes: readonly Node[], prefix: string, scrolls: boolean, into: Item<Source>[]): Item<Source>[] => {
    nodes.forEach(({ element, container }, index) => {
      const path = prefix + index;
      if (element) {
        const note = notes.get(path);
        const screen = note?.geometry.screen;
        const inViewport = (screen ?? element).visibility === "onscreen";
        const item = itemOf(elementSemantics(element, note?.actions), [], { element, inViewport }, screen?.frame?.rect);
        elements.push(item);
        // A remembered element keeps the visibility that it had when it was read.
        if (!inViewport && element.visibility === "onscreen" && !withRemembered) return;
        if (item.semantics.role === "heading" && element.label) headings.push({ item, fixed: !scrolls });
        into.push(item);
      } else if (container) {
        const own = containerSemantics(container);
        const plain = own.role === "generic" && Object.keys(own).length === 1 && !container.isModalBoundary;
        const children = read(container.children, `${path},`, scrolls || own.scrollable === true, plain ? into : []);
        const allLeftOut = children.length === 0 && container.children.length > 0 && !own.scrollable;
        if (plain || allLeftOut) return;
        const source = { container, containerName: names.get(path) ?? undefined };
        const item = itemOf<Source>(own, children, source, { ...container.frame.origin, ...container.frame.size });
        (container.isModalBoundary ? modals : into).push(item);
      }
    });
    return into;
  };
  const roots = read(tree, "", false, []);
  elements.sort((a, b) => (a.source.element?.traversalIndex ?? 0) - (b.source.element?.traversalIndex ?? 0));

  const modal = modals.findLast(({ children }) => children.length > 0);
  if (modal) {
    const inside = flatten(modal.children).map(({ semantics }) => semantics);
    const name = inside.find(({ role }) => role === "heading") ?? inside.find(({ role }) => role === "text");
    const label = modal.semantics.label ?? name?.label;
    modal.semantics = { ...modal.semantics, role: "dialog", ...(label && { label }) };
  }
  const fresh = boundary || title === undefined;
  const main = modal
    ? undefined
    : (headings.find(({ fixed }) => fixed) ?? headings.find(({ item }) => fresh || item.semantics.label === title))
        ?.item;
  if (main) main.semantics = { ...main.semantics, level: 1 };
  const [focus, another] = firstResponder ? resolve(firstResponder, elements) : [];
  return {
    roots,
    modals: modal ? [modal] : [],
    focus: another ? undefined : focus,
    title: main?.semantics.label ?? (fresh && !modal ? "" : (title ?? "")),
    boundary,
    topModalOnly: true,
    elements,
  };
}
