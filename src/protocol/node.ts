import type { Trait } from "./traits.ts";

/** A positive integer. It names one element for as long as that lives, and is never reused. */
export type NodeId = number;

/** No node: the `parent` of a root, the `after` of a first child, and the focus when nothing has it. */
export const NONE: NodeId = 0;

export const actionNames = ["activate", "typeText", "increment", "decrement"] as const;

export type NodeAction = (typeof actionNames)[number] | { readonly custom: string };

export interface CustomContent {
  readonly label: string;
  readonly value: string;
  readonly isImportant: boolean;
}

/** What assistive technology is told about one element. Empty texts and lists are left out. */
export interface Semantics {
  /** An ARIA role, `text` for a run of static text, or `generic`. */
  readonly role: string;
  readonly label?: string;
  /** The true text, also in a secret field: the runtime matches on it and masks it afterwards. */
  readonly value?: string;
  readonly hint?: string;
  readonly identifier?: string;
  /** Sorted by name. */
  readonly traits?: readonly Trait[];
  /** The actions that the element accepts when it is enabled. An element with any is a control. */
  readonly actions?: readonly NodeAction[];
  readonly customContent?: readonly CustomContent[];
  readonly rotors?: readonly string[];
  /** A link's `href` or an image's `src`, as the markup spells it. */
  readonly url?: string;
  readonly placeholder?: string;
  /** The level of a heading or a tree item. The main heading of a screen has level 1. */
  readonly level?: number;
  readonly rowCount?: number;
  readonly columnCount?: number;
  readonly scrollable?: true;
  /** A password, one-time-code or card field. */
  readonly secret?: true;
  /** An option of a closed native list: only `choose` and `role("option")` see it. */
  readonly closed?: true;
  /** A frame, or another element, whose content the agent can't read. */
  readonly unreadable?: true;
  /** The tracked CSS selectors that the element matches. */
  readonly selectors?: readonly string[];
  /**
   * The interface leaves this element out, and it is a node only because it matches a tracked selector. It has a
   * `parent`, but is in no chain of siblings and is the parent of no node of the interface. Only `css` finds it.
   */
  readonly cssOnly?: true;
  /** The topmost nodes of the interface that are inside a `cssOnly` element. */
  readonly holds?: readonly NodeId[];
}

/** `visible` has size and is neither transparent nor clipped away. `inView` is also in the viewport. */
export const visibilities = ["invisible", "visible", "inView"] as const;
export type Visibility = (typeof visibilities)[number];

/** An element and its place. Siblings form a chain, so an insertion touches two nodes. */
export interface TreeNode extends Semantics {
  readonly id: NodeId;
  readonly parent: NodeId;
  /** The sibling before this one. */
  readonly after: NodeId;
  /** For each of `selectors`, the element's place among that selector's matches in its document. */
  readonly ranks?: readonly number[];
  /** Present only while the runtime tracks visibility. */
  readonly visibility?: Visibility;
}

/** What a run needs to know beyond the accessibility tree. It costs the agent work, so it is reported only on request. */
export interface Tracked {
  /** Every rendered element that matches one of these is a node, and lists them in `selectors`. */
  readonly selectors: readonly string[];
  /** Every node has its `visibility`. */
  readonly visibility?: true;
}

/** An element that the app has but keeps out of the interface. */
export interface HiddenNode extends Semantics {
  /**
   * What hides the element, in words: `display: none on <div id="menu">`, `a closed <details>`.
   * With `cssOnly`, the element is rendered but has no name:
   * this is then its tag, and `selectors` are some that match it.
   */
  readonly hiddenBy: string;
}
