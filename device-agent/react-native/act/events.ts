// Calls the handlers of native views as React Native's event system does.
import { errorUtils } from "../native.ts";
import type { View } from "../read/view.ts";

type Payload = Record<string, unknown>;
type Handler = (event: object) => unknown;

/**
 * An event's target. React makes a view's ref only on demand, so without one we give its tag, which `Pressability`
 * also accepts.
 */
const refOf = ({ canonical }: View): unknown => canonical?.publicInstance ?? canonical?.nativeTag;

/** One event, sent to one or more handlers. */
export class NativeEvent {
  private stopped = false;

  constructor(
    private readonly target: View,
    private readonly payload: Payload = {},
    private readonly extra: Payload = {},
  ) {}

  /** Calls one view's handler, if it has one. What that throws is the app's uncaught error. */
  sendTo(view: View, name: string): unknown {
    const handler = view.props[name];
    if (typeof handler !== "function") return undefined;
    let prevented = false;
    try {
      return (handler as Handler)({
        nativeEvent: { target: this.target.canonical?.nativeTag, ...this.payload },
        target: refOf(this.target),
        currentTarget: refOf(view),
        timeStamp: performance.now(),
        persist: () => {},
        preventDefault: () => (prevented = true),
        isDefaultPrevented: () => prevented,
        stopPropagation: () => (this.stopped = true),
        isPropagationStopped: () => this.stopped,
        ...this.extra,
      });
    } catch (error) {
      errorUtils().reportFatalError(error);
      return undefined;
    }
  }

  /** Captures down to the target, then bubbles up. With `ask`, ends at the view whose handler says yes. */
  propagate(name: string, ask = false): View | undefined {
    const path = this.target.path();
    const turns = [
      ...[...path].reverse().map((view) => [view, `${name}Capture`] as const),
      ...path.map((view) => [view, name] as const),
    ];
    this.stopped = false;
    for (const [view, handler] of turns) {
      if (this.sendTo(view, handler) && ask) return view;
      if (this.stopped) break;
    }
    return undefined;
  }
}

export function send(view: View, name: string, payload?: Payload): void {
  new NativeEvent(view, payload).sendTo(view, name);
}

export function bubble(view: View, name: string, payload?: Payload): void {
  new NativeEvent(view, payload).propagate(name);
}
