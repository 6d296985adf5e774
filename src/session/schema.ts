// Validates the messages of a session. Reports have the same schema as on an agent's socket.
import * as z from "zod/mini";
import { commandSchema, predicateSchema } from "../plan/schema.ts";
import { directions, edges, editActions, type Input } from "../protocol/input.ts";
import type { Request } from "../protocol/messages.ts";
import { announcement, hello, list, read, report } from "../wire/schema.ts";
import { flag, id, optionalText } from "../wire/tree-schema.ts";
import type { FromDriver, FromSession } from "./protocol.ts";

const is = z.literal;
const point = z.object({ x: z.number(), y: z.number() });
const spot = z.union([z.object({ point }), z.object({ unit: point })]);
const size = z.object({ width: z.number(), height: z.number() });
const file = z.object({ name: z.string(), type: z.string(), base64: z.string() });
const milliseconds = z.number().check(z.nonnegative());

/** A field has one type in every input that has it. */
const inputFields = z.partial(
  z.looseObject({
    text: z.string(),
    replace: z.boolean(),
    name: z.string(),
    key: z.string(),
    url: z.string(),
    holding: list(z.string()),
    rotor: z.union([z.string(), id]),
    direction: z.enum([...directions, "next", "previous"]),
    edge: z.enum(edges),
    action: z.enum(editActions),
    at: z.union([point, spot]),
    from: spot,
    to: z.union([spot, z.object({ direction: z.enum(directions) })]),
    durationMs: milliseconds,
    sources: list(z.union([z.string(), file])),
    files: list(file),
  }),
);

/** The fields that an input can't do without. A device refuses a kind that it doesn't know, so a new one needs no line here. */
const requiredFields = new Map<string, readonly string[]>(
  Object.entries({
    typeText: ["text", "replace"],
    customAction: ["name"],
    rotor: ["rotor", "direction"],
    press: ["key"],
    upload: ["sources"],
    edit: ["action"],
    setPasteboard: ["text"],
    open: ["url"],
    longPress: ["durationMs"],
    swipe: ["to"],
    scroll: ["direction"],
    scrollToEdge: ["edge"],
  } satisfies Partial<Record<Input["kind"], readonly string[]>>),
);

const input = z
  .extend(inputFields, { kind: z.string() })
  .check(
    z.refine(
      (given) => requiredFields.get(given.kind)?.every((field) => given[field] !== undefined) ?? true,
      "a field is missing",
    ),
  );

const settling = {
  strictness: z.enum(["outcome", "lasting", "absence", "exhaustive"]),
  withinMs: z.number(),
  realTime: flag,
};

// A request's other options are only passed on to the agent, so they are kept as they are.
const request = z.discriminatedUnion("type", [
  z.looseObject({
    id,
    type: is("act"),
    input,
    node: z.optional(id),
    onto: z.optional(id),
    label: optionalText,
    ...settling,
  }),
  z.looseObject({ id, type: is("settle"), ...settling }),
  z.looseObject({
    id,
    type: is("scan"),
    scopes: z.optional(list(id)),
    obscured: z.optional(z.boolean()),
    onlyScrolled: z.optional(z.boolean()),
  }),
  z.looseObject({ id, type: is("endScan"), restore: z.boolean() }),
  z.looseObject({ id, type: is(["sync", "pending", "hidden", "rest"]) }),
]) as z.ZodMiniType as z.ZodMiniType<Request>;

const secrets = z.object({ type: is("secrets"), secrets: list(z.string()) });
const greeting = { protocol: z.number(), driver: z.string(), pid: z.int() };
const caller = z.object({ cwd: z.string(), env: z.record(z.string(), optionalText) });

const fromDriver: z.ZodMiniType<FromDriver> = z.discriminatedUnion("type", [
  z.object({ type: is("argv"), ...greeting, argv: list(z.string()), caller, terminal: z._default(z.boolean(), false) }),
  z.object({ type: is("link"), ...greeting }),
  z.object({
    type: is("request"),
    request,
    intent: z.object({ command: z.optional(commandSchema), predicate: z.optional(predicateSchema) }),
    tracked: z.object({ selectors: list(z.string()), visibility: flag }),
  }),
  z.object({ type: is("screenshot"), still: z.optional(z.boolean()) }),
  z.object({ type: is("boxes"), ids: list(id) }),
  z.object({ type: is("resize"), size: z.optional(size) }),
  secrets,
  z.object({ type: is(["leave", "end"]) }),
]);

export const readFromDriver = (json: string): FromDriver => read(fromDriver, json);

const box = z.extend(size, { x: z.number(), y: z.number() });

/** What a session sends to a client that has borrowed its device. */
const fromLender: z.ZodMiniType<FromSession> = z.discriminatedUnion("type", [
  z.object({ type: is("refused"), code: z.string(), reason: z.string(), next: z.string() }),
  z.object({
    type: is("linked"),
    hello: z.object({ ...hello, sampled: flag, relayed: flag }),
    camera: list(z.enum(["screenshot", "boxes", "resize"])),
    announcements: list(announcement),
  }),
  z.object({
    type: is("report"),
    report: z.discriminatedUnion("type", [report, z.object({ type: is("lost"), reason: z.string() })]),
  }),
  secrets,
  z.object({
    type: is("camera"),
    base64: optionalText,
    boxes: z.optional(list(z.tuple([id, box]))),
    error: optionalText,
  }),
]);

export const readFromLender = (json: string): FromSession => read(fromLender, json);
