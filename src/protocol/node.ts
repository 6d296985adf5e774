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
  /** A heading's level. The main heading of a screen has level 1. */
  readonly level?: number;
  readonly rowCount?: number;
  readonly columnCount?: number;
  readonly scrollable?: true;
  /** A password, one-time-code or card field. */
  readonly secret?: true;
  /** An option of a closed native list: only `choose` and `role("option")` see it. */
  readonly closed?: true;
  /** A frame whose content the agent can't read. */
  readonly unreadable?: true;
}

/** An element and its place. Siblings form a chain, so an insertion touches two nodes. */
export interface TreeNode extends Semantics {
  readonly id: NodeId;
  readonly parent: NodeId;
  /** The sibling before this one. */
  readonly after: NodeId;
}

/** An element that the app has but keeps out of the interface. */
export interface HiddenNode extends Semantics {
  /** What hides the element, in words: `display: none on <div id="menu">`, `a closed <details>`. */
  readonly hiddenBy: string;
}
