import type { Hooks } from "../../core/hooks.ts";
import type { Outcome } from "../../core/platform.ts";
import type { DomReader } from "../read/dom-reader.ts";
import { describeTag } from "../read/flat-tree.ts";
import type { View } from "./elements.ts";
import type { Trusted } from "./trusted.ts";

/** The actor's tools, and what it remembers from one action to the next. */
export interface ActorState {
  readonly window: View;
  readonly reader: DomReader;
  readonly trusted: Trusted | undefined;
  /** Undone when the actor stops. */
  readonly hooks: Hooks;
  /** True while we scroll to search for or reach an element. The changes that this causes belong to no step. */
  scrolling?: boolean;
  /** What the pointer is over, innermost first. */
  hovered: Element[];
  /** Set while the driver's mouse is on the page: put there by `hover`, or following it since. */
  mouse?: "hovering" | "following" | undefined;
  /** The field that emulated typing last edited. `commit` fires its pending `change` event. */
  edited?: { readonly field: Element; commit(): void; forget(): void } | undefined;
  /** The clipboard, where the real one is out of reach. */
  pasteboard?: { readonly text: string; readonly html?: string };
}

type Refused = Extract<Outcome, { type: "refused" }>;

/** Thrown to end an action that a person could not carry out. */
export class ActionRefused extends Error {
  readonly outcome: Refused;

  constructor(reason: string, kind: Refused["kind"] = "unsupported") {
    super(reason);
    this.outcome = { type: "refused", kind, reason };
  }
}

/** Refuses a disabled element, and any part of one. */
export function checkEnabled({ reader }: ActorState, element: Element): void {
  const disabled = reader.disabledAround(element);
  if (disabled) throw new ActionRefused(`${describeTag(disabled)} is disabled`, "elementDisabled");
}
