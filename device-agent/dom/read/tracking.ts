import { clock } from "../../../src/clock/real.ts";
import type { NodeId, Tracked, TreeNode, Visibility } from "../../../src/protocol/node.ts";
import { type Box, type ElementBox, hasWords, isNode, TEXT, walk } from "./box.ts";
import type { BoxTree } from "./boxes.ts";
import { cssOnlyNode, findMatches, type Match } from "./css-matches.ts";
import { isText } from "./flat-tree.ts";
import type { PageLookup } from "./names.ts";
import type { Nodes } from "./nodes.ts";
import { type Entry, isRun } from "./order.ts";
import type { Root } from "./sheets.ts";
import { mostVisible, VisibilityMeter } from "./visibility.ts";

/** Layout changes with no event, so visibility is measured again at least this long after the last time. */
const POLL_MS = 40;
/** On a large page the pause is longer, so that measuring takes about a tenth of the time. */
const POLL_PER_COST = 10;

/** Whether a sighted person can see a node of the tree. */
export function visibilityOf(entry: Entry, meter: VisibilityMeter, lookup: PageLookup): Visibility {
  const ofPiece = ({ node, text }: Box): Visibility =>
    !hasWords(text) ? "invisible" : isText(node) ? meter.ofText(node) : meter.ofElement(node as Element);
  if (isRun(entry)) return mostVisible(entry.pieces.map(ofPiece));
  // An element that stands for its text is seen only if the text is, whatever the size of its own box.
  if (entry.absorbed) {
    const pieces: Visibility[] = [];
    walk(entry, (box) => {
      if (box.kind === TEXT) pieces.push(ofPiece(box));
    });
    return mostVisible(pieces);
  }
  const own = meter.ofElement(entry.node);
  // Component libraries make the native checkbox or radio transparent, and draw one in its label.
  const drawnByLabel = own === "invisible" && entry.tag === "input" && /^(checkbox|radio|switch)$/.test(entry.role);
  return drawnByLabel ? mostVisible(lookup.labelsOf(entry).map((label) => meter.ofElement(label))) : own;
}

/** Adds what a run has asked for to the nodes: which selectors they match, and whether they can be seen. */
export class Tracking {
  /** The matches that the interface leaves out, by the ids of their nodes. */
  readonly cssOnly = new Map<NodeId, Element>();
  private tracked: Tracked = { selectors: [] };
  private readonly ids = new WeakMap<Element, NodeId>();
  /** The nodes of the interface that have `selectors`. */
  private matched = new Map<NodeId, Match>();
  /** Every node must be brought up to date, and not only those that changed. */
  private due = false;
  private cancelPoll: (() => void) | undefined;

  constructor(
    private readonly tree: BoxTree,
    private readonly nodes: Nodes,
    private readonly lookup: PageLookup,
    private readonly changed: () => void,
    private readonly onInvalid: (selector: string) => void,
  ) {}

  private get active(): boolean {
    return this.tracked.selectors.length > 0 || this.tracked.visibility === true;
  }

  /** Whether `update` has work to do even if the DOM is unchanged. */
  needsUpdate(concluding: boolean): boolean {
    return this.due || (concluding && this.active);
  }

  track(tracked: Tracked): void {
    const wasActive = this.active;
    this.tracked = tracked;
    this.due = wasActive || this.active;
  }

  /** The id of the element's node, if the element is a node only because it matches a selector. */
  idOf(element: Element): NodeId | undefined {
    const id = this.ids.get(element);
    return id && this.cssOnly.has(id) ? id : undefined;
  }

  /** Call when the nodes have been repaired, and before the patch is taken. `restyled` are the boxes that were read again. */
  update(roots: () => Root[], concluding: boolean, restyled: readonly ElementBox[]): void {
    if (!this.active && !this.due) return;
    const { nodes, tracked } = this;
    const started = clock.now();
    const everything = this.due || (concluding && tracked.visibility);
    const stale = new Set([...(everything ? nodes.entries.keys() : nodes.writer.stagedIds()), ...this.matched.keys()]);
    const meter = tracked.visibility && new VisibilityMeter();
    this.updateMatches(
      findMatches(tracked.selectors, roots(), this.tree, (selector) => this.refuse(selector)),
      meter,
    );
    for (const id of this.matched.keys()) stale.add(id);
    if (meter && !everything) for (const id of idsUnder(restyled)) stale.add(id);

    for (const id of stale) {
      const [entry, node] = [nodes.entries.get(id), nodes.writer.latest(id)];
      if (!entry || !node) continue;
      const { selectors: _selectors, ranks: _ranks, visibility: _visibility, ...plain } = node;
      const visibility = meter && visibilityOf(entry, meter, this.lookup);
      nodes.writer.put({ ...plain, ...this.matched.get(id), ...(visibility && { visibility }) });
    }
    this.due = false;
    if (!everything) return;
    this.stop();
    if (meter) this.pollAfter(Math.max(POLL_MS, (clock.now() - started) * POLL_PER_COST));
  }

  stop(): void {
    this.cancelPoll?.();
  }

  private refuse(selector: string): void {
    this.tracked = { ...this.tracked, selectors: this.tracked.selectors.filter((each) => each !== selector) };
    this.onInvalid(selector);
  }

  private pollAfter(ms: number): void {
    this.cancelPoll = clock.after(ms, () => {
      this.due = true;
      this.changed();
    });
  }

  private updateMatches(matches: Map<Element, Match>, meter: VisibilityMeter | undefined): void {
    const { tree, nodes, cssOnly } = this;
    const interfaceId = (element: Element): NodeId | undefined => {
      const box = tree.boxOf(element);
      return box && isNode(box) ? box.id : undefined;
    };
    for (const id of cssOnly.keys()) nodes.writer.remove(id);
    cssOnly.clear();
    this.matched = new Map();
    for (const [element, match] of matches) {
      const id = interfaceId(element);
      if (id) this.matched.set(id, match);
      else {
        if (!this.ids.has(element)) this.ids.set(element, nodes.newId());
        cssOnly.set(this.ids.get(element) as NodeId, element);
      }
    }
    for (const element of cssOnly.values()) {
      const node = cssOnlyNode(element, tree, this.lookup, (each) => interfaceId(each) ?? this.idOf(each));
      const measured: Partial<TreeNode> | undefined = meter && { visibility: meter.ofElement(element) };
      nodes.writer.put({ ...node, ...matches.get(element), ...measured });
    }
  }
}

/** The ids of the nodes at or under these boxes. */
function idsUnder(boxes: readonly ElementBox[]): NodeId[] {
  const ids: NodeId[] = [];
  const seen = new Set<Box>();
  const visit = (box: Box): "skip" | undefined => {
    if (box.destroyed || seen.has(box)) return "skip";
    seen.add(box);
    if (box.run) ids.push(box.run.id);
    if (isNode(box)) ids.push(box.id);
    return undefined;
  };
  for (const box of boxes) if (!visit(box)) walk(box, visit);
  return ids;
}
