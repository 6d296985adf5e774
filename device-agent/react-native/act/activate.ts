import { android } from "../native.ts";
import { componentPropsOf } from "../react-internals.ts";
import { declares, isOn, takesTouches } from "../read/semantics.ts";
import type { View } from "../read/view.ts";
import { bubble, send } from "./events.ts";
import { touchDown } from "./touch.ts";

export function sendAction(view: View, actionName: string): void {
  send(view, "onAccessibilityAction", { actionName });
}

/**
 * Whether the view handles the screen reader's activation itself. No touch is sent then, so `pointerEvents` can't
 * block it.
 */
export function hasOwnActivation(view: View): boolean {
  return android ? declares(view, "activate") : !!view.props["onAccessibilityTap"];
}

/** Whether the app can tell a touch from a click, other than by the pressed look that it gives. */
function watchesTouches(view: View): boolean {
  return (
    componentPropsOf(view.fiber).some((props) => props["onPressIn"] ?? props["onPressOut"]) ||
    view.path().some(({ kind, props }) => kind !== "scroller" && (props["onTouchStart"] ?? props["onTouchEnd"]))
  );
}

/**
 * Whether to send a click rather than a touch. TalkBack clicks focusable views. VoiceOver sends a touch, but where
 * the app can't tell the two apart we click, which avoids waiting 130 ms for the pressed style to end.
 */
function isClicked(view: View): boolean {
  const { kind, props } = view;
  if (android) return kind === "span" || (kind !== "text" && props["focusable"] === true);
  return kind === "view" && !!props["onResponderRelease"] && !watchesTouches(view);
}

/** Why JavaScript can't tell what a double tap would do, if it can't. */
export function whyNotActivate(view: View): string | undefined {
  if (view.kind !== "view" || takesTouches(view) || hasOwnActivation(view)) return undefined;
  if (view.type !== "RCTView") return `it is a native ${view.type}, which takes its presses outside JavaScript`;
  let swallows = false;
  view.walk((at) => {
    swallows ||= at.mode === "merged" && (takesTouches(at) || at.kind === "switch");
    return at.kind !== "modal";
  });
  return swallows ? "it groups a control but takes no press itself, so the layout decides what a tap hits" : undefined;
}

export function toggle(view: View): void {
  bubble(view, "onChange", { value: !isOn(view) });
}

/** A screen reader's double tap. */
export function activate(view: View): void {
  if (hasOwnActivation(view)) return android ? sendAction(view, "activate") : send(view, "onAccessibilityTap");
  if (view.kind === "switch") return toggle(view);
  if (view.props["onClick"] && isClicked(view)) bubble(view, "onClick");
  else touchDown(view)();
}
