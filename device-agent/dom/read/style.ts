import { attribute, has, keysOfBox, setOf } from "./aria.ts";
import { type ElementBox, plainStyle, type Style } from "./box.ts";
import { undrawnTags } from "./classify.ts";
import { matches } from "./emulated.ts";
import { generatedText } from "./generated.ts";
import { GENERATES, POINTER, READ_ON_DEMAND, onDemandProperties, type Rule, type Subject, VOLATILE } from "./rules.ts";
import type { Sheets } from "./sheets.ts";

const blockTags = setOf(
  "address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li main menu nav ol optgroup option p pre search section summary table tbody td tfoot th thead tr ul",
);
const atomicTags = setOf("button input meter progress select textarea");
const notRendered: Style = { ...plainStyle, display: "none" };

export function defaultDisplay(tag: string): string {
  return blockTags.has(tag) ? "block" : atomicTags.has(tag) ? "inline-block" : "inline";
}

export function transformText(text: string, transform: string): string {
  if (transform === "uppercase") return text.toUpperCase();
  if (transform === "lowercase") return text.toLowerCase();
  if (transform !== "capitalize") return text;
  return text.replace(/(?<![\p{L}\p{N}\p{M}'\u2019])\p{L}/gu, (letter) => letter.toUpperCase());
}

function computedStyle(element: Element, pseudo?: string): CSSStyleDeclaration | undefined {
  return element.ownerDocument.defaultView?.getComputedStyle(element, pseudo);
}

/**
 * Reads the computed style. Pseudo-elements and rare properties are read only if `flags` says that a rule
 * could have set them.
 */
function browserStyle(box: ElementBox, flags: number): Style {
  const { node } = box;
  const computed = computedStyle(node);
  const display = computed?.display;
  if (!computed || !display || display === "none")
    return flags & VOLATILE ? { ...notRendered, volatile: true } : notRendered;
  const style: { -readonly [Key in keyof Style]: Style[Key] } = {
    display,
    visible: computed.visibility === "visible",
    transform: computed.textTransform,
  };
  if (flags & VOLATILE) style.volatile = true;
  if (flags & READ_ON_DEMAND || has(box, "hidden") || onDemandProperties.test(attribute(box, "style") ?? "")) {
    style.skipsContent = computed.contentVisibility === "hidden" && display !== "inline";
    style.inert = computed.getPropertyValue("interactivity") === "inert";
    const closed = box.tag === "details" && !has(box, "open");
    // The content may be showing only while a transition closes it, and no event says when that ends.
    if (closed && computedStyle(node, "::details-content")?.contentVisibility === "visible")
      style.showsClosed = style.volatile = true;
    style.scrolls =
      /auto|scroll/.test(computed.overflow) && !/^(dialog|textarea|select)$/.test(box.tag) && !has(box, "popover");
  }
  if (flags & GENERATES && !style.skipsContent && !/^(img|input|select|textarea|br|iframe)$/.test(box.tag)) {
    for (const side of ["before", "after"] as const) {
      const pseudo = computedStyle(node, `::${side}`);
      const content = pseudo?.content ?? "none";
      if (!pseudo || content === "none" || pseudo.display === "none" || pseudo.visibility !== "visible") continue;
      const { text, counts } = generatedText(content, node, side);
      if (counts) style.volatile = true;
      const gap = pseudo.display === "inline" ? "" : pseudo.display.startsWith("inline") ? " " : "\n";
      if (text) style[side] = gap + transformText(text, pseudo.textTransform) + gap;
    }
  }
  return style;
}

/**
 * `getComputedStyle` takes about a millisecond in jsdom. So we match the few rules that matter
 * ourselves, and ask only when they disagree.
 */
function cascadeOf(box: ElementBox, rules: readonly Rule[]): (property: string, pseudo?: string) => string {
  const { node } = box;
  const inline = has(box, "style") ? (node as HTMLElement).style : undefined;
  let computed: CSSStyleDeclaration | undefined;
  return (property, pseudo) => {
    if (!inline && rules.length === 0) return "";
    const own = pseudo ? "" : (inline?.getPropertyValue(property) ?? "");
    let value = own;
    let unsure = false;
    for (const { source, pseudoElement, conditional } of rules) {
      const next = pseudoElement === pseudo && source.style.getPropertyValue(property);
      if (!next || (pseudo && conditional) || (own && !source.style.getPropertyPriority(property))) continue;
      unsure ||= conditional || (!!value && value !== next);
      value = next;
    }
    if (pseudo || !(unsure || value.includes("var("))) return /^(inherit|unset|revert)/.test(value) ? "" : value;
    return (computed ??= computedStyle(node))?.getPropertyValue(property) ?? "";
  };
}

function matchingRules(box: ElementBox, subjects: readonly Subject[], sheets: Sheets | undefined): Rule[] {
  const rules: Rule[] = [];
  for (const subject of subjects) {
    for (const rule of subject.rules) {
      if (!rule.sheet.current) subject.rules.delete(rule);
      else if (matches(box.node, rule.selector) && sheets?.appliesIn(rule.sheet.sheet, box.node.getRootNode()))
        rules.push(rule);
    }
  }
  return rules;
}

function emulatedStyle(box: ElementBox, rules: readonly Rule[]): Style {
  const { node, tag, parent } = box;
  const declared = cascadeOf(box, rules);
  const hidden = attribute(box, "hidden");
  const closed = tag === "dialog" ? !has(box, "open") : has(box, "popover") && !matches(node, ":popover-open");
  const undrawn = closed || (hidden !== undefined && hidden !== "until-found");
  let display = declared("display") || (undrawn ? "none" : tag === "slot" ? "contents" : defaultDisplay(tag));
  if (display === "none" || (tag === "input" && attribute(box, "type") === "hidden")) return notRendered;
  if (/flex|grid/.test(parent?.style.display ?? "") || /absolute|fixed/.test(declared("position"))) {
    display = display.replace(/^inline$/, "block");
  }
  const above = parent?.style ?? plainStyle;
  const visibility = declared("visibility");
  const transform = declared("text-transform") || (atomicTags.has(tag) ? "none" : above.transform);
  const generated = (side: "before" | "after"): string | undefined => {
    const content = declared("display", side) !== "none" && declared("content", side);
    return (content && transformText(generatedText(content, node, side).text, transform)) || undefined;
  };
  return {
    display,
    visible: visibility ? !/hidden|collapse/.test(visibility) : above.visible,
    transform,
    before: generated("before"),
    after: generated("after"),
    skipsContent: hidden === "until-found" || declared("content-visibility") === "hidden",
    scrolls: /auto|scroll/.test(declared("overflow") + declared("overflow-y") + declared("overflow-x")),
  };
}

/** An element's style. Without `sheets` to say which properties matter, the browser is asked for all of them. */
export function styleOf(box: ElementBox, emulated: boolean, sheets?: Sheets): Style {
  if (undrawnTags.has(box.tag)) return notRendered;
  // An `<area>` has no style of its own to go by, because it is drawn on its image.
  if (box.tag === "area") return has(box, "hidden") ? notRendered : (box.parent?.style ?? plainStyle);
  const index = sheets?.index;
  let flags = !index || index.hasUnreadableSheet ? GENERATES | READ_ON_DEMAND : 0;
  const subjects: Subject[] = [];
  if (index?.subjects.size) {
    const keys = keysOfBox(box);
    index.see(keys);
    for (let at = 0; at <= keys.length; at++) {
      const subject = index.subjects.get(keys[at] ?? "*");
      if (!subject) continue;
      flags |= subject.flags;
      if (!emulated && subject.containerSelectors)
        for (const selector of subject.containerSelectors) if (matches(box.node, selector)) flags |= VOLATILE;
      subjects.push(subject);
    }
  }
  // An inline style can use a custom property that no sheet does.
  if (index && attribute(box, "style")?.includes("var(")) index.declarations(attribute(box, "style") ?? "");
  return emulated ? emulatedStyle(box, matchingRules(box, subjects, sheets)) : browserStyle(box, flags);
}

/** In jsdom and happy-dom, the `pointer-events` that an element sets or inherits, or "" if nothing sets it. */
export function emulatedPointerEvents(start: ElementBox | undefined, sheets: Sheets): string {
  for (let box = start; box?.parent; box = box.parent) {
    const subjects = [...keysOfBox(box), "*"].flatMap((key) => sheets.index.subjects.get(key) ?? []);
    const rules = matchingRules(
      box,
      subjects.filter(({ flags }) => flags & POINTER),
      sheets,
    );
    const value = cascadeOf(box, rules)("pointer-events");
    if (value) return value;
  }
  return "";
}
