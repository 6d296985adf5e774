import type { NodeAction, Semantics } from "../../../src/protocol/node.ts";
import { roleTraits, type Trait } from "../../../src/protocol/traits.ts";
import { aria, ariaToken, ariaTrue, attribute, has, identifierOf, setOf } from "./aria.ts";
import { closest, DISABLED_BY_ARIA, type ElementBox, DISABLED_NATIVELY } from "./box.ts";
import { isUnreadFrame, unreadHosts } from "./flat-tree.ts";
import { descriptionOf, isFormAssociated, type Name, nameOf, type PageLookup, valueOf } from "./names.ts";
import { controlRoles, isEditable, rangeRoles } from "./roles.ts";

export type Draft = { -readonly [Key in keyof Semantics]: Semantics[Key] };

/** The fields that are or have ever been secret, so that a "show password" button doesn't make one public. */
export const secretFields = new WeakSet<Element>();

const LONGEST_DATA_URL = 256;

const fieldTags = setOf("input select textarea");
const statefulTags = setOf("input option select summary textarea");
const checkableRoles = setOf("checkbox menuitemcheckbox menuitemradio option radio switch treeitem");

function isSecret(box: ElementBox): boolean {
  if (!fieldTags.has(box.tag)) return false;
  const secret =
    attribute(box, "type")?.toLowerCase() === "password" ||
    /(^|\s)(one-time-code|\S+-password|cc-\S+)(\s|$)/i.test(attribute(box, "autocomplete") ?? "");
  if (secret) secretFields.add(box.node);
  return secretFields.has(box.node);
}

function takesText(box: ElementBox): boolean {
  const { role, tag } = box;
  if (role === "textbox" || role === "searchbox") return true;
  return (role === "combobox" || role === "spinbutton") && (tag === "input" || tag === "textarea" || isEditable(box));
}

export function isDisabled(box: ElementBox): boolean {
  if (ariaTrue(box, "Disabled") || (box.disabled & DISABLED_BY_ARIA && controlRoles.has(box.role))) return true;
  const native = /^(button|fieldset|input|optgroup|option|select|textarea)$/.test(box.tag) || isFormAssociated(box);
  return native && (has(box, "disabled") || !!(box.disabled & DISABLED_NATIVELY));
}

function isInvalid(box: ElementBox): boolean {
  const declared = ariaToken(box, "Invalid");
  if (declared) return declared !== "false";
  // As in Chromium, a required field is not invalid merely for being empty.
  const field = fieldTags.has(box.tag) ? (box.node as HTMLInputElement) : undefined;
  return field?.validity.valid === false && field.willValidate && !field.validity.valueMissing;
}

/** Whether the popover that a button opens is showing, if it has one. */
function popoverState(box: ElementBox, lookup: PageLookup): string | undefined {
  const commands = attribute(box, "command")?.endsWith("-popover");
  const id = attribute(box, commands ? "commandfor" : "popovertarget");
  if (!id) return undefined;
  lookup.read(id);
  const popover = (box.node.getRootNode() as Document).getElementById?.(id);
  // A button inside the popover only closes it, and is neither expanded nor collapsed.
  if (!popover || popover.contains(box.node)) return undefined;
  lookup.read(popover);
  return String(lookup.boxOf(popover)?.hidden === false);
}

function traitsOf(box: ElementBox, role: string, lookup: PageLookup): Trait[] {
  // Most elements can have no state, and so have only the traits of their role.
  if (!box.aria && !box.disabled && !statefulTags.has(box.tag) && !controlRoles.has(role) && !has(box, "disabled")) {
    return roleTraits[role]?.toSorted() ?? [];
  }
  const traits = new Set(roleTraits[role]);
  const add = (trait: Trait, when: unknown): unknown => when && traits.add(trait);
  const { tag } = box;
  const input = box.node as HTMLInputElement;
  const field = fieldTags.has(tag);
  const ticks = tag === "input" && (input.type === "checkbox" || input.type === "radio");
  let checked = checkableRoles.has(role) ? ariaToken(box, "Checked") : undefined;
  if (ticks) checked = input.indeterminate && input.type === "checkbox" ? "mixed" : String(input.checked);
  const pressed = ariaToken(box, "Pressed");
  let expanded = ariaToken(box, "Expanded");
  if (tag === "summary" && box.parent?.tag === "details") expanded ??= String(has(box.parent, "open"));
  if (tag === "select" && role === "combobox") expanded ??= "false";
  if (role === "button") expanded ??= popoverState(box, lookup);

  add("checked", checked === "true");
  add("mixed", checked === "mixed" || pressed === "mixed");
  add("pressed", pressed === "true");
  add("expanded", expanded === "true");
  add("collapsed", expanded === "false");
  add("selected", tag === "option" ? (box.node as HTMLOptionElement).selected : ariaTrue(box, "Selected"));
  add("notEnabled", isDisabled(box));
  add("textEntry", takesText(box));
  if (box.aria || field) {
    add("required", (field && has(box, "required")) || ariaTrue(box, "Required"));
    add("readOnly", (field && takesText(box) && has(box, "readonly")) || ariaTrue(box, "ReadOnly"));
    add("invalid", isInvalid(box));
    add("busy", ariaTrue(box, "Busy"));
    add("current", (ariaToken(box, "Current") ?? "false") !== "false");
    add("popupButton", role === "button" && (ariaToken(box, "HasPopup") ?? "false") !== "false");
    add("textArea", tag === "textarea" || ariaTrue(box, "MultiLine"));
    add("secureTextField", tag === "input" && input.type === "password");
  }
  return [...traits].sort();
}

function actionsOf(role: string, traits: readonly Trait[]): NodeAction[] {
  const actions: NodeAction[] = role === "slider" ? [] : ["activate"];
  if (traits.includes("textEntry") && !traits.includes("readOnly")) actions.push("typeText");
  if (traits.includes("adjustable")) actions.push("increment", "decrement");
  return actions;
}

function positive(text: string | undefined): number | undefined {
  const number = Number(text);
  return Number.isInteger(number) && number > 0 ? number : undefined;
}

/** The level that a tree item declares, or else how deeply it is nested. */
function treeLevel(box: ElementBox): number {
  let level = 1;
  for (let above = box.parent; above && above.role !== "tree"; above = above.parent)
    if (above.role === "group") level++;
  return positive(aria(box, "Level")) ?? level;
}

/** A link's or an image's address as the markup spells it. An inline image's is its whole content, so only its start is kept. */
function urlOf(box: ElementBox): string | undefined {
  const { tag } = box;
  const isImage = tag === "img" || (tag === "input" && attribute(box, "type")?.toLowerCase() === "image");
  if (!isImage && box.role !== "link" && tag !== "a" && tag !== "area" && tag !== "image") return undefined;
  const url = isImage ? attribute(box, "src") : (attribute(box, "href") ?? attribute(box, "xlink:href"));
  return url?.startsWith("data:") ? url.slice(0, LONGEST_DATA_URL) : url;
}

function placeholderOf(box: ElementBox): string | undefined {
  const native = box.tag === "input" || box.tag === "textarea" ? attribute(box, "placeholder") : undefined;
  return native || aria(box, "Placeholder");
}

function tableSize(box: ElementBox, described: Draft): void {
  const table = box.tag === "table" ? (box.node as HTMLTableElement) : undefined;
  let rows = 0;
  let firstRow: Element | null = null;
  for (let part = table?.firstElementChild; part; part = part.nextElementSibling) {
    const group = /^t(head|body|foot)$/.test(part.localName);
    if (!group && part.localName !== "tr") continue;
    rows += group ? part.childElementCount : 1;
    firstRow ??= group ? part.firstElementChild : part;
  }
  const rowCount = positive(aria(box, "RowCount")) ?? rows;
  const columnCount = positive(aria(box, "ColCount")) ?? firstRow?.childElementCount;
  if (rowCount) described.rowCount = rowCount;
  if (columnCount) described.columnCount = columnCount;
}

/** The labelling elements whose text serves only as this element's name, and so should not be text nodes too. */
function captionsOf(box: ElementBox, name: Name): readonly Element[] | undefined {
  const sources = name.sources?.filter((source) => source !== box.node);
  if (!sources?.length) return undefined;
  const control = controlRoles.has(box.role) || rangeRoles.has(box.role) || box.role === "radiogroup";
  return sources.filter(
    (source) => /^(label|legend|caption)$/.test(source.localName) || (control && sources.length === 1),
  );
}

/**
 * An element's role, name, value and states. A label or value that it takes from its text is added later,
 * by `semanticsOf`.
 */
export function describe(box: ElementBox, lookup: PageLookup, name = nameOf(box, lookup)): Draft {
  const role = box.role === "region" && !name.text ? "generic" : box.role;
  const described: Draft = { role };
  const value = valueOf(box, lookup);
  const hint = descriptionOf(box, name, lookup);
  const identifier = identifierOf(box);
  const traits = traitsOf(box, role, lookup);
  box.namedBy = captionsOf(box, name);
  if (name.text) described.label = name.text;
  if (value) described.value = value;
  if (hint) described.hint = hint;
  if (identifier) described.identifier = identifier;
  if (traits.length > 0) described.traits = traits;
  if (controlRoles.has(role)) described.actions = actionsOf(role, traits);
  if (role === "heading") described.level = positive(aria(box, "Level")) ?? positive(box.tag.slice(1)) ?? 2;
  if (role === "treeitem") described.level = treeLevel(box);
  const url = urlOf(box);
  if (url) described.url = url;
  const placeholder = placeholderOf(box);
  if (placeholder) described.placeholder = placeholder;
  if (/^(table|grid|treegrid)$/.test(role)) tableSize(box, described);
  if (box.style.scrolls) described.scrollable = true;
  if (isSecret(box)) described.secret = true;
  if ((role === "iframe" && isUnreadFrame(box.node)) || unreadHosts.has(box.node)) described.unreadable = true;
  if (box.tag === "option" || box.tag === "optgroup") {
    const select = closest(box, (each) => (each as ElementBox).tag === "select");
    if (select?.role === "combobox") described.closed = true;
  }
  return described;
}
