import * as z from "zod";
import type { Reply } from "../../protocol/messages.ts";

/** The app can't be reached or read. `connect` keeps the code and the next step; a run ends as `connectionLost`. */
export class Unreachable extends Error {
  constructor(
    readonly code: string,
    reason: string,
    readonly next: string,
  ) {
    super(reason);
  }
}

/** The step fails, and the device stays usable. */
export class StepRefused extends Error {
  constructor(
    reason: string,
    readonly kind: Extract<Reply, { type: "refused" }>["kind"] = "unsupported",
  ) {
    super(reason);
  }
}

/** Nothing was sent, because the element has gone or `coveredBy` is in the way. */
export class ElementNotReady extends Error {
  constructor(readonly coveredBy?: string) {
    super("The element is not ready.");
  }
}

export function decode<Schema extends z.ZodType>(schema: Schema, json: unknown, server: string): z.output<Schema> {
  const parsed = schema.safeParse(json);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw malformed(server, `${z.core.toDotPath(issue?.path.slice(-6) ?? []) || "the reply"}: ${issue?.message}`);
}

export function parseJson(text: string, server: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw malformed(server, "it is not JSON");
  }
}

export function malformed(server: string, why: string): Unreachable {
  const next = "Check that the address is of this kind of server, and the server's version.";
  return new Unreachable("protocol.malformed", `${server} sent a reply that can't be read (${why}).`, next);
}
