// Turns a descriptor's parameters into flags, for both the parser and the reference page.
import * as z from "zod";
import type { Descriptor, Flag } from "../descriptor.ts";
import { allowErrorsFlags } from "../shared/run-options.ts";

export const formats = ["human", "compact", "json"] as const;
export type Format = (typeof formats)[number];

export const outputFlags: readonly Flag[] = [
  { usage: "-f, --format <format>", description: "Default: human on a terminal, json when piped.", choices: formats },
  { usage: "-q, --quiet", description: "Show no progress." },
];

export const connectionFlags: readonly Flag[] = [
  { usage: "--url <url>", description: "Open this page in a browser, for this command alone." },
  { usage: "--headed", description: "Show the browser that --url opens." },
  { usage: "--device <device>", description: "A named target, an address, or a device from list_devices." },
  { usage: "--token <token>", description: "The device's token." },
  { usage: "--connect-timeout <seconds>", description: "Default: 30.", kind: "number" },
];

export const longName = (flag: Flag): string => /--([\w-]+)/.exec(flag.usage)?.[1] ?? flag.usage;

const SHORT = new Map([
  ["timeout", "-t, "],
  ["direction", "-d, "],
  ["edge", "-e, "],
  ["output", "-o, "],
]);

function flagFor(name: string, schema: z.core.JSONSchema.JSONSchema): Flag {
  const usage = `${SHORT.get(name) ?? ""}--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  const fallback = schema.default === undefined ? "" : ` Default: ${JSON.stringify(schema.default)}.`;
  const description = `${schema.description ?? ""}${fallback}`.trim();
  if (schema.type === "boolean") return { usage, description };
  if (schema.enum) return { usage: `${usage} <choice>`, description, choices: schema.enum.map(String) };
  if (schema.type === "number" || schema.type === "integer") {
    return { usage: `${usage} <number>`, description, kind: "number" };
  }
  if (schema.type === "string") return { usage: `${usage} <text>`, description };
  return { usage: `${usage} <${schema.anyOf ? "source|json" : "json"}>`, description, kind: "json" };
}

const known = new WeakMap<Descriptor, readonly Flag[]>();

/** A command's own flags, without those for output and connection. */
export function flagsOf(descriptor: Descriptor): readonly Flag[] {
  const flags = known.get(descriptor) ?? deriveFlags(descriptor);
  known.set(descriptor, flags);
  return flags;
}

function deriveFlags({ parameters, cli = {} }: Descriptor): Flag[] {
  const { flags = [], without = [] } = cli;
  const derived = Object.entries(z.toJSONSchema(parameters, { io: "input" }).properties ?? {})
    .flatMap(([name, schema]) =>
      without.includes(name) || typeof schema === "boolean"
        ? []
        : name === "allowErrors"
          ? allowErrorsFlags
          : flagFor(name, schema),
    )
    .filter((flag) => !flags.some((own) => longName(own) === longName(flag)));
  return [...flags, ...derived];
}
