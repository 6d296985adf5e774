import { printString, SECRET_MASK } from "../../plan/print.ts";
import type { Semantics } from "../../protocol/node.ts";
import type { Secrets } from "./secrets.ts";

/** Keys that hold our own vocabulary, never the app's or the user's text. */
const structural = new Set([
  "type",
  "kind",
  "status",
  "role",
  "traits",
  "mode",
  "scope",
  "property",
  "priority",
  "cause",
  "path",
  "direction",
  "platform",
  "capabilities",
  "ref",
  "text_ref",
  "value_ref",
  "parameter",
  "parameters",
  "end",
  "include",
  "exclude",
]);
const PNG_IN_BASE64 = "iVBORw0KGgo";

type Json = Record<string, unknown>;

function isVocabulary(holder: Json, key: string): boolean {
  if (structural.has(key))
    return typeof holder[key] === "string" || key === "traits" || key === "capabilities" || key === "parameters";
  return (holder["kind"] === "role" || holder["kind"] === "traits") && key !== "kind";
}

/**
 * A copy of any JSON with secrets masked; what has none is shared, not copied. `withheld` texts
 * are masked only where they stand whole or in quotes, and never in the app's own elements.
 */
export function redact<Value>(value: Value, secrets: Secrets, withheld: ReadonlySet<string> = new Set()): Value {
  const { pattern, clean } = secrets.matcher();
  const quoted = [...withheld].map(printString);

  const maskText = (text: string, inNode: boolean, prefixes: RegExp | undefined): string => {
    if (text.startsWith(PNG_IN_BASE64)) return text;
    let masked = pattern ? text.replace(pattern, SECRET_MASK) : text;
    if (prefixes) masked = masked.replace(prefixes, SECRET_MASK);
    if (inNode) return masked;
    return withheld.has(text)
      ? SECRET_MASK
      : quoted.reduce((rest, form) => rest.replaceAll(form, printString(SECRET_MASK)), masked);
  };

  const walk = (item: unknown, inNode: boolean, prefixes: RegExp | undefined): unknown => {
    if (typeof item === "string") return maskText(item, inNode, prefixes);
    if (typeof item !== "object" || item === null || clean.has(item) || ArrayBuffer.isView(item)) return item;
    const holder = item as Json;
    if (typeof holder["secret"] === "string") return { secret: SECRET_MASK };
    const isNode = typeof holder["role"] === "string";
    const isField = isNode && secrets.isField(item as Semantics);
    let copy: Json | undefined;
    for (const key of Object.keys(holder)) {
      if (isVocabulary(holder, key)) continue;
      const own = holder[key];
      const masked =
        isField && key === "value" && own
          ? SECRET_MASK
          : walk(own, inNode || isNode, secrets.prefixesIn(item) ?? prefixes);
      if (masked !== own) (copy ??= Object.assign<object, Json>(Array.isArray(item) ? [] : {}, holder))[key] = masked;
    }
    if (isNode && !copy) clean.add(item);
    return copy ?? item;
  };
  return walk(value, false, undefined) as Value;
}
