// The runtime's side of what an agent reports only on request: the matches of `css` checks, and visibility.
import type { NodeId, Tracked, TreeNode, Visibility } from "../protocol/node.ts";
import type { Mirror } from "./mirror.ts";

type Part = Readonly<Record<string, unknown>>;

/** Every object in a plan, or in any part of one. */
function partsOf(plan: unknown): Part[] {
  const parts = typeof plan === "object" && plan ? [plan as Part] : [];
  for (const part of parts)
    for (const inner of Object.values(part)) if (typeof inner === "object" && inner) parts.push(inner as Part);
  return parts;
}

const isVisibility = ({ type }: Part): boolean => type === "visible" || type === "inView";

/** What the app must track for a plan, or for any part of one, such as a target. */
export function trackedBy(plan: unknown): Tracked {
  const parts = partsOf(plan);
  const selectors = parts.flatMap(({ kind, selector }) =>
    kind === "css" && typeof selector === "string" ? selector : [],
  );
  return { selectors: [...new Set(selectors)].sort(), ...(parts.some(isVisibility) && { visibility: true }) };
}

/** Whether a plan asks what is visible on the way. An animation that the clock jumped over would be missed. */
export function watchesVisibility(plan: unknown): boolean {
  return partsOf(plan).some(
    (part) => (part["type"] === "never" || part["type"] === "inOrder") && partsOf(part).some(isVisibility),
  );
}

/** An agent in a frame of another origin can't see the page around it, so a node is no more visible than its frames. */
export function visibilityOf(mirror: Mirror, node: TreeNode): Visibility {
  const frames = mirror.ancestorsOf(node).filter(({ role }) => role === "iframe");
  const all = [node, ...frames].map(({ visibility = "invisible" }) => visibility);
  return all.includes("invisible") ? "invisible" : all.includes("visible") ? "visible" : "inView";
}

/**
 * Gives the ids of all that is around a node: its ancestors, and the `cssOnly` elements that hold it or one of
 * them. Make it anew for each state of the mirror.
 */
export function enclosing(mirror: Mirror): (node: TreeNode) => NodeId[] {
  const holders = new Map<NodeId, NodeId[]>();
  for (const { id, holds = [] } of mirror.cssOnly()) {
    for (const held of holds) if (!holders.get(held)?.push(id)) holders.set(held, [id]);
  }
  return (node) => {
    const ancestors = mirror.ancestorsOf(node).map(({ id }) => id);
    return holders.size === 0
      ? ancestors
      : [...ancestors, ...[node.id, ...ancestors].flatMap((id) => holders.get(id) ?? [])];
  };
}
