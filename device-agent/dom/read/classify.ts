import { ariaToken, ariaTrue, attribute, has, identifierOf, readMarkup, words } from "./aria.ts";
import {
  BLOCK,
  type Box,
  closest,
  DECLARED,
  ElementBox,
  INLINE,
  isNode,
  NATIVELY,
  NODE,
  SPAN,
  type Style,
} from "./box.ts";
import { childNamed } from "./flat-tree.ts";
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

export interface Judge {
  style(box: ElementBox): Style;
  isModal(dialog: Element): boolean;
  /** Whether a veiled element stays in the tree, as what an overlay obscures. */
  keeps(box: ElementBox): boolean;
}

/** Never drawn, whatever their computed style says. */
export const undrawnTags = words(
  "clippath datalist defs desc filter head link marker mask meta metadata noscript pattern script style symbol template title",
);

/** Their DOM children are not their content. */
const leafTags = words("audio br iframe frame img input meter object progress textarea video");

const impliedLive = new Map([
  ["alert", "assertive"],
  ["status", "polite"],
  ["log", "polite"],
  ["timer", "off"],
  ["marquee", "off"],
]);

function isVeil(box: Box): boolean {
  return (box as ElementBox).veiled;
}

function mutes(box: ElementBox): boolean {
  const { role } = box;
  if (role === "row" || role === "listbox" || cellRoles.has(role)) return false;
  return namedFromContent.has(role) || controlRoles.has(role) || rangeRoles.has(role) || role === "image";
}

function kindOf(box: ElementBox, inName: boolean): number {
  const { role, tag, style } = box;
  const inline = /^(inline|contents|none|ruby.*)$/.test(style.display) && tag !== "label" && tag !== "text";
  const wrapper = inline ? INLINE : BLOCK;
  if (box.hidden || !style.visible || tag === "html" || (tag === "body" && role !== "textbox")) return wrapper;
  if (box.live || has(box, "popover")) return NODE;
  // A label's id is there only for its control.
  const identified = inName || tag === "label" ? attribute(box, "data-testid") : identifierOf(box);
  if (wrapperRoles.has(role)) {
    // An empty element is an icon if it has a title, but only a focus trap's guard if it is in the tab order.
    if (!inName && (hasOwnName(box) || has(box, box.node.firstChild ? "tabindex" : "title"))) return NODE;
    return identified ? (inline ? SPAN : NODE) : wrapper;
  }
  if (identified) return NODE;
  if (inName) return controlRoles.has(role) || /^(heading|group|menu|dialog|progressbar)$/.test(role) ? NODE : wrapper;
  const inCell = role === "paragraph" && cellRoles.has(closest(box.parent, isNode)?.role ?? "");
  return inCell ? BLOCK : NODE;
}

/** Reads all about an element that decides how it and its descendants are built. */
export function classify(element: Element, parent: ElementBox | undefined, judge: Judge): ElementBox {
  const box = new ElementBox(element, parent);
  readMarkup(box);
  const { tag } = box;
  const style = (box.style = judge.style(box));
  const role = (box.role = roleOf(box));
  const root = tag === "html" || tag === "body";
  box.veiled = has(box, "inert") || (!!style.inert && !closest(parent, isVeil)) || (!root && ariaTrue(box, "Hidden"));
  box.hidden = style.display === "none" || (box.veiled && !judge.keeps(box));
  box.shut = !!style.skipsContent || leafTags.has(tag) || (tag === "details" && !has(box, "open"));
  if (tag === "dialog" && judge.isModal(element)) box.modal = "native";
  else if (dialogRoles.has(role) && ariaTrue(box, "Modal")) box.modal = "declared";
  const live = ariaToken(box, "Live") ?? "";
  box.live = /^(polite|assertive|off)$/.test(live) ? live : (impliedLive.get(role) ?? "");
  // A frame's document starts afresh.
  const outer = tag === "html" ? undefined : parent;
  box.region = box.live && style.visible ? box : outer?.region;
  box.label = tag === "label" ? box : outer?.label;
  box.disabled = outer?.disabled ?? 0;
  if (tag === "legend" && outer?.tag === "fieldset") box.disabled &= DECLARED | (outer.parent?.disabled ?? 0);
  if (/^(fieldset|optgroup|select)$/.test(tag) && has(box, "disabled")) box.disabled |= NATIVELY;
  if (ariaTrue(box, "Disabled")) box.disabled |= DECLARED;
  const inName = !!outer?.mute;
  box.kind = kindOf(box, inName);
  const speaks = box.live || layerRoles.has(role) || role === "group";
  box.mute = box.kind === NODE && (mutes(box) || speaks) ? mutes(box) : inName;
  return box;
}

/** Whether the descendants that were built under `a` are also right under `b`. */
export function sameContext(a: ElementBox, b: ElementBox): boolean {
  const [x, y] = [a.style, b.style];
  return (
    a.kind === b.kind &&
    a.role === b.role &&
    a.hidden === b.hidden &&
    a.shut === b.shut &&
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
  // A customised select's button only draws the select.
  if (!box.shut) return box.tag !== "select" || (child as Element).localName !== "button";
  if (box.tag !== "details" || box.style.skipsContent) return false;
  return child === childNamed(box.node, "summary", Infinity);
}
