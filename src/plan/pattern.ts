// Compiles a regular expression to a nondeterministic automaton, which runtime/pattern.ts runs.
// JavaScript's own engine backtracks: /^(a+)+$/ can take years on a short text, and nothing can
// interrupt it. An automaton reads each character once, so a pattern can't hang a run.
import { type AST, RegExpParser } from "@eslint-community/regexpp";
import { limits } from "./limits.ts";

export type State =
  /** `test` is a RegExp for one character, so that classes and case folding stay JavaScript's own. */
  | { readonly type: "character"; readonly test: RegExp; readonly next: State }
  | { readonly type: "choice"; readonly options: State[] }
  | { readonly type: "start" | "end"; readonly next: State }
  | { readonly type: "wordBoundary"; readonly word: RegExp; readonly negate: boolean; readonly next: State }
  | { readonly type: "lookaround"; readonly automaton: Automaton; readonly negate: boolean; readonly next: State }
  | { readonly type: "accept" };

export interface Automaton {
  readonly first: State;
  /** It reads the text from its end. A lookahead does, so that one pass finds every place where it holds. */
  readonly backward: boolean;
}

/** A pattern that can't be compiled. The message doesn't quote it. */
export class PatternError extends Error {}

function parse(source: string, flags: string): AST.Pattern {
  try {
    return new RegExpParser({ ecmaVersion: 2024 }).parsePattern(source, 0, source.length, {
      unicode: flags.includes("u"),
    });
  } catch {
    throw new PatternError("is not a regular expression of ECMAScript 2024");
  }
}

export function compilePattern(source: string, flags: string): Automaton {
  let size = 0;

  function testFor(node: AST.Character | AST.CharacterSet | AST.CharacterClass): RegExp {
    if (node.type !== "Character") return new RegExp(node.raw, flags);
    // Alone, an escape such as \1 could mean something other than it does in the whole pattern.
    const code = node.value.toString(16).padStart(4, "0");
    return new RegExp(flags.includes("u") ? `\\u{${code}}` : `\\u${code}`, flags);
  }

  function anyOf(alternatives: readonly AST.Alternative[], next: State, backward: boolean): State {
    const options = alternatives.map(({ elements }) =>
      (backward ? elements : elements.toReversed()).reduce((after, element) => build(element, after, backward), next),
    );
    return { type: "choice", options };
  }

  function automatonFor(alternatives: readonly AST.Alternative[], backward: boolean): Automaton {
    return { first: anyOf(alternatives, { type: "accept" }, backward), backward };
  }

  function repeat({ min, max, element }: AST.Quantifier, next: State, backward: boolean): State {
    let first = next;
    if (max === Infinity) {
      const options = [next];
      first = { type: "choice", options };
      options.push(build(element, first, backward));
    } else {
      for (let count = min; count < max; count++) {
        first = { type: "choice", options: [next, build(element, first, backward)] };
      }
    }
    for (let count = 0; count < min; count++) first = build(element, first, backward);
    return first;
  }

  function assert(node: AST.Assertion, next: State): State {
    switch (node.kind) {
      case "start":
      case "end":
        return { type: node.kind, next };
      case "word":
        return { type: "wordBoundary", word: new RegExp("\\w", flags), negate: node.negate, next };
      default: {
        const automaton = automatonFor(node.alternatives, node.kind === "lookahead");
        return { type: "lookaround", automaton, negate: node.negate, next };
      }
    }
  }

  /** The state that matches `node` and then goes on to `next`. */
  function build(node: AST.Element, next: State, backward: boolean): State {
    if (++size > limits.patternParts) {
      throw new PatternError(`has more than ${limits.patternParts} parts, with its repetitions written out`);
    }
    switch (node.type) {
      case "Character":
      case "CharacterSet":
      case "CharacterClass":
        return { type: "character", test: testFor(node), next };
      case "Group":
      case "CapturingGroup":
        return anyOf(node.alternatives, next, backward);
      case "Quantifier":
        return repeat(node, next, backward);
      case "Assertion":
        return assert(node, next);
      case "Backreference":
      case "ExpressionCharacterClass":
        throw new PatternError("has a backreference, which can't be matched in bounded time");
    }
  }

  return automatonFor(parse(source, flags).alternatives, false);
}
