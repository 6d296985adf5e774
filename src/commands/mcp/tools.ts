// Turns command descriptors into MCP tools.
import type { Tool } from "@modelcontextprotocol/server";
import * as z from "zod";
import { appleCommands } from "../catalog/apple.ts";
import { catalog } from "../catalog/index.ts";
import type { Descriptor } from "../descriptor.ts";

/** The commands that MCP offers, without the parameters that it doesn't. */
export const mcpCommands: readonly Descriptor[] = catalog
  .filter(({ exposure }) => exposure !== "cli")
  .map((descriptor) => {
    const { parameters, notInMcp = [] } = descriptor;
    const kept = Object.entries(parameters.shape).filter(([name]) => !notInMcp.includes(name));
    return { ...descriptor, parameters: z.strictObject(Object.fromEntries(kept)) };
  });

export function listedCommands(withApple: boolean): Descriptor[] {
  return mcpCommands.filter(({ name }) => withApple || !appleCommands.some((apple) => apple.name === name));
}

/** Removes schema keywords that tell a model nothing, since every character of the tool list costs tokens. */
function trim({ jsonSchema }: { jsonSchema: z.core.JSONSchema.BaseSchema }): void {
  delete jsonSchema.propertyNames;
  delete jsonSchema.minLength;
  if (jsonSchema.additionalProperties) delete jsonSchema.additionalProperties;
  if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
}

export function toolOf({ name, description, parameters, readOnly }: Descriptor): Tool {
  const { $schema: _, ...schema } = z.toJSONSchema(parameters, { io: "input", override: trim });
  const inputSchema = schema as Tool["inputSchema"];
  return { name, description, inputSchema, ...(readOnly && { annotations: { readOnlyHint: true } }) };
}
