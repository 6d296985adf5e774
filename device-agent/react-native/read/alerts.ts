// JavaScript can neither see nor answer a native alert or action sheet. So while a test is connected,
// each is a dialog in the tree instead. One that is still open at the end is then shown for real.
import type { Hooks } from "../../core/hooks.ts";
import { ActionSheetIOS, Alert, android, type AlertButton } from "../native.ts";
import type { Props } from "./props.ts";
import type { ViewTree } from "./view-tree.ts";
import { View } from "./view.ts";

interface Dialog {
  readonly role: "alertdialog" | "dialog";
  readonly title: string | null | undefined;
  readonly message: string | null | undefined;
  readonly buttons: readonly (AlertButton & { readonly disabled?: boolean })[];
  /** Present if the dialog can be dismissed without a button. */
  readonly onDismiss?: () => void;
  /** It has a text field, which isn't in the tree. */
  readonly hasField?: boolean;
}

export function holdAlerts(hooks: Hooks, tree: ViewTree, changed: () => void): void {
  const open = new Map<View, () => void>();
  // This is registered first, and so runs after the hooks have been taken out.
  hooks.onUndo(() => open.forEach((showNatively) => showNatively()));

  function hold({ role, title, message, buttons, onDismiss, hasField }: Dialog, showNatively: () => void): void {
    const closing = (then: (() => void) | undefined) => (): void => {
      open.delete(dialog);
      tree.remove(dialog);
      changed();
      then?.();
    };
    const dialog: View = new View("ModalHostView", tree.top, {
      role,
      ...(onDismiss && { onRequestClose: closing(onDismiss) }),
    });
    dialog.standsInForNative = hasField ?? false;
    const part = (text: string, props: Props = {}): View => {
      const view = new View("RCTText", dialog, props);
      view.setChildren([text]);
      return view;
    };
    dialog.setChildren([
      ...(title ? [part(title, { role: "heading" })] : []),
      ...(message ? [part(message)] : []),
      ...buttons.map(({ text, onPress, disabled }) =>
        part(text || "OK", {
          role: "button",
          accessibilityState: { disabled },
          onStartShouldSetResponder: () => true,
          onResponderRelease: closing(onPress),
        }),
      ),
    ]);
    open.set(dialog, showNatively);
    tree.top.setChildren([...tree.top.children, dialog]);
    changed();
  }

  hooks.method(Alert, "alert", (show, _self, [title, message, given, options]) => {
    // Android has room for three.
    const buttons = (given?.length ? given : [{}]).slice(0, android ? 3 : undefined);
    const onDismiss = android && options?.cancelable ? (): void => options.onDismiss?.() : undefined;
    hold({ role: "alertdialog", title, message, buttons, onDismiss }, () => show());
  });
  if (android) return;

  hooks.method(Alert, "prompt", (show, _self, [title, message, given, type, text = ""]) => {
    const answer = type === "login-password" ? { login: text, password: "" } : text;
    const listed = Array.isArray(given) ? given : [{ text: "Cancel" }, { onPress: given ?? undefined }];
    const buttons = listed.map((button) => ({ text: button.text, onPress: () => button.onPress?.(answer) }));
    hold({ role: "alertdialog", title, message, buttons, hasField: true }, () => show());
  });
  hooks.method(ActionSheetIOS, "showActionSheetWithOptions", (show, _self, [sheet, choose]) => {
    const { title, message, options, cancelButtonIndex, disabledButtonIndices } = sheet;
    const buttons = options.map((text, index) => ({
      text,
      onPress: () => choose(index),
      disabled: disabledButtonIndices?.includes(index),
    }));
    hold({ role: "dialog", title, message, buttons, onDismiss: buttons[cancelButtonIndex ?? -1]?.onPress }, () =>
      show(),
    );
  });
}
