import { findTriggers, type Keys, parseSelectors, type PathStep, subjectOf } from "./selectors.ts";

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
}

interface Context {
  readonly sheet: SheetRules;
  readonly selector?: string;
  readonly media: readonly string[];
  readonly conditional?: boolean;
  readonly volatile?: boolean;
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
  /** `pattern` covers more properties than when the sheets were read, so they must be read again. */
  patternGrew = false;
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
    for (const rule of Array.from(rules)) this.read(rule, { ...context, media });
  }

  private read(rule: CSSRule, context: Context): void {
    const any = rule as Partial<CSSStyleRule & CSSImportRule & CSSKeyframesRule & CSSContainerRule>;
    if (any.styleSheet) {
      return this.readImport(any.styleSheet, { ...context, media: [...context.media, any.media?.mediaText ?? ""] });
    }
    if (any.findRule) {
      if (/[{;\s](display|visibility|content)\s*:/.test(rule.cssText)) this.watchProperty("animation(?:-name)?");
      return;
    }
    const written = any.selectorText;
    let { selector } = context;
    if (written) selector = selector ? written.replace(/(?<!\\)&/g, () => `:is(${context.selector})`) : written;
    if (selector && any.style) this.readStyle(rule as CSSStyleRule, selector, context);
    if (!any.cssRules?.length) return;
    const inner = {
      ...context,
      selector,
      media: any.media ? [...context.media, any.media.mediaText] : context.media,
      conditional: context.conditional || !written,
      volatile: context.volatile || "containerName" in rule || "start" in rule,
    };
    for (const child of Array.from(any.cssRules)) this.read(child, inner);
  }

  private readStyle(source: CSSStyleRule, text: string, context: Context): void {
    const declared = this.declarations(source.style.cssText).join(";");
    if (!declared) return;
    this.onRule(source, context.sheet.sheet);
    // A custom property is inherited, so its change reaches descendants that look unchanged.
    const inherited = /(^|;)--/.test(declared);
    for (const selector of parseSelectors(text)) {
      const { pseudoElement } = selector;
      if (pseudoElement && !/^(before|after|details-content)$/.test(pseudoElement)) continue;
      const deep = inherited && !pseudoElement;
      const generates = pseudoElement && /(^|;)content\s*:(?!\s*(none|normal|""|'')\s*(;|$|!))/.test(declared);
      const flags =
        (generates ? GENERATES : 0) |
        (/(^|;)(pointer-events|all)\s*:/.test(declared) ? POINTER : 0) |
        (onDemandProperties.test(declared) ? READ_ON_DEMAND : 0) |
        (context.volatile || selector.volatile ? VOLATILE : 0);
      const found = subjectOf(selector);
      const keys = found.length > 0 ? found : ["*"];
      const conditional = !!context.conditional || context.media.length > 0;
      const rule = { source, sheet: context.sheet, selector: originOf(selector.text), pseudoElement, conditional };
      const subjects = keys.map((key) => {
        const subject = this.subjects.get(key) ?? { flags: 0, seen: key === "*", rules: new Set<Rule>() };
        this.subjects.set(key, subject);
        subject.flags |= flags;
        if (this.keepsRules) subject.rules.add(rule);
        return subject;
      });
      const reach = deep ? ["*"] : keys;
      for (const key of reach) {
        context.sheet.keys.add(key);
        this.stale.add(key);
      }
      for (const query of context.media) if (query) this.onMedia(query, reach, context.sheet.sheet);
      findTriggers(selector, deep ? [["*", []]] : [], (feature, guard, path) => {
        // An element is always read again when its own attributes change.
        if (path.length === 0 && feature[0] !== ":") return;
        const triggers = this.triggers.get(feature) ?? new Map<string, Trigger>();
        this.triggers.set(feature, triggers.set(JSON.stringify([guard, path, keys]), { guard, path, subjects }));
      });
    }
  }
}
