import type { Hooks } from "../core/hooks.ts";
import { inspect } from "./read/index.ts";

/** Defines `buttonHeist.inspect`, unless `agent.js` has. */
export function offerInspect(window: Window, hooks: Hooks): void {
  if ("buttonHeist" in window) return;
  const value = { inspect };
  Object.defineProperty(window, "buttonHeist", { value, configurable: true, writable: true });
  hooks.onUndo(() => Reflect.get(window, "buttonHeist") === value && Reflect.deleteProperty(window, "buttonHeist"));
}
