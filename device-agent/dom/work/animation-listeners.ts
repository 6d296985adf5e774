import { OURS } from "../../../src/clock/real.ts";
import { flatParent } from "../read/flat-tree.ts";
import type { WatchedDocument } from "./watched-document.ts";

const EVENT = /^(webkit)?(animation|transition)|^(finish|cancel)$/i;
const REACT_PROP = /^on(Animation|Transition)/;
const PHASES = ["start", "end", "iteration", "run", "cancel"];

interface Fiber {
  readonly return: Fiber | null;
  readonly stateNode: unknown;
}

function reactField(owner: unknown, prefix: string): unknown {
  const key = Object.keys(Object(owner) as object).find((name) => name.startsWith(prefix));
  return key && Reflect.get(owner as object, key);
}

/** React listens to everything at its root, so its props say who really listens. */
function reactListens(element: Node): boolean {
  for (let fiber = reactField(element, "__reactFiber$") as Fiber | null; fiber; fiber = fiber.return) {
    const props = Object.entries(reactField(fiber.stateNode, "__reactProps$") ?? {});
    if (props.some(([name, handler]) => handler && REACT_PROP.test(name))) return true;
  }
  return false;
}

/** The result says whether any code of the app's may be told of an animation's progress. */
export function trackAnimationListeners({
  hooks,
  window,
  document,
}: WatchedDocument): (animation: Animation) => boolean {
  // Scripts that ran before us may have added listeners anywhere.
  const unknown =
    (document.readyState !== "loading" && document.URL !== "about:blank") ||
    [...document.scripts].some((script) => script !== document.currentScript && !script.src.endsWith("/agent.js"));
  const heard = new WeakSet<object>();
  const reactRoots = new WeakMap<object, Map<string, number>>();

  hooks.after(window.EventTarget.prototype, "addEventListener", (self, [type, listener]) => {
    const target = self ?? window;
    if (
      !EVENT.test(type) ||
      OURS in Object(listener) ||
      (/^(finish|cancel)$/.test(type) && !(target instanceof window.Animation))
    )
      return;
    // React marks a root, then adds one bound listener for each phase of each event.
    if (reactField(target, "_reactListening") && (listener as { name?: string } | null)?.name?.startsWith("bound ")) {
      const counts = reactRoots.get(target) ?? new Map<string, number>();
      const count = (counts.get(type) ?? 0) + 1;
      reactRoots.set(target, counts.set(type, count));
      if (count <= 2) return;
    }
    heard.add(target);
  });
  hooks.getter(window.Animation.prototype, "finished", (proceed, animation) => {
    heard.add(animation);
    return proceed();
  });

  return (animation) => {
    const { target, pseudoElement } = animation.effect as KeyframeEffect;
    if (unknown || heard.has(animation) || animation.onfinish || pseudoElement?.startsWith("::view-")) return true;
    const path: object[] = [window, document];
    for (let node: Node | null | undefined = target; node; node = flatParent(node)) path.push(node, node.getRootNode());
    const listens = (stop: object): boolean =>
      heard.has(stop) ||
      PHASES.some((phase) => ["animation", "transition"].some((kind) => Reflect.get(stop, `on${kind}${phase}`)));
    // The nearest element that React rendered knows the way through its portals.
    const rendered = path.find((stop) => reactField(stop, "__reactFiber$"));
    return path.some(listens) || (rendered !== undefined && reactListens(rendered as Node));
  };
}
