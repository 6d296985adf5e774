import type { Capability, Input } from "../../../src/protocol/input.ts";
import { clock } from "../../../src/clock/real.ts";
import { Hooks } from "../../core/hooks.ts";
import type { ActRequest, Actor, Outcome, RequestContext } from "../../core/platform.ts";
import { markAction } from "../mark.ts";
import type { DomReader } from "../read/dom-reader.ts";
import { type Action, ACTIONS } from "./actions.ts";
import { reachElement } from "./actionability.ts";
import { shareClipboard } from "./clipboard.ts";
import { hasLayout, type View } from "./elements.ts";
import { isPointerOnly } from "./pointer-only.ts";
import { Scanner } from "./scan.ts";
import { ActionRefused, type ActorState } from "./actor-state.ts";
import type { Trusted } from "./trusted.ts";

export { watchScrollListeners } from "./feeds.ts";
export type { Trusted, TrustedInput } from "./trusted.ts";

export interface DomActor extends Actor {
  /** True while changes come from our own scrolling, to search a list or to reach an element. */
  scanning(): boolean;
  stop(): void;
}

const actions: Partial<Record<Input["kind"], Action<Input>>> = ACTIONS as Record<string, Action<Input>>;

export function actorCapabilities(window: Window): Capability[] {
  const kinds = Object.keys(ACTIONS) as Input["kind"][];
  return kinds.filter((kind) => hasLayout(window as View) || !actions[kind]?.needsLayout);
}

export function createActor(window: Window, parts: { reader: DomReader; trusted?: Trusted | undefined }): DomActor {
  const { reader, trusted } = parts;
  const state: ActorState = { window: window as View, reader, trusted, hooks: new Hooks(), hovered: [] };
  const scanner = new Scanner(state);
  let fresh = true;

  async function act(request: ActRequest, context: RequestContext): Promise<Outcome> {
    const { input, node } = request;
    const action = actions[input.kind];
    if (!action || (action.needsLayout && !hasLayout(state.window))) {
      throw new ActionRefused(action ? `${input.kind} needs a real browser's layout` : `the web has no ${input.kind}`);
    }
    if (fresh && !trusted) shareClipboard(state);
    fresh = false;
    // Our events don't count as a person's, and popups, the clipboard and full screen need one's.
    if (trusted && action.unlocks && !window.navigator.userActivation?.isActive) {
      await trusted({ kind: "activation" });
      // A ticker's queued render goes first, or it would be credited to the input.
      await clock.yieldTask();
    }

    await scanner.end(false);
    const reached = node ? await reachElement(state, request, context, action.needs) : undefined;
    if ((node && !reached) || !context.live()) return { type: "stale" };
    const perform = action.prepare({ state, context, request, input, reached });
    if (!perform) return { type: "stale" };
    if (reached) markAction(reached.aim);
    const pointerOnly = input.kind === "activate" && reached && isPointerOnly(reached.element);
    context.begin();
    const result = await perform();
    await clock.yieldTask();
    return typeof result === "string"
      ? { type: "acted", result }
      : { type: "acted", ...(pointerOnly && { pointerOnly }) };
  }

  return {
    act: (request, context) =>
      act(request, context).catch((error: unknown) => {
        if (error instanceof ActionRefused) return error.outcome;
        throw error;
      }),
    scan: (scopes, context) => scanner.next(scopes, context),
    endScan: (restore) => scanner.end(restore),
    scanning: () => !!state.scrolling,
    stop() {
      state.edited?.forget();
      state.hooks.undo();
    },
  };
}
