// A brief ring where an action landed, for a person who watches the browser.
import { clock } from "../../src/clock/real.ts";
import type { Aim } from "./act/geometry.ts";

const SHOWN_MS = 450;
const SIZE = 36;

/** Turns marks on for this page. It is sent to pages as source, so it can use nothing outside itself. */
export function showMarks(): void {
  Object.defineProperty(globalThis, Symbol.for("button-heist.marks"), { value: true, configurable: true });
}

/** The ring takes no input, has no animation to wait for, and is outside the body and the interface. */
export function markAction({ target, x, y }: Aim): void {
  if (!(Symbol.for("button-heist.marks") in globalThis)) return;
  const ring = target.ownerDocument.createElement("button-heist-mark");
  ring.setAttribute("aria-hidden", "true");
  ring.style.cssText = `all: initial; position: fixed; z-index: 2147483647; pointer-events: none; box-sizing: border-box;
    left: ${x - SIZE / 2}px; top: ${y - SIZE / 2}px; width: ${SIZE}px; height: ${SIZE}px;
    border: 3px solid #ff2d75; border-radius: 50%; background: #ff2d7533`;
  target.ownerDocument.documentElement.append(ring);
  // Only the top layer shows above a modal dialog.
  ring.popover = "manual";
  ring.showPopover?.();
  clock.after(SHOWN_MS, () => ring.remove());
}
