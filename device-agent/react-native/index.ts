import { checkDialOptions, dial, type DialOptions } from "../core/dial.ts";
import { version } from "./native.ts";
import { NativePlatform } from "./platform.ts";

export type AgentOptions = DialOptions;

export interface RunningAgent {
  /** Hangs up, and takes every hook out of the app. */
  stop(): void;
}

/** Before 0.82, refs share no `HTMLElement`, and so their changes of focus and text would go unseen. */
const OLDEST_MINOR = 82;
const RUNNING = Symbol.for("button-heist.running");

/**
 * Lets the listener at `url` drive this app. Call it inside `if (__DEV__)`, before the app is
 * registered. A second call, as Fast Refresh makes, replaces the first.
 */
export function startAgent(options: AgentOptions): RunningAgent {
  checkDialOptions(options);
  // A build from React Native's main branch is 0.0.0 or 1000.0.0.
  if (version.major === 0 && version.minor > 0 && version.minor < OLDEST_MINOR) {
    throw new Error(`Button Heist needs React Native 0.${OLDEST_MINOR} or later, and this app has 0.${version.minor}.`);
  }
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
