import { printString, SECRET_MASK } from "../../plan/print.ts";
import type { Semantics } from "../../protocol/node.ts";
import type { Secrets } from "./secrets.ts";
import { maskQueries, maskRoute, maskUrls, SHORTEST_TOKEN } from "./urls.ts";

/** Keys that hold our own vocabulary, never the app's or the user's text. */
const VOCABULARY_KEYS = new Set([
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
/** Keys that hold what the app or the browser wrote for developers, where a URL's query is never of use. */
const DIAGNOSTIC_KEYS = new Set(["message", "reason", "errors", "pending", "work", "for", "left"]);
const PNG_IN_BASE64 = "iVBORw0KGgo";

type Json = Record<string, unknown>;

function isVocabulary(holder: Json, key: string): boolean {
  if (VOCABULARY_KEYS.has(key))
    return typeof holder[key] === "string" || key === "traits" || key === "capabilities" || key === "parameters";
  return (holder["kind"] === "role" || holder["kind"] === "traits") && key !== "kind";
}

/** Where in the JSON a value stands. */
interface Position {
  readonly key: string;
  readonly inNode: boolean;
  readonly ownMask?: (text: string) => string;
}

/**
 * A copy of any JSON with secrets masked; what has none is shared, not copied. `withheld` texts
 * are masked only where they stand whole or in quotes, and never in the app's own elements.
 */
export function redact<Value>(value: Value, secrets: Secrets, withheld: ReadonlySet<string> = new Set()): Value {
  const { mask, copies } = secrets.masker();
  const quoted = [...Array.from(withheld, (text) => [text, SECRET_MASK] as const), ...secrets.maskedLabels()].map(
    ([text, masked]) => [printString(text), printString(masked)] as const,
  );
  const routeNumbers = new Map<string, number>();

  const maskText = (text: string, { key, inNode, ownMask }: Position): string => {
    if (text.startsWith(PNG_IN_BASE64)) return text;
    let masked = text;
    if (!inNode && quoted.length > 0) {
      if (withheld.has(text)) return SECRET_MASK;
      for (const [literal, replacement] of text.includes('"') ? quoted : [])
        masked = masked.replaceAll(literal, () => replacement);
    }
    if (key === "route") masked = maskRoute(masked, routeNumbers);
    masked = mask(masked);
    if (ownMask) masked = ownMask(masked);
    if (inNode && key === "url") return maskUrls(masked, SHORTEST_TOKEN.inLink);
    return maskUrls(DIAGNOSTIC_KEYS.has(key) ? maskQueries(masked) : masked);
  };

  const walk = (item: unknown, position: Position): unknown => {
    if (typeof item === "string") return maskText(item, position);
    if (typeof item !== "object" || item === null) return item;
    const known = copies.get(item);
    if (known || ArrayBuffer.isView(item)) return known ?? item;
    if (Array.isArray(item)) {
      const items = item.map((each) => walk(each, position));
      return items.every((each, index) => each === item[index]) ? item : items;
    }
    const holder = item as Json;
    if (typeof holder["secret"] === "string") return { secret: SECRET_MASK };
    const isNode = typeof holder["role"] === "string";
    const isField = isNode && secrets.isField(item as Semantics);
    const [inNode, ownMask] = [position.inNode || isNode, secrets.ownMaskOf(item) ?? position.ownMask];
    let copy: Json | undefined;
    for (const key of Object.keys(holder)) {
      const own = holder[key];
      if (typeof own === "number" || isVocabulary(holder, key)) continue;
      const masked = isField && key === "value" && own ? SECRET_MASK : walk(own, { key, inNode, ownMask });
      if (masked !== own) (copy ??= { ...holder })[key] = masked;
    }
    if (isNode) copies.set(item, copy ?? item);
    return copy ?? item;
  };
  return walk(value, { key: "", inNode: false }) as Value;
}
