// What a node of the tree takes from the nodes around it, beyond what `inspect` says of its element alone.
import type { Semantics } from "../../../src/protocol/node.ts";
import { attribute, setOf } from "./aria.ts";
import { type Box, closest, contains, type ElementBox, hasWords, isNode, SPAN, TEXT, walk } from "./box.ts";
import { describe, type Draft } from "./describe.ts";
import { contentOf, nameOf, type PageLookup } from "./names.ts";
import { cellRoles, hasOwnName, wrapperRoles } from "./roles.ts";
import { blockOf, containerOf, textUnder } from "./runs.ts";
import { shadowRootOf } from "./flat-tree.ts";

/** Whether these pieces of text are only a control's name. */
type IsCaption = (withWords: readonly Box[]) => boolean;

const valuedRoles = setOf("alert log marquee status timer");
const valuedIfNamed = setOf("definition group note region");

function isPlain(box: ElementBox): boolean {
  return wrapperRoles.has(box.role) || box.role === "paragraph";
}

export function describeNode(box: ElementBox, lookup: PageLookup): Semantics {
  const plainRow = box.role === "row" && !closest(box, (each) => (each as ElementBox).role.endsWith("grid"));
  // The title of a paragraph or a wrapper describes its text, and is no name.
  const unnamed = (plainRow || (isPlain(box) && !!box.node.firstChild)) && !hasOwnName(box);
  const described = describe(box, lookup, unnamed ? { text: "" } : nameOf(box, lookup));
  if (described.role === "none") described.role = "generic";
  // Inside a button or the like, text gives no runs, so an identified wrapper computes its own label.
  const text = box.textConsumed && isPlain(box) && !described.label && contentOf(box, lookup);
  if (text) described.label = text;
  return described;
}

/** Finds the text that a node takes as its label or value, and sets `content` and `absorbed` to match. */
export function absorb(box: ElementBox, isCaption: IsCaption): void {
  const { label, identifier } = box.described as Semantics;
  const { role } = box;
  box.absorbed = undefined;
  box.content = "";
  const cell = cellRoles.has(role);
  if (cell || (isPlain(box) && !label)) {
    const content = textUnder(box);
    if (!content || (cell && content.text !== label) || isCaption(content.withWords)) return;
    const holder = closest(containerOf(content.withWords), isNode);
    if (holder !== box) return;
    box.absorbed = content.withWords[0];
    if (!cell) box.content = content.text;
    // Text in a block of its own is no part of the run around the span.
    if (box.embedded && contains(box, blockOf(content.withWords[0] as Box))) box.embedded = false;
  } else if (valuedRoles.has(role) || isPlain(box) || (valuedIfNamed.has(role) && (label || identifier))) {
    const content = textUnder(box, true);
    box.content = content && content.text !== label ? content.text : "";
  }
}

/**
 * A component's identifier is on its host, while its role is on an element inside. This finds
 * that element: the only one, or else the only field.
 */
export function delegateOf(host: ElementBox, isCaption: IsCaption): ElementBox | undefined {
  host.passesIdentifier = false;
  if (!wrapperRoles.has(host.role) || !host.described?.identifier || host.described.label) return undefined;
  const nodes: ElementBox[] = [];
  let text = false;
  const small = walk(host, (box) => {
    if (box.kind === TEXT) text ||= hasWords(box.text) && !isCaption([box]);
    if (!isNode(box) || isPlain(box)) return undefined;
    return nodes.push(box) > 8 ? "stop" : "skip";
  });
  host.passesIdentifier = nodes.length === 1 && !text;
  const fields = nodes.filter(
    (box) => /box$|^(radio|slider|spinbutton|switch)$/.test(box.role) && box.role !== "listbox",
  );
  const [found, another] = host.passesIdentifier ? nodes : fields;
  const own = small && found && !another && found.node.getRootNode() === shadowRootOf(host.node);
  return own && !attribute(found, "data-testid") ? found : undefined;
}

export function semanticsOf(box: ElementBox): Semantics {
  const described = box.described as Semantics;
  const { content, host } = box;
  if (!content && !host && !box.delegate) return described;
  const semantics: Draft = { ...described };
  if (host?.described?.identifier && !host.destroyed) semantics.identifier = host.described.identifier;
  if (box.delegate && box.passesIdentifier) delete semantics.identifier;
  if (content && !box.absorbed) semantics.value = content;
  else if (content) {
    semantics.label = content;
    if (described.role === "generic" && !(box.kind === SPAN && box.embedded)) {
      semantics.role = "text";
      semantics.traits = [...(described.traits ?? []), "staticText" as const].sort();
    }
  }
  return semantics;
}
