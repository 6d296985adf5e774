// The only code that sends anything to Anthropic's API.
import type Anthropic from "@anthropic-ai/sdk";
import { importPeer } from "../peers/index.ts";
import { Problem } from "../runtime/problem.ts";
import { messageOf } from "../protocol/errors.ts";
import { badAnswer, questionFor, readVerdicts, type VisionResult } from "./verdicts.ts";

export interface VisionOptions {
  /** The default is `BUTTONHEIST_VISION_MODEL`, and failing that `claude-sonnet-4-6`. */
  readonly model?: string;
  /** The default is `ANTHROPIC_API_KEY`. */
  readonly apiKey?: string;
  readonly signal?: AbortSignal;
}

export interface VisionReport {
  readonly passed: boolean;
  readonly model: string;
  readonly results: readonly VisionResult[];
}

const DEFAULT_MODEL = "claude-sonnet-4-6";
const TIMEOUT_MS = 120_000;

async function loadSdk(): Promise<typeof Anthropic> {
  return (await importPeer("@anthropic-ai/sdk", () => import("@anthropic-ai/sdk"))).default;
}

function adviceFor(error: unknown): string {
  const { status } = error as { status?: number };
  if (status === undefined) return "Check the network.";
  if (status === 401 || status === 403) return "Check the API key.";
  if (status === 404) return "Check the model's name.";
  return status === 429 || status >= 500 ? "Try again later." : "The API refused the request itself: see its message.";
}

/** Resolves only when the model has given one verdict on each expectation. */
export async function judgeImage(
  png: Uint8Array,
  expectations: readonly string[],
  options: VisionOptions,
): Promise<VisionReport> {
  const apiKey = (options.apiKey ?? process.env["ANTHROPIC_API_KEY"])?.trim();
  if (!apiKey)
    throw new Problem("vision.no_key", "There is no API key, so nothing was judged.", "Set ANTHROPIC_API_KEY.");
  const model = options.model || process.env["BUTTONHEIST_VISION_MODEL"] || DEFAULT_MODEL;
  const Sdk = await loadSdk();
  const content: Anthropic.ContentBlockParam[] = [
    { type: "image", source: { type: "base64", media_type: "image/png", data: Buffer.from(png).toString("base64") } },
    { type: "text", text: questionFor(expectations) },
  ];
  const message = await new Sdk({ apiKey, authToken: null, timeout: TIMEOUT_MS }).messages
    .create(
      { model, max_tokens: 2048 + 256 * expectations.length, messages: [{ role: "user", content }] },
      { signal: options.signal },
    )
    .catch((error: unknown) => {
      const reason = `The API call failed, so nothing was judged: ${messageOf(error).replaceAll(apiKey, "<key>").slice(0, 500)}`;
      throw new Problem("vision.api_error", reason, adviceFor(error));
    });
  // A proxy may answer 200 with a page of its own.
  if (!Array.isArray(message?.content)) throw badAnswer("isn't a message");
  if (message.stop_reason === "max_tokens" || message.stop_reason === "refusal")
    throw badAnswer(`ended in ${message.stop_reason}`);
  const results = readVerdicts(
    message.content.map((block) => (block.type === "text" ? block.text : "")).join(""),
    expectations,
  );
  return { passed: results.every(({ passed }) => passed), model, results };
}
