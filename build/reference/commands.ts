// The reference of the commands, from their descriptors.
import * as z from "zod";
import { catalog } from "../../src/commands/catalog/index.ts";
import { connectionFlags, flagsOf, longName, outputFlags } from "../../src/commands/cli/flags.ts";
import { jsonLines } from "../../src/commands/cli/parse.ts";
import type { Descriptor, Flag } from "../../src/commands/descriptor.ts";
import { code, table } from "./markdown.ts";

const SURFACES = { cli: "CLI", mcp: "MCP", both: "CLI, MCP" };

const flagTable = (flags: readonly Flag[]): string[] =>
  flags.length === 0
    ? []
    : [
        table(
          ["Flag", "Meaning"],
          flags.map(({ usage, description, choices }) => [
            code(usage),
            [choices && `One of ${choices.map(code).join(", ")}.`, description].filter(Boolean).join(" "),
          ]),
        ),
      ];

const isRunFlag = (flag: Flag): boolean => /^(allow-errors?|real-time)$/.test(longName(flag));

function section(descriptor: Descriptor): string[] {
  const { name, description, parameters, exposure, cli, notInMcp = [] } = descriptor;
  const { properties = {}, required = [] } = z.toJSONSchema(parameters, { io: "input" });
  const keys = Object.entries(properties).map(([key, schema]) => {
    const fields =
      typeof schema === "object" && schema.properties ? ` {${Object.keys(schema.properties).join(", ")}}` : "";
    return `${code(key + fields)}${required.includes(key) ? " (required)" : ""}${notInMcp.includes(key) ? " (not in MCP)" : ""}`;
  });
  const bare = cli?.positional ? ` On the command line, ${code(cli.positional)} may be given without its flag.` : "";
  return [
    `## ${name}`,
    description,
    ...(keys.length > 0 ? [`Parameters: ${keys.join(", ")}.${bare}`] : []),
    ...(exposure === "mcp" ? [] : flagTable(flagsOf(descriptor).filter((flag) => !isRunFlag(flag)))),
  ];
}

export function commandReference(): string {
  const rows = catalog.map(({ name, exposure, needs }) => [
    `[${code(name)}](#${name})`,
    SURFACES[exposure],
    needs === "device" ? "yes" : "no",
  ]);
  const blocks = [
    table(["Command", "Offered in", "Needs an app"], rows),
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
  return blocks.join("\n\n");
}
