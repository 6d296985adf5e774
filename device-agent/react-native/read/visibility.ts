// Whether a sighted person can see a view, from Fabric's layout and the styles that React knows.
import type { Visibility } from "../../../src/protocol/node.ts";
import { Dimensions, hasReanimated } from "../native.ts";
import { clipped, type Frame, frameOf } from "./geometry.ts";
import { isHeader } from "./screens.ts";
import type { View } from "./view.ts";

/** Below this opacity, nothing can be made out. */
const LEAST_OPACITY = 0.02;
/** Further than any list scrolls. */
const FAR = 1e9;

/** What a view's ancestors let through. */
interface Clip {
  readonly opacity: number;
  /** The area that is on the screen, or that scrolling can bring there. */
  readonly reachable: Frame;
  readonly onScreen: Frame;
}

function wholeScreen(): Clip {
  const { width, height } = Dimensions.get("screen");
  const screen = { x: 0, y: 0, width, height };
  return { opacity: 1, reachable: screen, onScreen: screen };
}

/** A single pixel doesn't count, since that is the size of a view that is meant only for screen readers. */
const hasArea = ({ width, height }: Frame): boolean => width >= 0.5 && height >= 0.5 && (width > 1 || height > 1);

function visibilityIn(frame: Frame | undefined, { opacity, reachable, onScreen }: Clip): Visibility {
  if (!frame || opacity < LEAST_OPACITY || !hasArea(clipped(frame, reachable))) return "invisible";
  return hasArea(clipped(frame, onScreen)) ? "inView" : "visible";
}

function clipInside({ kind, style, props }: View, frame: Frame | undefined, outer: Clip): Clip {
  if (kind !== "scroller" && (style.overflow ?? "visible") === "visible") return outer;
  const box = frame ?? { x: 0, y: 0, width: 0, height: 0 };
  const [reachable, onScreen] = [clipped(box, outer.reachable), clipped(box, outer.onScreen)];
  if (kind !== "scroller" || props["scrollEnabled"] === false || !hasArea(reachable))
    return { ...outer, reachable, onScreen };
  const along = props["horizontal"] ? { x: -FAR, width: 2 * FAR } : { y: -FAR, height: 2 * FAR };
  return { ...outer, reachable: { ...reachable, ...along }, onScreen };
}

/** Calls `visit` with the visibility of `view` and of each view below it. A view is as visible as anything in it. */
export function measureVisibility(
  view: View,
  visit: (view: View, visibility: Visibility) => void,
  outer = wholeScreen(),
): Visibility {
  // A nested Text has no box of its own, and a modal has a window of its own.
  const frame = frameOf((view.kind === "span" && view.path().find(({ kind }) => kind !== "span")) || view);
  const clip = view.kind === "modal" ? wholeScreen() : { ...outer, opacity: outer.opacity * (view.style.opacity ?? 1) };
  const inner = clipInside(view, frame, clip);
  // The native side draws alerts and navigation headers, outside React's layout.
  const own = (view.kind === "text" && !view.fiber) || isHeader(view) ? "inView" : visibilityIn(frame, clip);
  const all = [own, ...view.views.map((child) => measureVisibility(child, visit, inner))];
  const visibility = all.includes("inView") ? "inView" : all.includes("visible") ? "visible" : "invisible";
  visit(view, visibility);
  return visibility;
}

/** Whether a view that is marked as modal is transparent or off the screen, as a closed sheet is. */
export function isShut(view: View): boolean {
  if (view.kind === "modal" || hasReanimated()) return false;
  const opacity = view.windowPath().reduce((product, { style }) => product * (style.opacity ?? 1), 1);
  const frame = frameOf(view);
  return opacity < LEAST_OPACITY || (!!frame && hasArea(frame) && !hasArea(clipped(frame, wholeScreen().onScreen)));
}
