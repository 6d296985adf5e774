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
import { ActionRefused, type ActorState, PressMissed, type RealInputTools } from "./actor-state.ts";

export { watchScrollListeners } from "./feeds.ts";
export { InputGate } from "./input-gate.ts";

export interface DomActor extends Actor {
  /** True while changes come from our own scrolling, to search a list or to reach an element. */
  scanning(): boolean;
  stop(): void;
}

const actions: Partial<Record<Input["kind"], Action<Input>>> = ACTIONS as Record<string, Action<Input>>;

export function actorCapabilities(window: Window): Capability[] {
  const kinds = Object.keys(ACTIONS) as Input["kind"][];
  if (hasLayout(window as View)) return [...kinds, "holding", "at"];
  return [...kinds.filter((kind) => !actions[kind]?.needsLayout), "holding"];
}

export function createActor(window: Window, parts: { reader: DomReader; real?: RealInputTools | undefined }): DomActor {
  const { reader, real } = parts;
  const state: ActorState = { window: window as View, reader, real, hooks: new Hooks(), hovered: [] };
  const scanner = new Scanner(state);
  let fresh = true;

  async function act(request: ActRequest, context: RequestContext): Promise<Outcome> {
    const { input, node } = request;
    const action = actions[input.kind];
    if (!action || (action.needsLayout && !hasLayout(state.window))) {
      throw new ActionRefused(action ? `${input.kind} needs a real browser's layout` : `the web has no ${input.kind}`);
    }
    if (fresh && !real) shareClipboard(state);
    fresh = false;

    await scanner.end(false);
    const reached = node ? await reachElement({ state, context }, request, action.needs) : undefined;
    if ((node && !reached) || !context.live()) return { type: "stale" };
    const perform = action.prepare({ state, context, request, input, reached });
    if (!perform) return { type: "stale" };
    if (reached) markAction(reached.aim);
    const pointerOnly = input.kind === "activate" && reached && isPointerOnly(reached.element);
    scanner.forgetScrolling();
    context.begin();
    const result = await perform();
    state.uncovering = undefined;
    if (input.kind !== "expand") state.openedSelect = undefined;
    await clock.yieldTask();
    return typeof result === "string"
      ? { type: "acted", result }
      : { type: "acted", ...(pointerOnly && { pointerOnly }) };
  }

  return {
    act: (request, context) =>
      act(request, context).catch((error: unknown): Outcome => {
        if (error instanceof ActionRefused) return error.outcome;
        if (error instanceof PressMissed) return { type: "stale" };
        throw error;
      }),
    scan: (request, context) => scanner.next(request, context),
    endScan: (restore) => scanner.end(restore),
    scanning: () => !!state.scrolling,
    standAside: () => real?.gate.open(({ type }) => type.startsWith("key")) ?? (() => {}),
    stop() {
      state.edited?.forget();
      state.hooks.undo();
    },
  };
}
