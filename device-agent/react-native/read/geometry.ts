import { canonicalOf, type Fiber, shadowNodeOf } from "../react-internals.ts";
import type { View } from "./view.ts";

export interface Frame {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** The part of Fabric's UI manager that we use. It calls each callback synchronously. */
interface Fabric {
  measure(node: unknown, done: (...box: (number | undefined)[]) => void): void;
  findNodeAtPoint(node: unknown, x: number, y: number, done: (hit: Fiber | null | undefined) => void): void;
}

declare const nativeFabricUIManager: Fabric;

/** The tolerance in comparing frames, since layout is rounded to pixels. */
const SLACK = 0.5;

/** Where a view is on the screen. Nothing, for one with no box of its own. */
export function frameOf(view: View): Frame | undefined {
  const node = view.fiber && shadowNodeOf(view.fiber);
  let frame: Frame | undefined;
  if (!node) return undefined;
  nativeFabricUIManager.measure(node, (_left, _top, width = 0, height = 0, x = 0, y = 0) => {
    if (width > 0 || height > 0) frame = { x, y, width, height };
  });
  return frame;
}

/** The tag of the topmost view at a point. `window` is the outermost view of the screen or of a modal. */
export function tagAt(window: View, x: number, y: number): number | undefined {
  let tag: number | undefined;
  nativeFabricUIManager.findNodeAtPoint(window.fiber && shadowNodeOf(window.fiber), x, y, (hit) => {
    // Raw text has a node, but no view.
    tag = hit ? canonicalOf(hit)?.nativeTag : undefined;
  });
  return tag;
}

export function clipped(frame: Frame, to: Frame): Frame {
  const [x, y] = [Math.max(frame.x, to.x), Math.max(frame.y, to.y)];
  const width = Math.min(frame.x + frame.width, to.x + to.width) - x;
  return { x, y, width, height: Math.min(frame.y + frame.height, to.y + to.height) - y };
}

export function contains(outer: Frame | undefined, inner: Frame): boolean {
  const shared = outer && clipped(inner, outer);
  return !!shared && shared.width >= inner.width - SLACK && shared.height >= inner.height - SLACK;
}
