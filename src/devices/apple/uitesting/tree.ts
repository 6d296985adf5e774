// Converts the accessibility tree of a Mac app, as UITestingBridge sends it, to a capture.
import * as z from "zod";
import { type Capture, isBullets, type Item, itemOf, semanticsOf, withoutOwnText } from "../capture.ts";

const text = z.string().optional();
const fields = z.object({ role: z.string(), label: text, title: text, identifier: text, value: text });

export type Source = z.output<typeof fields> & { children?: Source[] | undefined };

export const axNode: z.ZodType<Source> = fields.extend({ children: z.array(z.lazy(() => axNode)).optional() });

/** The bridge leaves out what is under an element this deep. */
const MAX_DEPTH = 6;
const WINDOW_DEPTH = 1;

const roles: Readonly<Record<string, string>> = {
  AXButton: "button",
  AXCheckBox: "checkbox",
  AXComboBox: "combobox",
  AXDisclosureTriangle: "button",
  AXHeading: "heading",
  AXImage: "image",
  AXIncrementor: "spinbutton",
  AXLink: "link",
  AXList: "list",
  AXMenuBarItem: "menuitem",
  AXMenuButton: "button",
  AXMenuItem: "menuitem",
  AXOutline: "list",
  AXPopUpButton: "combobox",
  AXProgressIndicator: "progressbar",
  AXRadioButton: "radio",
  AXRadioGroup: "radiogroup",
  AXRow: "listitem",
  AXSearchField: "searchbox",
  AXSecureTextField: "textbox",
  AXSheet: "dialog",
  AXSlider: "slider",
  AXStaticText: "text",
  AXTable: "list",
  AXTextArea: "textbox",
  AXTextField: "textbox",
  AXToolbar: "toolbar",
};

const holders = new Set(["generic", "list", "listitem", "radiogroup", "toolbar", "dialog"]);

const namedRoles = new Set(["button", "checkbox", "link", "radio"]);

/** The element that the bridge takes for an identifier: the first in the whole app, in menus and behind sheets too. */
export function firstWithIdentifier(node: Source, identifier: string): Source | undefined {
  if (node.identifier === identifier) return node;
  for (const child of node.children ?? []) {
    const found = firstWithIdentifier(child, identifier);
    if (found) return found;
  }
  return undefined;
}

export function readTree(root: Source): Capture<Source> {
  const modals: Item<Source>[] = [];
  let heading: Item<Source> | undefined;

  const read = (node: Source, depth: number, into: Item<Source>[], inModal: boolean): void => {
    // The menu bar lists every item of its closed menus.
    if (node.role === "AXMenuBar") return;
    const role = roles[node.role] ?? "generic";
    const name = node.label || node.title;
    const cutOff = depth >= MAX_DEPTH && !node.children && holders.has(role);
    // The bridge doesn't send AXDescription, where many controls have their name. A window's own buttons have none.
    const windowButton = depth === WINDOW_DEPTH + 1 && !node.identifier;
    const unreadable = cutOff || (!name && namedRoles.has(role) && !windowButton);
    const plain = role === "generic" && !unreadable && (node.role === "AXWindow" || !(name || node.identifier));
    const children = plain ? into : [];
    for (const child of node.children ?? []) read(child, depth + 1, children, inModal || role === "dialog");
    if (plain) return;

    const spoken = !name && (role === "text" || role === "heading");
    const texts = { label: spoken ? node.value : name, value: spoken ? "" : node.value, identifier: node.identifier };
    // The bridge doesn't send the subrole that marks a secure field, so one is recognised by its bullets or its name.
    const likely = isBullets(node.value ?? "") || /password|passcode/i.test(`${name} ${node.identifier}`);
    const secure = node.role === "AXSecureTextField" || (role === "textbox" && likely);
    const semantics = semanticsOf(role, texts, secure ? ["secureTextField"] : []);
    if (unreadable) semantics.unreadable = true;
    const item = itemOf(semantics, withoutOwnText(semantics, children), node);
    if (role === "heading" && !inModal) heading ??= item;
    if (role === "heading") semantics.level = heading === item ? 1 : 2;
    (role === "dialog" ? modals : into).push(item);
  };
  const roots: Item<Source>[] = [];
  for (const child of root.children ?? []) read(child, 1, roots, false);
  const title = heading?.semantics.label ?? root.children?.find(({ role }) => role === "AXWindow")?.title ?? "";
  return { roots, modals, title };
}
