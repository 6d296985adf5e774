// What lies over a control. Fabric's hit test knows layout, `zIndex` and `pointerEvents`, but not
// what the native side moves or presents by itself, so a cover counts only where it is certain.
import { android, processColor } from "../native.ts";
import { isRenderedBy } from "../react-internals.ts";
import type { NativeReader } from "../read/reader.ts";
import { isFlatScreen } from "../read/screens.ts";
import { takesTouches } from "../read/semantics.ts";
import type { View } from "../read/view.ts";
import { clipped, contains, type Frame, frameOf, tagAt } from "../read/geometry.ts";
import { canScroll, type ScrollTarget, trackOf } from "./scroll.ts";

export interface Cover {
  readonly view: View;
  /** A scroll that brings the control out from under it. */
  readonly escape: ScrollTarget | undefined;
}

/** Any other native container may draw its children anywhere, as a drawer, a pager or a sheet does. */
const plainContainers = new Set([
  "RCTView",
  "RCTScrollContentView",
  "AndroidHorizontalScrollContentView",
  "AndroidSwipeRefreshLayout",
  "RCTSafeAreaView",
  "RNCSafeAreaView",
  "RNCSafeAreaProvider",
  "RNGestureHandlerRootView",
]);

const keepsLayout = (view: View): boolean =>
  view.kind !== "view" || plainContainers.has(view.type) || isFlatScreen(view);

/** iOS lets touches through a faded view, and an animation fades one without telling React. */
function mayBeFaded({ style: { opacity }, props, fiber }: View): boolean {
  if (android || opacity === undefined) return false;
  const dimsOnPress = isRenderedBy(fiber, "TouchableOpacity");
  return opacity < 0.01 || (props["collapsable"] === false && !dimsOnPress);
}

/** Fabric makes no native view of one that only lays others out, so touches pass through that. */
function isSolid(view: View): boolean {
  const colour = processColor(view.style.backgroundColor);
  const painted = typeof colour === "number" ? colour >>> 24 > 0 : !!colour;
  const { accessible, testID, nativeID } = view.props;
  const mounted = painted || takesTouches(view) || !!(accessible || testID || nativeID);
  return view.pointerEvents === "box-only" || (mounted && view.pointerEvents !== "box-none");
}

/** The part of a frame that its scroll views show. */
function shownIn(scrollers: readonly View[], frame: Frame): Frame {
  return scrollers.reduce((part, scroller) => clipped(part, frameOf(scroller) ?? part), frame);
}

function escapeFrom(cover: Frame, frame: Frame, scrollers: readonly View[]): ScrollTarget | undefined {
  for (const scroller of scrollers.filter(canScroll)) {
    const [track, port] = [trackOf(scroller), frameOf(scroller)];
    if (!track || !port) continue;
    const [start, size] = track.horizontal ? (["x", "width"] as const) : (["y", "height"] as const);
    const room = port[size] - frame[size];
    for (const place of [room / 2, 0, room]) {
      const offset = Math.max(0, Math.min(track.offset + frame[start] - port[start] - place, track.most));
      const moved = { ...frame, [start]: frame[start] + track.offset - offset };
      if (!contains(cover, clipped(moved, port))) return { scroller, track, offset };
    }
  }
  return undefined;
}

/** The view that takes every touch meant for this one. A person can press a control that half shows. */
export function coverOf(view: View, reader: NativeReader): Cover | undefined {
  const path = view.windowPath().filter(({ kind, fiber }) => fiber && kind !== "span" && kind !== "modal");
  const [box, window] = [path[0], path[path.length - 1]];
  const frame = box && frameOf(box);
  if (!frame || !window) return undefined;
  const scrollersIn = (views: readonly View[]): View[] => views.filter((at) => at !== box && at.kind === "scroller");
  const shown = shownIn(scrollersIn(path), frame);
  const hit = reader.withTag(tagAt(window, shown.x + shown.width / 2, shown.y + shown.height / 2))?.path() ?? [];
  const fork = hit.find((at) => path.includes(at));
  if (!fork || fork === box || !keepsLayout(fork)) return undefined;

  // `under` runs from the control up to the common ancestor, and `over` from the view that was hit up to it.
  const [under, over] = [path.slice(0, path.indexOf(fork)), hit.slice(0, hit.indexOf(fork))];
  const cover = over.filter((at) => isSolid(at) && contains(frameOf(at), shown)).pop();
  // If nothing under the cover takes touches, the touch bubbles to the common ancestor either way, so the cover makes
  // no difference.
  const answers = under.some((at) => takesTouches(at) || at.kind === "field" || at.kind === "switch");
  if (!cover || !answers) return undefined;
  const above = over.slice(over.indexOf(cover));
  const clips = (at: View): boolean => (at.style.overflow ?? "visible") !== "visible" && !contains(frameOf(at), shown);
  const certain =
    above.every((at) => at.type === "RCTView" && !at.style.transform && !mayBeFaded(at) && !clips(at)) &&
    under.every((at) => keepsLayout(at) && !at.style.transform);
  if (!certain) return undefined;
  return { view: cover, escape: escapeFrom(frameOf(cover) ?? shown, frame, scrollersIn(under)) };
}
