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
import type { Outcome, Stretch } from "./stretch.ts";

const WORTH = {
  screen: 100,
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
/** A step that doesn't wait for its late outcome lets the next one run into it. */
const LATE = 30;
/** The most of one kind that are tried, so that a long list costs little. */
const TRIED = 6;

export interface Proposal {
  readonly kind: keyof typeof WORTH;
  readonly predicate: Predicate;
  readonly worth: number;
}

/** What holds for a whole run. */
export interface Setting {
  readonly stable: Stabiliser;
  readonly restless: ReadonlySet<NodeId>;
  /** The heist's own texts, folded. */
  readonly given: readonly string[];
  /** Roles that say nothing of a step in this run. */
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

/** Whether the node says that work is under way. How long that shows depends on the machine. */
export function isBusy({ role, traits, label = "", value = "" }: TreeNode): boolean {
  return (role === "progressbar" && !value) || !!traits?.includes("busy") || WAITING.test(label) || WAITING.test(value);
}

const isText = ({ role }: TreeNode): boolean => role === "text" || role === "paragraph" || role === "heading";
const changed = (assertion: Assertion): Predicate => ({ type: "changed", scope: "elements", assertions: [assertion] });

class Proposer {
  readonly proposals: Proposal[] = [];
  private readonly find: (node: TreeNode) => Target;
  private readonly changes: readonly Change[];
  private readonly told: readonly string[];

  constructor(
    private readonly stretch: Stretch,
    private readonly outcome: Outcome,
    private readonly mirror: Mirror,
    private readonly setting: Setting,
  ) {
    this.find = targetFinder(mirror);
    this.changes = (outcome.changes ?? []).filter(
      ({ element }) => !setting.restless.has(element.id) && !isBusy(element) && !this.isIgnored(element),
    );
    this.told = [outcome.title ?? "", ...(outcome.announcements ?? []).map(({ text }) => text)].map(fold);
  }

  screen(): void {
    const { title, announcements = [] } = this.outcome;
    const { stable, restless } = this.setting;
    const match = title ? stable(title) : undefined;
    if (title !== undefined) this.add("screen", { type: "changed", scope: "screen", ...(match && { match }) }, title);
    // Of all that one region said, only the last is an outcome.
    for (const { text, node } of new Map(announcements.map((each) => [each.node, each])).values()) {
      const words = WAITING.test(text) || (node && restless.has(node)) ? undefined : stable(text);
      if (words) this.add("spoken", { type: "notification", text: words }, text);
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
    const { subject, command } = this.stretch;
    const updates = this.changes
      .filter((change) => change.kind === "updated")
      .filter(({ element, before }) => this.outcome.title === undefined || element.id === before.id);
    const own = updates.filter(({ element }) => element.id === subject);
    for (const { element, before } of [...own, ...updates.filter((each) => !own.includes(each)).slice(0, 3 * TRIED)]) {
      const check = this.difference(before, element);
      const written = element.id === subject && command && "payload" in command && "target" in command.payload;
      const ref = written && isRef(command.payload.target) ? command.payload.target : undefined;
      const target = check && (ref ?? this.unique(element));
      const property = check?.kind === "value" || check?.kind === "hint" ? check.kind : "traits";
      const update = target && toUpdate(target, { after: [check] }, property);
      if (update) this.add(element.id === subject ? "subject" : "updated", changed(update), element.id);
    }
  }

  /** One element speaks for each piece of new content. */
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
    for (const piece of [...pieces.values()].slice(0, TRIED)) {
      const fresh = piece.slice(0, 10 * TRIED).filter(({ label = "" }) => !this.isTold(label));
      // The buttons of a toast add nothing to its announcement.
      const telling = piece.some(({ label = "" }) => this.isTold(label)) ? fresh.filter(isText) : fresh;
      const rank = (node: TreeNode): number => 4 * +this.isGiven(node) + 2 * +isText(node) + +!!node.actions;
      for (const node of telling.sort((one, other) => rank(other) - rank(one)).slice(0, TRIED)) {
        const target = this.unique(node) ?? this.named(node);
        if (!target) continue;
        // Which rows of a long list are rendered depends on the window.
        const scrolls = this.mirror.ancestorsOf(node).some(({ scrollable }) => scrollable);
        const cost =
          (scrolls && pieces.size > 1 ? 15 : 0) +
          ("checks" in target ? 0 : 10) +
          (/\p{L}/u.test(node.label ?? "") ? 0 : 15);
        // What two screens share doesn't appear, and which screen came before may vary.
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
    const isNamed = ({ label = "" }: TreeNode): boolean => this.setting.given.includes(fold(label));
    const nodes = [...gone.values()].filter(
      (node) => (isText(node) || node.actions) && !inPopup(node) && (isNamed(node) || !rewritten.has(node.parent)),
    );
    const ranked = nodes.map((node) => ({ node, rank: 2 * +isNamed(node) + +isText(node) }));
    for (const { node } of ranked.sort((one, other) => other.rank - one.rank).slice(0, TRIED)) {
      const target = this.named(node);
      if (target) this.add("removed", changed({ type: "disappeared", target }), node.id, 22 * +isNamed(node));
    }
  }

  /** For a step that left nothing else behind. */
  traces(): void {
    const { passing, focus } = this.outcome;
    const notes = passing.filter(
      (node) => !isBusy(node) && !this.setting.restless.has(node.id) && !this.isIgnored(node),
    );
    for (const node of notes.slice(-1)) {
      const target = this.named(node);
      if (target) this.add("passing", changed({ type: "appeared", target }), node.id);
    }
    const target = focus?.to && focus.to.id !== this.stretch.subject ? this.unique(focus.to) : undefined;
    if (target) this.add("focus", { type: "focused", target }, "");
  }

  private add(kind: Proposal["kind"], predicate: Predicate, about: NodeId | string, extra = 0): void {
    const late = this.outcome.late.has(about) && WORTH[kind] > WORTH.removed ? LATE : 0;
    this.proposals.push({ kind, predicate, worth: WORTH[kind] + late + extra });
  }

  private difference(before: TreeNode, after: TreeNode): Check | undefined {
    const { stable, ignored } = this.setting;
    const isSubject = after.id === this.stretch.subject;
    if (after.value !== before.value && !after.secret && !(this.isTold(after.value ?? "") && !after.actions)) {
      const match = after.value ? stable(after.value) : ({ mode: "isEmpty" } as const);
      if (match) return { kind: "value", match };
    }
    const has = (node: TreeNode, trait: Trait): boolean => node.traits?.includes(trait) ?? false;
    const popup = this.proposals.some(({ kind }) => kind === "opened" || kind === "closed");
    const states = STATES.filter(
      (trait) => has(before, trait) !== has(after, trait) && !(trait === "expanded" && popup),
    );
    // A button that disables itself is usually only waiting.
    const gained = states.find((trait) => has(after, trait) && !(trait === "notEnabled" && isSubject));
    if (gained) return { kind: "traits", values: [gained] };
    // The tab or radio button that gave way says no more than the one that was picked.
    const gaveWay = (trait: Trait): boolean => !isSubject && (/selected|current/.test(trait) || after.role === "radio");
    const lost = states.find((trait) => has(before, trait) && !gaveWay(trait));
    if (lost) return { kind: "exclude", check: { kind: "traits", values: [lost] } };
    const hint = after.hint && after.hint !== before.hint && !ignored?.has("tooltip") ? stable(after.hint) : undefined;
    return hint && { kind: "hint", match: hint };
  }

  private naming({ label }: TreeNode): Check[] {
    const match = label ? this.setting.stable(label) : undefined;
    return match ? [{ kind: "label", match }] : [];
  }

  private named(node: TreeNode): Target | undefined {
    const checks = this.naming(node);
    return checks.length > 0 ? { checks } : undefined;
  }

  /** A target for this node alone, unless that takes a position or a text that may change. */
  private unique(node: TreeNode): Target | undefined {
    const target = this.find(node);
    const isStable = textsIn(target).every((text) => this.setting.stable(text)?.mode === "exact");
    return isStable && shapeOf(target).ordinal === undefined ? target : undefined;
  }

  private isTold(text: string): boolean {
    return text !== "" && this.told.some((told) => told.includes(fold(text)));
  }

  private isGiven({ label = "" }: TreeNode): boolean {
    const words = ` ${fold(label)} `;
    return this.setting.given.some((text) => words.includes(` ${text} `));
  }

  private isIgnored(node: TreeNode): boolean {
    const { ignored } = this.setting;
    return !!ignored && [node, ...this.mirror.ancestorsOf(node)].some(({ role }) => ignored.has(role));
  }
}

/** `mirror` is at the end of the stretch. */
export function proposalsFor(stretch: Stretch, outcome: Outcome, mirror: Mirror, setting: Setting): Proposal[] {
  const proposer = new Proposer(stretch, outcome, mirror, setting);
  proposer.screen();
  proposer.popups();
  proposer.updates();
  proposer.additions();
  proposer.removals();
  proposer.traces();
  return proposer.proposals;
}
