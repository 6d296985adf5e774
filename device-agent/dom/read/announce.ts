import type { NodeId, TreeNode } from "../../../src/protocol/node.ts";
import type { Announcement } from "../../../src/protocol/patch.ts";
import { ariaToken, ariaTrue } from "./aria.ts";
import { BLOCK, type Box, closest, type ElementBox, isElementBox, isNode, TEXT, collapseSpace } from "./box.ts";
import type { Nodes } from "./nodes.ts";
import { type Entry, isRun } from "./order.ts";

/** A node in a live region as it was before this flush. */
interface NodeBefore {
  readonly before: TreeNode | undefined;
  readonly region: ElementBox;
}

/**
 * What a live region has yet to announce. An element stands for an atomic part, which is read whole when
 * its turn comes.
 */
type PendingSpeech = (Element | string)[];

/** Buttons and images, such as a toast's close button and icon, are left out of an announcement that has other text. */
function isButtonOrImage(role: string): boolean {
  return role === "button" || role === "image";
}

function messageOf(root: ElementBox): string {
  if (root.content) return root.content;
  const read = (box: Box, withButtons: boolean): string => {
    if (box.kind === TEXT) return box.text;
    const { role, described, textConsumed } = box as ElementBox;
    if (box !== root && isNode(box) && isButtonOrImage(role) && !withButtons) return " ";
    let text = (textConsumed && isNode(box) && described?.label) || "";
    if (!text) for (let child = box.first; child; child = child.next) text += read(child, withButtons);
    return box.kind >= BLOCK ? ` ${text} ` : text;
  };
  return collapseSpace(read(root, false)) || collapseSpace(read(root, true));
}

function outerRegion(region: ElementBox): ElementBox | undefined {
  return region.tag === "html" ? undefined : region.parent?.region;
}

/** Works out what a screen reader would be told, from the nodes that changed in live regions. */
export class Announcer {
  /** The live regions as of the last flush, each with its role and politeness. */
  private readonly known = new Map<Element, string>();
  private readonly moved = new Set<ElementBox>();
  private readonly notes = new Map<NodeId, NodeBefore>();
  /** Announcements that are held back, because their region is `aria-busy` or is an alert behind an overlay. */
  private readonly waiting = new Map<Element, PendingSpeech>();
  private readonly notices: { source: Node; text: string; priority: Announcement["priority"] }[] = [];

  /** Call when a live region's box was created or destroyed. */
  region(box: ElementBox): void {
    this.moved.add(box);
  }

  note(entry: Entry, region: ElementBox, before: TreeNode | undefined): void {
    if (!this.notes.has(entry.id)) this.notes.set(entry.id, { before, region });
  }

  /** Queues text that is announced without a live region, as by `ariaNotify`. */
  notify(source: Node, text: string, urgent: boolean): void {
    this.notices.push({ source, text: collapseSpace(text), priority: urgent ? "assertive" : "polite" });
  }

  take(
    nodes: Nodes,
    boxOf: (node: Node) => Box | undefined,
    exposes: (box: Box) => boolean,
    silent: boolean,
  ): Announcement[] {
    if (!silent) this.collect(nodes);
    for (const box of this.moved) if (box.destroyed || box.hidden) this.known.delete(box.node);
    for (const box of this.moved) if (!box.destroyed && !box.hidden) this.known.set(box.node, box.role + box.live);
    this.moved.clear();
    this.notes.clear();

    const announcements: Announcement[] = [];
    const elementBox = boxOf as (element: Element) => ElementBox | undefined;
    for (const [element, speech] of this.waiting) {
      const region = elementBox(element);
      const live = region?.region === region ? region : undefined;
      const heard = live && exposes(live);
      if (live && (heard ? ariaTrue(live, "Busy") : live.role === "alert")) continue;
      this.waiting.delete(element);
      if (!heard) continue;
      const parts = speech.map((part) => {
        const box = typeof part === "string" ? undefined : elementBox(part);
        return box ? messageOf(box) : typeof part === "string" ? part : "";
      });
      const text = collapseSpace(parts.join(" "));
      if (text) announcements.push({ text, priority: live.live as Announcement["priority"], node: live.id });
    }
    for (const { source, text, priority } of this.notices.splice(0)) {
      const box = boxOf(source);
      const heard = source.nodeType === 9 || (box && isElementBox(box) && !box.hidden && exposes(box));
      if (text && heard) announcements.push({ text, priority, ...(box && isNode(box) && { node: box.id }) });
    }
    return announcements;
  }

  private isKnown(region: ElementBox): boolean {
    return this.known.get(region.node) === region.role + region.live;
  }

  /**
   * The live region that announces a change: the nearest one that existed before this flush, or an alert
   * that has just arrived.
   */
  private speaker(nearest: ElementBox): ElementBox | undefined {
    let alert: ElementBox | undefined;
    for (let region: ElementBox | undefined = nearest; region; region = outerRegion(region)) {
      if (this.isKnown(region)) return alert ?? region;
      if (region.live === "off") break;
      if (region.role === "alert") alert = region;
    }
    return alert;
  }

  private say(region: ElementBox, part: Element | string): void {
    const speech = this.waiting.get(region.node) ?? [];
    this.waiting.set(region.node, speech);
    if (typeof part === "string" || !speech.includes(part)) speech.push(part);
  }

  private collect({ entries, writer }: Nodes): void {
    for (const box of this.moved)
      if (!box.destroyed && !this.isKnown(box) && this.speaker(box) === box) this.say(box, box.node);
    // Text that was removed and added again in one flush is not announced, even if other nodes now hold it.
    const gone = new Map<Element, Map<string, number>>();
    const added: { box: Box; region: ElementBox; node: TreeNode; edited: boolean }[] = [];
    for (const [id, { before, region }] of this.notes) {
      const entry = entries.get(id);
      const node = writer.get(id);
      const box = entry && (isRun(entry) ? entry.anchor : entry);
      const nearest = entry && (isRun(entry) ? entry.container : entry).region;
      const now = nearest && this.speaker(nearest);
      if (before?.label === node?.label) continue;
      const was = before?.label && this.speaker(region);
      if (was) {
        const texts = gone.get(was.node) ?? new Map<string, number>();
        gone.set(was.node, texts.set(before.label, (texts.get(before.label) ?? 0) + 1));
      }
      const spoken = entry && (isRun(entry) || entry.textConsumed || (entry.absorbed && !entry.embedded));
      if (box && now && node?.label && spoken && this.isKnown(now))
        added.push({ box, region: now, node, edited: !!before });
    }
    added.sort((a, b) => a.box.serial - b.box.serial);
    const withWords = new Set(added.filter(({ node }) => !isButtonOrImage(node.role)).map(({ region }) => region));
    for (const { box, region, node, edited } of added) {
      const text = node.label ?? "";
      const texts = gone.get(region.node);
      const left = texts?.get(text) ?? 0;
      if (left > 0) texts?.set(text, left - 1);
      const relevant = ariaToken(region, "Relevant") ?? "all";
      const wanted = /all|text/.test(relevant) || (!edited && relevant.includes("additions")) || region.role === "log";
      if (left > 0 || !wanted || region.live === "off" || (isButtonOrImage(node.role) && withWords.has(region)))
        continue;
      const marked = closest(box, (each) => each === region || (isElementBox(each) && ariaToken(each, "Atomic")));
      const atomic = marked && (ariaToken(marked, "Atomic") ?? String(/^(alert|status)$/.test(marked.role))) === "true";
      this.say(region, atomic ? marked.node : text);
    }
    for (const [id, { before, region }] of this.notes) {
      const removals = region.live !== "off" && /all|removals/.test(ariaToken(region, "Relevant") ?? "");
      if (removals && before?.label && !entries.has(id) && gone.get(region.node)?.get(before.label))
        this.say(region, before.label);
    }
  }
}
