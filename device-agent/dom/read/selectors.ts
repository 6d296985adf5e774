// Works out, from a selector's text, which changes can alter what it matches, and where.
// It may name too many elements, but never too few.

/** An element must have one of these keys (see `keysOf`). An empty list allows any element. */
export type Keys = readonly string[];

/**
 * A move from one element to others that have `keys`: a combinator of CSS, `^` for itself and its
 * ancestors, or `<` for its earlier siblings.
 */
export type PathStep = readonly [move: string, keys: Keys];

/**
 * Reports a trigger: when `feature` changes on an element that has one of the keys in `guard`, `path` leads
 * to the elements to read again.
 */
export type OnTrigger = (feature: string, guard: Keys, path: readonly PathStep[]) => void;

interface Compound {
  /** The combinator to the left of this compound selector. */
  readonly move: string;
  /** The keys that it requires, and its pseudo-classes as `:name`. */
  readonly features: string[];
  readonly nested: { readonly name: string; readonly list: Selector[] }[];
}

export interface Selector {
  readonly compounds: Compound[];
  text: string;
  pseudoElement?: string;
  /** What the selector matches can change in a way that no trigger covers. */
  volatile?: boolean;
}

const NAME = String.raw`(?:\\[\da-f]{1,6}\s?|\\.|[\w-]|[^\0-\x7f])+`;
const TOKEN = new RegExp(
  String.raw`\s*([>+~,)])\s*|(\s+)|\[\s*(?:[\w*]*\|(?!=))?(${NAME})(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\\.|[^\]])*\]|(::?|[.#]|)(${NAME})(\(\s*)?|[^]`,
  "iy",
);

export function unescape(text: string): string {
  return text.replace(/\\(?:([\da-f]{1,6})\s?|([^]))/gi, (_, hex: string | undefined, plain: string) =>
    hex ? String.fromCodePoint(Math.min(parseInt(hex, 16), 0x10ffff)) : plain,
  );
}

export function parseSelectors(source: string): Selector[] {
  let at = 0;
  let volatile = false;

  function list(): Selector[] {
    const selectors: Selector[] = [];
    let selector: Selector | undefined;
    let compound: Compound | undefined;
    let move = "";
    let start = at;
    const open = (): Compound => {
      if (!selector) selectors.push((selector = { compounds: [], text: "" }));
      if (!compound) selector.compounds.push((compound = { move, features: [], nested: [] }));
      return compound;
    };
    while (at < source.length) {
      TOKEN.lastIndex = at;
      const [token = "", mark, space, attribute, sigil, written, parenthesis] = TOKEN.exec(source) ?? [];
      // Space after a closing parenthesis is a combinator.
      at += mark === ")" ? token.indexOf(")") + 1 : token.length;
      if (mark === ")") break;
      if (mark === ",") [selector, compound, move, start] = [undefined, undefined, "", at];
      else if (mark || space) [compound, move] = [undefined, mark ?? " "];
      else {
        const name = unescape(attribute ?? written ?? "").toLowerCase();
        const shadowed = sigil === "::" && (name === "slotted" || name === "part");
        if (shadowed && open()) [compound, move] = [undefined, " "];
        const { features, nested } = open();
        const inner = parenthesis ? list() : undefined;
        if (shadowed && name === "part") features.push("[part");
        else if (inner && /^(is|where|not|has|host|slotted|matches|-\w+-any)$/.test(name))
          nested.push({ name, list: inner });
        else if (sigil === "::" || (sigil === ":" && /^(before|after|first-l\w+)$/.test(name))) {
          (selector as Selector).pseudoElement = name;
        } else if (name) features.push((attribute ? "[" : sigil) + name);
        if (name === "host-context" || (name.startsWith("nth") && (inner?.[0]?.text ?? "").includes(" of ")))
          volatile = true;
        (selector as Selector).text = source.slice(start, at);
      }
    }
    return selectors;
  }

  const selectors = list();
  if (volatile) for (const selector of selectors) selector.volatile = true;
  return selectors;
}

function keysOfCompound({ features, nested }: Compound): Keys {
  // The last class is usually the rarest, as in `.ui.dropdown.loading`.
  const best =
    features.findLast((key) => key[0] === "#" || key[0] === ".") ??
    features.find((key) => key[0] === "[") ??
    features.find((key) => key[0] !== ":");
  if (best) return [best];
  for (const { name, list } of nested) {
    const each = name === "not" || name === "has" ? [] : list.map(subjectOf);
    if (each.length > 0 && each.every((keys) => keys.length > 0)) return each.flat();
  }
  return [];
}

/** What an element must have for the selector to match it. */
export function subjectOf(selector: Selector): Keys {
  const last = selector.compounds.at(-1);
  return last ? keysOfCompound(last) : [];
}

/**
 * The features that stand for a pseudo-class. `:edge` is that a neighbour came or went,
 * `:earlier` and `:later` that any such sibling did, and `:state` is all that has no name here.
 */
function featuresOf(pseudo: string): string[] {
  if (/^:(first|last|only)-child/.test(pseudo)) return [":edge"];
  if (pseudo === ":only-of-type") return [":earlier", ":later"];
  if (/^:(nth-)?last-/.test(pseudo)) return [":later"];
  if (/^:(nth|first)-/.test(pseudo)) return [":earlier"];
  if (pseudo.startsWith(":focus")) return [":focus"];
  if (pseudo.endsWith("valid")) return [":valid"];
  if (/^:(root|host|scope)$/.test(pseudo)) return [];
  return [/^:(hover|active|target|defined|empty)$/.test(pseudo) ? pseudo : ":state"];
}

/** Reports the selector's triggers. `rest` leads on from an element that it matches. */
export function findTriggers(selector: Selector, rest: readonly PathStep[], report: OnTrigger): void {
  let path = rest;
  const { compounds } = selector;
  for (const compound of compounds.toReversed()) {
    const keys = keysOfCompound(compound);
    for (const feature of compound.features) {
      if (feature[0] === ":") for (const each of featuresOf(feature)) report(each, keys, path);
      // A key can't guard its own trigger, since the change may be that the element lost that key.
      else if (/^[.#[]/.test(feature)) report(feature, keys.includes(feature) ? [] : keys, path);
    }
    const guarded: OnTrigger = (feature, guard, onward) =>
      report(feature, guard.length === 0 && onward === path && !keys.includes(feature) ? keys : guard, onward);
    for (const { name, list } of compound.nested) {
      for (const inner of list) {
        if (name !== "has") {
          findTriggers(inner, path, guarded);
          continue;
        }
        const sideways = /[+~]/.test(inner.compounds[0]?.move ?? "");
        const back: PathStep[] = sideways ? [["^", []], ["<", keys], ...path] : [["^", keys], ...path];
        report(":children", [], back);
        if (sideways) report(":later", keys, path);
        findTriggers(inner, back, report);
      }
    }
    if (compound.move === "+") report(":edge", keys, path);
    if (compound.move === "~") report(":earlier", keys, path);
    if (compound.move) path = [[compound.move, keys], ...path];
  }
}

/**
 * For each selector in a list, a key that its subject must have, found without parsing. It is `*` if there is none,
 * or if the selector is too unusual for these patterns.
 */
export function quickSubjects(source: string): string[] {
  let text = source;
  if (/\\[\da-f]|::(part|slotted)|\||"[^"]*[\]\\][^"]*"/i.test(text)) return ["*"];
  // An escaped character, as in Tailwind's `.md\:flex`, is moved out of the way of the patterns below.
  const escaped = text.includes("\\");
  if (escaped)
    text = text.replace(/\\([ -~])/g, (_, plain: string) => String.fromCharCode(0xe000 + plain.charCodeAt(0)));
  if (text.includes("[")) text = text.replace(/\[[^\]]*\]/g, ":attribute");
  for (let before = ""; before !== text && text.includes("(");)
    [before, text] = [text, text.replace(/\([^()]*\)/g, "")];
  return text.split(",").map((selector) => {
    const compound = /[^ >+~]*$/.exec(selector.trim())?.[0] ?? "";
    const key = compound.match(/[.#][^.#:]+/g)?.at(-1) ?? /^[a-z][\w-]*/i.exec(compound)?.[0] ?? "*";
    return (
      escaped ? key.replace(/[\ue020-\ue07e]/g, (moved) => String.fromCharCode(moved.charCodeAt(0) - 0xe000)) : key
    ).toLowerCase();
  });
}
