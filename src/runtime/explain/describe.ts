import { printString } from "../../plan/print.ts";
import type { Semantics } from "../../protocol/node.ts";

const roleWords = new Map([
  ["heading", "header"],
  ["paragraph", "text"],
]);

/** A role as receipts say it. */
export function roleName({ role }: Semantics): string {
  return roleWords.get(role) ?? role;
}

/** An element by its name and role: `"Pay" button`. Structure that needs no name is just its role: `list`. */
export function nameElement(element: Semantics, quote: (text: string) => string = printString): string {
  const role = roleName(element);
  if (element.cssOnly)
    return `${element.label ? `${quote(element.label)} ` : ""}css(${quote(element.selectors?.[0] ?? "")})`;
  if (element.label) return `${quote(element.label)} ${role}`;
  return element.actions?.length || element.role === "image" ? `unnamed ${role}` : role;
}

/** `nameElement` for use in a sentence, where an element with no name needs an article. */
export function describe(element: Semantics): string {
  return element.label || element.cssOnly ? nameElement(element) : `an unnamed ${roleName(element)}`;
}

export function describeTime(ms: number): string {
  return ms % 1000 === 0 ? `${ms / 1000} s` : `${Math.round(ms)} ms`;
}

export function listOf(items: readonly string[], most = 5): string {
  return items.length > most ? `${items.slice(0, most).join(", ")} and ${items.length - most} more` : items.join(", ");
}
