// Text in a plan: a string, a secret, or a reference to a parameter.
import * as z from "zod/mini";
import type { Admission, TextFacts } from "../admit/admission.ts";
import { printString, SECRET_MASK } from "../print/syntax.ts";
import { type Schema, string } from "../schema-parts.ts";

export interface Ref {
  readonly ref: string;
}

/** An extension. It is never written to a file or printed. */
export interface Secret {
  readonly secret: string;
}

export type Text = string | Ref | Secret;

export const secretSchema: Schema<Secret> = z.strictObject({ secret: string });
export const textSchema: Schema<Text> = z.union([string, z.strictObject({ ref: string }), secretSchema]);

/** The characters of a string or a secret. A ref must have been filled in by now. */
export function textOf(text: Text): string {
  if (typeof text === "string") return text;
  if ("secret" in text) return text.secret;
  throw new Error(`The parameter "${text.ref}" has no value.`);
}

export function printText(text: Text): string {
  if (typeof text === "string") return printString(text);
  return "ref" in text ? text.ref : `secret("${SECRET_MASK}")`;
}

export function admitText(text: Text, admission: Admission): TextFacts {
  if (typeof text !== "string" && "ref" in text) return admission.resolve(text.ref, admission.refs.texts, "text");
  if (typeof text !== "string") admission.extend("A secret");
  admission.string(textOf(text));
  return { empty: textOf(text) === "" };
}

/** Admits a text that must not be empty. `recipient` names what takes it, for the error. */
export function admitNonEmpty(text: Text, admission: Admission, recipient: string, hint = "Give it some text."): void {
  if (!admitText(text, admission).empty) return;
  const through = typeof text !== "string" && "ref" in text ? `, through "${text.ref}"` : "";
  admission.refuse("empty_text", `Empty text reaches ${recipient}${through}.`, hint);
}
