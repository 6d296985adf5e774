import type { Check, Command, Target } from "../plan/model.ts";
import type { TreeNode } from "../protocol/node.ts";
import type { Mirror } from "./mirror.ts";
import { findAll, matchShape, shapeOf, targetOf, usesCss } from "./resolve.ts";
import { findSubjects, withoutNamesakes } from "./subject.ts";

/** How many ancestors are tried as a scope, and the most descendants that one may have to be named by its text. */
const SCOPE_DEPTH = 6;
const SCOPE_SIZE = 60;

export function exact(kind: "label" | "identifier" | "value" | "hint", value: string): Check {
  return { kind, match: { mode: "exact", value } };
}

/** Frameworks make ids such as `:r1:`, `_r_4_` and `mui-172`, which differ between runs. */
function isWritten(identifier: string | undefined): identifier is string {
  return (
    identifier !== undefined &&
    /^[a-z][\w.-]*$/i.test(identifier) &&
    !/_r_|\d{3}|^(mui|radix|react-aria|headlessui|ember)/i.test(identifier)
  );
}

/** The ways to name a node by itself, plainest first. */
function namesFor(node: TreeNode): Check[][] {
  const [selector] = node.cssOnly ? (node.selectors ?? []) : [];
  if (selector) return [[{ kind: "css", selector }]];
  const role: Check = { kind: "role", value: node.role };
  const label = node.label?.trim() ? exact("label", node.label) : undefined;
  const byLabel = label ? (node.closed ? [[role, label]] : [[label], [role, label]]) : [];
  const byIdentifier = isWritten(node.identifier) ? [[exact("identifier", node.identifier)]] : [];
  return [...byLabel, ...byIdentifier, ...(label ? [] : [[role]])];
}

function* scopesFor(mirror: Mirror, node: TreeNode): Generator<Target> {
  for (const up of mirror
    .ancestorsOf(node)
    .filter(({ cssOnly }) => !cssOnly)
    .slice(0, SCOPE_DEPTH)) {
    for (const checks of namesFor(up)) yield { container: { checks } };
    const inside = mirror.resolve(mirror.descendantsOf([up.id], SCOPE_SIZE) ?? []);
    const others = mirror.inReadingOrder(inside.filter(({ label }) => label?.trim() && label !== node.label));
    for (const { label = "" } of others.slice(0, 4)) {
      yield {
        container: {
          checks: [
            { kind: "role", value: up.role },
            { kind: "having", target: { checks: [exact("label", label)] } },
          ],
        },
      };
    }
  }
}

/** Caches a function's results by the JSON of its argument. */
function memoized<Question, Answer>(answer: (question: Question) => Answer): (question: Question) => Answer {
  const known = new Map<string, Answer>();
  return (question) => {
    const key = JSON.stringify(question);
    if (!known.has(key)) known.set(key, answer(question));
    return known.get(key) as Answer;
  };
}

/**
 * `smallestTarget` for many nodes of a mirror that doesn't change meanwhile. The rows of a list ask
 * the same questions, and answering each once keeps a whole page linear.
 */
export function targetFinder(mirror: Mirror, command?: Command): (node: TreeNode) => Target {
  const only = memoized((target: Target) => {
    const found = command ? findSubjects(mirror, target, command) : findAll(mirror, target);
    return found.length === 1 ? found[0]?.id : undefined;
  });
  const isUnique = memoized((scope: Target) => findAll(mirror, scope).length === 1);
  const ordinals = memoized((checks: Check[]) => {
    const matches = matchShape(mirror, shapeOf({ checks }), "exposed");
    const ordered = mirror.inReadingOrder(command && !usesCss(checks) ? withoutNamesakes(matches) : matches);
    return new Map(ordered.map(({ id }, ordinal) => [id, ordinal]));
  });

  return (node) => {
    const selects = (target: Target): boolean => only(target) === node.id;
    const names = namesFor(node);
    const plain = names.find((checks) => selects({ checks }));
    if (plain) return { checks: plain };
    for (const scope of scopesFor(mirror, node)) {
      if (!isUnique(scope)) continue;
      const target = names.map((checks) => targetOf({ scopes: [scope], checks, container: false })).find(selects);
      if (target) return target;
    }
    const checks = names.find(([first]) => first?.kind === "role" || first?.kind === "css") ?? [];
    const ordinal = ordinals(checks).get(node.id);
    return ordinal === undefined ? { checks } : { checks, ordinal };
  };
}

/**
 * The plainest target that selects only this node. With a command, that is among the elements
 * that the command could mean; without one, among all.
 */
export function smallestTarget(mirror: Mirror, node: TreeNode, command?: Command): Target {
  return targetFinder(mirror, command)(node);
}
