// Converts XCTest's element tree, as ControlKit's `dump.ui` sends it, to a capture.
import * as z from "zod";
import type { Trait } from "../../../protocol/traits.ts";
import { type Capture, flatten, type Item, itemOf, type Rect, semanticsOf, withoutOwnText } from "../capture.ts";

const fields = z.object({
  type: z.string(),
  label: z.string().optional(),
  rawIdentifier: z.string().optional(),
  name: z.string().optional(),
  value: z.string().optional(),
  placeholderValue: z.string().optional(),
  rect: z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() }),
  depth: z.number().default(0),
  enabled: z.boolean().default(true),
  selected: z.boolean().default(false),
  focused: z.boolean().optional(),
});

export type Source = z.output<typeof fields> & { children: Source[] };

export const dump: z.ZodType<Source> = fields.extend({ children: z.array(z.lazy(() => dump)) });

export interface Reading extends Capture<Source> {
  /** Every element under the app, as `ui.tap` searches them. */
  readonly all: readonly Source[];
  /** The largest window. */
  readonly window: Rect | undefined;
  /** The bars and the keyboard, which cover content that scrolls under them. */
  readonly bars: readonly Source[];
}

const roles: Readonly<Record<string, string>> = {
  Alert: "alertdialog",
  Button: "button",
  Cell: "listitem",
  CheckBox: "checkbox",
  CollectionView: "list",
  ComboBox: "combobox",
  Dialog: "dialog",
  DisclosureTriangle: "button",
  Icon: "button",
  Image: "image",
  Link: "link",
  Menu: "menu",
  MenuBar: "menubar",
  MenuBarItem: "menuitem",
  MenuButton: "button",
  MenuItem: "menuitem",
  NavigationBar: "navigation",
  Outline: "list",
  OutlineRow: "listitem",
  PickerWheel: "spinbutton",
  PopUpButton: "combobox",
  ProgressIndicator: "progressbar",
  RadioButton: "radio",
  RadioGroup: "radiogroup",
  SearchField: "searchbox",
  SecureTextField: "textbox",
  Sheet: "dialog",
  Slider: "slider",
  StaticText: "text",
  Switch: "switch",
  Tab: "tab",
  TabBar: "tablist",
  Table: "list",
  TableRow: "listitem",
  TextField: "textbox",
  TextView: "textbox",
  Toggle: "switch",
  Toolbar: "toolbar",
};

const scrolling = new Set(["ScrollView", "Table", "CollectionView", "Outline"]);
const barTypes = new Set(["Keyboard", "NavigationBar", "TabBar", "Toolbar"]);
/** Elements that belong to the system, and are left out. A keyboard's keys would share names with the app's buttons. */
const foreign = new Set(["Keyboard", "StatusBar", "ScrollBar"]);
const checkable = new Set(["switch", "checkbox", "radio"]);
const escapes: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r" };

/** The dump is parsed from debug text, and keeps its escapes. */
export const unescaped = (text: string | undefined): string | undefined =>
  text?.includes("\\") ? text.replace(/\\([ntr'"\\])/g, (_, sign: string) => escapes[sign] ?? sign) : text;

/** XCTest's debug text ends a long value with three dots. A value that really ends so can't be told from that. */
export const isCutShort = (value: string | undefined): boolean => value?.endsWith("...") ?? false;

/** XCTest cuts a value to this length, dots included. */
const CUT_LENGTH = 20;
/** XCTest prints this after the value of the field that has the keyboard, and the runner doesn't know it as a state. */
const KEYBOARD_FOCUS = ", Keyboard Focused";

export const identifierOf = (node: Source): string | undefined => unescaped(node.rawIdentifier ?? node.name);

/** `Window (Main)` is a `Window`. */
export const typeOf = ({ type }: Source): string => (type.includes(" ") ? type.slice(0, type.indexOf(" ")) : type);

function descendants(node: Source, all: Source[] = []): Source[] {
  for (const child of node.children) {
    all.push(child);
    descendants(child, all);
  }
  return all;
}

/** The oldest runner puts every element under the root, and only `depth` gives the nesting. */
function nest(root: Source): void {
  const open = [root];
  for (const node of root.children.splice(0)) {
    while (open.length > 1 && (open.at(-1)?.depth ?? 0) >= node.depth) open.pop();
    open.at(-1)?.children.push(node);
    open.push(node);
  }
}

export function readDump(root: Source, platform: string): Reading {
  const all = descendants(root);
  const flat = root.children.length === all.length && all.every(({ focused }) => focused === undefined);
  if (flat) nest(root);
  const modals: Item<Source>[] = [];
  let focus: Item<Source> | undefined;
  let heading: Item<Source> | undefined;

  const read = (node: Source, within: string, into: Item<Source>[]): void => {
    const type = typeOf(node);
    if (foreign.has(type)) return;
    if (node.value?.endsWith(KEYBOARD_FOCUS)) {
      node.value = node.value.slice(0, -KEYBOARD_FOCUS.length);
      node.focused = true;
    }
    const role = type === "Button" && within === "TabBar" ? "tab" : (roles[type] ?? "generic");
    const field = role === "textbox" || role === "searchbox";
    // The oldest runner, whose tree is flat, reports focus as `selected`.
    const focused = flat ? node.selected && (field || platform === "tvOS") : node.focused;
    const identifier = identifierOf(node);
    const scrollable = scrolling.has(type);
    const plain = role === "generic" && (type === "Window" || !(node.label || identifier || scrollable || focused));
    const children = plain ? into : [];
    for (const child of node.children) read(child, plain ? within : type, children);
    if (plain) return;

    const states: Trait[] = [];
    if (!node.enabled) states.push("notEnabled");
    if (node.selected && !(flat && focused)) states.push("selected");
    if (type === "SecureTextField") states.push("secureTextField");
    if (checkable.has(role) && node.value === "1") states.push("checked");
    // An empty field gives its placeholder as its value, and macOS gives static text as a value.
    const value = node.value === node.placeholderValue ? undefined : unescaped(node.value);
    const label = unescaped(node.label ?? node.placeholderValue) ?? (role === "text" ? value : undefined);
    const semantics = semanticsOf(
      role,
      { label, identifier, value: role === "text" && value === label ? "" : value },
      states,
    );
    if (scrollable) semantics.scrollable = true;
    if (field && node.placeholderValue) semantics.placeholder = unescaped(node.placeholderValue);
    if (label === value && isCutShort(label) && (label?.length ?? 0) >= CUT_LENGTH) semantics.unreadable = true;
    if (role === "listitem" && label) semantics.actions = ["activate"];
    const item = itemOf(semantics, withoutOwnText(semantics, children), node, node.rect);
    if (focused && !(focus && flatten(item.children).includes(focus))) focus = item;

    if (type === "NavigationBar") {
      const texts = item.children.filter((child) => child.semantics.role === "text");
      heading = texts.find((text) => text.semantics.label === identifier) ?? texts[0] ?? heading;
    }
    (role === "dialog" || role === "alertdialog" ? modals : into).push(item);
  };
  const roots: Item<Source>[] = [];
  for (const child of root.children) read(child, "", roots);
  if (heading) heading.semantics = { ...semanticsOf("heading", heading.semantics), level: 1 };

  const area = ({ rect }: Source): number => rect.width * rect.height;
  const [window] = all.filter((node) => typeOf(node) === "Window").sort((a, b) => area(b) - area(a));
  return {
    roots,
    modals,
    focus,
    title: heading?.semantics.label ?? unescaped(window?.label) ?? "",
    all,
    window: window?.rect ?? (area(root) > 0 ? root.rect : undefined),
    bars: all.filter((node) => barTypes.has(node.type)),
  };
}
