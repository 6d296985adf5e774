// Content that a screen reader gets, but that has no React views for us to read. No absence is proved over it.
import { componentPropsOf } from "../react-internals.ts";
import type { View } from "./view.ts";

/** Native views that draw text and controls of their own: web views, maps, pickers, PDFs, SwiftUI and Compose. */
const OPAQUE_TYPES =
  /WebView|(AIR|RNMaps|MLRN|RNMBX)\w*Map(View)?$|ExpoAppleMaps|ExpoGoogleMaps|Picker$|PdfView|SegmentedControl|ExpoUI_?Host/i;

/** The most rows that are positioned absolutely in one container of a scroll view, as FlashList and LegendList place theirs. */
function recycledRows(list: View): number {
  let rows = 0;
  let searchable = false;
  list.walk((view) => {
    searchable ||= view.list !== undefined;
    const placed = view.views.filter(({ style }) => style.position === "absolute").length;
    if (placed > rows && view.path().some(({ kind }) => kind === "scroller")) rows = placed;
  });
  return searchable ? 0 : rows;
}

/** Whether the view is a list that isn't built on `VirtualizedList`, and that has rendered only some of its rows. */
function hasUnrenderedRows(view: View): boolean {
  if (!view.rendersItems || view.list) return false;
  const sizes = componentPropsOf(view.fiber).flatMap(({ data }) => (Array.isArray(data) ? [data.length] : []));
  const rows = recycledRows(view);
  return rows > 0 && sizes.length > 0 && rows < Math.min(...sizes);
}

export function isUnreadable(view: View): boolean {
  return view.standsInForNative || (view.kind === "view" && OPAQUE_TYPES.test(view.type)) || hasUnrenderedRows(view);
}
