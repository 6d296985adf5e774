import type { Capability, Edge, Input } from "../../../src/protocol/input.ts";
import { clock } from "../../../src/clock/real.ts";
import type { ActRequest, Actor, Outcome, RequestContext, ScanRequest } from "../../core/platform.ts";
import { FRAME_MS } from "../../core/time/limits.ts";
import { android, hasReanimated } from "../native.ts";
import { fieldText } from "../read/fields.ts";
import { nameOf } from "../read/hidden.ts";
import type { NativeReader } from "../read/reader.ts";
import { isDisabled, tidy } from "../read/semantics.ts";
import type { View } from "../read/view.ts";

import type { NativeWork } from "../work/index.ts";
import { activate, hasOwnActivation, sendAction, toggle, whyNotActivate } from "./activate.ts";
import { coverOf } from "./cover.ts";
import { keysOf, pressKey, setText } from "./keyboard.ts";
import { ACTED, refuse, STALE } from "./outcomes.ts";
import { back, dismiss, magicTap } from "./screen.ts";
import { canScroll, isHorizontal, scrollTowards, trackOf } from "./scroll.ts";
import { Scroller } from "./scroller.ts";
import { touchBlocker, touchDown } from "./touch.ts";

export const capabilities = (): Capability[] => [
  ...(["activate", "typeText", "press", "increment", "decrement", "customAction"] as const),
  ...(["expand", "pick", "collapse", "dismiss", "dismissKeyboard", "tap", "longPress"] as const),
  ...(["reveal", "scroll", "scrollToEdge", "notifications", "focus"] as const),
  ...(["doubleClick", "back", "placeholder", "level", "url", "skipping"] as const),
  ...(android ? [] : (["magicTap"] as const)),
  ...(hasReanimated() ? [] : (["visibility"] as const)),
];

const edgeOf = { up: "top", down: "bottom", left: "left", right: "right" } as const;

const sleep = (ms: number): Promise<void> => new Promise((resolve) => clock.after(ms, resolve));

/** Does what a VoiceOver or TalkBack user would, repeating the checks that the native side makes. */
export class NativeActor implements Actor {
  private readonly scroller: Scroller;

  constructor(
    private readonly reader: NativeReader,
    private readonly work: NativeWork,
  ) {
    this.scroller = new Scroller(reader, work, () => work.tracker.host.flush());
  }

  scanning(): boolean {
    return this.scroller.active;
  }

  scan(request: ScanRequest, context: RequestContext): ReturnType<Actor["scan"]> {
    return this.scroller.scan(request, context);
  }

  endScan(restore: boolean): Promise<void> {
    return this.scroller.endScan(restore);
  }

  async act({ input, node }: ActRequest, context: RequestContext): Promise<Outcome> {
    const view = node === undefined ? undefined : this.reader.handleOf(node);
    const obstacle = view && (await this.approach(view, input, context));
    if (obstacle) return obstacle;
    if (!context.live()) return STALE;

    switch (input.kind) {
      case "typeText":
        return this.type(view, keysOf(input.text), input.replace, context);
      case "press":
        if (input.key === "Space") return this.type(view, [" "], false, context);
        if (input.key === "Enter" || input.key === "Backspace" || Array.from(input.key).length === 1) {
          return this.type(view, [input.key], false, context);
        }
        return refuse(`an on-screen keyboard has no ${input.key} key, only characters, Enter and Backspace`);
      case "dismissKeyboard":
        context.begin();
        this.reader.editing()?.canonical?.publicInstance?.blur();
        this.work.expectNativeEvents();
        return ACTED;
      case "dismiss":
        return dismiss(this.reader, context);
      case "back":
        return back(this.reader, context);
      case "magicTap":
        return magicTap(this.reader, context);
      case "scroll":
        return this.scroll(view, edgeOf[input.direction], false, context);
      case "scrollToEdge":
        return this.scroll(view, input.edge, true, context);
      default:
        return view ? this.actOn(view, input, context) : refuse(`${input.kind} needs an element in React Native`);
    }
  }

  /** Gets a view ready for input, or says why it can't take any. */
  private async approach(view: View, input: Input, context: RequestContext): Promise<Outcome | undefined> {
    const label = view.semantics?.label;
    const changed = (): boolean => !view.semantics || view.semantics.label !== label;
    const locked = await this.scroller.reveal(view, context);
    if (locked)
      return refuse(`it is out of sight in ${nameOf(locked)}, which has scrollEnabled={false}`, "elementCovered");
    const touched = this.needsTouch(view, input);
    let cover = touched ? coverOf(view, this.reader) : undefined;
    if (cover?.escape) {
      await this.scroller.move(cover.escape, context);
      cover = coverOf(view, this.reader);
    }
    context.flush();
    if (changed() || !this.reader.projection.isUncovered(view)) return STALE;
    if (input.kind === "reveal" || input.kind === "scroll" || input.kind === "scrollToEdge") return undefined;
    // It was enabled when the runtime chose it, and the runtime waits for it to be so again.
    if (view.semantics?.traits?.includes("notEnabled")) return STALE;
    if (isDisabled(view)) return refuse("it is disabled", "elementDisabled");

    const blocker = touched && touchBlocker(view);
    if (blocker) context.covered(`pointerEvents="${blocker.pointerEvents}" on ${nameOf(blocker)}`);
    else if (cover) context.covered(nameOf(cover.view));
    else return undefined;
    while (context.live() && !changed() && (touchBlocker(view) ?? coverOf(view, this.reader))) await sleep(FRAME_MS);
    return STALE;
  }

  private needsTouch(view: View, { kind }: Input): boolean {
    if (kind === "activate" || kind === "expand" || kind === "pick") return !hasOwnActivation(view);
    if (kind === "typeText" || kind === "press") return view !== this.reader.editing();
    return kind === "tap" || kind === "longPress" || kind === "doubleClick";
  }

  private async actOn(view: View, input: Input, context: RequestContext): Promise<Outcome> {
    const { actions = [], traits = [] } = view.semantics ?? {};
    const perform = (action: () => void): Outcome => {
      context.begin();
      action();
      if (view.kind === "field") this.work.expectNativeEvents();
      return ACTED;
    };
    switch (input.kind) {
      case "reveal":
        return perform(() => {});
      case "expand":
      case "collapse":
        return perform(() => traits.includes("expanded") !== (input.kind === "expand") && activate(view));
      case "activate":
      case "pick": {
        const reason = whyNotActivate(view);
        return reason ? refuse(reason) : perform(() => activate(view));
      }
      case "increment":
      case "decrement":
        if (actions.includes(input.kind)) return perform(() => sendAction(view, input.kind));
        return refuse(`it has no ${input.kind} action`);
      case "customAction": {
        const wanted = input.name.toLowerCase();
        const action = view.props.accessibilityActions?.find(
          ({ name, label }) => tidy(label || name).toLowerCase() === wanted,
        );
        return action ? perform(() => sendAction(view, action.name)) : refuse(`it has no action "${input.name}"`);
      }
      case "doubleClick":
        return this.doubleTap(view, context);
      case "tap":
      case "longPress":
        if (input.at) return refuse("a touch in React Native goes to the middle of an element: give no point");
        if (view.kind === "switch") return perform(() => toggle(view));
        return this.touch(view, input.kind === "tap" ? 0 : input.durationMs, context);
      default:
        return refuse(`React Native can't ${input.kind} from JavaScript`);
    }
  }

  /** Two touches, with the app's render in between. */
  private async doubleTap(view: View, context: RequestContext): Promise<Outcome> {
    const tap = (): void => (view.kind === "switch" ? toggle(view) : touchDown(view)());
    context.begin();
    tap();
    await this.work.rendered(() => context.live());
    if (!context.live() || !view.mounted) return refuse("the element went before the second tap", "elementNotFound");
    this.resume();
    tap();
    return ACTED;
  }

  private async touch(view: View, ms: number, context: RequestContext): Promise<Outcome> {
    context.begin();
    const lift = touchDown(view);
    if (ms > 0) await sleep(ms);
    this.resume();
    const cancelled = !context.live();
    lift(cancelled);
    return cancelled ? refuse("the step ended before the finger was lifted") : ACTED;
  }

  private async type(
    target: View | undefined,
    keys: string[],
    replace: boolean,
    context: RequestContext,
  ): Promise<Outcome> {
    const first = target ?? this.reader.editing();
    if (!first) return refuse("no text field has the keyboard", "elementNotFound");
    if (first.kind !== "field") return refuse("it isn't a text field");
    if (first.props["editable"] === false) return refuse("the field isn't editable", "elementDisabled");
    const live = (): boolean => context.live();

    context.begin();
    if (first !== this.reader.editing()) {
      first.canonical?.publicInstance?.focus();
      this.work.expectNativeEvents();
      // `onFocus` comes from the native side, and may change the text.
      await sleep(2 * FRAME_MS);
      await this.work.rendered(live);
    }
    const strokes = keys.map((key) => (field: View) => pressKey(field, key));
    if (replace && fieldText(first)) strokes.unshift((field) => setText(field, ""));
    for (const stroke of strokes) {
      // Each key goes to the field that has the keyboard now. The boxes of a one-time code, for example, move it after
      // each digit.
      const field = this.reader.editing();
      if (!field || field.props["editable"] === false || !live()) {
        return refuse("the field lost the keyboard before all was typed", "elementNotFound");
      }
      this.resume();
      stroke(field);
      context.flush();
      await this.work.rendered(live);
    }
    if (first !== this.reader.editing()) this.work.expectNativeEvents();
    return ACTED;
  }

  private scroll(view: View | undefined, edge: Edge, whole: boolean, context: RequestContext): Outcome {
    const around = view?.windowPath() ?? [];
    (view ?? this.reader.projection.stack().pop() ?? this.reader.top).walk((at) => at.semantics && around.push(at));
    const scroller = around.find((at) => at.kind === "scroller" && !!at.props["horizontal"] === isHorizontal(edge));
    const track = scroller && trackOf(scroller);
    if (!track) return refuse("nothing here scrolls that way", "elementNotFound");
    if (!canScroll(scroller)) return refuse("it has scrollEnabled={false}", "elementDisabled");
    context.begin();
    scrollTowards(track, edge, whole);
    this.work.expectNativeEvents();
    return ACTED;
  }

  /**
   * Attributes the app's work from here on to the step. It is needed after the agent has waited on a timer of its
   * own.
   */
  private resume(): void {
    this.work.tracker.enter({ step: this.work.tracker.step });
  }
}
