import { findTriggers, type Keys, parseSelectors, type Step, subjectOf } from "./selectors.ts";

/** A rule may give the element generated text. */
export const GENERATES = 1;
/** A rule may set one of the properties that are read only on demand. */
export const RARE = 2;
/** A rule depends on something that no trigger covers, such as a container's size. */
export const VOLATILE = 4;
/** A rule may set `pointer-events`. Noted only where we run the cascade ourselves. */
export const POINTER = 8;

const PROPERTIES =
  "display|visibility|content|content-visibility|text-transform|overflow(?:-[xy])?|float|position|interactivity|all|counter-\\w+";

export const rareProperties = /overflow|content-visibility|interactivity/;

/** One selector of a rule that sets something we read. */
export interface Rule {
  readonly source: CSSStyleRule;
  readonly sheet: SheetRules;
  /** Without its pseudo-element. */
  readonly selector: string;
  readonly pseudoElement: string | undefined;
  readonly conditional: boolean;
}

/** All that is known of the rules whose subject has one key. */
export interface Subject {
  flags: number;
  /** Some element has had the key. Until then its triggers can be ignored. */
  seen: boolean;
  /** Kept only where we run the cascade ourselves. */
  readonly rules: Set<Rule>;
}

export interface Trigger {
  readonly guard: Keys;
  readonly path: readonly Step[];
  readonly subjects: readonly Subject[];
}

/** One reading of a style sheet. */
export interface SheetRules {
  readonly sheet: CSSStyleSheet;
  /** The keys of its subjects. */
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

/** The few rules of the page's style sheets that can change what we read, indexed by what sets them off. */
export class RuleIndex {
  /** By key; `*` is any element. */
  readonly subjects = new Map<string, Subject>();
  readonly triggers = new Map<string, Map<string, Trigger>>();
  /** Keys whose elements must be read again, because their rules changed. */
  readonly stale = new Set<string>();
  /** Some sheet can't be read, so anything may depend on anything. */
  opaque = false;
  /** More properties have come to matter since the sheets were read. */
  widened = false;
  /** Finds the declarations that matter, with the custom properties that they use. */
  private pattern = RuleIndex.patternFor([]);
  private readonly extra = new Set<string>();

  constructor(
    private readonly keepsRules: boolean,
    private readonly onMedia: (query: string, keys: Keys, sheet: CSSStyleSheet) => void,
  ) {
    if (keepsRules) this.widen("pointer-events");
  }

  private static patternFor(extra: Iterable<string>): RegExp {
    return new RegExp(`(?<=^|[;\\s])(?:${[PROPERTIES, ...extra].join("|")})\\s*:(?:"(?:\\\\.|[^"\\\\])*"|[^;])*`, "g");
  }

  /** The declarations in `cssText` that matter. */
  declarations(cssText: string): string[] {
    const found = cssText.match(this.pattern) ?? [];
    for (const declaration of found) {
      if (declaration.includes("var("))
        for (const name of declaration.match(/(?<=var\(\s*)--[\w-]+/g) ?? []) this.widen(name);
    }
    return found;
  }

  readSheet(rules: SheetRules): void {
    this.readImport(rules.sheet, { sheet: rules, media: [] });
  }

  readRule(rule: CSSRule, sheet: SheetRules): void {
    this.read(rule, { sheet, media: [sheet.sheet.media?.mediaText ?? ""].filter(Boolean) });
  }

  private widen(property: string): void {
    if (this.extra.has(property)) return;
    this.pattern = RuleIndex.patternFor(this.extra.add(property));
    this.widened = true;
  }

  private readImport(sheet: CSSStyleSheet, context: Context): void {
    let rules: CSSRuleList;
    try {
      rules = sheet.cssRules;
    } catch {
      // A font service's sheet holds only fonts, and very many pages link one.
      if (/^https:\/\/fonts\.(googleapis\.com|bunny\.net)\/css/.test(sheet.href ?? "")) return;
      this.opaque = true;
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
      if (/[{;\s](display|visibility|content)\s*:/.test(rule.cssText)) this.widen("animation(?:-name)?");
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
    // A custom property is inherited, so its change reaches descendants that look unchanged.
    const inherited = /(^|;)--/.test(declared);
    for (const selector of parseSelectors(text)) {
      const { pseudoElement } = selector;
      if (pseudoElement && pseudoElement !== "before" && pseudoElement !== "after") continue;
      const deep = inherited && !pseudoElement;
      const generates = pseudoElement && /(^|;)content\s*:(?!\s*(none|normal|""|'')\s*(;|$|!))/.test(declared);
      const flags =
        (generates ? GENERATES : 0) |
        (/(^|;)(pointer-events|all)\s*:/.test(declared) ? POINTER : 0) |
        (rareProperties.test(declared) ? RARE : 0) |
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
