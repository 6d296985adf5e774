// Gestures that go to the screen, and not to an element.
import { Hooks } from "../../core/hooks.ts";
import type { Outcome, RequestContext } from "../../core/platform.ts";
import { android, BackHandler, DeviceEventEmitter } from "../native.ts";
import type { NativeReader } from "../read/reader.ts";
import { canPop } from "../read/screens.ts";
import type { View } from "../read/view.ts";
import { send } from "./events.ts";
import { ACTED, refuse } from "./outcomes.ts";

/**
 * Finds the view that would handle a VoiceOver gesture. iOS searches upwards from VoiceOver's cursor. There is no
 * cursor here, so the last and innermost view with the handler is taken.
 */
function takerOf(reader: NativeReader, handler: string): View | undefined {
  const layer = reader.projection.stack().pop();
  let taker = layer?.windowPath().find(({ props }) => props[handler]);
  (layer ?? reader.top).walk((view) => {
    if (view.props[handler] && view.roots.length > 0) taker = view;
  });
  return taker;
}

function sendTo(view: View, handler: string, context: RequestContext): Outcome {
  context.begin();
  send(view, handler);
  return ACTED;
}

/** Android's Back button, except that it never leaves the app. */
function goBack(context: RequestContext): Outcome {
  const hooks = new Hooks();
  let handled = true;
  hooks.method(BackHandler, "exitApp", () => void (handled = false));
  context.begin();
  try {
    DeviceEventEmitter.emit("hardwareBackPress");
  } finally {
    hooks.undo();
  }
  return handled ? ACTED : refuse("nothing handles the Back button, which would leave the app");
}

/** iOS answers the escape gesture by leaving the top screen of the innermost stack. */
function pop(reader: NativeReader, context: RequestContext, otherwise: string): Outcome {
  let screen: View | undefined;
  (reader.projection.stack().pop() ?? reader.top).walk((view) => {
    if (canPop(view) && view.roots.length > 0) screen = view;
  });
  if (!screen) return refuse(otherwise);
  context.begin();
  send(screen, screen.props["preventNativeDismiss"] ? "onNativeDismissCancelled" : "onDismissed", { dismissCount: 1 });
  return ACTED;
}

export function dismiss(reader: NativeReader, context: RequestContext): Outcome {
  const escape = !android && takerOf(reader, "onAccessibilityEscape");
  if (escape) return sendTo(escape, "onAccessibilityEscape", context);
  const modal = reader.projection.stack().pop()?.windowPath().pop();
  const nothing = "there is no modal, no screen to go back to, and no onAccessibilityEscape";
  if (modal?.kind !== "modal") return android ? goBack(context) : pop(reader, context, nothing);
  return modal.props["onRequestClose"]
    ? sendTo(modal, "onRequestClose", context)
    : refuse("the dialog can't be dismissed");
}

/** Android's Back button, which closes a modal first. On iOS, the back button of a native stack's header. */
export function back(reader: NativeReader, context: RequestContext): Outcome {
  return android ? dismiss(reader, context) : pop(reader, context, "there is no screen to go back to");
}

export function magicTap(reader: NativeReader, context: RequestContext): Outcome {
  const taker = takerOf(reader, "onMagicTap");
  return taker ? sendTo(taker, "onMagicTap", context) : refuse("no view has onMagicTap");
}
