import type { NodeId, TreeNode } from "../../../src/protocol/node.ts";
import type { Announcement } from "../../../src/protocol/patch.ts";
import { ariaToken, ariaTrue } from "./aria.ts";
import { BLOCK, type Box, closest, type ElementBox, isElementBox, isNode, TEXT, tidy } from "./box.ts";
import type { Nodes } from "./nodes.ts";
import { type Entry, isRun } from "./order.ts";

/** A node in a live region as it was before this flush. */
interface Note {
  readonly before: TreeNode | undefined;
  readonly region: ElementBox;
}

/** What a region has yet to say: its atomic parts as elements, and the rest as text. */
type Speech = (Element | string)[];

/** A toast's close button and its icon are no part of its message. */
function isAside(role: string): boolean {
  return role === "button" || role === "image";
}

function messageOf(root: ElementBox): string {
  const read = (box: Box, asides: boolean): string => {
    if (box.kind === TEXT) return box.text;
    const { role, facts, mute } = box as ElementBox;
    if (box !== root && isNode(box) && isAside(role) && !asides) return " ";
    let text = (mute && isNode(box) && facts?.label) || "";
    if (!text) for (let child = box.first; child; child = child.next) text += read(child, asides);
    return box.kind >= BLOCK ? ` ${text} ` : text;
  };
  return tidy(read(root, false)) || tidy(read(root, true));
}

function outerRegion(region: ElementBox): ElementBox | undefined {
  return region.tag === "html" ? undefined : region.parent?.region;
}

/** Works out what a screen reader would be told, from the nodes that changed in live regions. */
export class Announcer {
  /** The live regions as of the last flush, with their politeness. */
  private readonly known = new Map<Element, string>();
  private readonly moved = new Set<ElementBox>();
  private readonly notes = new Map<NodeId, Note>();
  /** Held back while the region is busy, or while an alert is behind an overlay. */
  private readonly waiting = new Map<Element, Speech>();
  private readonly notices: { source: Node; text: string; priority: Announcement["priority"] }[] = [];

  /** A live region's box was built or killed. */
  region(box: ElementBox): void {
    this.moved.add(box);
  }

  note(entry: Entry, region: ElementBox, before: TreeNode | undefined): void {
    if (!this.notes.has(entry.id)) this.notes.set(entry.id, { before, region });
  }

  /** `ariaNotify`. */
  notify(source: Node, text: string, urgent: boolean): void {
    this.notices.push({ source, text: tidy(text), priority: urgent ? "assertive" : "polite" });
  }

  take(
    nodes: Nodes,
    boxOf: (node: Node) => Box | undefined,
    exposes: (box: Box) => boolean,
    silent: boolean,
  ): Announcement[] {
    if (!silent) this.collect(nodes);
    for (const box of this.moved) if (box.died || box.hidden) this.known.delete(box.node);
    for (const box of this.moved) if (!box.died && !box.hidden) this.known.set(box.node, box.role + box.live);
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
      const text = tidy(parts.join(" "));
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

  /** The region that speaks for a change: the nearest that was there before, or an alert that has just arrived. */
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
      if (!box.died && !this.isKnown(box) && this.speaker(box) === box) this.say(box, box.node);
    // Text that went and came again in one flush has not changed, whichever nodes hold it.
    const gone = new Map<Element, Map<string, number>>();
    const added: { box: Box; region: ElementBox; node: TreeNode; edited: boolean }[] = [];
    for (const [id, { before, region }] of this.notes) {
      const entry = entries.get(id);
      const node = writer.get(id);
      const box = entry && (isRun(entry) ? entry.anchor : entry);
      const nearest = entry && (isRun(entry) ? entry.home : entry).region;
      const now = nearest && this.speaker(nearest);
      if (before?.label === node?.label) continue;
      const was = before?.label && this.speaker(region);
      if (was) {
        const texts = gone.get(was.node) ?? new Map<string, number>();
        gone.set(was.node, texts.set(before.label, (texts.get(before.label) ?? 0) + 1));
      }
      const spoken = entry && (isRun(entry) || entry.mute || (entry.absorbed && !entry.embedded));
      if (box && now && node?.label && spoken && this.isKnown(now))
        added.push({ box, region: now, node, edited: !!before });
    }
    added.sort((a, b) => a.box.serial - b.box.serial);
    const worded = new Set(added.filter(({ node }) => !isAside(node.role)).map(({ region }) => region));
    for (const { box, region, node, edited } of added) {
      const text = node.label ?? "";
      const texts = gone.get(region.node);
      const left = texts?.get(text) ?? 0;
      if (left > 0) texts?.set(text, left - 1);
      const relevant = ariaToken(region, "Relevant") ?? "all";
      const wanted = /all|text/.test(relevant) || (!edited && relevant.includes("additions")) || region.role === "log";
      if (left > 0 || !wanted || region.live === "off" || (isAside(node.role) && worded.has(region))) continue;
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
