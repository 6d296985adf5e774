import { ariaToken, ariaTrue, attribute, has, identifierOf, readMarkup, setOf } from "./aria.ts";
import {
  BLOCK,
  type Box,
  closest,
  DISABLED_BY_ARIA,
  ElementBox,
  INLINE,
  isNode,
  DISABLED_NATIVELY,
  NODE,
  SPAN,
  type Style,
} from "./box.ts";
import { childNamed, unreadHosts } from "./flat-tree.ts";
import {
  cellRoles,
  controlRoles,
  dialogRoles,
  hasOwnName,
  layerRoles,
  namedFromContent,
  rangeRoles,
  roleOf,
  wrapperRoles,
} from "./roles.ts";

export interface Classifier {
  style(box: ElementBox): Style;
  isModal(dialog: Element): boolean;
  /**
   * Whether an element that is marked `aria-hidden` or `inert` stays in the tree, because a modal may be
   * the reason for the mark.
   */
  keeps(box: ElementBox): boolean;
}

/** Elements that are never drawn, whatever their computed style says. */
export const undrawnTags = setOf(
  "clippath datalist defs desc filter head link marker mask meta metadata noscript pattern script style symbol template title",
);

/** Elements whose DOM children are fallback or a default value, and are not drawn. */
const leafTags = setOf("audio br embed iframe frame img input meter object progress textarea video");

const impliedLive = new Map([
  ["alert", "assertive"],
  ["status", "polite"],
  ["log", "polite"],
  ["timer", "off"],
  ["marquee", "off"],
]);

/** An `<object>` whose resource can't be shown draws its children instead. Only layout can tell that it does. */
function showsFallback({ tag, node }: ElementBox): boolean {
  if (tag !== "object" || !node.firstChild) return false;
  const range = node.ownerDocument.createRange();
  range.selectNodeContents(node);
  return range.getClientRects?.().length > 0;
}

function isMarkedHidden(box: Box): boolean {
  return (box as ElementBox).markedHidden;
}

function consumesText(box: ElementBox): boolean {
  const { role } = box;
  if (role === "row" || role === "listbox" || cellRoles.has(role)) return false;
  return namedFromContent.has(role) || controlRoles.has(role) || rangeRoles.has(role) || role === "image";
}

function kindOf(box: ElementBox, inName: boolean): number {
  const { role, tag, style } = box;
  const inline = /^(inline|contents|none|ruby.*)$/.test(style.display) && tag !== "label" && tag !== "text";
  const wrapper = inline ? INLINE : BLOCK;
  if (box.hidden || !style.visible || tag === "html" || (tag === "body" && role !== "textbox")) return wrapper;
  if (box.live || has(box, "popover") || unreadHosts.has(box.node)) return NODE;
  // A label's `id` exists only for `aria-labelledby`, and so doesn't make the label a node. Nor does an `id`
  // inside a control's name.
  const identified = inName || tag === "label" ? attribute(box, "data-testid") : identifierOf(box);
  if (wrapperRoles.has(role)) {
    // An empty element with a `title` is an icon, and is a node. An empty one with only a `tabindex` is a focus
    // trap's guard, and is not.
    if (!inName && (hasOwnName(box) || has(box, box.node.firstChild ? "tabindex" : "title"))) return NODE;
    return identified ? (inline ? SPAN : NODE) : wrapper;
  }
  if (identified) return NODE;
  if (inName) return controlRoles.has(role) || /^(heading|group|menu|dialog|progressbar)$/.test(role) ? NODE : wrapper;
  const inCell = role === "paragraph" && cellRoles.has(closest(box.parent, isNode)?.role ?? "");
  return inCell ? BLOCK : NODE;
}

/** Makes an element's box, with everything that decides how the element and its descendants are built. */
export function classify(element: Element, parent: ElementBox | undefined, classifier: Classifier): ElementBox {
  const box = new ElementBox(element, parent);
  readMarkup(box);
  const { tag } = box;
  const style = (box.style = classifier.style(box));
  const role = (box.role = roleOf(box));
  const root = tag === "html" || tag === "body";
  box.markedHidden =
    has(box, "inert") || (!!style.inert && !closest(parent, isMarkedHidden)) || (!root && ariaTrue(box, "Hidden"));
  box.hidden = style.display === "none" || (box.markedHidden && !classifier.keeps(box));
  box.hidesChildren =
    !!style.skipsContent ||
    (leafTags.has(tag) && !showsFallback(box)) ||
    (tag === "details" && !has(box, "open") && !style.showsClosed);
  if (tag === "dialog" && classifier.isModal(element)) box.modal = "native";
  else if (dialogRoles.has(role) && ariaTrue(box, "Modal")) box.modal = "declared";
  const live = ariaToken(box, "Live") ?? "";
  box.live = /^(polite|assertive|off)$/.test(live) ? live : (impliedLive.get(role) ?? "");
  // A frame's document inherits no live region, label or disabled state from the page around it.
  const outer = tag === "html" ? undefined : parent;
  box.region = box.live && style.visible ? box : outer?.region;
  box.label = tag === "label" ? box : outer?.label;
  box.disabled = outer?.disabled ?? 0;
  if (tag === "legend" && outer?.tag === "fieldset") box.disabled &= DISABLED_BY_ARIA | (outer.parent?.disabled ?? 0);
  if (/^(fieldset|optgroup|select)$/.test(tag) && has(box, "disabled")) box.disabled |= DISABLED_NATIVELY;
  if (ariaTrue(box, "Disabled")) box.disabled |= DISABLED_BY_ARIA;
  const inName = !!outer?.textConsumed;
  box.kind = kindOf(box, inName);
  const speaks = box.live || layerRoles.has(role) || role === "group";
  box.textConsumed = box.kind === NODE && (consumesText(box) || speaks) ? consumesText(box) : inName;
  return box;
}

/** Whether the descendants that were built under `a` are also right under `b`. */
export function sameContext(a: ElementBox, b: ElementBox): boolean {
  const [x, y] = [a.style, b.style];
  return (
    a.kind === b.kind &&
    a.role === b.role &&
    a.hidden === b.hidden &&
    a.hidesChildren === b.hidesChildren &&
    a.live === b.live &&
    a.disabled === b.disabled &&
    x.display === y.display &&
    !x.skipsContent === !y.skipsContent &&
    x.visible === y.visible &&
    x.transform === y.transform &&
    x.before === y.before &&
    x.after === y.after
  );
}

/** Whether `child`, a flat child of the box's element, is drawn. */
export function showsChild(box: ElementBox, child: Node): boolean {
  if (box.hidden) return false;
  // The `<button>` in a customisable `<select>` only draws the select, and is no control of its own.
  if (!box.hidesChildren) return box.tag !== "select" || (child as Element).localName !== "button";
  if (box.tag !== "details" || box.style.skipsContent) return false;
  return child === childNamed(box.node, "summary", Infinity);
}
