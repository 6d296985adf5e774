// What is wrong with the controls that a step used or brought in.
import type { Command } from "../../plan/model.ts";
import { printString, printTarget } from "../../plan/print.ts";
import type { TreeNode } from "../../protocol/node.ts";
import { describe, roleName } from "../explain/describe.ts";
import type { Mirror } from "../mirror.ts";
import type { Effects, Finding } from "../receipt.ts";
import { findAll, shapeOf, usesCss } from "../resolve.ts";
import { actionOf } from "../task/input.ts";

/** A container with one of these roles tells its controls from others of the same name, even if it has no name. */
const contextRoles = new Set(["row", "listitem", "article", "treeitem", "main", "navigation", "banner", "contentinfo"]);

// An option with no text is how a list offers "none".
const isUnnamed = (node: TreeNode): boolean => !!node.actions && !node.label && node.role !== "option";

function unnamed(element: TreeNode, count = 1): Finding {
  const role = roleName(element);
  const message = count > 1 ? `${count} ${role} elements have no name.` : `A ${role} has no name.`;
  return { kind: "unnamedControl", message, element };
}

function contextOf(mirror: Mirror, node: TreeNode): number | undefined {
  return mirror.ancestorsOf(node).find(({ label, role }) => label !== undefined || contextRoles.has(role))?.id;
}

function whyOnlyIdentifier(mirror: Mirror, subject: TreeNode): string | undefined {
  const { id, label, role } = subject;
  if (!label) return subject.actions || !mirror.hasChildren(id) ? "it has no name" : undefined;
  const context = contextOf(mirror, subject);
  const hasTwin = findAll(mirror, { checks: [{ kind: "label", match: { mode: "exact", value: label } }] }).some(
    (other) =>
      other.id !== id && other.role === role && other.hint === subject.hint && contextOf(mirror, other) === context,
  );
  return hasTwin ? "another has the same name and context" : undefined;
}

/** Whether the element gives no other target a name or an identifier to go by, nor does a control that it is part of. */
function needsCss(mirror: Mirror, subject: TreeNode): boolean {
  if (!subject.cssOnly) return !subject.label && !subject.identifier;
  const inNamedControl = mirror.ancestorsOf(subject).some(({ actions, label }) => actions && label);
  return !inNamedControl && !mirror.resolve(subject.holds ?? []).some(({ actions, label }) => actions && label);
}

/** `mirror` is the interface just before the action. */
export function subjectFindings(mirror: Mirror, command: Command, subject: TreeNode): Finding[] {
  const findings = isUnnamed(subject) ? [unnamed(subject)] : [];
  const { target, input } = actionOf(command);
  const { identifier } = subject;
  // A surface to scroll or swipe on needs no name.
  const operated = subject.actions !== undefined || input.kind === "activate";
  const clicked = operated || input.kind === "doubleClick" || input.kind === "rightClick";
  if (clicked && target && usesCss(shapeOf(target).checks) && needsCss(mirror, subject)) {
    const why = subject.cssOnly ? "it has no role" : "it has no name";
    return [
      ...findings,
      { kind: "cssOnly", message: `Only ${printTarget(target)} finds this control: ${why}.`, element: subject },
    ];
  }
  if (!identifier || !operated || !JSON.stringify(target ?? {}).includes('"kind":"identifier"')) return findings;
  const why = whyOnlyIdentifier(mirror, subject);
  if (!why) return findings;
  const message = `Only the identifier ${printString(identifier)} finds ${describe(subject)}: ${why}.`;
  return [...findings, { kind: "identifierOnly", message, element: subject }];
}

/** One finding for each role, however many rows repeat the fault. */
export function arrivalFindings({ changes = [] }: Effects): Finding[] {
  const byRole = new Map<string, { first: TreeNode; count: number }>();
  for (const { kind, element } of changes) {
    if (kind !== "added" || !isUnnamed(element)) continue;
    const { first = element, count = 0 } = byRole.get(element.role) ?? {};
    byRole.set(element.role, { first, count: count + 1 });
  }
  return Array.from(byRole.values(), ({ first, count }) => unnamed(first, count));
}

/** A click on plain text that only closed something, or did nothing, is no finding: the text isn't a control. */
export function pointerFindings(subject: TreeNode, { changes = [], announcements }: Effects): Finding[] {
  const own = changes.some(({ kind, element }) => kind !== "removed" || element.id === subject.id);
  if (!subject.actions && !own && !announcements) return [];
  const message = `The keyboard can't reach ${describe(subject)}, which takes a click.`;
  return [{ kind: "keyboardUnreachable", message, element: subject }];
}
