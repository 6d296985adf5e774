import { NONE, type TreeNode } from "../../protocol/node.ts";
import type { Scene } from "../effects.ts";
import { describe } from "../explain/describe.ts";
import type { Mirror } from "../mirror.ts";
import type { Finding } from "../receipt.ts";

/** `holder` is what had the focus as the action landed. */
export function focusFindings(mirror: Mirror, before: Scene, after: Scene, holder: TreeNode | undefined): Finding[] {
  // A new document rightly starts with nothing focused.
  if (before.screen.document !== after.screen.document) return [];
  const { focus } = after;
  const modal = mirror.get(mirror.overlay?.layers.at(-1) ?? NONE);
  // MUI gives the focus to a wrapper around its dialog, from which Tab leads into the dialog.
  const isAround = modal && mirror.ancestorsOf(modal).some(({ id }) => id === mirror.focus);
  if (modal?.role.endsWith("dialog") && !mirror.isExposed(mirror.focus) && !isAround) {
    const opened = after.screen.dialogs.length > before.screen.dialogs.length;
    if (opened || (focus && focus.id !== before.focus?.id)) {
      const message = focus
        ? `The focus is on ${describe(focus)}, behind ${describe(modal)}.`
        : `The focus did not move into ${describe(modal)}.`;
      return [{ kind: "focusBehindModal", message, element: modal }];
    }
  }
  if (mirror.focus !== NONE || !holder || mirror.get(holder.id)) return [];
  return [{ kind: "focusLost", message: `The focus went nowhere when ${describe(holder)} left.`, element: holder }];
}
