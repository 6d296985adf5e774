import type { HostNode } from "../read/fiber.ts";
import type { View } from "../read/view.ts";

export interface Frame {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

interface Fabric {
  measure(node: unknown, done: (...box: (number | undefined)[]) => void): void;
}

/** Where a view is on the screen. Nothing, for one with no box of its own. Fabric answers at once. */
export function frameOf(view: View): Frame | undefined {
  const node = (view.fiber?.stateNode as HostNode | undefined)?.node;
  const fabric = (globalThis as unknown as { nativeFabricUIManager: Fabric }).nativeFabricUIManager;
  let frame: Frame | undefined;
  if (!node) return undefined;
  fabric.measure(node, (_left, _top, width = 0, height = 0, x = 0, y = 0) => {
    if (width > 0 || height > 0) frame = { x, y, width, height };
  });
  return frame;
}
