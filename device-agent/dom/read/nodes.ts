import { type NodeId, NONE, type Semantics, type TreeNode } from "../../../src/protocol/node.ts";
import { TreeWriter } from "../../../src/protocol/tree-writer.ts";
import { has } from "./aria.ts";
import {
  type Box,
  closest,
  contains,
  type ElementBox,
  hasWords,
  isElementBox,
  isNode,
  nextSerial,
  type TextRun,
  SPAN,
  TEXT,
  collapseSpace,
  walk,
} from "./box.ts";
import type { BoxTree } from "./boxes.ts";
import { flatParent, isText, shadowRootOf } from "./flat-tree.ts";
import type { PageLookup } from "./names.ts";
import { type Entry, entryAfter, entryBefore, firstWithin, isRun, lastUnder, pieceBeside } from "./order.ts";
import { findOwned } from "./owns.ts";
import { References } from "./references.ts";
import { blockOf, containerOf, piecesAround } from "./runs.ts";
import { absorb, delegateOf, describeNode, semanticsOf } from "./semantics.ts";
import { SiblingOrder } from "./sibling-order.ts";
import { sameSemantics } from "../../../src/protocol/equality.ts";
import { type AppendedText, endsWith, findAppendedText } from "./appended-text.ts";
import { cellRoles } from "./roles.ts";

const textTraits = ["staticText"] as const;

/** Called for a node in a live region, just before the node is written or removed. */
export type OnLiveChange = (entry: Entry, region: ElementBox, before: TreeNode | undefined) => void;

/** Turns changed boxes into changed nodes. */
export class Nodes {
  readonly writer = new TreeWriter();
  readonly entries = new Map<NodeId, Entry>();
  readonly references = new References((box) => this.stale.add(box));
  /** Elements with `aria-owns`. */
  readonly owners = new Set<ElementBox>();
  /** The last id of each element and DOM text. It gets the same id again when it is shown or moved. */
  private readonly ids = new WeakMap<Node, NodeId>();
  /** The ids of the runs that each block lost in this flush. The runs that replace them take these ids. */
  private readonly spareIds = new Map<Node | undefined, NodeId[]>();
  /** For each labelling element, the number of controls that have its text as their name. */
  private readonly captions = new Map<Node, number>();
  private readonly changedCaptions: Node[] = [];
  private readonly stale = new Set<ElementBox>();
  /** The nodes whose own name or state has changed in this flush. */
  private readonly redescribed = new Set<ElementBox>();
  private readonly touched = new Set<Node>();
  private readonly texts = new Set<Box>();
  private readonly editPoints = new Set<Box>();
  private readonly toPut = new Set<Entry>();
  private readonly order = new SiblingOrder();
  private owned: ElementBox[] = [];
  /** Boxes with this serial or a higher one were built in this flush. */
  private freshFrom = 0;
  private nextId: NodeId;

  constructor(
    firstId: NodeId,
    private readonly tree: () => BoxTree,
    private readonly onLiveChange: OnLiveChange,
  ) {
    this.nextId = firstId;
  }

  newId(): NodeId {
    return this.nextId++;
  }

  created(box: Box): void {
    if (box.kind === TEXT) {
      if (box.run || hasWords(box.text)) this.texts.add(box);
      return;
    }
    this.references.changed(box.node);
    if (!isNode(box)) return;
    box.id = this.ids.get(box.node) ?? this.nextId++;

    this.entries.set(box.id, box);
    this.stale.add(box);
  }

  destroyed(box: Box): void {
    if (box.run) this.release(box.run);
    if (box.runBefore) this.release(box.runBefore);
    if (!isElementBox(box)) return;
    this.references.changed(box.node);
    if (!isNode(box)) return;
    this.ids.set(box.node, box.id);
    this.references.forget(box);
    this.owners.delete(box);
    this.count(box.namedBy, -1);
    this.drop(box, box.region);
  }

  editPoint(box: Box): void {
    this.editPoints.add(box);
  }

  touch(node: Node): void {
    this.touched.add(node);
  }

  /** Repairs every node that the changes since the last call could have altered, and stages it in `writer`. */
  repair(): void {
    const tree = this.tree();
    tree.thinTombstones();
    const appended = findAppendedText(this.editPoints, this.freshFrom);
    this.describeStale(tree);
    const extended = appended && this.extendRun(appended);
    this.absorbText(tree, extended);
    for (const editPoint of this.editPoints) {
      if (editPoint.parent?.destroyed !== 0) continue;
      for (const piece of [pieceBeside(editPoint, "prev"), pieceBeside(editPoint, "next")])
        if (piece) this.texts.add(piece);
    }
    this.rebuildRuns();
    const ownedAfter = this.moveOwned(tree);
    for (const editPoint of this.editPoints) {
      if (editPoint.parent?.destroyed !== 0) continue;
      for (const entry of [editPoint.runBefore, firstWithin(editPoint), entryAfter(editPoint, this.editPoints)])
        if (entry) this.toPut.add(entry);
    }
    for (const entry of this.order.update(this.editPoints, tree.root, this.owned)) this.toPut.add(entry);
    for (const entry of this.toPut) if (this.entries.get(entry.id) === entry) this.put(entry, ownedAfter);
    for (const each of [
      this.stale,
      this.touched,
      this.texts,
      this.editPoints,
      this.toPut,
      this.spareIds,
      this.redescribed,
    ])
      each.clear();
    this.freshFrom = nextSerial();
  }

  private describeStale(tree: BoxTree): void {
    const visited = new Set<Node | Box>();
    const spread = (start: Node): void => {
      let node: Node | undefined = start;
      for (; node && !tree.boxOf(node); node = flatParent(node)) this.references.changed(node);
      for (let box = node && tree.boxOf(node); box && !visited.has(box); box = box.parent) {
        visited.add(box);
        this.references.changed(box.node);
        if (isNode(box)) this.stale.add(box);
      }
    };
    const { touched } = this;
    for (const node of touched) spread(node);
    let reader: ElementBox;
    const lookup: PageLookup = {
      boxOf: (element) => tree.boxOf(element),
      read: (source) => this.references.read(reader, source),
      labelsOf: (box) => this.references.labelsOf(box, (source) => lookup.read(source)),
    };
    for (reader of this.stale) {
      if (reader.destroyed) continue;
      const { namedBy } = reader;
      this.references.forget(reader);
      const before = reader.described;
      reader.described = describeNode(reader, lookup);
      if (before && !sameSemantics(before, reader.described)) this.redescribed.add(reader);
      if (this.order.readPosition(reader, tree.root, touched.has(reader.node))) this.editPoints.add(reader);
      this.count(reader.namedBy, 1);
      this.count(namedBy, -1);
      if (has(reader, "aria-owns")) this.owners.add(reader);
      else this.owners.delete(reader);
    }
  }

  /**
   * Decides which text each changed node takes as its label or value. This waits until every name is known,
   * since a control's label gives no text.
   */
  private absorbText(tree: BoxTree, extended: ReadonlySet<ElementBox> | undefined): void {
    for (const node of this.changedCaptions.splice(0)) {
      const source = tree.boxOf(node);
      if (!source || source.serial >= this.freshFrom) continue;
      walk(source, (box) => {
        if (box.kind === TEXT) this.texts.add(box);
        else if (isNode(box)) this.stale.add(box);
      });
      for (let box: Box | undefined = source; box; box = box.parent) if (isNode(box)) this.stale.add(box);
    }
    for (const box of this.stale) {
      if (box.destroyed) continue;
      const { absorbed, delegate } = box;
      if (!extended?.has(box)) absorb(box, (withWords) => this.isCaption(withWords));
      if (absorbed !== box.absorbed) for (const piece of [absorbed, box.absorbed]) if (piece) this.texts.add(piece);
      this.toPut.add(box);
      box.delegate = undefined;
      if (delegate) this.toPut.add(Object.assign(delegate, { host: undefined }));
      if (box.described?.identifier && shadowRootOf(box.node))
        box.delegate = delegateOf(box, (withWords) => this.isCaption(withWords));
      if (box.delegate) this.toPut.add(Object.assign(box.delegate, { host: box }));
    }
  }

  /**
   * Adds streamed text to its run, and to the nodes that have that run in their label or value. The result is the
   * nodes around the run that need not look at their text again. It is undefined if more than the text has changed.
   */
  private extendRun({ last, pieces, text, holder }: AppendedText): Set<ElementBox> | undefined {
    const around = new Set<ElementBox>();
    for (let box = holder; box; box = closest(box.parent, isNode)) around.add(box);
    const end = pieces.at(-1) as Box;
    const isSimple = (box: ElementBox): boolean =>
      box.kind !== SPAN &&
      !cellRoles.has(box.role) &&
      !this.redescribed.has(box) &&
      (!box.content || endsWith(box, end));
    if (this.changedCaptions.length > 0 || this.isCaption([last]) || ![...around].every(isSimple)) return undefined;
    for (const box of around) if (box.content) box.content += text;
    const { run } = last;
    for (const piece of pieces) {
      this.texts.delete(piece);
      piece.run = run;
      run?.pieces.push(piece);
    }
    if (run) this.toPut.add(Object.assign(run, { label: run.label + text }));
    // A node whose text was the same as its name, and so was no value, must compare them again.
    for (const box of around) if (!box.content && box.described?.label) around.delete(box);
    for (const box of this.editPoints) if (!isNode(box)) this.editPoints.delete(box);
    return around;
  }

  private count(sources: readonly Element[] | undefined, by: number): void {
    for (const source of sources ?? []) {
      const before = this.captions.get(source) ?? 0;
      if (before + by > 0) this.captions.set(source, before + by);
      else this.captions.delete(source);
      if (before === 0 || before + by === 0) this.changedCaptions.push(source);
    }
  }

  private isCaption(withWords: readonly Box[]): boolean {
    // The text of a live region is a message, even where it also names a control.
    const names = (piece: Box): boolean =>
      closest(piece.parent, (box) => this.captions.has(box.node) || (box as ElementBox).live)?.live === "";
    return this.captions.size > 0 && withWords.every(names);
  }

  private release(run: TextRun): void {
    if (run.anchor.runBefore !== run) return;
    run.anchor.runBefore = undefined;
    this.editPoints.add(run.anchor);
    for (const piece of run.pieces) {
      piece.run = undefined;
      if (isText(piece.node)) this.ids.set(piece.node, run.id);
      this.texts.add(piece);
    }
    const spare = this.spareIds.get(run.block);
    if (spare) spare.push(run.id);
    else this.spareIds.set(run.block, [run.id]);
    this.drop(run, run.container.region);
  }

  private rebuildRuns(): void {
    const { flushNumber } = this.tree();
    const runs: TextRun[] = [];
    for (const text of this.texts) {
      if (text.destroyed || text.joinedIn === flushNumber) continue;
      const pieces = piecesAround(text);
      for (const piece of pieces) {
        if (piece.run) this.release(piece.run);
        piece.joinedIn = flushNumber;
      }
      const withWords = pieces.filter((piece) => hasWords(piece.text));
      let anchor = withWords[0];
      if (!anchor) continue;
      const container = containerOf(withWords);
      const block = blockOf(anchor);
      for (const piece of withWords) {
        for (let box = piece.parent; box && box !== block; box = box.parent) {
          if (box.kind !== SPAN) continue;
          box.embedded = !contains(box, container);
          this.toPut.add(box);
          if (box.embedded && piece === withWords[0]) anchor = box;
        }
      }
      if (closest(container, isNode)?.absorbed || this.isCaption(withWords)) continue;
      const label = collapseSpace(pieces.map((piece) => piece.text).join(""));
      runs.push({ id: NONE, label, pieces, anchor, container, block: block?.node });
    }
    const claim = (run: TextRun, id: NodeId | undefined): void => {
      if (!run.id && id && !this.entries.has(id)) this.entries.set((run.id = id), run);
    };
    for (const run of runs) {
      for (const { node, parent } of run.pieces) if (node !== parent?.node) claim(run, this.ids.get(node));
    }
    for (const run of runs) {
      const spare = this.spareIds.get(run.block);
      while (!run.id && spare?.length) claim(run, spare.shift());
      if (!run.id) claim(run, this.nextId++);
      for (const piece of run.pieces) piece.run = run;
      run.anchor.runBefore = run;
      this.toPut.add(run);
      if (run.anchor.serial < this.freshFrom) this.editPoints.add(run.anchor);
    }
  }

  /** Moves the nodes that `aria-owns` names. The result maps each of them to the owned node before it. */
  private moveOwned(tree: BoxTree): Map<ElementBox, ElementBox | undefined> {
    const move = (box: ElementBox): void => {
      this.editPoints.add(box);
      this.toPut.add(box);
    };
    for (const box of this.owned) move(Object.assign(box, { owner: undefined }));
    const found = findOwned(this.owners, tree);
    this.owned = [...found.keys()];
    this.owned.forEach(move);
    return found;
  }

  private put(entry: Entry, ownedAfter: Map<ElementBox, ElementBox | undefined>): void {
    const box = isRun(entry) ? entry.anchor : entry;
    let parent = closest(box.parent, isNode);
    let after: Entry | undefined;
    let semantics: Semantics;
    if (isRun(entry)) {
      after = entryBefore(box);
      semantics = { role: "text", label: entry.label, traits: textTraits };
    } else {
      parent = entry.owner ?? parent;
      after = entry.owner
        ? (ownedAfter.get(entry) ?? this.order.lastChildren.get(entry.owner) ?? lastUnder(entry.owner))
        : (box.runBefore ?? entryBefore(box));
      semantics = semanticsOf(entry);
    }
    if (this.order.after.has(entry) && (isRun(entry) || !entry.owner)) after = this.order.after.get(entry);
    const { region } = isRun(entry) ? entry.container : entry;
    if (region) this.onLiveChange(entry, region, this.writer.get(entry.id));
    this.writer.put({ id: entry.id, parent: parent?.id ?? NONE, after: after?.id ?? NONE, ...semantics });
  }

  private drop(entry: Entry, region: ElementBox | undefined): void {
    if (region) this.onLiveChange(entry, region, this.writer.get(entry.id));
    this.entries.delete(entry.id);
    this.writer.remove(entry.id);
  }
}
