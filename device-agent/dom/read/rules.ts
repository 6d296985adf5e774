import { findTriggers, type Keys, parseSelectors, quickSubjects, type PathStep, subjectOf } from "./selectors.ts";
import { declarationsOf } from "./held-rules.ts";

/** A rule may give the element generated text. */
export const GENERATES = 1;
/** A rule may set one of `onDemandProperties`, which are read only for elements with this flag. */
export const READ_ON_DEMAND = 2;
/** A rule depends on something that no trigger covers, such as a container's size. */
export const VOLATILE = 4;
/**
 * A rule may set `pointer-events`. This is recorded only in jsdom and happy-dom, where we run the cascade
 * ourselves.
 */
export const POINTER = 8;

const PROPERTIES =
  "display|visibility|content|content-visibility|text-transform|overflow(?:-[xy])?|float|position|interactivity|all|counter-\\w+";

export const onDemandProperties = /overflow|content-visibility|interactivity/;

/** The parts of a selector that `Element.matches` can't test. */
const UNTESTABLE = /::(?!(before|after)$)|:host|:scope|[&|]/i;

/** One selector of a rule that sets something we read. */
export interface Rule {
  readonly source: CSSStyleRule;
  readonly sheet: SheetRules;
  /** The selector without its pseudo-element. */
  readonly selector: string;
  readonly pseudoElement: string | undefined;
  readonly conditional: boolean;
}

/** What is known of the rules whose subject, the element that they style, must have a given key. */
export interface Subject {
  flags: number;
  /** Whether any element has had the key. Until one has, these rules' triggers can be ignored. */
  seen: boolean;
  /** The selectors of the rules in container queries. Only an element that matches one is `VOLATILE`. */
  containerSelectors?: Set<string>;
  /** The rules whose selectors are parsed only once the key is seen. A page uses few of its sheets' rules. */
  unparsed: Declared[];
  /** The rules themselves. They are kept only in jsdom and happy-dom, where we run the cascade ourselves. */
  readonly rules: Set<Rule>;
}

export interface Trigger {
  readonly guard: Keys;
  readonly path: readonly PathStep[];
  readonly subjects: readonly Subject[];
}

/** The result of reading a style sheet once. It stops being `current` when the sheet is read again or removed. */
export interface SheetRules {
  readonly sheet: CSSStyleSheet;
  /** The keys of the elements that the sheet's rules can style. */
  readonly keys: Set<string>;
  current: boolean;
  /** It has an `@import`, whose rules may load later. */
  imports?: boolean;
}

interface Context {
  readonly sheet: SheetRules;
  readonly selector?: string;
  readonly media: readonly string[];
  readonly conditional?: boolean;
  readonly inContainerQuery?: boolean;
  readonly inScope?: boolean;
}

/** A rule with its selector, and its declarations of the properties that we read. */
interface Declared {
  readonly source: CSSStyleRule;
  readonly selector: string;
  readonly declared: string;
  readonly context: Context;
  parsed?: boolean;
}

/** The selector for the element that has a selector's `::before` or `::after`. */
function originOf(selector: string): string {
  return selector.replace(/(^|[\s>+~])?::?(before|after)$/, (_, gap?: string) => (gap === undefined ? "" : `${gap}*`));
}

/**
 * An index of the few style rules that can change what we read, by the elements that they style and by the
 * changes that trigger them.
 */
export class RuleIndex {
  /** The subjects by key. The key `*` stands for any element. */
  readonly subjects = new Map<string, Subject>();
  readonly triggers = new Map<string, Map<string, Trigger>>();
  /** Keys whose elements must be read again, because their rules changed. */
  readonly stale = new Set<string>();
  /** Some sheet's rules can't be read, so any change may alter the style of any element. */
  hasUnreadableSheet = false;
  /** Whether some trigger leads from an element to its ancestors, as those of `:has()` do. */
  hasUpwardTriggers = false;
  /** `pattern` covers more properties than when `mayMatter` was last gone through. */
  private patternGrew = false;
  /** The rules that set a custom property or an animation, and so may come to matter as `pattern` grows. */
  private mayMatter: {
    source: CSSStyleRule;
    selector: () => string;
    context: Context;
    text: string;
    declared: string;
  }[] = [];
  /** Matches the declarations of the properties that we read, and of the custom properties that those use. */
  private pattern = RuleIndex.patternFor([]);
  private readonly extra = new Set<string>();

  constructor(
    private readonly keepsRules: boolean,
    private readonly onMedia: (query: string, keys: Keys, sheet: CSSStyleSheet) => void,
    private readonly onRule: (rule: CSSStyleRule, sheet: CSSStyleSheet) => void,
  ) {
    if (keepsRules) this.watchProperty("pointer-events");
  }

  private static patternFor(extra: Iterable<string>): RegExp {
    return new RegExp(`(?<=^|[;\\s])(?:${[PROPERTIES, ...extra].join("|")})\\s*:(?:"(?:\\\\.|[^"\\\\])*"|[^;])*`, "g");
  }

  /** The declarations in `cssText` that can change what we read. */
  declarations(cssText: string): string[] {
    const found = cssText.match(this.pattern) ?? [];
    for (const declaration of found) {
      if (declaration.includes("var("))
        for (const name of declaration.match(/(?<=var\(\s*)--[\w-]+/g) ?? []) this.watchProperty(name);
    }
    return found;
  }

  readSheet(rules: SheetRules): void {
    this.readImport(rules.sheet, { sheet: rules, media: [] });
  }

  readRule(rule: CSSRule, sheet: SheetRules): void {
    this.read(rule, { sheet, media: [sheet.sheet.media?.mediaText ?? ""].filter(Boolean) });
  }

  /** Indexes the rules that set a property that has come to matter since they were read. */
  catchUp(): void {
    while (this.patternGrew) {
      this.patternGrew = false;
      this.mayMatter = this.mayMatter.filter(({ context }) => context.sheet.current);
      for (const rule of this.mayMatter) {
        const declared = this.declarations(rule.text).join(";");
        if (declared === rule.declared) continue;
        rule.declared = declared;
        this.add({ source: rule.source, selector: rule.selector(), declared, context: rule.context });
      }
    }
  }

  /** Call with an element's keys before its style is read. */
  see(keys: readonly string[]): void {
    for (const key of keys) {
      const subject = this.subjects.get(key);
      if (!subject || subject.seen) continue;
      subject.seen = true;
      if (subject.unparsed.length === 0) continue;
      for (const rule of subject.unparsed.splice(0)) this.parse(rule, false);
      // A parsed rule may be filed under another of these keys, even one that has been passed already.
      return this.see(keys);
    }
  }

  private subjectFor(key: string): Subject {
    const subject = this.subjects.get(key) ?? { flags: 0, seen: key === "*", unparsed: [], rules: new Set<Rule>() };
    this.subjects.set(key, subject);
    return subject;
  }

  private watchProperty(property: string): void {
    if (this.extra.has(property)) return;
    this.pattern = RuleIndex.patternFor(this.extra.add(property));
    this.patternGrew = true;
  }

  private readImport(sheet: CSSStyleSheet, context: Context): void {
    let rules: CSSRuleList;
    try {
      rules = sheet.cssRules;
    } catch {
      // A font service's sheet holds only fonts, and very many pages link one, so it doesn't count as unreadable.
      if (/^https:\/\/fonts\.(googleapis\.com|bunny\.net)\/css/.test(sheet.href ?? "")) return;
      this.hasUnreadableSheet = true;
      context.sheet.keys.add("*");
      this.stale.add("*");
      return;
    }
    const media = [...context.media, sheet.media?.mediaText ?? ""].filter(Boolean);
    this.readList(rules, { ...context, media });
  }

  private readList(rules: CSSRuleList, context: Context): void {
    for (let index = 0, { length } = rules; index < length; index++) this.read(rules[index] as CSSRule, context);
  }

  /** This runs for every rule of every sheet, so it asks the CSSOM for as little as it can. */
  private read(rule: CSSRule, context: Context): void {
    const any = rule as Partial<CSSStyleRule & CSSImportRule & CSSKeyframesRule & CSSContainerRule>;
    const styles = "selectorText" in rule;
    if (!styles && "styleSheet" in rule) {
      context.sheet.imports = true;
      const media = [...context.media, any.media?.mediaText ?? ""];
      return any.styleSheet ? this.readImport(any.styleSheet, { ...context, media }) : undefined;
    }
    if (!styles && any.findRule) {
      if (/[{;\s](display|visibility|content)\s*:/.test(rule.cssText)) this.watchProperty("animation(?:-name)?");
      return undefined;
    }
    const selector = (): string => {
      const written = (styles && any.selectorText) || "";
      if (!written || !context.selector) return written || (context.selector ?? "");
      return written.replace(/(?<!\\)&/g, () => `:is(${context.selector})`);
    };
    const text = styles || context.selector ? declarationsOf(rule as CSSStyleRule) : "";
    if (text) {
      const source = rule as CSSStyleRule;
      const declared = this.declarations(text).join(";");
      if (/(^|; )(--|animation)/.test(text)) this.mayMatter.push({ source, selector, context, text, declared });
      if (declared) this.add({ source, selector: selector(), declared, context });
    }
    const { cssRules } = any;
    if (!cssRules?.length) return undefined;
    return this.readList(cssRules, {
      ...context,
      selector: selector(),
      media: any.media ? [...context.media, any.media.mediaText] : context.media,
      conditional: context.conditional || !styles,
      inContainerQuery: context.inContainerQuery || "containerName" in rule,
      inScope: context.inScope || "start" in rule,
    });
  }

  private add(rule: Declared): void {
    const keys = quickSubjects(rule.selector);
    const subjects = keys.map((key) => this.subjectFor(key));
    // A custom property reaches the subject's descendants, which a key of the subject would not mark.
    if (/(^|;)--/.test(rule.declared) || subjects.some(({ seen }) => seen)) return this.parse(rule, true);
    for (const subject of subjects) subject.unparsed.push(rule);
    for (const key of keys) this.stale.add(key);
  }

  /** Indexes a rule's flags and triggers. `isNew` says that elements may have been read without it. */
  private parse(found: Declared, isNew: boolean): void {
    const { source, selector: text, declared, context } = found;
    if (found.parsed || !context.sheet.current) return;
    found.parsed = true;
    this.onRule(source, context.sheet.sheet);
    // A custom property is inherited, so its change reaches descendants that look unchanged.
    const inherited = /(^|;)--/.test(declared);
    for (const selector of parseSelectors(text)) {
      const { pseudoElement } = selector;
      if (pseudoElement && !/^(before|after|details-content)$/.test(pseudoElement)) continue;
      const deep = inherited && !pseudoElement;
      const generates = pseudoElement && /(^|;)content\s*:(?!\s*(none|normal|""|'')\s*(;|$|!))/.test(declared);
      const isVolatile =
        context.inScope || selector.volatile || (context.inContainerQuery && UNTESTABLE.test(selector.text));
      const flags =
        (generates ? GENERATES : 0) |
        (/(^|;)(pointer-events|all)\s*:/.test(declared) ? POINTER : 0) |
        (onDemandProperties.test(declared) ? READ_ON_DEMAND : 0) |
        (isVolatile ? VOLATILE : 0);
      const found = subjectOf(selector);
      const keys = found.length > 0 ? found : ["*"];
      const conditional = !!context.conditional || context.media.length > 0;
      const rule = { source, sheet: context.sheet, selector: originOf(selector.text), pseudoElement, conditional };
      const subjects = keys.map((key) => {
        const subject = this.subjectFor(key);
        subject.flags |= flags;
        if (context.inContainerQuery) (subject.containerSelectors ??= new Set()).add(rule.selector);
        if (this.keepsRules) subject.rules.add(rule);
        return subject;
      });
      const reach = deep ? ["*"] : keys;
      for (const key of reach) {
        context.sheet.keys.add(key);
        if (isNew) this.stale.add(key);
      }
      for (const query of context.media) if (query) this.onMedia(query, reach, context.sheet.sheet);
      findTriggers(selector, deep ? [["*", []]] : [], (feature, guard, path) => {
        // An element is always read again when its own attributes change.
        if (path.length === 0 && feature[0] !== ":") return;
        this.hasUpwardTriggers ||= path.some(([move]) => move === "^");
        const triggers = this.triggers.get(feature) ?? new Map<string, Trigger>();
        this.triggers.set(feature, triggers.set(JSON.stringify([guard, path, keys]), { guard, path, subjects }));
      });
    }
  }
}
