import { aria, ariaElements, attribute, has, readMarkup, words } from "./aria.ts";
import { ElementBox, hasWords, plainStyle, tidy } from "./box.ts";
import { undrawnTags } from "./classify.ts";
import { childNamed, flatChildren, isElement, isText } from "./flat-tree.ts";
import { namedFromContent, rangeRoles, roleOf } from "./roles.ts";
import { defaultDisplay, transformText } from "./style.ts";

/** What the name computation needs to know of the page. */
export interface Page {
  /** Nothing for an element inside a hidden one. */
  boxOf(element: Element): ElementBox | undefined;
  labelsOf(box: ElementBox): Element[];
  /** The result depends on this element's content, or on who has this id. */
  read(source: Element | string): void;
}

/** One run of the accname algorithm. */
interface Walk {
  readonly page: Page;
  readonly root: ElementBox;
  readonly visited: Set<Element>;
  /** Inside `aria-labelledby` or `aria-describedby`, which are not followed twice. */
  readonly referenced?: boolean;
  /** The elements that the root refers to, which are read in their own turn. */
  readonly listed?: readonly Element[];
  /** The walk began at a hidden element, so it takes hidden content too. */
  readonly all?: boolean;
}

export interface Name {
  readonly text: string;
  /** The labelling elements that it came from. */
  readonly sources?: readonly Element[];
  readonly fromTitle?: boolean;
}

const labelable = words("button input meter output progress select textarea");
const captionTags = new Map([
  ["fieldset", "legend"],
  ["table", "caption"],
  ["figure", "figcaption"],
]);
const buttonDefaults = new Map([
  ["submit", "Submit"],
  ["reset", "Reset"],
]);

const lastResorts = new Map([
  ["image", "Submit"],
  ["file", "Choose File"],
]);

/** A box for an element that isn't drawn, and so has only the browser's default style. */
export function bareBox(element: Element, parent?: ElementBox): ElementBox {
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

function isUnseen(box: ElementBox): boolean {
  return box.hidden || !box.style.visible;
}

function related(box: ElementBox, relation: string, page: Page): Element[] {
  return ariaElements(box, relation, (id) => page.read(id));
}

/** The text of elements that label or describe another. */
function textOfSources(sources: readonly Element[], walk: Walk, referenced?: boolean): string {
  const texts = sources.map((source) => {
    walk.page.read(source);
    if (!referenced && (walk.visited.has(source) || walk.listed?.includes(source))) return "";
    const box = walk.page.boxOf(source) ?? bareBox(source);
    const visited = referenced ? new Set([walk.root.node]) : walk.visited;
    const inner = {
      ...walk,
      visited,
      referenced: referenced ?? walk.referenced,
      listed: referenced ? sources : walk.listed,
      all: isUnseen(box),
    };
    walk.visited.add(source);
    return alternative(box, inner, true).text;
  });
  return texts.join(" ");
}

function content(box: ElementBox, walk: Walk): string {
  const { style, node } = box;
  if (box.tag === "br") return " ";
  if (box.tag === "textarea" || box.tag === "iframe") return "";
  const seen = walk.all || style.visible;
  const owned = related(box, "Owns", walk.page);
  for (const element of owned) walk.page.read(element);
  let text = seen ? (style.before ?? "") : "";
  for (const child of owned.length > 0 ? [...flatChildren(node), ...owned] : flatChildren(node)) {
    if (isText(child)) {
      if (seen && (walk.all || !box.shut)) text += transformText(child.data, style.transform);
    } else if (isElement(child) && !walk.visited.has(child)) {
      text += textOfChild(child, box, walk);
    }
  }
  return seen ? text + (style.after ?? "") : text;
}

function textOfChild(child: Element, parent: ElementBox, walk: Walk): string {
  const box = walk.page.boxOf(child) ?? (walk.all ? bareBox(child, parent) : undefined);
  if (!box || undrawnTags.has(box.tag)) return "";
  const { display } = box.style;
  if (box.hidden && !walk.all) return /^(none|inline|contents)/.test(display) ? "" : " ";
  // A submenu or subtree is no part of its item's name.
  if (!walk.referenced && /^(menu|tree|group)$/.test(box.role) && /item/.test(walk.root.role)) return " ";
  walk.visited.add(child);
  const name = walk.all || box.style.visible ? alternative(box, walk, true) : undefined;
  const text = name?.text ?? content(box, walk);
  const flows = /^(inline|contents|ruby.*)$/.test(display) && (!name || name.sources === ownContent || !text);
  return flows ? text : ` ${text} `;
}

/** Marks a name that is the element's content. */
const ownContent: readonly Element[] = [];

/** What a control is set to, as it is spoken. */
export function valueOf(box: ElementBox, page: Page): string | undefined {
  const { role, tag } = box;
  const input = box.node as HTMLInputElement;
  if (rangeRoles.has(role) || role === "separator") {
    const native = tag === "input" || tag === "meter" || (tag === "progress" && has(box, "value"));
    return aria(box, "ValueText") || aria(box, "ValueNow") || (native ? String(input.value) : undefined);
  }
  if (tag === "select") {
    const chosen = [...(box.node as HTMLSelectElement).options].filter((option) => option.selected);
    const textOf = (option: Element): string => {
      const rich = option.firstElementChild && page.boxOf(option);
      return rich ? contentOf(rich, page) : option.textContent;
    };
    return chosen.map((option) => tidy(option.getAttribute("label") || textOf(option))).join(", ");
  }
  if (tag === "input" && input.type === "file") return [...(input.files ?? [])].map((file) => file.name).join(", ");
  const field = /^(textbox|searchbox|combobox)$/.test(role);
  if (tag === "input" || tag === "textarea") return field || input.type === "color" ? input.value : undefined;
  if (!field) return undefined;
  const walk = { page, root: box, visited: new Set([box.node]), all: box.hidden };
  const shown = flatChildren(box.node).map((child) => {
    if (isText(child)) return transformText(child.data, box.style.transform);
    return isElement(child) && page.boxOf(child)?.role !== "listbox" ? textOfChild(child, box, walk) : "";
  });
  return aria(box, "ValueText") || tidy(shown.join(""));
}

/** The text that stands for a control inside another element's name. */
function embeddedValue(box: ElementBox, walk: Walk): string | undefined {
  if (box.tag === "input" && (box.node as HTMLInputElement).type === "password") return "";
  if (box.role === "listbox" && box.tag !== "select") {
    const chosen = [...box.node.querySelectorAll("[aria-selected=true]")];
    return chosen.map((option) => textOfChild(option, box, walk)).join(" ");
  }
  return box.role === "button" ? undefined : valueOf(box, walk.page);
}

function nativeName(box: ElementBox, walk: Walk): Name | undefined {
  const { tag, node } = box;
  const captionTag = captionTags.get(tag);
  const caption = captionTag && childNamed(node, captionTag);
  const takesLabels = labelable.has(tag) || isFormAssociated(box);
  const sources = caption ? [caption] : takesLabels ? walk.page.labelsOf(box) : [];
  const text = sources.length > 0 && textOfSources(sources, walk);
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

/** The steps of accname, for the root or for an element that the walk has `reached`. */
function alternative(box: ElementBox, walk: Walk, reached?: boolean): Name {
  if (!walk.referenced) {
    const sources = related(box, "LabelledBy", walk.page);
    const text = sources.length > 0 ? textOfSources(sources, walk, true) : "";
    if (hasWords(text)) return { text, sources };
  }
  if (reached && box.node !== walk.root.node) {
    const text = embeddedValue(box, walk);
    if (text !== undefined) return { text };
  }
  const label = box.tag === "slot" ? undefined : aria(box, "Label");
  const native = nativeName(box, label?.trim() ? { ...walk, visited: new Set(walk.visited) } : walk);
  // A `<label>` that says the same as `aria-label` is still only the control's name.
  if (label?.trim() && tidy(label) !== tidy(native?.text ?? "")) return { text: label };
  if (native) return native;

  let text = "";
  if (reached ? box.tag !== "select" : namedFromContent.has(box.role) || box.tag === "summary") {
    walk.visited.add(box.node);
    text = content(box, walk);
    if (hasWords(text)) return { text, sources: ownContent };
  }
  const title = box.role === "none" ? undefined : attribute(box, "title");
  if (title?.trim()) return { text: title, fromTitle: true };
  const placeholder =
    attribute(box, "placeholder") ??
    aria(box, "Placeholder") ??
    (box.tag === "input" && lastResorts.get((box.node as HTMLInputElement).type));
  return placeholder ? { text: placeholder } : { text, sources: ownContent };
}

function walkFrom(box: ElementBox, page: Page): Walk {
  return { page, root: box, visited: new Set([box.node]), all: isUnseen(box) };
}

export function nameOf(box: ElementBox, page: Page): Name {
  const name = alternative(box, walkFrom(box, page));
  return { text: tidy(name.text), sources: name.sources, fromTitle: name.fromTitle };
}

export function descriptionOf(box: ElementBox, name: Name, page: Page): string {
  if (!box.aria && !has(box, "title")) return "";
  const sources = related(box, "DescribedBy", page);
  if (aria(box, "Invalid") === "true") sources.push(...related(box, "ErrorMessage", page));
  const described = tidy(textOfSources([...new Set(sources)], walkFrom(box, page), true));
  const title = name.fromTitle ? "" : tidy(attribute(box, "title") ?? "");
  return described || tidy(aria(box, "Description") ?? "") || (title === name.text ? "" : title);
}

export function contentOf(box: ElementBox, page: Page): string {
  return tidy(content(box, walkFrom(box, page)));
}
