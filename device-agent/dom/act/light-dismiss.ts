// A real click outside a popover or dialog closes it. An emulated click doesn't, so it is closed here.
import { flatContains } from "../read/flat-tree.ts";
import { closest, hasLayout } from "./elements.ts";
import { fire } from "./events.ts";
import type { Aim } from "./geometry.ts";
import type { ActorState } from "./actor-state.ts";

export function requestClose(dialog: HTMLDialogElement): void {
  if (dialog.requestClose) dialog.requestClose();
  else if (fire(dialog, "Event", "cancel", { bubbles: false, composed: false })) dialog.close?.();
}

function isInside(popup: Element, { target, x, y }: Aim): boolean {
  if (target !== popup) return flatContains(popup, target);
  // A backdrop's events go to its dialog.
  const { left, right, top, bottom } = popup.getBoundingClientRect();
  return x >= left && x <= right && y >= top && y <= bottom;
}

/** Closes the popovers above the one that was clicked, and a `closedby="any"` dialog. `popups` are those open at the press. */
export function lightDismiss({ window }: ActorState, popups: readonly Element[], aim: Aim): void {
  const open = popups.filter((popup) => popup.ownerDocument === aim.target.ownerDocument) as HTMLElement[];
  if (open.length === 0 || !hasLayout(window)) return;
  const button = closest(aim.target, "button,input") as
    | (HTMLButtonElement & { commandForElement?: Element })
    | undefined;
  const invoked = button?.popoverTargetElement ?? button?.commandForElement;
  const popovers = open.filter(({ popover }) => popover && popover !== "manual");
  const kept = popovers.findLastIndex((popover) => popover === invoked || isInside(popover, aim));
  for (const popover of popovers.slice(kept + 1).reverse()) if (popover.matches(":popover-open")) popover.hidePopover();

  const dialog = open.findLast((popup) => popup.matches("dialog[open]"));
  if (dialog?.matches("[closedby=any]") && !isInside(dialog, aim)) requestClose(dialog as HTMLDialogElement);
}
