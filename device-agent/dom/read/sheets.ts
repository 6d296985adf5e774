import type { Hooks } from "../../core/hooks.ts";
import type { Realm } from "./aria.ts";
import { RuleIndex, type SheetRules } from "./rules.ts";
import { type HeldRules, heldRulesOf, isOurRead, onRuleAccess } from "./held-rules.ts";

export type Root = Document | ShadowRoot;

interface Query {
  readonly list: MediaQueryList;
  readonly keys: Set<string>;
  matches: boolean;
}

/** An unreadable sheet's media queries are unknown. The `resize` event covers those on size, and a test can change these. */
const EMULATED_MEDIA = [
  "print",
  "(prefers-color-scheme: dark)",
  "(prefers-reduced-motion)",
  "(prefers-contrast)",
  "(forced-colors)",
];

/** Follows the style sheets of every root, and keeps the index of their rules current. */
export class Sheets {
  readonly index: RuleIndex;
  private readonly byRoot = new Map<Root, CSSStyleSheet[]>();
  private readonly inUse = new Map<CSSStyleSheet, { rules: SheetRules; users: number; window: Window | null }>();
  private readonly queries = new Map<Window, Map<string, Query>>();
  private readonly staleRoots = new Set<Root>();
  private readonly staleSheets = new Set<CSSStyleSheet>();
  /** The rules that scripts hold, for each document that is watched. */
  private readonly held = new Map<Window, HeldRules>();
  private readonly hooksOf = new Map<Window, Hooks>();
  private readonly inserted: CSSRule[] = [];

  constructor(
    private readonly window: Window,
    emulated: boolean,
    private readonly changed: () => void,
  ) {
    this.index = new RuleIndex(
      emulated,
      (text, keys, sheet) => {
        const query = emulated ? undefined : this.query(text, this.inUse.get(sheet)?.window);
        for (const key of keys) query?.keys.add(key);
      },
      (rule, sheet) => this.held.get(this.inUse.get(sheet)?.window ?? window)?.holdIfEarlier(rule),
    );
  }

  /** Whether a script could change a rule with no sign. */
  get mayChangeSilently(): boolean {
    return [...this.held.values()].some((held) => held.any);
  }

  /** Call when the root's list of sheets may have changed. */
  check(root: Root): void {
    this.staleRoots.add(root);
  }

  /** Call when the sheet's rules may have changed. */
  reread(sheet: CSSStyleSheet | null | undefined): void {
    while (sheet?.parentStyleSheet) sheet = sheet.parentStyleSheet;
    if (sheet) this.staleSheets.add(sheet);
  }

  /** Call when a sheet's `load` event says that its imports have come. */
  loaded(sheet: CSSStyleSheet | null, root: Root): void {
    const rules = sheet && this.inUse.get(sheet)?.rules;
    // Every `style` element sends this event, and a page may add thousands, so a known sheet leads to no search.
    if (!rules) this.check(root);
    if (rules?.imports || (rules && this.index.hasUnreadableSheet)) this.reread(sheet);
  }

  drop(root: Root): void {
    this.staleRoots.delete(root);
    for (const sheet of this.byRoot.get(root) ?? []) this.release(sheet);
    this.byRoot.delete(root);
  }

  appliesIn(sheet: CSSStyleSheet, root: Node): boolean {
    return !!this.byRoot.get(root as Root)?.includes(sheet);
  }

  /** Brings the index up to date. It leaves the keys of the elements to read again in `index.stale`. */
  update(concluding: boolean): void {
    const { index } = this;
    for (const held of this.held.values()) {
      for (const root of concluding ? held.roots : []) {
        if (!root.isConnected) held.roots.delete(root);
        else if (this.adoptsOthers(root)) this.check(root);
      }
      for (const [rule, before] of held.changes(concluding)) {
        const relevant = (text: string): string => index.declarations(text).join(";");
        if (relevant(before) === relevant(rule.style.cssText)) continue;
        if ("keyText" in rule) this.keyframesEdited(rule);
        else this.reread(rule.parentStyleSheet);
      }
    }
    for (const rule of this.inserted.splice(0)) {
      const use = rule.parentStyleSheet && this.inUse.get(rule.parentStyleSheet);
      if (use) index.readRule(rule, use.rules);
    }
    for (const root of this.staleRoots) this.compare(root);
    this.staleRoots.clear();
    for (const sheet of this.staleSheets) this.read(sheet);
    this.staleSheets.clear();
    index.catchUp();
    if (index.hasUnreadableSheet) for (const text of EMULATED_MEDIA) this.query(text, this.window)?.keys.add("*");
    for (const queries of this.queries.values()) {
      for (const query of queries.values()) {
        if (query.matches === query.list.matches) continue;
        query.matches = !query.matches;
        this.expire(query.keys);
      }
    }
  }

  /** Hooks the ways in which a window's scripts change styles without touching the DOM. */
  watch(window: Realm, hooks: Hooks): void {
    const edited = (sheet: CSSStyleSheet | null): void => {
      this.reread(sheet);
      this.changed();
    };
    const sheets = window.CSSStyleSheet?.prototype;
    hooks.after(sheets, "insertRule", (sheet, _, at) => {
      const rule = sheet.cssRules[at];
      if (rule && this.inUse.has(sheet)) this.inserted.push(rule);
      else this.reread(sheet);
      this.changed();
    });
    for (const method of ["deleteRule", "addRule", "removeRule", "replaceSync"] as const)
      hooks.after(sheets, method, edited);
    hooks.after(sheets, "replace", (sheet, _, done) => {
      edited(sheet);
      const again = (): void => edited(sheet);
      void done.then(again, again);
    });
    const styleRules = window.CSSStyleRule?.prototype;
    for (const rules of [window.CSSGroupingRule?.prototype, styleRules]) {
      for (const method of ["insertRule", "deleteRule"] as const) {
        hooks.after(rules, method, (rule) => edited(rule.parentStyleSheet));
      }
    }
    hooks.setter(styleRules, "selectorText", (proceed, rule) => (proceed(), edited(rule.parentStyleSheet)));
    const keyframesEdited = (rule: CSSRule): void => (this.keyframesEdited(rule), this.changed());
    const keyframes = window.CSSKeyframesRule?.prototype;
    for (const method of ["appendRule", "deleteRule"] as const) hooks.after(keyframes, method, keyframesEdited);
    hooks.setter(keyframes, "name", (proceed, rule) => (proceed(), keyframesEdited(rule)));
    hooks.setter(window.CSSKeyframeRule?.prototype, "keyText", (proceed, rule) => (proceed(), keyframesEdited(rule)));
    this.hooksOf.set(window, hooks);
    this.held.set(window, heldRulesOf(window.document));
    onRuleAccess(window, hooks, this.changed);
    // A media list doesn't say whose it is. Scripts seldom change one, so every sheet is read again.
    const mediaEdited = (): void => [...this.inUse.keys()].forEach(edited);
    const media = window.MediaList?.prototype;
    hooks.setter(media, "mediaText", (proceed) => (proceed(), mediaEdited()));
    for (const method of ["appendMedium", "deleteMedium"] as const) hooks.after(media, method, mediaEdited);
    hooks.after(window.CSS, "registerProperty", mediaEdited);
    for (const method of ["setProperty", "removeProperty"] as const) {
      hooks.after(window.CSSStyleDeclaration?.prototype, method, ({ parentRule }) => {
        if (!parentRule) return;
        this.held.get(window)?.edited(parentRule as CSSStyleRule);
        this.changed();
      });
    }
    for (const owner of [sheets, window.HTMLStyleElement?.prototype] as ({ disabled: boolean } | undefined)[]) {
      hooks.setter(owner, "disabled", (proceed) => {
        proceed();
        for (const root of this.byRoot.keys()) this.check(root);
        this.changed();
      });
    }
    for (const roots of [window.Document.prototype, window.ShadowRoot?.prototype]) {
      // The getter is hooked too, since the app can change the array that it returns.
      for (const access of ["getter", "setter"] as const) {
        hooks[access](roots, "adoptedStyleSheets", (proceed: () => unknown, root: Root) => {
          if (!isOurRead() && this.byRoot.has(root)) {
            this.check(root);
            this.changed();
          }
          return proceed() as never;
        });
      }
    }
    hooks.onUndo(() => {
      this.queries.delete(window);
      this.held.delete(window);
      this.hooksOf.delete(window);
    });
  }

  /** Keyframes don't say which elements use them. Scripts seldom edit them, so every element is read again. */
  private keyframesEdited(rule: CSSRule): void {
    this.reread(rule.parentStyleSheet);
    this.index.stale.add("*");
  }

  private adoptsOthers(root: Root): boolean {
    const known = this.byRoot.get(root)?.filter((sheet) => !sheet.ownerNode);
    const now = [...(root.adoptedStyleSheets ?? [])].filter((sheet) => !sheet.disabled);
    return !!known && (known.length !== now.length || known.some((sheet, index) => sheet !== now[index]));
  }

  private query(text: string, window: Window | null | undefined): Query | undefined {
    if (!window?.matchMedia) return undefined;
    const queries = this.queries.get(window) ?? new Map<string, Query>();
    this.queries.set(window, queries);
    if (!queries.has(text)) {
      const list = window.matchMedia(text);
      queries.set(text, { list, keys: new Set(), matches: list.matches });
      // Reading `matches` can stop a list from firing `change`, so the listener is on a second list.
      this.hooksOf.get(window)?.listen(window.matchMedia(text), "change", this.changed);
    }
    return queries.get(text);
  }

  private expire(keys: Iterable<string>): void {
    for (const key of keys) this.index.stale.add(key);
  }

  private compare(root: Root): void {
    const before = this.byRoot.get(root);
    const now = [...Array.from(root.styleSheets ?? []), ...(root.adoptedStyleSheets ?? [])].filter(
      (sheet) => !sheet.disabled,
    );
    this.byRoot.set(root, now);
    // A new root's elements have not been read yet, so its sheets make none stale.
    const stale = before ? undefined : [...this.index.stale];
    const kept = new Set(now);
    const had = new Set(before);
    const order = before?.filter((sheet) => kept.has(sheet)) ?? [];
    let place = 0;
    for (const sheet of now) {
      if (had.has(sheet) && order[place++] === sheet) continue;
      const use = this.inUse.get(sheet);
      if (use) {
        if (!had.has(sheet)) use.users++;
        if (before) this.expire(use.rules.keys);
      } else {
        const window = (root.ownerDocument ?? root).defaultView;
        this.inUse.set(sheet, { rules: { sheet, keys: new Set(), current: true }, users: 1, window });
        this.read(sheet);
      }
    }
    for (const sheet of had) {
      if (kept.has(sheet)) continue;
      this.expire(this.inUse.get(sheet)?.rules.keys ?? []);
      this.release(sheet);
    }
    if (stale) {
      this.index.stale.clear();
      this.expire(stale);
    }
  }

  private read(sheet: CSSStyleSheet): void {
    const use = this.inUse.get(sheet);
    if (!use) return;
    this.staleSheets.delete(sheet);
    this.expire(use.rules.keys);
    use.rules.current = false;
    this.index.readSheet((use.rules = { sheet, keys: new Set(), current: true }));
  }

  private release(sheet: CSSStyleSheet): void {
    const use = this.inUse.get(sheet);
    if (!use || --use.users > 0) return;
    use.rules.current = false;
    this.inUse.delete(sheet);
  }
}
