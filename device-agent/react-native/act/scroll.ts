import type { Edge } from "../../../src/protocol/input.ts";
import type { View } from "../read/view.ts";
import { frameOf } from "../read/geometry.ts";

/** A scroll view along its one axis. Offsets grow to the right and downwards, as drawn. */
export interface Track {
  readonly horizontal: boolean;
  readonly offset: number;
  readonly length: number;
  readonly most: number;
  /** Where a view's middle is, from the start of the visible part. */
  positionOf(view: View): number | undefined;
  /** Returns whether there was anywhere to go. */
  moveTo(offset: number): boolean;
}

export interface ScrollTarget {
  readonly scroller: View;
  readonly track: Track;
  readonly offset: number;
}

export const canScroll = (view: View): boolean => view.props["scrollEnabled"] !== false;

export function trackOf(scroller: View): Track | undefined {
  const content = scroller.views.pop();
  const [outer, inner] = [frameOf(scroller), content && frameOf(content)];
  if (!outer || !inner) return undefined;
  const horizontal = scroller.props["horizontal"] === true;
  const [start, size] = horizontal ? (["x", "width"] as const) : (["y", "height"] as const);
  const offset = outer[start] - inner[start];
  const most = Math.max(0, inner[size] - outer[size]);
  return {
    horizontal,
    offset,
    most,
    length: outer[size],
    positionOf(view) {
      const frame = frameOf(view);
      return frame && frame[start] + frame[size] / 2 - outer[start];
    },
    moveTo(wanted) {
      const drawn = Math.max(0, Math.min(wanted, most));
      if (Math.abs(drawn - offset) < 1) return false;
      // An inverted list is drawn upside down, so its own offset counts from the other end.
      const to = scroller.props["inverted"] ? most - drawn : drawn;
      scroller.canonical?.publicInstance?.scrollTo?.({
        x: horizontal ? to : 0,
        y: horizontal ? 0 : to,
        animated: false,
      });
      return true;
    },
  };
}

/** The scroll views that have `view` out of sight, nearest first, each with the offset that centres it. */
export function outOfSight(view: View): ScrollTarget[] {
  // A nested Text has no box of its own.
  const box = view.path().find((at) => at.kind !== "span") ?? view;
  return box.windowPath().flatMap((scroller) => {
    const track = scroller !== box && scroller.kind === "scroller" ? trackOf(scroller) : undefined;
    const position = track?.positionOf(box);
    if (!track || position === undefined || (position >= 0 && position <= track.length)) return [];
    return [{ scroller, track, offset: track.offset + position - track.length / 2 }];
  });
}

export const isHorizontal = (edge: Edge): boolean => edge === "left" || edge === "right";

/** Moves one screen towards an edge, or all the way. */
export function scrollTowards(track: Track, edge: Edge, whole: boolean): void {
  const sign = edge === "top" || edge === "left" ? -1 : 1;
  track.moveTo(track.offset + sign * (whole ? Infinity : track.length));
}
