import * as z from "zod/mini";
import { nextDocumentStates, type FromAgent, type FromPage, type Greeting } from "../protocol/envelope.ts";
import { gestureKinds } from "../protocol/gesture.ts";
import type { Capability } from "../protocol/input.ts";
import { errorSources, PROTOCOL_VERSION } from "../protocol/messages.ts";
import { actionNames } from "../protocol/node.ts";
import { traitNames } from "../protocol/traits.ts";

export const MAX_MESSAGE_BYTES = 128 * 1024 * 1024;
/** The longest list in a message: the nodes of one patch, for one. */
export const MAX_ITEMS = 1_000_000;
/** The most traits, actions, rotors or entries of custom content on one node. */
const MAX_NODE_ITEMS = 1000;
/** A list this long repays the compiling of its item's schema. */
const COMPILE_FROM = 100;

/** A message that the protocol doesn't allow. */
export class WireError extends Error {
  override name = "WireError";
}

/** Stops at the first bad item, so that a long list of them costs no more than one. */
function list<Item>(item: z.ZodMiniType<Item>): z.ZodMiniType<Item[]> {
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

/** A node's own list. Its length is checked first, and it has no transform, which would not compile. */
function few<Item>(item: z.ZodMiniType<Item>): z.ZodMiniType<Item[]> {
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

const text = z.optional(z.string());
const flag = z.optional(z.literal(true));
const number = z.optional(z.number());
const id = z.int().check(z.nonnegative());

const semantics = {
  role: z.string(),
  label: text,
  value: text,
  hint: text,
  identifier: text,
  traits: z.optional(few(z.enum(traitNames))),
  actions: z.optional(few(z.union([z.enum(actionNames), z.object({ custom: z.string() })]))),
  customContent: z.optional(few(z.object({ label: z.string(), value: z.string(), isImportant: z.boolean() }))),
  rotors: z.optional(few(z.string())),
  level: number,
  rowCount: number,
  columnCount: number,
  scrollable: flag,
  secret: flag,
  closed: flag,
  unreadable: flag,
};

const patch = z.object({
  type: z.literal("patch"),
  reset: flag,
  put: z.optional(list(z.object({ id: id.check(z.positive()), parent: id, after: id, ...semantics }))),
  remove: z.optional(list(id)),
  focus: z.optional(id),
  active: z.optional(id),
  overlay: z.optional(z.nullable(z.object({ layers: list(id), exposed: list(id) }))),
  place: z.optional(z.object({ document: z.string(), route: z.string(), title: z.string() })),
  announcements: z.optional(
    list(z.object({ text: z.string(), priority: z.enum(["polite", "assertive"]), node: z.optional(id) })),
  ),
  cause: z.optional(z.enum(["background", "scroll"])),
  unsure: z.optional(z.literal(true)),
});

const timing = z.object({ frames: list(z.number()), spanMs: z.number(), longTasks: z.optional(list(z.number())) });

const fromAgent = z.discriminatedUnion("type", [
  patch,
  z.object({ id, type: z.literal(["begin", "stale"]) }),
  z.object({ id, type: z.literal("settled"), timing: z.optional(timing) }),
  z.object({ id, type: z.literal("acted"), result: text, pointerOnly: flag }),
  z.object({ id, type: z.literal("covered"), by: z.string() }),
  z.object({
    id,
    type: z.literal("refused"),
    kind: z.enum(["unsupported", "elementDisabled", "elementNotFound", "elementCovered"]),
    reason: z.string(),
  }),
  z.object({ id, type: z.literal("scanned"), rows: list(id), end: z.optional(z.enum(["complete", "bounded"])) }),
  z.object({ id, type: z.literal("pending"), work: list(z.string()) }),
  z.object({ id, type: z.literal("hidden"), nodes: list(z.object({ ...semantics, hiddenBy: z.string() })) }),
  z.object({ type: z.literal("error"), source: z.optional(z.enum(errorSources)), message: z.string(), own: flag }),
  z.object({ type: z.literal("gesture"), kind: z.enum(gestureKinds), path: list(id), texts: list(z.string()) }),
  z.object({ type: z.literal("interrupted") }),
  z.object({ type: z.literal("leaving"), next: z.enum(nextDocumentStates) }),
  z.object({ type: z.literal("broken"), reason: z.string() }),
]);

const hello = {
  protocol: z.number(),
  platform: z.string(),
  name: z.string(),
  // One that we don't know is never asked for.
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
    z.object({ type: z.literal("trusted"), call: id, input: z.unknown() }),
  ]),
);

/** Errors name the place and never the content, which may be secret. */
function read<Message>(schema: z.ZodMiniType<Message>, json: string): Message {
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
