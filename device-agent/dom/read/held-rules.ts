// A script that holds a rule's `style` or `styleMap` can change the rule at any time. Browsers give no setter to hook
// for `style.display = "none"`, so such rules are compared with their last text.
import { clock } from "../../../src/clock/real.ts";
import { type Hooks, unhooked } from "../../core/hooks.ts";
import type { Realm } from "./aria.ts";

/** This many rules are compared at every flush. Any more, as when a script has looked through a whole sheet, only before a verdict. */
const COMPARED_ALWAYS = 100;

/**
 * A rule with a longer text, such as a theme's list of custom properties, is slow to turn into text. It is compared
 * only before a verdict, and when a hook has seen a script use it.
 */
const LONG_TEXT = 2000;

/** The flag lives on the clock because all agents in a page share that object, and one agent's reads must not set off another's hooks. */
const shared = clock as { reading?: boolean };

/** Runs our own reads of the CSSOM, which the hooks must not take for the app's. */
export function withoutStyleHooks<Result>(read: () => Result): Result {
  const before = shared.reading;
  shared.reading = true;
  try {
    return read();
  } finally {
    shared.reading = before;
  }
}

export function isOurRead(): boolean {
  return shared.reading === true;
}

/** The browser's own getter of `style`, by the prototype of a rule. Going through our hook would slow the reading of a whole sheet. */
const styleGetters = new WeakMap<object, ((this: object) => CSSStyleDeclaration) | undefined>();

/** A rule's declarations as text, read without holding the rule. */
export function declarationsOf(rule: CSSStyleRule): string {
  const prototype = Object.getPrototypeOf(rule) as object;
  if (!styleGetters.has(prototype)) {
    // oxlint-disable-next-line typescript/unbound-method -- It is called with a rule as `this`.
    const getter = Object.getOwnPropertyDescriptor(prototype, "style")?.get;
    styleGetters.set(prototype, getter && unhooked(getter));
  }
  return (styleGetters.get(prototype)?.call(rule) ?? (rule.style as CSSStyleDeclaration | undefined))?.cssText ?? "";
}

/** The rules of one document that a script may be holding. */
export class HeldRules {
  /** Each rule's declarations as last seen. The rule that was asked for most recently is last. */
  private readonly texts = new Map<CSSStyleRule, string>();
  /** The rules that a script has used since they were last compared. */
  private readonly used = new Set<CSSStyleRule>();
  /** The sheets that were there before our hooks, any of whose rules a script may hold. */
  private readonly earlier = new WeakSet<CSSStyleSheet>();
  /** The roots whose `adoptedStyleSheets` a script has asked for, and so can change in place. */
  readonly roots: Set<Document | ShadowRoot>;
  private arrived = false;

  constructor(private readonly document: Document) {
    this.roots = new Set([document]);
  }

  get any(): boolean {
    return this.texts.size > 0;
  }

  /** Call when the hooks go in. */
  arrive(): void {
    const { document } = this;
    if (!this.arrived && document.scripts.length > 0)
      for (const sheet of Array.from(document.styleSheets)) this.earlier.add(sheet);
    this.arrived = true;
  }

  hold(rule: CSSStyleRule): void {
    const text = this.texts.get(rule) ?? withoutStyleHooks(() => declarationsOf(rule));
    this.texts.delete(rule);
    this.texts.set(rule, text);
    this.used.add(rule);
  }

  /** Call when a script has changed one of the rule's declarations. */
  edited(rule: CSSStyleRule): void {
    if (this.texts.has(rule)) this.hold(rule);
  }

  /** Call for each rule that can change what we read. */
  holdIfEarlier(rule: CSSStyleRule): void {
    if (rule.parentStyleSheet && this.earlier.has(rule.parentStyleSheet) && !this.texts.has(rule)) this.hold(rule);
  }

  /** The rules that changed since the last call, each with its text before. */
  changes(all: boolean): [CSSStyleRule, string][] {
    const changed: [CSSStyleRule, string][] = [];
    let skipped = all ? 0 : this.texts.size - COMPARED_ALWAYS;
    for (const [rule, before] of this.texts) {
      if (skipped-- > 0 || (!all && before.length > LONG_TEXT && !this.used.has(rule))) continue;
      const text = declarationsOf(rule);
      if (!rule.parentStyleSheet) this.texts.delete(rule);
      else if (text !== before) changed.push([rule, before]);
    }
    this.used.clear();
    for (const [rule] of changed) this.texts.set(rule, declarationsOf(rule));
    return changed;
  }
}

const byDocument = new WeakMap<Document, HeldRules>();

export function heldRulesOf(document: Document): HeldRules {
  const held = byDocument.get(document) ?? new HeldRules(document);
  byDocument.set(document, held);
  return held;
}

/** Calls `then` whenever the app asks for a rule's `style` or `styleMap`. */
export function onRuleAccess(window: Realm, hooks: Hooks, then: (rule: CSSStyleRule) => void): void {
  const nested = (window as object as { CSSNestedDeclarations?: { prototype: CSSStyleRule } }).CSSNestedDeclarations;
  const keyframes = window.CSSKeyframeRule?.prototype as object as CSSStyleRule | undefined;
  for (const owner of [window.CSSStyleRule?.prototype, nested?.prototype, keyframes]) {
    for (const key of ["style", "styleMap"] as const) {
      hooks.getter(owner, key, (proceed, rule) => {
        const result = proceed();
        if (!shared.reading) then(rule);
        return result;
      });
    }
  }
}

export function watchHeldRules(window: Realm, hooks: Hooks): void {
  const held = heldRulesOf(window.document);
  onRuleAccess(window, hooks, (rule) => held.hold(rule));
  hooks.getter(window.ShadowRoot?.prototype, "adoptedStyleSheets", (proceed, root) => {
    if (!shared.reading) held.roots.add(root);
    return proceed();
  });
}
