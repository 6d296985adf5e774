import { describe } from "../runtime/explain/describe.ts";
import type { Mirror } from "../runtime/mirror.ts";
import { fold } from "../runtime/text.ts";
import { sameSemantics } from "../protocol/equality.ts";
import type { TreeNode } from "../protocol/node.ts";
import type { Pairing } from "./pairing.ts";

const MOST = 8;

function placeOf(mirror: Mirror, node: TreeNode): string {
  const around = mirror.ancestorsOf(node);
  const home = around.find(({ label }) => label) ?? around[0];
  return home ? describe(home) : "the page";
}

/** A line that says how one element changed, or nothing if it didn't. */
function changeOf(pairing: Pairing, old: TreeNode, node: TreeNode): string | undefined {
  if (fold(old.label ?? "") !== fold(node.label ?? "") || old.role !== node.role) {
    return `renamed  ${describe(old)} → ${describe(node)}`;
  }
  if (pairing.shareParent(old, node) && sameSemantics(old, node)) return undefined;
  const [from, to] = [placeOf(pairing.before, old), placeOf(pairing.after, node)];
  const parent = pairing.before.get(old.parent);
  if (from !== to && !pairing.shareParent(old, node) && (!parent || pairing.now(parent))) {
    return `moved    ${describe(node)} from ${from} to ${to}`;
  }
  const state = ({ value, traits }: TreeNode): string =>
    [
      value && JSON.stringify(value),
      ...(traits ?? []).filter((trait) => !!old.traits?.includes(trait) !== !!node.traits?.includes(trait)),
    ]
      .filter(Boolean)
      .join(", ") || "nothing";
  return state(old) === state(node) ? undefined : `changed  ${describe(node)}: ${state(old)} → ${state(node)}`;
}

/**
 * Lines that say how two interfaces differ. `found` holds the pairs that `successorOf` made, which are listed
 * first.
 */
export function differencesIn(pairing: Pairing, found: ReadonlyMap<TreeNode, TreeNode>): string[] {
  const { before, after } = pairing;
  const taken = new Set([...found.values()].map(({ id }) => id));
  const named = (mirror: Mirror): TreeNode[] =>
    [...mirror.all()].filter((node) => (node.label ?? node.actions) && mirror.isExposed(node.id));
  const olds = named(before).filter((old) => !found.has(old));
  const lines = [
    ...[...found].flatMap(([old, node]) => changeOf(pairing, old, node) ?? []),
    ...olds.filter((old) => !pairing.now(old)).map((old) => `removed  ${describe(old)}`),
    ...named(after)
      .filter((node) => !pairing.was(node) && !taken.has(node.id))
      .map((node) => `added    ${describe(node)} in ${placeOf(after, node)}`),
    ...olds.flatMap((old) => {
      const node = pairing.now(old);
      return (node && changeOf(pairing, old, node)) ?? [];
    }),
  ];
  const counts = new Map<string, number>();
  for (const line of lines) counts.set(line, (counts.get(line) ?? 0) + 1);
  const shown = [...counts].slice(0, MOST).map(([line, count]) => (count > 1 ? `${line} (${count} times)` : line));
  return counts.size > MOST ? [...shown, `and ${counts.size - MOST} more`] : shown;
}
