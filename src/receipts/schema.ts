// The shape of a stored receipt. It only checks: keys that it doesn't know are left as they are.
import * as z from "zod/mini";
import { PlanError } from "../plan/error.ts";
import { parseShape } from "../plan/admit/shape.ts";
import { commandSchema, planSchema, predicateSchema, targetSchema } from "../plan/schema.ts";
import { checkSize } from "../plan/admit/size.ts";
import { failureKinds, type Receipt, RECEIPT_VERSION } from "../runtime/receipt.ts";
import { isJson, withoutBareDeadlines } from "../plan/rewrite.ts";
import { Problem } from "../runtime/problem.ts";
import { id, treeSchemas } from "../wire/tree-schema.ts";

function planPart(schema: z.ZodMiniType): z.ZodMiniType {
  return z.custom((part) => {
    try {
      checkSize(part);
      return parseShape(schema, withoutBareDeadlines(part));
    } catch (thrown) {
      if (thrown instanceof PlanError) return false;
      throw thrown;
    }
  });
}

const text = z.string();
const maybeText = z.optional(text);
const texts = z.optional(z.array(text));
const ids = z.array(id);

// A receipt is held to no limit on its lists. Its fixed words may be any text, since a secret that
// happens to spell one of them is masked there too.
const { semantics, node, hiddenNode, overlay, place, announcement, patch, error } = treeSchemas({
  list: (item) => z.array(item),
  shortList: (item) => z.array(item),
  oneOf: () => z.custom<never>((word) => typeof word === "string") as z.ZodMiniType<never>,
});
const nodes = z.array(node);
const candidates = z.optional(z.array(z.object({ element: semantics, target: maybeText, hiddenBy: maybeText })));
const status = z.enum(["passed", "failed"]);

const change = z.union([
  z.object({ kind: z.enum(["added", "removed"]), element: node }),
  z.object({ kind: z.literal("updated"), element: node, before: node }),
  z.object({
    kind: z.literal("moved"),
    element: node,
    before: node,
    from: z.optional(node),
    to: z.optional(node),
    after: z.optional(node),
  }),
]);

const failure = z.object({
  kind: z.enum(failureKinds),
  message: text,
  expected: maybeText,
  suggestion: maybeText,
  nearMisses: candidates,
  candidates,
});

const waits = z.array(z.object({ for: text, ms: z.number(), skippedMs: z.optional(z.number()) }));

const step: z.ZodMiniType = z.object({
  type: text,
  path: text,
  source: text,
  expected: maybeText,
  status,
  failure: z.optional(failure),
  warnings: texts,
  keys: texts,
  findings: z.optional(z.array(z.object({ kind: text, message: text, element: node }))),
  pending: texts,
  downloads: texts,
  settling: z.optional(z.object({ waited: waits, skippedMs: z.number(), left: texts })),
  errors: texts,
  diagnostics: z.optional(z.array(z.object({ source: text, origin: text, message: text }))),
  command: z.optional(planPart(commandSchema)),
  predicate: z.optional(planPart(predicateSchema)),
  subject: z.optional(node),
  changes: z.optional(z.array(change)),
  screen: z.optional(z.object({ from: text, to: text })),
  announcements: z.optional(z.array(announcement)),
  focus: z.optional(z.object({ from: z.optional(node), to: z.optional(node) })),
  startMs: z.number(),
  durationMs: z.number(),
  events: z.object({ start: id, begin: id, end: id }),
  steps: z.optional(z.lazy(() => z.array(step))),
});

/** What the events that have a payload must hold. */
const payloads = new Map<string, z.ZodMiniType>([
  ["patch", patch],
  ["error", error],
  ["start", z.object({ errors: z.optional(z.array(z.omit(error, { type: true }))) })],
  ["waited", z.object({ waits, left: texts })],
  ["scanned", z.object({ rows: ids })],
  ["pending", z.object({ work: z.array(text) })],
  ["hidden", z.object({ nodes: z.array(hiddenNode) })],
]);

const receipt = z.object({
  name: maybeText,
  status,
  failure: z.optional(z.extend(failure, { path: text, source: text })),
  steps: z.array(step),
  durationMs: z.number(),
  job: z.object({
    plan: planPart(planSchema),
    args: z.object({
      texts: z.record(text, z.union([text, z.object({ secret: text })])),
      targets: z.record(text, planPart(targetSchema)),
    }),
    timeoutMs: z.number(),
    platform: text,
    capabilities: z.array(text),
    failOn: texts,
    allowErrors: z.optional(
      z.union([z.literal(true), z.array(z.union([text, z.object({ pattern: text, flags: text })]))]),
    ),
  }),
  history: z.object({
    baseline: z.object({
      nodes,
      heldPut: z.optional(nodes),
      heldRemove: z.optional(ids),
      focus: id,
      active: id,
      overlay,
      place,
    }),
    events: z.array(z.object({ type: text, at: z.number() })),
  }),
});

const RECORD_AGAIN = "Receipts are stored when BUTTONHEIST_RESULTS_DIR is set.";

/** Checking stops at the first fault, so that a large damaged file is refused quickly. */
const FIRST_FAULT: object = { abortEarly: true };

/** Checks JSON from anywhere, and gives it back as a receipt. `what` names it in an error. */
export function toReceipt(data: unknown, what = "This"): Receipt {
  if (!isJson(data) || typeof data["version"] !== "number" || !("history" in data || "job" in data)) {
    throw new Problem("receipt.foreign", `${what} is not a Button Heist receipt.`, RECORD_AGAIN);
  }
  if (data["version"] !== RECEIPT_VERSION) {
    const reason = `${what} is a version ${data["version"]} receipt, and only version ${RECEIPT_VERSION} can be read.`;
    throw new Problem("receipt.unsupported_version", reason, "Use the version of Button Heist that wrote it.");
  }
  const check = (schema: z.ZodMiniType, part: unknown, ...path: PropertyKey[]): void => {
    const [issue] = z.safeParse(schema, part, FIRST_FAULT).error?.issues ?? [];
    if (!issue) return;
    const reason = `${what} is a damaged receipt: ${z.core.toDotPath([...path, ...issue.path])} is missing or has the wrong form.`;
    throw new Problem("receipt.damaged", reason, "Run the heist again to store a new one.");
  };
  check(receipt, data);
  const checked = data as unknown as Receipt;
  checked.history.events.forEach((event, index) => {
    const payload = payloads.get(event.type);
    if (payload) check(payload, event, "history", "events", index);
  });
  return checked;
}
