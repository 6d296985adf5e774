import type { InputDriver } from "../../../src/protocol/real-input.ts";
import type { Hooks } from "../../core/hooks.ts";
import type { Outcome, RequestContext } from "../../core/platform.ts";
import type { DomReader } from "../read/dom-reader.ts";
import { describeTag } from "../read/flat-tree.ts";
import type { View } from "./elements.ts";
import type { InputGate } from "./input-gate.ts";

export interface RealInputTools {
  readonly driver: InputDriver;
  readonly gate: InputGate;
}

/** The actor's tools, and what it remembers from one action to the next. */
export interface ActorState {
  readonly window: View;
  readonly reader: DomReader;
  /** Absent where input has to be emulated. */
  readonly real: RealInputTools | undefined;
  /** Undone when the actor stops. */
  readonly hooks: Hooks;
  /** True while we scroll to search for or reach an element. The changes that this causes belong to no step. */
  scrolling?: boolean;
  /** What the emulated pointer is over, innermost first. */
  hovered: Element[];
  /** The element for which the pointer has been moved to get rid of a cover, and how many times. */
  uncovering?: { readonly element: Element; readonly moves: number } | undefined;
  /** The native select that the last action opened, so that picking from it needs no second click. */
  openedSelect?: Element | undefined;
  /** The field that emulated typing last edited. `commit` fires its pending `change` event. */
  edited?: { readonly field: Element; commit(): void; forget(): void } | undefined;
  /** The clipboard, where the real one is out of reach. */
  pasteboard?: { readonly text: string; readonly html?: string };
}

/** What every part of an action works with. */
export interface Acting {
  readonly state: ActorState;
  readonly context: RequestContext;
}

/** Thrown when a press was kept from the app because it would have missed. The runtime then looks for the element again. */
export class PressMissed extends Error {}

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
