// The expectations that an outcome suggests, each with how much it would prove.
import { isRef } from "../plan/bind.ts";
import { toUpdate } from "../plan/vocabulary/updates.ts";
import type { Assertion, Check, Predicate, Target } from "../plan/model.ts";
import type { Mirror } from "../runtime/mirror.ts";
import type { Change } from "../runtime/receipt.ts";
import { shapeOf } from "../runtime/resolve.ts";
import { targetFinder } from "../runtime/suggest.ts";
import { fold } from "../runtime/text.ts";
import type { NodeId, TreeNode } from "../protocol/node.ts";
import type { Trait } from "../protocol/traits.ts";
import { textsIn } from "../plan/rewrite.ts";
import type { Stabiliser } from "./stable.ts";
import type { Outcome, HistorySlice } from "./outcome.ts";

const WORTH = {
  screen: 100,
  downloaded: 95,
  opened: 90,
  subject: 85,
  spoken: 80,
  closed: 75,
  added: 70,
  updated: 60,
  removed: 50,
  passing: 10,
  focus: 5,
};
/**
 * Added to the worth of an outcome that came late. A step must wait for that, or the next step would start too
 * early.
 */
const LATE_BONUS = 30;
/** How many elements of one kind are considered, so that a long list costs little. */
const MAX_TRIED = 6;

export interface Proposal {
  readonly kind: keyof typeof WORTH;
  readonly predicate: Predicate;
  readonly worth: number;
}

/** What is known of the heist's whole run, and not just of one step. */
export interface RunFacts {
  readonly stable: Stabiliser;
  readonly backgroundNodes: ReadonlySet<NodeId>;
  /** The heist's own texts, folded. */
  readonly given: readonly string[];
  /** Elements with these roles, and all inside them, are never proposed. */
  readonly ignored?: ReadonlySet<string>;
}

const POPUPS = new Set(["dialog", "alertdialog", "menu", "listbox", "tooltip"]);
const STATES: readonly Trait[] = [
  "checked",
  "mixed",
  "pressed",
  "selected",
  "current",
  "invalid",
  "expanded",
  "notEnabled",
];
const WAITING = /^(loading|please wait)\b|^\p{L}+ing\b.{0,30}(…|\.\.\.)$/iu;

/** Whether the node is a sign of loading. How long one shows depends on the machine, so no step may expect it. */
export function isBusy({ role, traits, label = "", value = "" }: TreeNode): boolean {
  return (role === "progressbar" && !value) || !!traits?.includes("busy") || WAITING.test(label) || WAITING.test(value);
}

const isText = ({ role }: TreeNode): boolean => role === "text" || role === "paragraph" || role === "heading";
const changed = (assertion: Assertion): Predicate => ({ type: "changed", scope: "elements", assertions: [assertion] });

class Proposer {
  readonly proposals: Proposal[] = [];
  private readonly find: (node: TreeNode) => Target;
  private readonly changes: readonly Change[];
  private readonly announced: readonly string[];

  constructor(
    private readonly slice: HistorySlice,
    private readonly outcome: Outcome,
    private readonly mirror: Mirror,
    private readonly facts: RunFacts,
  ) {
    this.find = targetFinder(mirror);
    this.changes = (outcome.changes ?? []).filter(
      ({ element }) => !facts.backgroundNodes.has(element.id) && !isBusy(element) && !this.isIgnored(element),
    );
    this.announced = [outcome.title ?? "", ...(outcome.announcements ?? []).map(({ text }) => text)].map(fold);
  }

  screen(): void {
    const { title, announcements = [] } = this.outcome;
    const { stable, backgroundNodes } = this.facts;
    const match = title ? stable(title) : undefined;
    if (title !== undefined) this.add("screen", { type: "changed", scope: "screen", ...(match && { match }) }, title);
    // When one live region made several announcements, only its last is proposed.
    for (const { text, node } of new Map(announcements.map((each) => [each.node, each])).values()) {
      const words = WAITING.test(text) || (node && backgroundNodes.has(node)) ? undefined : stable(text);
      if (words) this.add("spoken", { type: "notification", text: words }, text);
    }
  }

  downloads(): void {
    for (const file of this.outcome.downloads) {
      const name = this.facts.stable(file);
      this.add("downloaded", { type: "downloaded", ...(name && { name }) }, file);
    }
  }

  popups(): void {
    for (const { kind, element } of this.changes) {
      if (kind === "updated" || !POPUPS.has(element.role)) continue;
      const target = { checks: [{ kind: "role", value: element.role } as const, ...this.naming(element)] };
      const type = kind === "added" ? "appeared" : "disappeared";
      this.add(kind === "added" ? "opened" : "closed", changed({ type, target }), element.id);
    }
  }

  updates(): void {
    const { subject, command } = this.slice;
    const updates = this.changes
      .filter((change) => change.kind === "updated")
      .filter(({ element, before }) => this.outcome.title === undefined || element.id === before.id);
    const own = updates.filter(({ element }) => element.id === subject);
    for (const { element, before } of [
      ...own,
      ...updates.filter((each) => !own.includes(each)).slice(0, 3 * MAX_TRIED),
    ]) {
      const check = this.difference(before, element);
      const written = element.id === subject && command && "payload" in command && "target" in command.payload;
      const ref = written && isRef(command.payload.target) ? command.payload.target : undefined;
      const target = check && (ref ?? this.unique(element));
      const property = check?.kind === "value" || check?.kind === "hint" ? check.kind : "traits";
      const update = target && toUpdate(target, { after: [check] }, property);
      if (update) this.add(element.id === subject ? "subject" : "updated", changed(update), element.id);
    }
  }

  /** Proposes one element from each subtree that was added. */
  additions(): void {
    const added = new Map(
      this.changes.flatMap(({ kind, element }) => (kind === "added" ? [[element.id, element]] : [])),
    );
    const pieces = new Map<NodeId, TreeNode[]>();
    for (const node of added.values()) {
      const around = [node, ...this.mirror.ancestorsOf(node)].filter(({ id }) => added.has(id));
      if (!node.label || POPUPS.has(node.role) || around.some(({ role }) => /dialog|tooltip/.test(role))) continue;
      const root = around.at(-1)?.id ?? node.id;
      if (!pieces.get(root)?.push(node)) pieces.set(root, [node]);
    }
    for (const piece of [...pieces.values()].slice(0, MAX_TRIED)) {
      const fresh = piece.slice(0, 10 * MAX_TRIED).filter(({ label = "" }) => !this.isAnnounced(label));
      // If the new content was announced, as a toast is, then expecting its buttons as well would prove nothing more.
      const telling = piece.some(({ label = "" }) => this.isAnnounced(label)) ? fresh.filter(isText) : fresh;
      const rank = (node: TreeNode): number => 4 * +this.isGiven(node) + 2 * +isText(node) + +!!node.actions;
      for (const node of telling.sort((one, other) => rank(other) - rank(one)).slice(0, MAX_TRIED)) {
        const target = this.unique(node) ?? this.named(node);
        if (!target) continue;
        // A row of a scrolling list is worth less, since the window's size decides which rows are rendered.
        const scrolls = this.mirror.ancestorsOf(node).some(({ scrollable }) => scrollable);
        const cost =
          (scrolls && pieces.size > 1 ? 15 : 0) +
          ("checks" in target ? 0 : 10) +
          (/\p{L}/u.test(node.label ?? "") ? 0 : 15);
        // On a new screen `exists` is safer than `appeared`, which fails if the previous screen had the same element.
        const isNew = this.outcome.title !== undefined;
        const predicate = isNew ? ({ type: "exists", target } as const) : changed({ type: "appeared", target });
        this.add("added", predicate, node.id, 10 * +this.isGiven(node) - cost);
        break;
      }
    }
  }

  removals(): void {
    const gone = new Map(
      this.changes.flatMap(({ kind, element }) => (kind === "removed" ? [[element.id, element]] : [])),
    );
    const inPopup = (node: TreeNode | undefined, depth = 0): boolean =>
      !!node && depth < gone.size && (POPUPS.has(node.role) || inPopup(gone.get(node.parent), depth + 1));
    const rewritten = new Set(this.changes.flatMap(({ kind, element }) => (kind === "added" ? [element.parent] : [])));
    const isNamed = ({ label = "" }: TreeNode): boolean => this.facts.given.includes(fold(label));
    const nodes = [...gone.values()].filter(
      (node) => (isText(node) || node.actions) && !inPopup(node) && (isNamed(node) || !rewritten.has(node.parent)),
    );
    const ranked = nodes.map((node) => ({ node, rank: 2 * +isNamed(node) + +isText(node) }));
    for (const { node } of ranked.sort((one, other) => other.rank - one.rank).slice(0, MAX_TRIED)) {
      const target = this.named(node);
      if (target) this.add("removed", changed({ type: "disappeared", target }), node.id, 22 * +isNamed(node));
    }
  }

  /** Proposes passing content and the focus, which are worth little and serve a step that changed nothing else. */
  transients(): void {
    const { passing, focus } = this.outcome;
    const notes = passing.filter(
      (node) => !isBusy(node) && !this.facts.backgroundNodes.has(node.id) && !this.isIgnored(node),
    );
    for (const node of notes.slice(-1)) {
      const target = this.named(node);
      if (target) this.add("passing", changed({ type: "appeared", target }), node.id);
    }
    const { subject, hasStrayInput } = this.slice;
    const target = focus?.to && focus.to.id !== subject && !hasStrayInput ? this.unique(focus.to) : undefined;
    if (target) this.add("focus", { type: "focused", target }, "");
  }

  private add(kind: Proposal["kind"], predicate: Predicate, about: NodeId | string, extra = 0): void {
    const late = this.outcome.late.has(about) && WORTH[kind] > WORTH.removed ? LATE_BONUS : 0;
    this.proposals.push({ kind, predicate, worth: WORTH[kind] + late + extra });
  }

  private difference(before: TreeNode, after: TreeNode): Check | undefined {
    const { stable, ignored } = this.facts;
    const isSubject = after.id === this.slice.subject;
    if (after.value !== before.value && !after.secret && !(this.isAnnounced(after.value ?? "") && !after.actions)) {
      const match = after.value ? stable(after.value) : ({ mode: "isEmpty" } as const);
      if (match) return { kind: "value", match };
    }
    const has = (node: TreeNode, trait: Trait): boolean => node.traits?.includes(trait) ?? false;
    const popup = this.proposals.some(({ kind }) => kind === "opened" || kind === "closed");
    const states = STATES.filter(
      (trait) => has(before, trait) !== has(after, trait) && !(trait === "expanded" && popup),
    );
    // A button that disables itself is usually just waiting for a request, so that state is not proposed.
    const gained = states.find((trait) => has(after, trait) && !(trait === "notEnabled" && isSubject));
    if (gained) return { kind: "traits", values: [gained] };
    // That one tab or radio button lost the selection adds nothing to the fact that another gained it.
    const gaveWay = (trait: Trait): boolean => !isSubject && (/selected|current/.test(trait) || after.role === "radio");
    const lost = states.find((trait) => has(before, trait) && !gaveWay(trait));
    if (lost) return { kind: "exclude", check: { kind: "traits", values: [lost] } };
    const hint = after.hint && after.hint !== before.hint && !ignored?.has("tooltip") ? stable(after.hint) : undefined;
    return hint && { kind: "hint", match: hint };
  }

  private naming({ label }: TreeNode): Check[] {
    const match = label ? this.facts.stable(label) : undefined;
    return match ? [{ kind: "label", match }] : [];
  }

  private named(node: TreeNode): Target | undefined {
    const checks = this.naming(node);
    return checks.length > 0 ? { checks } : undefined;
  }

  /** A target for this node alone, unless that takes a position or a text that may change. */
  private unique(node: TreeNode): Target | undefined {
    const target = this.find(node);
    const isStable = textsIn(target).every((text) => this.facts.stable(text)?.mode === "exact");
    return isStable && shapeOf(target).ordinal === undefined ? target : undefined;
  }

  private isAnnounced(text: string): boolean {
    return text !== "" && this.announced.some((announced) => announced.includes(fold(text)));
  }

  private isGiven({ label = "" }: TreeNode): boolean {
    const words = ` ${fold(label)} `;
    return this.facts.given.some((text) => words.includes(` ${text} `));
  }

  private isIgnored(node: TreeNode): boolean {
    const { ignored } = this.facts;
    return !!ignored && [node, ...this.mirror.ancestorsOf(node)].some(({ role }) => ignored.has(role));
  }
}

/** `mirror` is at the end of the slice. */
export function proposalsFor(slice: HistorySlice, outcome: Outcome, mirror: Mirror, facts: RunFacts): Proposal[] {
  const proposer = new Proposer(slice, outcome, mirror, facts);
  proposer.screen();
  proposer.downloads();
  proposer.popups();
  proposer.updates();
  proposer.additions();
  proposer.removals();
  proposer.transients();
  return proposer.proposals;
}
