// An animation's events are only sent in a real frame. This file finds out whether the app listens for
// them, so that a step waits for no frame where it doesn't.
import { OURS } from "../../../src/clock/real.ts";
import { flatParent } from "../read/flat-tree.ts";
import { isBeforeApp, type WatchedDocument } from "../work/watched-document.ts";
import { hasReactHandler, mayBeReactRootListener } from "./react-listeners.ts";

export type AnimationMoment = "start" | "iteration" | "end";

/** The endings of the event types that each moment can send. */
const ENDINGS: Record<AnimationMoment, readonly string[]> = {
  start: ["start", "run"],
  iteration: ["iteration"],
  end: ["end", "cancel"],
};

const CSS_EVENT = /^(?:webkit)?((?:animation|transition)\w+)$/i;

/** The result says whether any of the app's code may be told when an animation reaches a moment. */
export function trackAnimationListeners({
  hooks,
  window,
  document,
}: WatchedDocument): (animation: Animation, moment: AnimationMoment) => boolean {
  // Scripts that ran before the agent may have added listeners anywhere.
  const isUnknown = !isBeforeApp(window);
  const awaited = new WeakSet<Animation>();
  /** For each target, how many listeners it has of each type. Those of React's root start from -2. */
  const listeners = new WeakMap<object, Map<string, number>>();

  hooks.after(window.EventTarget.prototype, "addEventListener", (self, [type, listener]) => {
    const target = self ?? window;
    const name = CSS_EVENT.exec(type)?.[1]?.toLowerCase();
    if (!(name || type === "finish" || type === "cancel") || OURS in Object(listener)) return;
    if (target instanceof window.Animation) awaited.add(target);
    if (!name) return;
    const counts = listeners.get(target) ?? new Map<string, number>();
    const count = counts.get(name);
    listeners.set(target, counts.set(name, mayBeReactRootListener(target, listener) ? (count ?? -2) + 1 : 1));
  });
  hooks.getter(window.Animation.prototype, "finished", (proceed, animation) => {
    awaited.add(animation);
    return proceed();
  });

  return (animation, moment) => {
    const { target, pseudoElement } = animation.effect as KeyframeEffect;
    const isViewTransition = pseudoElement?.startsWith("::view-");
    if (moment === "end" && (isUnknown || awaited.has(animation) || animation.onfinish || isViewTransition))
      return true;
    // An animation that a script made sends no events to elements.
    const kind = "animationName" in animation ? "animation" : "transitionProperty" in animation ? "transition" : "";
    if (!kind || isUnknown) return kind !== "";
    const types = ENDINGS[moment].map((ending) => kind + ending);
    const path: object[] = [];
    for (let node: Node | null | undefined = target; node; node = flatParent(node)) path.push(node, node.getRootNode());
    const listens = (stop: object): boolean =>
      types.some((type) => (listeners.get(stop)?.get(type) ?? 0) > 0 || Reflect.get(stop, `on${type}`));
    return (
      [...path, document, window].some(listens) || hasReactHandler(path, new RegExp(`^on(${types.join("|")})`, "i"))
    );
  };
}
