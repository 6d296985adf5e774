// The schemas of nodes and patches, for an agent's messages and for stored receipts alike.
import * as z from "zod/mini";
import { errorSources } from "../protocol/messages.ts";
import { actionNames, visibilities } from "../protocol/node.ts";
import { traitNames } from "../protocol/traits.ts";

/** The two kinds of input differ only in how their lists and their fixed words are checked. */
export interface Checks {
  /** A list that may be long, such as the nodes of a patch. */
  readonly list: <Item>(item: z.ZodMiniType<Item>) => z.ZodMiniType<Item[]>;
  /** A list that belongs to one node, such as its traits. */
  readonly shortList: <Item>(item: z.ZodMiniType<Item>) => z.ZodMiniType<Item[]>;
  readonly oneOf: <const Word extends string>(words: readonly Word[]) => z.ZodMiniType<Word>;
}

export const optionalText = z.optional(z.string());
export const flag = z.optional(z.literal(true));
export const id = z.int().check(z.nonnegative());
const optionalNumber = z.optional(z.number());

// oxlint-disable-next-line typescript/explicit-function-return-type -- Writing the type out would repeat every schema.
export function treeSchemas({ list, shortList, oneOf }: Checks) {
  const semantics = z.object({
    role: z.string(),
    label: optionalText,
    value: optionalText,
    hint: optionalText,
    identifier: optionalText,
    url: optionalText,
    placeholder: optionalText,
    traits: z.optional(shortList(oneOf(traitNames))),
    actions: z.optional(shortList(z.union([oneOf(actionNames), z.object({ custom: z.string() })]))),
    customContent: z.optional(shortList(z.object({ label: z.string(), value: z.string(), isImportant: z.boolean() }))),
    rotors: z.optional(shortList(z.string())),
    level: optionalNumber,
    rowCount: optionalNumber,
    columnCount: optionalNumber,
    scrollable: flag,
    secret: flag,
    closed: flag,
    unreadable: flag,
    selectors: z.optional(shortList(z.string())),
    cssOnly: flag,
    holds: z.optional(z.array(id)),
  });
  const node = z.extend(semantics, {
    id: id.check(z.positive()),
    parent: id,
    after: id,
    ranks: z.optional(shortList(z.number())),
    visibility: z.optional(oneOf(visibilities)),
  });
  const hiddenNode = z.extend(semantics, { hiddenBy: z.string() });
  const overlay = z.nullable(z.object({ layers: list(id), exposed: list(id) }));
  const place = z.object({ document: z.string(), route: z.string(), title: z.string() });
  const announcement = z.object({ text: z.string(), priority: oneOf(["polite", "assertive"]), node: z.optional(id) });
  const patch = z.object({
    type: z.literal("patch"),
    reset: flag,
    put: z.optional(list(node)),
    remove: z.optional(list(id)),
    focus: z.optional(id),
    active: z.optional(id),
    overlay: z.optional(overlay),
    place: z.optional(place),
    announcements: z.optional(list(announcement)),
    downloads: z.optional(list(z.string())),
    cause: z.optional(oneOf(["background", "scroll"])),
    unsure: flag,
  });
  const error = z.object({
    type: z.literal("error"),
    source: z.optional(oneOf(errorSources)),
    message: z.string(),
    own: flag,
    unsure: flag,
  });
  return { semantics, node, hiddenNode, overlay, place, announcement, patch, error };
}
