import type { Hooks } from "../../core/hooks.ts";
import type { Outcome } from "../../core/platform.ts";
import type { DomReader } from "../read/dom-reader.ts";
import { describeTag } from "../read/flat-tree.ts";
import type { View } from "./elements.ts";
import type { Trusted } from "./trusted.ts";

/** What the actor has, and what it remembers from one action to the next. */
export interface Stage {
  readonly window: View;
  readonly reader: DomReader;
  readonly trusted: Trusted | undefined;
  /** Undone when the actor stops. */
  readonly hooks: Hooks;
  /** True while we scroll for our own ends: what changes then is no step's doing. */
  scrolling?: boolean;
  /** What the pointer is over, innermost first. */
  hovered: Element[];
  /** Set while the driver's mouse is on the page: put there by `hover`, or following it since. */
  mouse?: "hovering" | "following" | undefined;
  /** Sends the `change` that the field being typed in owes, if it owes one. */
  edited?: { readonly field: Element; commit(): void; forget(): void } | undefined;
  /** The clipboard, where the real one is out of reach. */
  pasteboard?: { readonly text: string; readonly html?: string };
}

type Refused = Extract<Outcome, { type: "refused" }>;

/** Thrown to end an action that a person could not carry out. */
export class Refusal extends Error {
  readonly outcome: Refused;

  constructor(reason: string, kind: Refused["kind"] = "unsupported") {
    super(reason);
    this.outcome = { type: "refused", kind, reason };
  }
}

/** Refuses a disabled element, and any part of one. */
export function checkEnabled({ reader }: Stage, element: Element): void {
  const disabled = reader.disabledAround(element);
  if (disabled) throw new Refusal(`${describeTag(disabled)} is disabled`, "elementDisabled");
}
