import { runAgent, type AgentOptions, type RunningAgent } from "./start.ts";

export { inspect } from "./read/index.ts";
export type { AgentOptions, RunningAgent };

/** Lets the listener at `url` drive this page. Call it before the app's own code. A second call replaces the first. */
export function startAgent(options: AgentOptions): RunningAgent {
  return runAgent(options);
}
