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

/** An element by its name and role: `"Pay" button`. */
export function describe(element: Semantics): string {
  return `${element.label ? printString(element.label) : "an unnamed"} ${roleName(element)}`;
}

export function describeTime(ms: number): string {
  return ms % 1000 === 0 ? `${ms / 1000} s` : `${Math.round(ms)} ms`;
}

export function listOf(items: readonly string[], most = 5): string {
  return items.length > most ? `${items.slice(0, most).join(", ")} and ${items.length - most} more` : items.join(", ");
}
