import { NONE, type NodeId, type TreeNode } from "./node.ts";

export interface Announcement {
  readonly text: string;
  readonly priority: "polite" | "assertive";
  /** The live region or element that made the announcement. */
  readonly node?: NodeId;
}

/** Where the app is. A change of `document` or `route` is a screen change. */
export interface Place {
  /** Differs for each document, tab or native screen that is loaded. */
  readonly document: string;
  readonly route: string;
  readonly title: string;
}

/**
 * An open modal. What it obscures stays in the tree under the same ids; the runtime keeps that
 * part as it was last seen, and holds back changes to it until it returns.
 */
export interface Overlay {
  /** The modal dialogs, menus and lists that are open, lowest first. */
  readonly layers: readonly NodeId[];
  /** The roots of the interface, in reading order: the top layer, its popups, live regions. */
  readonly exposed: readonly NodeId[];
}

/** The changes of one moment. Applying a patch always gives a consistent tree. An absent key means "as before". */
export interface Patch {
  /** Drop every node first: `put` holds the whole tree of a new document. */
  readonly reset?: true;
  /** New, changed and moved nodes, each whole. */
  readonly put?: readonly TreeNode[];
  /** Every node that was removed, descendants included. */
  readonly remove?: readonly NodeId[];
  readonly focus?: NodeId;
  /** The focused element's active descendant, which counts as focused too. */
  readonly active?: NodeId;
  readonly overlay?: Overlay | null;
  readonly place?: Place;
  readonly announcements?: readonly Announcement[];
  /** The file names of the downloads that began. */
  readonly downloads?: readonly string[];
  /** Set when no step caused it: a ticker or stream, or the agent's own scrolling to search or reveal. */
  readonly cause?: "background" | "scroll";
  /** The agent can't tell the step's doing from the background's here, so it is listed but proves no change. */
  readonly unsure?: true;
}

/** What a stream of patches says besides the nodes. */
export interface ViewState {
  focus: NodeId;
  active: NodeId;
  overlay: Overlay | null;
}

/**
 * The one definition of what a patch means. It updates `view`, and calls `update` for each node to
 * remove and then for each to put. `ids` gives the nodes that a `reset` removes.
 */
export function applyPatch(
  patch: Patch,
  view: ViewState,
  ids: () => Iterable<NodeId>,
  update: (id: NodeId, node: TreeNode | undefined) => void,
): void {
  view.focus = patch.focus ?? (patch.reset ? NONE : view.focus);
  view.active = patch.active ?? (patch.reset ? NONE : view.active);
  if (patch.overlay !== undefined || patch.reset) view.overlay = patch.overlay ?? null;
  for (const id of patch.reset ? ids() : (patch.remove ?? [])) update(id, undefined);
  for (const node of patch.put ?? []) update(node.id, node);
}
