import * as z from "zod/mini";
import { nextDocumentStates, type FromAgent, type FromPage, type Greeting } from "../protocol/envelope.ts";
import { gestureKinds } from "../protocol/gesture.ts";
import type { Capability } from "../protocol/input.ts";
import { PROTOCOL_VERSION } from "../protocol/messages.ts";
import { flag, id, optionalText, treeSchemas } from "./tree-schema.ts";

export const MAX_MESSAGE_BYTES = 128 * 1024 * 1024;
/** The longest list in a message, such as the nodes of one patch. */
export const MAX_ITEMS = 1_000_000;
/** The most traits, actions, rotors or entries of custom content on one node. */
export const MAX_NODE_ITEMS = 1000;
/** From this length, compiling the schema of a list's items saves more time than it takes. */
const COMPILE_FROM = 100;

/** A message that the protocol doesn't allow. */
export class WireError extends Error {
  override name = "WireError";
}

/** Stops at the first bad item, so that a long list of them costs no more than one. */
export function list<Item>(item: z.ZodMiniType<Item>): z.ZodMiniType<Item[]> {
  let compiled: typeof item | undefined;
  return z.pipe(
    z.unknown(),
    z.transform((input, context) => {
      const refuse = (message: string, path: PropertyKey[] = []): never[] => {
        context.issues.push({ code: "custom", input, message, path });
        return [];
      };
      if (!Array.isArray(input)) return refuse("expected an array");
      if (input.length > MAX_ITEMS) return refuse(`over the limit of ${MAX_ITEMS} items`);
      const schema = input.length < COMPILE_FROM ? item : (compiled ??= z.compile(item));
      const items: Item[] = [];
      for (const each of input) {
        const result = schema.safeParse(each);
        if (!result.success) return refuse(...faultOf(result.error, items.length));
        items.push(result.data);
      }
      return items;
    }),
  );
}

/** A list that belongs to one node. It doesn't use `list`, because zod can't compile a schema that has a transform. */
function shortList<Item>(item: z.ZodMiniType<Item>): z.ZodMiniType<Item[]> {
  return z.pipe(z.array(z.unknown()).check(z.maxLength(MAX_NODE_ITEMS)), z.array(item));
}

function faultOf({ issues: [issue] }: z.core.$ZodError, ...within: PropertyKey[]): [string, PropertyKey[]] {
  const message =
    issue?.code === "custom"
      ? issue.message
      : issue?.code === "invalid_type"
        ? `expected ${issue.expected}`
        : "not a value that is allowed there";
  return [message, [...within, ...(issue?.path ?? [])]];
}

const {
  patch,
  hiddenNode,
  error: appError,
  announcement,
} = treeSchemas({ list, shortList, oneOf: (words) => z.enum(words) });

const timing = z.object({ frames: list(z.number()), spanMs: z.number(), longTasks: z.optional(list(z.number())) });

const duration = z.number().check(z.nonnegative());
const wait = z.object({ for: z.string(), ms: duration, skippedMs: z.optional(duration) });

export { announcement };

/** What reaches the runtime, from an agent or from a session. */
export const report = z.discriminatedUnion("type", [
  patch,
  z.object({ id, type: z.literal(["begin", "stale"]) }),
  z.object({ id, type: z.literal("settled"), timing: z.optional(timing), idle: flag }),
  z.object({ type: z.literal("skipped"), ms: duration, totalMs: duration }),
  z.object({ type: z.literal("waited"), waits: list(wait), left: z.optional(list(z.string())) }),
  z.object({ id, type: z.literal("acted"), result: optionalText, pointerOnly: flag, note: optionalText }),
  z.object({ id, type: z.literal("covered"), by: z.string() }),
  z.object({
    id,
    type: z.literal("refused"),
    kind: z.enum(["unsupported", "elementDisabled", "elementNotFound", "elementCovered", "connectionLost"]),
    reason: z.string(),
  }),
  z.object({ id, type: z.literal("scanned"), rows: list(id), end: z.optional(z.enum(["complete", "bounded"])) }),
  z.object({ id, type: z.literal("pending"), work: list(z.string()) }),
  z.object({ id, type: z.literal("hidden"), nodes: list(hiddenNode) }),
  appError,
  z.object({ type: z.literal("invalidSelector"), selector: z.string() }),
  z.object({ type: z.literal("gesture"), kind: z.enum(gestureKinds), path: list(id), texts: list(z.string()) }),
]);

const fromAgent = z.discriminatedUnion("type", [
  report,
  z.object({ type: z.literal("interrupted"), next: z.optional(z.enum(nextDocumentStates)) }),
  z.object({ type: z.literal("leaving"), next: z.enum(nextDocumentStates) }),
  z.object({ type: z.literal("broken"), reason: z.string() }),
]);

export const hello = {
  protocol: z.number(),
  platform: z.string(),
  name: z.string(),
  // Any name is accepted: a capability that this version doesn't know is simply never used.
  capabilities: list(z.string() as z.ZodMiniType<Capability>),
};

const version = z.object({ protocol: z.number() });
const greeting = z.object({ ...hello, tab: z.string() });
const agentBatch = list<FromAgent>(fromAgent);
const pageBatch = list<FromPage>(
  z.discriminatedUnion("type", [
    fromAgent,
    z.object({ type: z.literal("hello"), ...hello }),
    z.object({ type: z.literal("tabs") }),
    z.object({ type: z.literal("blockedLists"), rows: list(id) }),
    z.object({ type: z.literal("trusted"), call: id, input: z.unknown() }),
  ]),
);

/** An error names the place in the message and never its content, which may be secret. */
export function read<Message>(schema: z.ZodMiniType<Message>, json: string): Message {
  if (json.length > MAX_MESSAGE_BYTES)
    throw new WireError(`a message over the limit of ${MAX_MESSAGE_BYTES / 2 ** 20} MB`);
  let data: unknown;
  try {
    data = JSON.parse(json);
  } catch {
    throw new WireError("a malformed message: not JSON");
  }
  const result = schema.safeParse(data);
  if (result.success) return result.data;
  const [message, path] = faultOf(result.error);
  throw new WireError(`a malformed message: ${path.length > 0 ? `${z.core.toDotPath(path)}: ` : ""}${message}`);
}

export function readGreeting(json: string): Greeting {
  const { protocol } = read(version, json);
  if (protocol !== PROTOCOL_VERSION) {
    throw new WireError(
      `protocol ${protocol}, where this is ${PROTOCOL_VERSION}: use one version of button-heist on both sides`,
    );
  }
  return read(greeting, json);
}

export function readFromAgent(json: string): FromAgent[] {
  return read(agentBatch, json);
}

export function readFromPage(json: string): FromPage[] {
  return read(pageBatch, json);
}
