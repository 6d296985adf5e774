import { aria, ariaElements, ariaTrue, attribute, has, readMarkup, setOf } from "./aria.ts";
import { ElementBox, hasWords, plainStyle, collapseSpace } from "./box.ts";
import { undrawnTags } from "./classify.ts";
import { editorText } from "./editor-text.ts";
import { childNamed, flatChildren, isElement, isText } from "./flat-tree.ts";
import { isEditable, namedFromContent, rangeRoles, roleOf } from "./roles.ts";
import { defaultDisplay, transformText } from "./style.ts";

/** What the name computation needs to know of the page. */
export interface PageLookup {
  /** The element's box. An element inside a hidden one has none. */
  boxOf(element: Element): ElementBox | undefined;
  labelsOf(box: ElementBox): Element[];
  /** Records that the result depends on this element's content, or on which element has this id. */
  read(source: Element | string): void;
}

/** The state of one run of the accname algorithm. */
interface Traversal {
  readonly lookup: PageLookup;
  readonly root: ElementBox;
  readonly visited: Set<Element>;
  /** The traversal came through `aria-labelledby` or `aria-describedby`, and so follows neither again. */
  readonly referenced?: boolean;
  /** The elements that the root refers to. Each is read in its own turn, and so is skipped as another one's label. */
  readonly listed?: readonly Element[];
  /** The traversal began at a hidden element, so it includes hidden content. */
  readonly all?: boolean;
}

export interface Name {
  readonly text: string;
  /** The labelling elements that the name came from. */
  readonly sources?: readonly Element[];
  readonly fromTitle?: boolean;
}

const labelable = setOf("button input meter output progress select textarea");
const captionTags = new Map([
  ["fieldset", "legend"],
  ["table", "caption"],
  ["figure", "figcaption"],
]);
const buttonDefaults = new Map([
  ["submit", "Submit"],
  ["reset", "Reset"],
]);

const fallbackNames = new Map([
  ["image", "Submit"],
  ["file", "Choose File"],
]);

/** A box for an element that isn't drawn, and so has only the browser's default style. */
export function unrenderedBox(element: Element, parent?: ElementBox): ElementBox {
  const box = new ElementBox(element, parent);
  readMarkup(box);
  box.hidden = true;
  box.style = { ...plainStyle, display: defaultDisplay(box.tag) };
  box.role = roleOf(box);
  return box;
}

export function isFormAssociated(box: ElementBox): boolean {
  return box.tag.includes("-") && !!(box.node.constructor as { formAssociated?: boolean }).formAssociated;
}

function isHidden(box: ElementBox): boolean {
  return box.hidden || !box.style.visible;
}

function related(box: ElementBox, relation: string, lookup: PageLookup): Element[] {
  return ariaElements(box, relation, (id) => lookup.read(id));
}

/** The text of elements that label or describe another. */
function textOfSources(sources: readonly Element[], traversal: Traversal, referenced?: boolean): string {
  const texts = sources.map((source) => {
    traversal.lookup.read(source);
    if (!referenced && (traversal.visited.has(source) || traversal.listed?.includes(source))) return "";
    const box = traversal.lookup.boxOf(source) ?? unrenderedBox(source);
    const visited = referenced ? new Set([traversal.root.node]) : traversal.visited;
    const inner = {
      ...traversal,
      visited,
      referenced: referenced ?? traversal.referenced,
      listed: referenced ? sources : traversal.listed,
      all: isHidden(box),
    };
    traversal.visited.add(source);
    return alternative(box, inner, true).text;
  });
  return texts.join(" ");
}

function content(box: ElementBox, traversal: Traversal): string {
  const { style, node } = box;
  if (box.tag === "br") return " ";
  if (box.tag === "textarea" || box.tag === "iframe") return "";
  const seen = traversal.all || style.visible;
  const owned = related(box, "Owns", traversal.lookup);
  for (const element of owned) traversal.lookup.read(element);
  let text = seen ? (style.before ?? "") : "";
  for (const child of owned.length > 0 ? [...flatChildren(node), ...owned] : flatChildren(node)) {
    if (isText(child)) {
      if (seen && (traversal.all || !box.hidesChildren)) text += transformText(child.data, style.transform);
    } else if (isElement(child) && !traversal.visited.has(child)) {
      text += textOfChild(child, box, traversal);
    }
  }
  return seen ? text + (style.after ?? "") : text;
}

function textOfChild(child: Element, parent: ElementBox, traversal: Traversal): string {
  const box = traversal.lookup.boxOf(child) ?? (traversal.all ? unrenderedBox(child, parent) : undefined);
  if (!box || undrawnTags.has(box.tag)) return "";
  const { display } = box.style;
  if (box.hidden && !traversal.all) return /^(none|inline|contents)/.test(display) ? "" : " ";
  // A submenu or subtree is no part of its item's name.
  if (!traversal.referenced && /^(menu|tree|group)$/.test(box.role) && /item/.test(traversal.root.role)) return " ";
  traversal.visited.add(child);
  const name = traversal.all || box.style.visible ? alternative(box, traversal, true) : undefined;
  const text = name?.text ?? content(box, traversal);
  const flows = /^(inline|contents|ruby.*)$/.test(display) && (!name || name.sources === ownContent || !text);
  return flows ? text : ` ${text} `;
}

/** As a name's `sources`, this very array means that the name came from the element's own content. */
const ownContent: readonly Element[] = [];

/** A control's value, as a screen reader speaks it. */
export function valueOf(box: ElementBox, lookup: PageLookup): string | undefined {
  const { role, tag } = box;
  const input = box.node as HTMLInputElement;
  if (rangeRoles.has(role) || role === "separator") {
    const native = tag === "input" || tag === "meter" || (tag === "progress" && has(box, "value"));
    return aria(box, "ValueText") || aria(box, "ValueNow") || (native ? String(input.value) : undefined);
  }
  if (tag === "select") {
    const chosen = [...(box.node as HTMLSelectElement).options].filter((option) => option.selected);
    const textOf = (option: Element): string => {
      const rich = option.firstElementChild && lookup.boxOf(option);
      return rich ? contentOf(rich, lookup) : option.textContent;
    };
    return chosen.map((option) => collapseSpace(option.getAttribute("label") || textOf(option))).join(", ");
  }
  if (tag === "input" && input.type === "file") return [...(input.files ?? [])].map((file) => file.name).join(", ");
  const field = /^(textbox|searchbox|combobox)$/.test(role);
  if (tag === "input" || tag === "textarea") return field || input.type === "color" ? input.value : undefined;
  if (!field) return undefined;
  const traversal = { lookup, root: box, visited: new Set([box.node]), all: box.hidden };
  if (role === "textbox" && !box.hidden && (isEditable(box) || ariaTrue(box, "MultiLine"))) {
    const atom = (inner: ElementBox): string => textOfChild(inner.node, box, traversal);
    return aria(box, "ValueText") || editorText(box, (element) => lookup.boxOf(element), atom);
  }
  const shown = flatChildren(box.node).map((child) => {
    if (isText(child)) return transformText(child.data, box.style.transform);
    return isElement(child) && lookup.boxOf(child)?.role !== "listbox" ? textOfChild(child, box, traversal) : "";
  });
  return aria(box, "ValueText") || collapseSpace(shown.join(""));
}

/** The text that stands for a control inside another element's name. */
function embeddedValue(box: ElementBox, traversal: Traversal): string | undefined {
  if (box.tag === "input" && (box.node as HTMLInputElement).type === "password") return "";
  if (box.role === "listbox" && box.tag !== "select") {
    const chosen = [...box.node.querySelectorAll("[aria-selected=true]")];
    return chosen.map((option) => textOfChild(option, box, traversal)).join(" ");
  }
  return box.role === "button" ? undefined : valueOf(box, traversal.lookup);
}

function nativeName(box: ElementBox, traversal: Traversal): Name | undefined {
  const { tag, node } = box;
  const captionTag = captionTags.get(tag);
  const caption = captionTag && childNamed(node, captionTag);
  const takesLabels = labelable.has(tag) || isFormAssociated(box);
  const sources = caption ? [caption] : takesLabels ? traversal.lookup.labelsOf(box) : [];
  const text = sources.length > 0 && textOfSources(sources, traversal);
  if (text && hasWords(text)) return { text, sources: tag === "figure" ? undefined : sources };

  let own: string | null | undefined;
  if (tag === "input") {
    const { type } = node as HTMLInputElement;
    if (type === "image") own = attribute(box, "alt") || attribute(box, "value");
    else if (type === "button" || buttonDefaults.has(type)) own = attribute(box, "value") ?? buttonDefaults.get(type);
    own &&= transformText(own, box.style.transform);
  } else if (tag === "img" || tag === "area") own = box.role === "none" ? "" : attribute(box, "alt");
  else if (tag === "option" || tag === "optgroup") own = attribute(box, "label");
  else if (tag !== "div" && tag !== "span" && node.namespaceURI?.endsWith("svg")) {
    own = childNamed(node, "title")?.textContent || attribute(box, "xlink:title");
  }
  return own && hasWords(own) ? { text: own } : undefined;
}

/**
 * Computes the text alternative by the steps of accname. `reached` is true for any element but the one
 * whose name is wanted.
 */
function alternative(box: ElementBox, traversal: Traversal, reached?: boolean): Name {
  if (!traversal.referenced) {
    const sources = related(box, "LabelledBy", traversal.lookup);
    const text = sources.length > 0 ? textOfSources(sources, traversal, true) : "";
    if (hasWords(text)) return { text, sources };
  }
  if (reached && box.node !== traversal.root.node) {
    const text = embeddedValue(box, traversal);
    if (text !== undefined) return { text };
  }
  const label = box.tag === "slot" ? undefined : aria(box, "Label");
  const native = nativeName(box, label?.trim() ? { ...traversal, visited: new Set(traversal.visited) } : traversal);
  // When a `<label>` says the same as `aria-label`, the label is kept as the source, so that its text is not a
  // node too.
  if (label?.trim() && collapseSpace(label) !== collapseSpace(native?.text ?? "")) return { text: label };
  if (native) return native;

  let text = "";
  if (reached ? box.tag !== "select" : namedFromContent.has(box.role) || box.tag === "summary") {
    traversal.visited.add(box.node);
    text = content(box, traversal);
    if (hasWords(text)) return { text, sources: ownContent };
  }
  const title = box.role === "none" ? undefined : attribute(box, "title");
  if (title?.trim()) return { text: title, fromTitle: true };
  const placeholder =
    attribute(box, "placeholder") ??
    aria(box, "Placeholder") ??
    (box.tag === "input" && fallbackNames.get((box.node as HTMLInputElement).type));
  return placeholder ? { text: placeholder } : { text, sources: ownContent };
}

function traversalFrom(box: ElementBox, lookup: PageLookup): Traversal {
  return { lookup, root: box, visited: new Set([box.node]), all: isHidden(box) };
}

export function nameOf(box: ElementBox, lookup: PageLookup): Name {
  const name = alternative(box, traversalFrom(box, lookup));
  return { text: collapseSpace(name.text), sources: name.sources, fromTitle: name.fromTitle };
}

/** What names an element in place of its content. An `aria-labelledby` that leads to no text doesn't. */
export function nameSourceOf(box: ElementBox, lookup: PageLookup): string {
  const { text, sources, fromTitle } = nameOf(box, lookup);
  if (sources?.[0] && sources[0] === related(box, "LabelledBy", lookup)[0]) return "aria-labelledby";
  return fromTitle ? "title" : text === collapseSpace(aria(box, "Label") ?? "") ? "aria-label" : "label";
}

export function descriptionOf(box: ElementBox, name: Name, lookup: PageLookup): string {
  if (!box.aria && !has(box, "title")) return "";
  const sources = related(box, "DescribedBy", lookup);
  if (aria(box, "Invalid") === "true") sources.push(...related(box, "ErrorMessage", lookup));
  const described = collapseSpace(textOfSources([...new Set(sources)], traversalFrom(box, lookup), true));
  const title = name.fromTitle ? "" : collapseSpace(attribute(box, "title") ?? "");
  return described || collapseSpace(aria(box, "Description") ?? "") || (title === name.text ? "" : title);
}

export function contentOf(box: ElementBox, lookup: PageLookup): string {
  return collapseSpace(content(box, traversalFrom(box, lookup)));
}
