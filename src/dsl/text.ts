import { refuse } from "../plan/error.ts";
import type * as IR from "../plan/model.ts";
import { escapePattern, SECRET_MASK } from "../plan/print/syntax.ts";
import { Built, isRegExp, kindOf, refuseExtra, stringOf, refuseArgument } from "./arguments.ts";
import { refOf } from "./scope.ts";

export class Secret extends Built<IR.Secret> {
  readonly kind = "secret";
}

/** A text parameter or loop variable. Its value is known only when the heist runs. */
export class Param<Name extends string = string> extends Built<{ readonly ref: Name }> {
  readonly kind = "param";
}

export class Match extends Built<IR.Match> {
  readonly kind = "match";
}

export type Text = string | Secret | Param;

/** Text, which matches as a whole; a RegExp; or one of `contains`, `prefix`, `suffix`, `exactly` and `isEmpty`. */
export type TextMatch = Text | RegExp | Match;

export function toText(given: unknown, recipient: string): IR.Text {
  if (typeof given === "string") return given;
  if (kindOf(given) === "secret") return (given as Secret).node;
  if (kindOf(given) === "param") return refOf(given as Param);
  const hint = isRegExp(given)
    ? "A pattern stands by itself in a check, as in label(/^Order/)."
    : "Give a string, secret(...) or a param.";
  return refuseArgument(recipient, "text", given, hint);
}

function toPattern({ source, flags }: RegExp): IR.Match {
  const [unusable] = /[vy]/.exec(flags) ?? [];
  if (unusable)
    refuse("invalid_argument", `A pattern can't have the flag ${unusable}.`, "The flags are i, m, s and u.");
  // The flags d and g don't change whether a text matches.
  return { mode: "pattern", source: escapePattern(source), flags: flags.replace(/[dg]/g, "") };
}

export function toMatch(given: unknown, recipient: string): IR.Match {
  if (isRegExp(given)) return toPattern(given);
  return kindOf(given) === "match" ? (given as Match).node : { mode: "exact", value: toText(given, recipient) };
}

function matcher(mode: Extract<IR.Match, { value: unknown }>["mode"]): (text: Text) => Match {
  return (text, ...extra: unknown[]) => {
    refuseExtra(mode, extra);
    return new Match({ mode, value: toText(text, mode) });
  };
}

/** Text that has this in it. */
export const contains = matcher("contains");
/** Text that starts with this. */
export const prefix = matcher("prefix");
/** Text that ends with this. */
export const suffix = matcher("suffix");
/** This text, with no folding of case, typography or white space. */
export const exactly = matcher("exactly");

/** A property that is empty or absent. */
export function isEmpty(...extra: never[]): Match {
  refuseExtra("isEmpty", extra, "Put it inside a check, as in value(isEmpty()).");
  return new Match({ mode: "isEmpty" });
}

/** Text that is masked in every receipt, error and log, and is never written to a file. */
export function secret(text: string, ...extra: never[]): Secret {
  refuseExtra("secret", extra);
  if (text === SECRET_MASK) {
    refuse(
      "holds_secret",
      "This is the mask of a secret, not its text.",
      "Make it a param, and pass the secret in args.",
    );
  }
  return new Secret({ secret: stringOf("secret", text) });
}
