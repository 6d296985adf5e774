import type { Timing } from "../protocol/messages.ts";
import type { FrameStats } from "./receipt.ts";

/** Two frames at 60 Hz. */
const DROPPED_MS = 33;

const rounded = (value: number, places: number): number => Number(value.toFixed(places));

/** The time before the first frame and after the last is only part of a gap, so it counts only if it is already too long. */
function gapsOf({ frames, spanMs }: Timing): number[] {
  const gaps = [...frames, spanMs].map((at, index) => at - (frames[index - 1] ?? 0));
  return gaps.filter((gap, index) => gap > DROPPED_MS || (index > 0 && index < frames.length));
}

/** One timing for each input of a step: `choose` has several. */
export function frameStats(timings: readonly Timing[]): FrameStats {
  const gaps = timings.flatMap(gapsOf);
  const span = gaps.reduce((sum, gap) => sum + gap, 0);
  const dropped = gaps.filter((gap) => gap > DROPPED_MS).length;
  return {
    count: timings.reduce((sum, { frames }) => sum + frames.length, 0),
    ...(span > 0 && { fps: rounded((gaps.length * 1000) / span, 1) }),
    dropped,
    droppedRatio: dropped && rounded(dropped / gaps.length, 3),
    ...(timings.every(({ longTasks }) => longTasks) && {
      longTasks: timings.flatMap(({ longTasks = [] }) => longTasks),
    }),
  };
}
