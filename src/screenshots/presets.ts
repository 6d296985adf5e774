import type { Size } from "../runtime/link.ts";
import { Problem } from "../runtime/problem.ts";

/** Viewports, in CSS pixels. */
export const devicePresets = {
  iPhone15Pro: { width: 393, height: 852 },
  iPhone15: { width: 390, height: 844 },
  iPhoneSE3: { width: 375, height: 667 },
  iPadPro11: { width: 834, height: 1194 },
  iPadAir: { width: 820, height: 1180 },
  MacBook13: { width: 1280, height: 800 },
  MacBook16: { width: 1728, height: 1117 },
} as const;

export type Preset = keyof typeof devicePresets | Size;

const LONGEST_SIDE = 8192;

const isSide = (side: unknown): boolean => Number.isInteger(side) && Number(side) > 0 && Number(side) <= LONGEST_SIDE;

/** A preset's name, a size, or a size written as `800x600`. */
export function sizeOf(preset: string | Size): Size {
  const named = Object.entries(devicePresets).find(([name]) => name === preset)?.[1];
  const [, across, down] = typeof preset === "string" ? (/^(\d+)x(\d+)$/.exec(preset) ?? []) : [];
  const { width, height } =
    named ?? (across ? { width: Number(across), height: Number(down) } : (Object(preset) as Size));
  if (isSide(width) && isSide(height)) return { width, height };
  const next = `Give one of ${Object.keys(devicePresets).join(", ")}, or a width and height up to ${LONGEST_SIDE}.`;
  throw new Problem("request.invalid", `${JSON.stringify(preset)} is no device preset.`, next);
}
