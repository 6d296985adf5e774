// Which views VoiceOver and TalkBack reach, and what each takes its name from.
import { android } from "../native.ts";
import { declaredRole, namedFromContent } from "./roles.ts";
import { isOffStage } from "./screens.ts";
import type { Mode, View } from "./view.ts";

/** Icon fonts draw from Unicode's private areas, for which a screen reader has no words. */
const ICON_GLYPHS = /[\uE000-\uF8FF]|[\uDB80-\uDBFF][\uDC00-\uDFFF]/g;

/** Why a view and all in it aren't drawn. */
export function undrawnBy(view: View): string | undefined {
  const { suspended, style, kind, props } = view;
  if (suspended) return "a hidden <Suspense> or <Activity>";
  if (style.display === "none") return "display: none";
  // On iOS a closed modal stays mounted until its animation ends.
  if (kind === "modal" && props["visible"] === false) return "a <Modal> that isn't visible";
  return isOffStage(view) ? "a navigation screen or header that isn't showing" : undefined;
}

/** Why the screen reader skips a view and all in it. Each platform ignores the other's prop. */
export function mutedBy({ props }: View): string | undefined {
  if (!android) return props["accessibilityElementsHidden"] ? "aria-hidden or accessibilityElementsHidden" : undefined;
  const muted = props["importantForAccessibility"] === "no-hide-descendants";
  return muted ? 'aria-hidden or importantForAccessibility="no-hide-descendants"' : undefined;
}

/** Why the screen reader skips a view, but not the views in it. */
export function skippedBy({ kind, props }: View): string | undefined {
  if (android) return props["importantForAccessibility"] === "no" ? 'importantForAccessibility="no"' : undefined;
  if (kind === "view" || kind === "scroller" || kind === "modal") return undefined;
  return props.accessible === false ? "accessible={false}" : undefined;
}

function isFocusable({ kind, props }: View): boolean {
  if (kind === "field" || kind === "switch") return true;
  return (
    props.accessible === true || (android && (props["focusable"] === true || props["screenReaderFocusable"] === true))
  );
}

/** Whether the screen reader stops on the view itself, rather than only on what it holds. */
export function isElement(view: View): boolean {
  if (skippedBy(view) || view.kind === "modal") return false;
  if (view.kind === "text" || isFocusable(view)) return true;
  if (view.kind === "span") return ["link", "button"].includes(declaredRole(view) ?? "");
  if (!android) return false;
  // TalkBack also stops on a view with a control's or heading's role, and on an image with a label.
  return namedFromContent.has(declaredRole(view) ?? "") || (view.kind === "image" && !!view.props.accessibilityLabel);
}

/** The mode of a view, given the one that its parent passes down. */
export function ownMode(view: View, given: Mode): Mode {
  if (given === "gone" || undrawnBy(view)) return "gone";
  if (view.kind === "modal") return "open";
  if (given === "muted" || mutedBy(view)) return "muted";
  return android && (isFocusable(view) || view.kind === "scroller") ? "open" : given;
}

/** The mode that a view passes down. */
export function innerMode(view: View, own: Mode): Mode {
  if (own !== "open" || view.kind === "text") return own;
  return isElement(view) && !(android && view.kind === "scroller") ? "merged" : own;
}

/** The characters of a `Text`, nested ones included. */
export function textOf(view: View): string {
  let text = "";
  for (const child of view.children) {
    if (typeof child === "string") text += child;
    else if (child.kind === "span" && !undrawnBy(child)) text += textOf(child);
  }
  return text;
}

/** What a view says with no label of its own: its text, or its descendants' joined by commas. */
export function contentOf(view: View): string {
  if (view.kind === "text" || view.kind === "span") return textOf(view).replace(ICON_GLYPHS, "");
  if (view.kind === "field") return "";
  return view.views
    .filter((child) => child.kind !== "modal" && ownMode(child, "merged") === "merged")
    .filter((child) => !(android && child.kind === "text" && skippedBy(child)))
    .map(spokenOf)
    .filter((text) => text.trim())
    .join(", ");
}

export function spokenOf(view: View): string {
  return String(view.props.accessibilityLabel || contentOf(view));
}
