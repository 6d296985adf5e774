import { aria, attribute, has, internalsOf, setOf } from "./aria.ts";
import { closest, type ElementBox } from "./box.ts";
import { childNamed } from "./flat-tree.ts";

const CONTROLS =
  "button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio searchbox slider spinbutton switch tab textbox treeitem";
const CELLS = "cell columnheader gridcell rowheader";
const PHRASES = "code deletion emphasis generic insertion mark none strong subscript superscript time";

export const controlRoles = setOf(CONTROLS);
export const cellRoles = setOf(CELLS);
/** Roles that are not enough to make an element a node of the tree. */
export const wrapperRoles = setOf(PHRASES);
export const rangeRoles = setOf("meter progressbar scrollbar slider spinbutton");
export const namedFromContent = setOf(
  `${CELLS} button checkbox heading link menuitem menuitemcheckbox menuitemradio option radio row switch tab tooltip treeitem`,
);
export const dialogRoles = setOf("alertdialog dialog");
/** The roles of elements that become modal when the rest of the page is marked hidden. */
export const layerRoles = setOf("alertdialog dialog listbox menu");

const knownRoles = setOf(
  `${CONTROLS} ${CELLS} ${PHRASES} alert alertdialog application article banner blockquote caption complementary contentinfo definition dialog document feed figure form grid group heading image list listitem log main marquee math menu menubar meter navigation note paragraph progressbar radiogroup region row rowgroup scrollbar search sectionfooter sectionheader separator status table tablist tabpanel term timer toolbar tooltip tree treegrid`,
);

function table(pairs: string): ReadonlyMap<string, string> {
  return new Map(pairs.split(" ").map((pair) => [pair.split(":")[0] ?? "", pair.split(":").at(-1) ?? ""]));
}

const synonyms = table("img:image presentation:none directory:list");

const tagRoles = table(
  "address:group article blockquote button caption code datalist:listbox dd:definition del:deletion details:group dfn:term dialog dt:term em:emphasis fieldset:group figure form frame:iframe h1:heading h2:heading h3:heading h4:heading h5:heading h6:heading hgroup:group hr:separator iframe ins:insertion main mark math menu:list meter nav:navigation ol:list optgroup:group option output:status p:paragraph progress:progressbar s:deletion search strong sub:subscript sup:superscript table textarea:textbox time ul:list",
);

const inputRoles = table(
  "button checkbox color:button file:button image:button number:spinbutton radio range:slider reset:button search:searchbox submit:button",
);

const sectioning = setOf("article aside nav section");
const focusableTags = setOf("button input select textarea summary");
const globalAria = "Label LabelledBy DescribedBy Description Controls Live Owns Current".split(" ");

export function hasOwnName(box: ElementBox): boolean {
  return !!(aria(box, "Label")?.trim() || aria(box, "LabelledBy") !== undefined);
}

function isNamed(box: ElementBox): boolean {
  return hasOwnName(box) || !!attribute(box, "title")?.trim();
}

export function isEditable(box: ElementBox): boolean {
  return /^(true|plaintext-only|)$/i.test(attribute(box, "contenteditable") ?? "no");
}

function isLink(box: ElementBox): boolean {
  if (box.tag !== "a" && box.tag !== "area") return false;
  // As in Chromium, a click handler makes a link too. React sets `onclick` on whatever has one.
  return has(box, "href") || has(box, "xlink:href") || has(box, "onclick") || !!(box.node as HTMLElement).onclick;
}

function above(box: ElementBox, passes: (box: ElementBox) => boolean): ElementBox | undefined {
  return closest(box.parent, (each) => passes(each as ElementBox));
}

function tablePartRole(box: ElementBox): string {
  const tableRole = above(box, (each) => each.tag === "table")?.role ?? "";
  const grid = tableRole.endsWith("grid");
  if (!grid && tableRole !== "table") return "generic";
  if (box.tag === "tr") return "row";
  if (box.tag === "td") return grid ? "gridcell" : "cell";
  if (box.tag !== "th") return "rowgroup";
  const scope = attribute(box, "scope")?.toLowerCase();
  if (scope) return scope.startsWith("row") ? "rowheader" : "columnheader";
  if (box.parent?.parent?.tag === "thead") return "columnheader";
  const row = box.node.parentElement;
  return row && childNamed(row, "td", Infinity) ? "rowheader" : "columnheader";
}

/** The role that HTML-AAM and SVG-AAM give an element with no `role` attribute. */
function implicitRole(box: ElementBox): string {
  const { tag, node } = box;
  switch (tag) {
    case "a":
    case "area":
      return isLink(box) ? "link" : "generic";
    case "aside":
      return isNamed(box) || !above(box, (each) => sectioning.has(each.tag)) ? "complementary" : "generic";
    case "header":
    case "footer":
      if (above(box, (each) => sectioning.has(each.tag) || each.role === "main")) return "generic";
      return tag === "header" ? "banner" : "contentinfo";
    case "section":
      return isNamed(box) ? "region" : "generic";
    case "img":
      return attribute(box, "alt") === "" && !hasOwnName(box) ? "none" : "image";
    case "input": {
      const role = inputRoles.get((node as HTMLInputElement).type) ?? "textbox";
      return has(box, "list") && /^(text|search)box/.test(role) ? "combobox" : role;
    }
    case "select":
      return has(box, "multiple") || Number(attribute(box, "size")) > 1 ? "listbox" : "combobox";
    case "object":
      return (node as HTMLObjectElement).contentWindow ? "iframe" : "generic";
    case "embed":
      return /^(image\/(?!svg)|audio|video)/.test(attribute(box, "type") ?? "") ? "generic" : "iframe";
    case "summary":
      return box.parent?.tag === "details" ? "button" : "generic";
    case "li":
      return box.parent?.role === "none" && tagRoles.get(box.parent.tag) === "list" ? "none" : "listitem";
    case "thead":
    case "tbody":
    case "tfoot":
    case "tr":
    case "td":
    case "th":
      return tablePartRole(box);
  }
  if (isEditable(box)) return "textbox";
  if (tag !== "div" && tag !== "span" && node.namespaceURI?.endsWith("svg")) {
    if (isNamed(box) || node.firstElementChild?.localName === "title") return tag === "g" ? "group" : "image";
  }
  return tagRoles.get(tag) ?? "generic";
}

export function roleOf(box: ElementBox): string {
  const declared = attribute(box, "role") ?? (box.aria ? internalsOf.get(box.node)?.role : undefined);
  for (const token of declared?.toLowerCase().split(/\s+/) ?? []) {
    const role = synonyms.get(token) ?? token;
    if (!knownRoles.has(role) && !/^(doc|graphics)-/.test(role)) continue;
    if ((role === "region" || role === "form") && !isNamed(box)) continue;
    if (role !== "none") return role;
    // ARIA ignores `role="none"` on an element that can be focused or has a global ARIA attribute.
    const focusable = has(box, "tabindex") || focusableTags.has(box.tag) || isLink(box);
    if (!focusable && globalAria.every((name) => !aria(box, name)?.trim())) return role;
    break;
  }
  return implicitRole(box);
}
