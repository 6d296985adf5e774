// What a node of the tree says, beyond what `inspect` says of its element.
import type { Semantics } from "../../../src/protocol/node.ts";
import { attribute, words } from "./aria.ts";
import { type Box, closest, contains, type ElementBox, hasWords, isNode, SPAN, TEXT, walk } from "./box.ts";
import { describe, type Draft } from "./describe.ts";
import { contentOf, nameOf, type Page } from "./names.ts";
import { cellRoles, hasOwnName, wrapperRoles } from "./roles.ts";
import { blockOf, homeOf, textUnder } from "./runs.ts";

/** Whether these pieces of text are only a control's name. */
type IsCaption = (worded: readonly Box[]) => boolean;

const valuedRoles = words("alert log marquee status timer");
const valuedIfNamed = words("definition group note region");

function isPlain(box: ElementBox): boolean {
  return wrapperRoles.has(box.role) || box.role === "paragraph";
}

export function factsOf(box: ElementBox, page: Page): Semantics {
  const plainRow = box.role === "row" && !closest(box, (each) => (each as ElementBox).role.endsWith("grid"));
  // The title of a paragraph or a wrapper describes its text, and is no name.
  const unnamed = (plainRow || (isPlain(box) && !!box.node.firstChild)) && !hasOwnName(box);
  const facts = describe(box, page, unnamed ? { text: "" } : nameOf(box, page));
  if (facts.role === "none") facts.role = "generic";
  // Inside a button or the like there are no runs to take the text from.
  const text = box.mute && isPlain(box) && !facts.label && contentOf(box, page);
  if (text) facts.label = text;
  return facts;
}

/** Finds the text that a node takes as its label or value, and the run that it stands in for. */
export function absorb(box: ElementBox, isCaption: IsCaption): void {
  const { label, identifier } = box.facts as Semantics;
  const { role } = box;
  box.absorbed = undefined;
  box.content = "";
  const cell = cellRoles.has(role);
  if (cell || (isPlain(box) && !label)) {
    const content = textUnder(box);
    if (!content || (cell && content.text !== label) || isCaption(content.worded)) return;
    const holder = closest(homeOf(content.worded), isNode);
    if (holder !== box) return;
    box.absorbed = content.worded[0];
    if (!cell) box.content = content.text;
    // Text in a block of its own is no part of the run around the span.
    if (box.embedded && contains(box, blockOf(content.worded[0] as Box))) box.embedded = false;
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
  host.yields = false;
  if (!wrapperRoles.has(host.role) || !host.facts?.identifier || host.facts.label) return undefined;
  const nodes: ElementBox[] = [];
  let text = false;
  const small = walk(host, (box) => {
    if (box.kind === TEXT) text ||= hasWords(box.text) && !isCaption([box]);
    if (!isNode(box) || isPlain(box)) return undefined;
    return nodes.push(box) > 8 ? "stop" : "skip";
  });
  host.yields = nodes.length === 1 && !text;
  const fields = nodes.filter(
    (box) => /box$|^(radio|slider|spinbutton|switch)$/.test(box.role) && box.role !== "listbox",
  );
  const [found, another] = host.yields ? nodes : fields;
  const own = small && found && !another && found.node.getRootNode() === host.node.shadowRoot;
  return own && !attribute(found, "data-testid") ? found : undefined;
}

export function semanticsOf(box: ElementBox): Semantics {
  const facts = box.facts as Semantics;
  const { content, host } = box;
  if (!content && !host && !box.delegate) return facts;
  const semantics: Draft = { ...facts };
  if (host?.facts?.identifier && !host.died) semantics.identifier = host.facts.identifier;
  if (box.delegate && box.yields) delete semantics.identifier;
  if (content && !box.absorbed) semantics.value = content;
  else if (content) {
    semantics.label = content;
    if (facts.role === "generic" && !(box.kind === SPAN && box.embedded)) {
      semantics.role = "text";
      semantics.traits = [...(facts.traits ?? []), "staticText" as const].sort();
    }
  }
  return semantics;
}
