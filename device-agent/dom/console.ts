import type { Hooks } from "../core/hooks.ts";
import { inspect } from "./read/index.ts";

/** Defines `buttonHeist.inspect`, unless `agent.js` has. */
export function offerInspect(window: Window, hooks: Hooks): void {
  if ("buttonHeist" in window) return;
  Object.defineProperty(window, "buttonHeist", { value: { inspect }, configurable: true, writable: true });
  hooks.onUndo(() => Reflect.deleteProperty(window, "buttonHeist"));
}
