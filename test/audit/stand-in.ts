import { text } from "node:stream/consumers";
import { afterAll, beforeEach, vi } from "vitest";
import { serve } from "../support/serve.ts";

export const KEY = "made-up-key";

export const verdicts = (...passes: boolean[]) =>
  JSON.stringify({ results: passes.map((passed, at) => ({ index: at + 1, passed, reasoning: `Reason ${at + 1}` })) });

/** A stand-in for Anthropic's API on loopback. No test, or process that it starts, sees the machine's own settings. */
export async function useStandIn() {
  const api = { requests: [], answer: "", stop: "end_turn", status: 200 };
  const site = await serve({
    "/v1/messages": async (request, response) => {
      api.requests.push({ headers: request.headers, body: JSON.parse(await text(request)) });
      const message = { type: "message", content: [{ type: "text", text: api.answer }], stop_reason: api.stop };
      const error = { type: "error", error: { type: "authentication_error", message: `bad key ${KEY}` } };
      response.writeHead(api.status, { "content-type": "application/json" });
      response.end(JSON.stringify(api.status === 200 ? message : error));
    },
  });
  // Deleted for good, so that undoing a stub can't bring one back.
  for (const name of Object.keys(process.env)) {
    if (/^(ANTHROPIC_|BUTTONHEIST_VISION|NODE_USE_ENV_PROXY)/.test(name)) delete process.env[name];
  }
  process.env.ANTHROPIC_BASE_URL = site.url;
  beforeEach(() => {
    Object.assign(api, { requests: [], answer: verdicts(true), stop: "end_turn", status: 200 });
    vi.stubEnv("ANTHROPIC_API_KEY", KEY);
  });
  afterAll(() => site.close());
  return api;
}
