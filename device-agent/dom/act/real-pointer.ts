import type { RealInput } from "../../../src/protocol/real-input.ts";
import { clock } from "../../../src/clock/real.ts";
import { frameDocument, shadowRootOf, tagOf } from "../read/flat-tree.ts";
import type { Acting, RealInputTools } from "./actor-state.ts";
import { pause, runImmediateWork } from "./events.ts";
import { type Aim, hitAt, screenPoint } from "./geometry.ts";
import type { Landing, Pointer, PressOptions } from "./pointer.ts";

/** A browser may hold a tap's click back for 300 ms, to see whether a second tap follows. */
const TAP_CLICK_MS = 500;

function targetOf(event: Event): Element {
  const target = event.composedPath()[0] as Element;
  // The path leaves out what is inside a closed shadow root.
  const isClosedHost = !target.shadowRoot && shadowRootOf(target);
  const { clientX: x, clientY: y } = event as MouseEvent;
  return (isClosedHost && hitAt(target.ownerDocument, { x, y })) || target;
}

/** `tap` is a finger that the driver puts down and lifts in one go. */
export type RealPointerKind = "mouse" | "finger" | "tap";

/** The browser's own mouse or touch screen. */
export class RealPointer implements Pointer {
  private pressed: { readonly aim: Aim; readonly options: PressOptions } | undefined;

  constructor(
    private readonly acting: Acting,
    private readonly tools: RealInputTools,
    private readonly kind: RealPointerKind,
  ) {}

  async down(aim: Aim, options: PressOptions): Promise<Landing> {
    this.pressed = { aim, options };
    if (this.kind === "tap") return this.tap(aim, options);
    const point = screenPoint(this.acting.state.window, aim);
    if (this.kind === "finger") return this.press(aim, options, [{ kind: "touchStart", ...point }]);
    const down = { kind: "down", button: options.button, count: options.count } as const;
    if (options.count > 1) return this.press(aim, options, [down]);

    // A move that is sent alone waits for the next frame, so the press goes with it. If the page then turns out
    // to be still reacting to the move, that press is kept from it, and another follows when it has finished.
    let early = false;
    const accepts = (hit: Element): boolean =>
      options.accepts(hit) && !(early = this.acting.context.immediateWork() !== undefined);
    const landing = await this.press(aim, { ...options, accepts }, [{ kind: "move", ...point }, down]);
    if (!early) return landing;
    await runImmediateWork(this.acting);
    return this.press(aim, options, [down]);
  }

  async move(aim: Aim): Promise<void> {
    const point = screenPoint(this.acting.state.window, aim);
    await this.tools.driver.send([{ kind: this.kind === "mouse" ? "move" : "touchMove", ...point }]);
  }

  async up(allowed?: (hit: Element) => boolean): Promise<boolean> {
    if (!this.pressed || this.kind === "tap") return true;
    const { aim, options } = this.pressed;
    const { button, count } = options;
    let delivered: boolean | undefined;
    const filter = (event: Event): boolean =>
      (delivered ??= this.acting.context.live() && (allowed?.(targetOf(event)) ?? true));
    await this.tools.gate.during(aim.target, filter, () =>
      this.tools.driver.send([this.kind === "mouse" ? { kind: "up", button, count } : { kind: "touchEnd" }]),
    );
    return delivered ?? true;
  }

  /** The link releases whatever an action leaves pressed, even if this document has gone by then. */
  dispose(): void {}

  /** Sends inputs that end in a press. One that is kept from the app is released again, unseen too. */
  private async press(aim: Aim, { accepts }: PressOptions, inputs: readonly RealInput[]): Promise<Landing> {
    let seen: Landing | undefined;
    const filter = (event: Event): boolean => (seen ??= this.judge(event, accepts)).delivered;
    await this.tools.gate.during(aim.target, filter, () => this.tools.driver.send(inputs));
    // With no event here, the press went to another frame, or an earlier listener of the app's stopped it.
    const isOtherFrame = /^(i?frame|object|embed)$/.test(tagOf(aim.target)) && !frameDocument(aim.target);
    const landing = seen ?? { hit: undefined, delivered: isOtherFrame || aim.target.matches(":active") };
    if (!landing.delivered) await this.up(() => false);
    return landing;
  }

  private async tap(aim: Aim, { accepts }: PressOptions): Promise<Landing> {
    const { state, context } = this.acting;
    const events: Event[] = [];
    let seen: Landing | undefined;
    const filter = (event: Event): boolean => {
      events.push(event);
      return (seen ??= this.judge(event, accepts)).delivered;
    };
    const isOver = (): boolean =>
      events.some(({ type, defaultPrevented }) => type === "click" || (defaultPrevented && type.startsWith("touch")));
    await this.tools.gate.during(aim.target, filter, async () => {
      await this.tools.driver.send([{ kind: "tap", ...screenPoint(state.window, aim) }]);
      // The browser makes the click from the touch afterwards, so it can come after the driver's answer.
      for (const end = clock.now() + TAP_CLICK_MS; !isOver() && context.live() && clock.now() < end;) await pause(1);
    });
    return seen ?? { hit: undefined, delivered: state.window.parent === state.window };
  }

  private judge(event: Event, accepts: PressOptions["accepts"]): Landing {
    const hit = targetOf(event);
    return { hit, delivered: this.acting.context.live() && accepts(hit) };
  }
}
