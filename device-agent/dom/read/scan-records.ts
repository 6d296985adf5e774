import { hostOf, isElement, parentOf } from "./flat-tree.ts";
import type { References } from "./references.ts";
import type { Roots } from "./roots.ts";
import type { Root, Sheets } from "./sheets.ts";

/** Where a scan leaves what it finds. */
interface Found {
  readonly roots: Roots;
  readonly sheets: Sheets;
  readonly references: References;
  /** The elements that have a new shadow root or document. */
  readonly replacedContent: Set<Element>;
  /** The shadow roots whose slots may have other nodes. */
  readonly slots: Set<Node>;
}

/** Finds the shadow roots, frames, labels, ids and style sheets that these records added or removed. The result is the removed nodes. */
export function scanRecords(records: readonly MutationRecord[], found: Found): Node[] {
  const { roots, sheets, references, replacedContent, slots } = found;
  const moved = new Set<Node>();
  const targets = new Set<Node>();
  const removed: Node[] = [];
  for (const record of records) {
    const { target, type } = record;
    const holder = type === "characterData" ? target.parentNode : target;
    const tag = (holder as Element | null)?.localName;
    const styles = tag === "style" || tag === "link";
    if (styles && record.attributeName === "media") sheets.reread((holder as HTMLStyleElement).sheet);
    roots.rootsAltered ||= styles;
    if (styles || type === "childList") targets.add(target);
    if (type !== "childList") continue;
    const { removedNodes, addedNodes } = record;
    for (let index = 0; index < removedNodes.length; index++) removed.push(removedNodes[index] as Node);
    for (let index = 0; index < addedNodes.length; index++) moved.add(addedNodes[index] as Node);
    const frame = !tag && (target as Document).defaultView?.frameElement;
    if (frame && roots.frames.has(frame)) replacedContent.add(frame);
  }
  const inPage = (node: Node): boolean => node.isConnected && roots.all.has(node.ownerDocument as Document);
  for (const node of removed) moved.add(node);
  for (const node of moved) if (isElement(node) && !inPage(node)) roots.scan(node, false);
  // A subtree that was built in place has a record for each of its elements, and needs only one scan.
  const inMoved = (node: Node): boolean => {
    const parent = parentOf(node);
    return !!parent && (moved.has(parent) || inMoved(parent));
  };
  for (const node of new Set([...moved, ...replacedContent])) {
    if (!isElement(node) || !inPage(node) || inMoved(node)) continue;
    if (node.ownerDocument?.readyState === "loading") roots.asParsed(() => roots.scan(node, true));
    else roots.scan(node, true);
  }
  for (const target of roots.rootsAltered ? targets : []) {
    const root = target.getRootNode() as Root;
    if (roots.all.has(root)) sheets.check(root);
    if (hostOf(root)) slots.add(root);
  }
  roots.rootsAltered = false;
  if (moved.size > 0) references.changed("");
  return removed;
}
