// Generates docs/reference/commands.md from the command descriptors.
import * as z from "zod";
import { catalog } from "./catalog/index.ts";
import { connectionFlags, flagsOf, longName, outputFlags } from "./cli/flags.ts";
import { jsonLines } from "./cli/parse.ts";
import type { Descriptor, Flag } from "./descriptor.ts";

const SURFACES = { cli: "CLI", mcp: "MCP", both: "CLI, MCP" };

const cell = (text: string): string => text.replaceAll("|", "\\|");
const code = (text: string): string => `\`${text}\``;

function table(head: readonly string[], rows: readonly (readonly string[])[]): string[] {
  if (rows.length === 0) return [];
  return [[head, head.map(() => "---"), ...rows].map((row) => `| ${row.map(cell).join(" | ")} |`).join("\n")];
}

const flagTable = (flags: readonly Flag[]): string[] =>
  table(
    ["Flag", "Meaning"],
    flags.map(({ usage, description, choices }) => [
      code(usage),
      [choices && `One of ${choices.map(code).join(", ")}.`, description].filter(Boolean).join(" "),
    ]),
  );

const isRunFlag = (flag: Flag): boolean => /^(allow-errors?|real-time)$/.test(longName(flag));

function section(descriptor: Descriptor): string[] {
  const { name, description, parameters, exposure, cli, notInMcp = [] } = descriptor;
  const { properties = {}, required = [] } = z.toJSONSchema(parameters, { io: "input" });
  const keys = Object.entries(properties).map(([key, schema]) => {
    const fields =
      typeof schema === "object" && schema.properties ? ` {${Object.keys(schema.properties).join(", ")}}` : "";
    return `${code(key + fields)}${required.includes(key) ? " (required)" : ""}${notInMcp.includes(key) ? " (not in MCP)" : ""}`;
  });
  const bare = cli?.positional ? ` On the command line, ${code(cli.positional)} may be given bare.` : "";
  return [
    `## ${name}`,
    description,
    ...(keys.length > 0 ? [`Parameters: ${keys.join(", ")}.${bare}`] : []),
    ...(exposure === "mcp" ? [] : flagTable(flagsOf(descriptor).filter((flag) => !isRunFlag(flag)))),
  ];
}

export function referencePage(): string {
  const rows = catalog.map(({ name, exposure, needs }) => [
    `[${code(name)}](#${name})`,
    SURFACES[exposure],
    needs === "device" ? "yes" : "no",
  ]);
  const blocks = [
    "<!-- Generated from the command descriptors. To update: npx vitest run test/commands/contract -u -->",
    "# Command reference",
    "Parameters are the keys of a JSON line or an MCP call. Times are in seconds. See [the CLI](cli.md) and [MCP](mcp.md) for how commands fit together.",
    ...table(["Command", "Offered in", "Needs an app"], rows),
    "Every command takes these flags:",
    ...flagTable(outputFlags),
    "A command that needs an app, or is about the session, also takes these:",
    ...flagTable(connectionFlags),
    "A command that has the parameters `allowErrors` and `realTime` takes them as:",
    ...flagTable(
      catalog
        .filter(({ name }) => name === "perform")
        .flatMap(flagsOf)
        .filter(isRunFlag),
    ),
    ...catalog.flatMap(section),
    `## ${jsonLines.name}`,
    jsonLines.description,
    ...flagTable(jsonLines.flags),
  ];
  return `${blocks.join("\n\n")}\n`;
}
