import { SECRET_MASK } from "../../plan/print.ts";
import type { NodeId, Semantics, TreeNode } from "../../protocol/node.ts";
import type { Place } from "../../protocol/patch.ts";
import type { Delta, Mirror } from "../mirror.ts";
import { maskEchoes, PartialEchoes, sharingAnEcho, SHORTEST_SECRET, WholeEchoes } from "./echoes.ts";
import { keepIfDistinctive, lastingSecrets } from "./lasting.ts";
import { TypingInProgress } from "./typing.ts";
import { secretsInUrl } from "./urls.ts";

/** A set of secrets, with what it takes to find their echoes. */
class SecretSet {
  readonly texts = new Set<string>();
  readonly finders = [new WholeEchoes(), new PartialEchoes()] as const;

  add(text: string): void {
    this.texts.add(text);
    for (const finder of this.finders) finder.add(text);
  }
}

const withoutGrouping = (text: string): string => text.replace(/[\s-]/g, "");

/** What a device has seen that must reach no output. It lasts across the runs of a test, as echoes do. */
export class Secrets {
  /** The masked copies of nodes, which stay right until the secrets change. */
  private copies = new WeakMap<object, unknown>();
  private current = new SecretSet();
  /** The secrets of earlier tests, until the page has shown whether it still holds any. */
  private earlier: { readonly set: SecretSet; readonly echoes: readonly TreeNode[]; readonly place: Place } | undefined;
  /** The size of `lastingSecrets` when the copies were made. Another device may add to them. */
  private lastingSize = 0;
  /** The nodes that came or changed while there was a secret to echo. */
  private readonly arrivals = new WeakSet<TreeNode>();
  /** The fields that are secret by their kind or by what was typed in them, each with its latest full value. */
  private readonly fields = new Map<NodeId, string>();
  /** Values that fields hold now. They may be half typed, so they become secrets only when something is masked. */
  private readonly unread = new Set<NodeId>();
  /** Nodes and announcements that may hold a secret that is no longer, or not yet, looked for everywhere. */
  private readonly ownMasks = new WeakMap<object, (text: string) => string>();
  /** Those of them that are in the interface now. */
  private readonly withOwnMask = new Map<NodeId, TreeNode>();
  private typing: TypingInProgress | undefined;
  private lastTyping: TypingInProgress | undefined;
  private hasAny = false;
  private tests = { begun: 0, open: 0 };
  private readonly mirror: Mirror;

  /** Texts too short to look for, or that never reached a field. They are masked only where they stand in quotes. */
  readonly quotedOnly = new Set<string>();

  constructor(mirror: Mirror) {
    this.mirror = mirror;
  }

  get isEmpty(): boolean {
    return !this.hasAny && lastingSecrets.size === 0;
  }

  add(text: string): void {
    keepIfDistinctive(text);
    this.addForThisTest(text);
  }

  private addForThisTest(text: string): void {
    this.hasAny = true;
    const isShort = text.trim().length < SHORTEST_SECRET;
    if (isShort && text) this.quotedOnly.add(text);
    if (isShort || this.current.texts.has(text)) return;
    this.current.add(text);
    this.copies = new WeakMap();
  }

  /** Every secret that is long enough to look for. */
  all(): string[] {
    this.readFields();
    return [...this.current.texts];
  }

  isField(node: Semantics & { readonly id?: NodeId }): boolean {
    return node.secret === true || (node.id !== undefined && this.fields.has(node.id));
  }

  /** A secret is about to be typed. Until `stopTyping`, any field that takes part of it is secret too. */
  startTyping(text: string, field: NodeId): void {
    this.add(text);
    this.setField(field, this.fields.get(field) ?? "");
    this.typing = this.lastTyping = this.typingOf(text, field);
  }

  /** A single key is about to edit a secret field. It goes on from what earlier keys have shown of the page's echoes. */
  resumeTyping(field: NodeId): void {
    if (this.lastTyping?.field !== field) this.lastTyping = this.typingOf("", field);
    this.typing = this.lastTyping;
  }

  stopTyping(): void {
    this.typing = undefined;
  }

  observe(delta: Delta): void {
    // What looks like a token in a route is often a record's id, which a later test may see in a list.
    if (delta.navigated) for (const text of secretsInUrl(this.mirror.place.route)) this.addForThisTest(text);
    for (const { id, before, after } of delta.changes) {
      // "Show password" may swap the field for an ordinary one, and a code may spread over several boxes.
      const takesSecret = before
        ? this.typing && before.value !== after?.value
        : this.current.texts.has(after?.value ?? "");
      if (after?.secret || this.fields.has(id) || (takesSecret && after?.traits?.includes("textEntry")))
        this.setField(id, after?.value ?? "");
      if (after && this.hasAny) this.arrivals.add(after);
    }
    // A node that moves or changes its state is a new object, which holds the same text as the old one.
    const rewritten = [...delta.changes, ...delta.shifts];
    for (const { before, after } of rewritten) {
      const mask = before && this.ownMasks.get(before);
      if (mask && after && after.label === before.label && after.value === before.value) this.ownMasks.set(after, mask);
    }
    this.typing?.observe(delta);
    if (this.current.texts.size > 0) {
      const arrived = delta.changes.flatMap(({ after }) => after ?? []);
      for (const node of sharingAnEcho(arrived, this.current.finders)) this.ownMasks.set(node, () => SECRET_MASK);
    }
    for (const { id, after } of rewritten) {
      if (after && this.ownMasks.has(after)) this.withOwnMask.set(id, after);
      else this.withOwnMask.delete(id);
    }
  }

  /** A function that masks the echoes in a text, and the copies of nodes that it has already given. */
  masker(): { readonly mask: (text: string) => string; readonly copies: WeakMap<object, unknown> } {
    this.readFields();
    if (this.lastingSize !== lastingSecrets.size) this.copies = new WeakMap();
    this.lastingSize = lastingSecrets.size;
    const finders = [lastingSecrets, ...this.current.finders, ...(this.earlier?.set.finders ?? [])];
    return { mask: (text) => (this.isEmpty ? text : maskEchoes(text, finders)), copies: this.copies };
  }

  /** The further masking that one node or announcement needs. */
  ownMaskOf(item: object): ((text: string) => string) | undefined {
    return this.ownMasks.get(item);
  }

  /** The labels that need such masking, each with its masked form. A failure's message may quote them. */
  maskedLabels(): [label: string, masked: string][] {
    return [...this.withOwnMask.values()].flatMap((node): [string, string][] => {
      const { label = "" } = node;
      const masked = this.ownMasks.get(node)?.(label) ?? label;
      return masked === label ? [] : [[label, masked]];
    });
  }

  /** Whether a person who sees the node sees a secret. */
  isShownBy(node: TreeNode): boolean {
    const { mask } = this.masker();
    const own = this.ownMasks.get(node) ?? String;
    const texts = [node.label, node.value, node.hint, ...(node.customContent ?? []).map(({ value }) => value)];
    return this.isField(node) || texts.some((text) => text && own(mask(text)) !== text);
  }

  /**
   * A test begins to use the device, and calls the function that this gives when it ends. The password
   * "password" of one test must not mask that word in the next, so earlier secrets are set aside.
   */
  beginTest(): () => void {
    if (this.tests.begun++ > 0 && this.tests.open === 0 && this.hasAny && !this.earlier) {
      const echoes = [...this.mirror.all()].filter(
        (node) => this.arrivals.has(node) && this.isShownBy(node) && (node.value || !this.isField(node)),
      );
      this.readFields();
      this.earlier = { set: this.current, echoes, place: this.mirror.place };
      this.current = new SecretSet();
      this.quotedOnly.clear();
    }
    this.tests.open++;
    return () => {
      this.tests.open--;
    };
  }

  /** Call whenever a run has brought the mirror up to date. Earlier tests' secrets stay if the page still shows one. */
  mirrorIsCurrent(): void {
    if (!this.earlier) return;
    const { set, echoes, place } = this.earlier;
    const mask = (text: string): string => maskEchoes(text, set.finders);
    const isLeft = (echo: TreeNode): boolean => {
      const node = this.mirror.get(echo.id);
      return node !== undefined && node.label === echo.label && node.value === echo.value;
    };
    if (echoes.some(isLeft)) {
      for (const text of this.current.texts) set.add(text);
      this.current = set;
    }
    // A run's history starts from the mirror as the last test left it.
    for (const item of [...echoes, place, this.mirror.place]) this.ownMasks.set(item, mask);
    this.earlier = undefined;
    this.copies = new WeakMap();
  }

  private typingOf(text: string, field: NodeId): TypingInProgress {
    return new TypingInProgress(text, field, this.mirror, (item, mask) => this.ownMasks.set(item, mask));
  }

  private readFields(): void {
    for (const id of this.unread) this.add(this.fields.get(id) ?? "");
    this.unread.clear();
  }

  private setField(id: NodeId, value: string): void {
    const old = this.fields.get(id);
    if (old === undefined) this.copies = new WeakMap();
    this.hasAny = true;
    const [was, now] = [withoutGrouping(old ?? ""), withoutGrouping(value)];
    // A value that is cleared or replaced may still be echoed. One that grows or shrinks is the same secret.
    if (now === "" || !(was.startsWith(now) || now.startsWith(was))) {
      if (old && this.unread.has(id)) this.add(old);
    } else if (now.length < was.length) return;
    this.fields.set(id, value);
    if (now === "" || this.typing?.startsWith(value)) this.unread.delete(id);
    else this.unread.add(id);
  }
}
