import type { Hooks } from "../../core/hooks.ts";
import { Alert, android, type AlertButton } from "../native.ts";
import type { Props } from "./props.ts";
import type { ViewTree } from "./view-tree.ts";
import { View } from "./view.ts";

/**
 * JavaScript can neither see nor answer a native alert. So while a test is connected, an alert is
 * a dialog in the tree instead. One that is still open at the end is then shown for real.
 */
export function holdAlerts(hooks: Hooks, tree: ViewTree, changed: () => void): void {
  const open = new Map<View, () => void>();
  hooks.onUndo(() => open.forEach((show) => show()));

  hooks.method(Alert, "alert", (show, _self, [title, message, given, options]) => {
    const closing = (then: (() => void) | undefined) => (): void => {
      open.delete(dialog);
      tree.remove(dialog);
      changed();
      then?.();
    };
    const dialog: View = new View("ModalHostView", tree.top, {
      role: "alertdialog",
      ...(android && options?.cancelable && { onRequestClose: closing(options.onDismiss) }),
    });
    const part = (text: string, props: Props = {}): View => {
      const view = new View("RCTText", dialog, props);
      view.setChildren([text]);
      return view;
    };
    const button = ({ text, onPress }: AlertButton): View =>
      part(text || "OK", {
        role: "button",
        onStartShouldSetResponder: () => true,
        onResponderRelease: closing(onPress),
      });
    // Android has room for three.
    const buttons = (given?.length ? given : [{}]).slice(0, android ? 3 : undefined);
    dialog.setChildren([
      ...(title ? [part(title, { role: "heading" })] : []),
      ...(message ? [part(message)] : []),
      ...buttons.map(button),
    ]);
    open.set(dialog, () => show());
    tree.top.setChildren([...tree.top.children, dialog]);
    changed();
  });
}
