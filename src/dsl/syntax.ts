// Parses source text into a syntax tree. The limits are checked token by token, before the parser can recurse too deep
// or run too long.
import * as acorn from "acorn";
import type { Node, Program, Token, TokenType } from "acorn";
import { PlanError, refuse, type Position, type RefusalCode } from "../plan/error.ts";
import { byteLength, limits } from "../plan/limits.ts";
import { stringOf } from "./arguments.ts";
import { swiftHint } from "./swift.ts";

/** The build loads Acorn when it is first used, so nothing of it may be read as this module loads. */
function tokenKinds(): Record<"opening" | "closing" | "flat", ReadonlySet<TokenType>> {
  const { tokTypes } = acorn;
  return {
    opening: new Set([tokTypes.parenL, tokTypes.bracketL, tokTypes.braceL, tokTypes.dollarBraceL]),
    closing: new Set([tokTypes.parenR, tokTypes.bracketR, tokTypes.braceR]),
    // These never make the parser recurse.
    flat: new Set([
      tokTypes.name,
      tokTypes.string,
      tokTypes.num,
      tokTypes.regexp,
      tokTypes.dot,
      tokTypes._true,
      tokTypes._false,
      tokTypes.backQuote,
      tokTypes.template,
      tokTypes._const,
      tokTypes._else,
    ]),
  };
}

export const NOT_JAVASCRIPT = "Source text is calls of the language, with no imports, types or other JavaScript.";

export class SourceText {
  readonly #text: string;
  readonly #file: string | undefined;

  constructor(text: string, file?: string) {
    if (stringOf("parseHeist", text).length > limits.sourceBytes || byteLength(text) > limits.sourceBytes) {
      refuse("too_large", `The source is longer than ${limits.sourceBytes} bytes.`, "Split the heist into several.");
    }
    // Editors don't count a byte order mark as a column.
    this.#text = text.replace(/^\ufeff/, "");
    this.#file = file;
  }

  positionOf(offset: number): Position {
    const { line, column } = acorn.getLineInfo(this.#text, offset);
    return { ...(this.#file !== undefined && { file: this.#file }), line, column: column + 1 };
  }

  refuse({ start }: Pick<Node, "start">, reason: string, hint: string, code: RefusalCode = "invalid_syntax"): never {
    const position = this.positionOf(start);
    const translation = code === "invalid_syntax" || code === "unknown_name" ? swiftHint(this.#text) : undefined;
    if (!translation) throw new PlanError({ code, reason, hint, position });
    throw new PlanError({
      code,
      reason: "This is the Swift project's syntax, which isn't read here.",
      hint: translation,
      position,
    });
  }

  /** Counts tokens, and bounds how deep the parser can be: open brackets, and operators not yet closed. */
  #guard(): (token: Token) => void {
    const { tokTypes } = acorn;
    const { opening, closing, flat } = tokenKinds();
    const outer: number[] = [];
    const names = new Set<string>();
    let depth = 0;
    let branches = 0;
    let tokens = 0;
    return (token) => {
      const { type } = token;
      if (opening.has(type)) outer.push(++depth);
      else if (closing.has(type)) depth = (outer.pop() ?? 1) - 1;
      else if (type === tokTypes.comma || type === tokTypes.semi || type === tokTypes._const) depth = outer.at(-1) ?? 0;
      else if (!flat.has(type)) depth++;
      // Each `else if` makes the parser recurse, and a semicolon doesn't end that, so these are counted separately.
      if (type === tokTypes._if) branches++;
      if (depth + branches > limits.nesting) {
        this.refuse(token, `The source nests more than ${limits.nesting} levels deep.`, "Flatten it.", "too_deep");
      }
      // Names are limited because the parser compares each declared name with all the others, which takes quadratic
      // time.
      if (type === tokTypes.name && names.add(this.#text.slice(token.start, token.end)).size > limits.sourceNames) {
        this.refuse(token, `The source has more than ${limits.sourceNames} names.`, "Use fewer.", "too_large");
      }
      if (++tokens > limits.sourceTokens) {
        const reason = `The source has more than ${limits.sourceTokens} tokens.`;
        this.refuse(token, reason, "Split the heist into several.", "too_large");
      }
    };
  }

  parse(): Program {
    try {
      return acorn.parse(this.#text, { ecmaVersion: 2023, sourceType: "module", onToken: this.#guard() });
    } catch (error) {
      if (!(error instanceof SyntaxError) || !("pos" in error)) throw error;
      const start = Number(error.pos);
      // The quotation is cut from Acorn's message about a bad regular expression, since that might be a mistyped
      // secret.
      const reason = error.message.replace(/ \(\d+:\d+\)$/, "").replace(/: \/.*/s, "");
      return this.refuse({ start }, `${reason}.`, this.#hintAt(start));
    }
  }

  #hintAt(offset: number): string {
    const mark = this.#text[offset];
    if (mark === undefined) return "The source ends too early: a bracket is not closed.";
    if (/[‘’“”]/.test(mark)) return "Use straight quotes.";
    if (/[\0\ufffd]/.test(mark)) return "Save the file as UTF-8.";
    return `Look for a missing comma, quote or bracket. ${NOT_JAVASCRIPT}`;
  }
}
