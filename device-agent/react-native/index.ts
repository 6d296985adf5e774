import { checkDialOptions, dial, type DialOptions } from "../core/dial.ts";
import { NativePlatform } from "./platform.ts";

export type AgentOptions = DialOptions;

export interface RunningAgent {
  /** Hangs up, and takes every hook out of the app. */
  stop(): void;
}

const RUNNING = Symbol.for("button-heist.running");

/**
 * Lets the listener at `url` drive this app. Call it inside `if (__DEV__)`, before the app is
 * registered. A second call, as Fast Refresh makes, replaces the first.
 */
export function startAgent(options: AgentOptions): RunningAgent {
  checkDialOptions(options);
  const scope = globalThis as { [RUNNING]?: RunningAgent };
  scope[RUNNING]?.stop();
  const platform = new NativePlatform();
  const call = dial(platform, options);
  return (scope[RUNNING] = {
    stop() {
      call.stop();
      platform.stop();
    },
  });
}
