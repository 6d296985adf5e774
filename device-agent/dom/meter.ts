import { clock, OURS, real } from "../../src/clock/real.ts";
import type { Meter } from "../core/platform.ts";

/** Notes each frame and long task from now on. Settling doesn't wait for its frames. */
export function startMeter(): Meter {
  const start = clock.now();
  const frames: number[] = [];
  const tasks: PerformanceEntry[] = [];
  const since = (): number => Math.round((clock.now() - start) * 10) / 10;
  const nextFrame = real<(run: () => void) => number>("requestAnimationFrame");
  const observer = PerformanceObserver.supportedEntryTypes.includes("longtask")
    ? new PerformanceObserver((list) => tasks.push(...list.getEntries()))
    : undefined;
  let running = true;
  const tick = (): unknown => running && frames.push(since()) && nextFrame(tick);
  nextFrame(Object.assign(tick, { [OURS]: true }));
  observer?.observe({ type: "longtask" });
  return {
    read() {
      tasks.push(...(observer?.takeRecords() ?? []));
      return { frames: [...frames], spanMs: since(), longTasks: observer && tasks.map((task) => task.duration) };
    },
    stop() {
      running = false;
      observer?.disconnect();
    },
  };
}
