// `button-heist/agent` in Node, for a document that a test runner has made global. There, jsdom's
// WebSocket can't open: it fires jsdom's events at a target of Node's, which refuses them.
import { WebSocket as NodeSocket } from "ws";
import { runAgent, type AgentOptions, type RunningAgent } from "../../device-agent/dom/start.ts";

export { inspect } from "../../device-agent/dom/read/index.ts";

export function startAgent(options: AgentOptions): RunningAgent {
  return runAgent(options, NodeSocket as unknown as typeof WebSocket);
}
