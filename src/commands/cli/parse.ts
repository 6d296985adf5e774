import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { catalog } from "../catalog/index.ts";
import type { AppChoice } from "../connection.ts";
import type { Descriptor, Flag, Flags } from "../descriptor.ts";
import { invalid } from "../execute.ts";
import { gatherAllowedErrors } from "../shared/run-options.ts";
import { VERSION } from "../version.ts";
import { connectionFlags, flagsOf, type Format, formats, outputFlags } from "./flags.ts";

interface Shared extends AppChoice {
  readonly format?: Format;
  readonly quiet?: boolean;
  readonly idleTimeout?: number;
}

export type CommandLine =
  | { readonly kind: "help"; readonly text: string }
  | { readonly kind: "json_lines"; readonly shared: Shared }
  | { readonly kind: "command"; readonly descriptor: Descriptor; readonly args: Flags; readonly shared: Shared };

export const jsonLines = {
  name: "json_lines",
  description: "Read one JSON command a line from standard input, and answer each on a line.",
  flags: [
    { usage: "-t, --timeout <seconds>", description: "The same as --connect-timeout.", kind: "number" },
    {
      usage: "--idle-timeout <seconds>",
      description: "Stop after this long with no command; 0 never.",
      kind: "number",
    },
  ] satisfies Flag[],
};

const GROUPS = { connection: "Session:", device: "On the app:", nothing: "Offline:" };

const AFTER_HELP = `
Example:
  buttonheist connect --url http://localhost:5173
  buttonheist activate --label "Log In" --expect 'screenChanged("Inbox")'
  buttonheist disconnect

Exit codes: 0 passed, 2 a step or expectation failed, 1 anything else.`;

function toNumber(text: string): number {
  if (text.trim() === "" || !Number.isFinite(Number(text))) throw new InvalidArgumentError("It takes a number.");
  return Number(text);
}

function toJson(text: string, name: string): unknown {
  if (!/^\s*[{[]/.test(text)) return text;
  try {
    return JSON.parse(text);
  } catch {
    // The value is not quoted back: it may hold a password.
    throw invalid(`--${name} is not valid JSON.`, "Put the whole value in single quotes, and keys in double quotes.");
  }
}

function addFlags(command: Command, flags: readonly Flag[], group = "Options:"): void {
  for (const { usage, description, kind, choices, repeats } of flags) {
    const option = new Option(usage, description).helpGroup(group);
    const read = (text: string): unknown => (kind === "number" ? toNumber(text) : toJson(text, option.name()));
    if (choices) option.choices(choices);
    else if (!option.variadic && option.required) {
      option.argParser((text, earlier) => {
        const value = kind ? read(text) : text;
        if (earlier === undefined) return value;
        // Keeping only the last would pass a step on half of what was asked.
        if (repeats) return [earlier, value].flat();
        throw invalid(`--${option.name()} is given twice.`, "Give it once.");
      });
    }
    command.addOption(option);
  }
}

function commandLine(descriptor: Descriptor, given: Flags, bare: unknown): CommandLine {
  const { format, quiet, url, headed, device, token, connectTimeout, ...own } = given;
  const connecting = { url, headed, device, token, connectTimeout };
  const wanted = descriptor.needs === "nothing" ? {} : connecting;
  // `connect` and `record` have some of the connection's flags as parameters of their own.
  const taken = Object.entries(connecting).filter(([name]) => name in given && name in descriptor.parameters.shape);
  const flags: Record<string, unknown> = { ...gatherAllowedErrors(own), ...Object.fromEntries(taken) };
  const positional = descriptor.cli?.positional;
  if (positional && bare !== undefined) {
    if (positional in flags) throw invalid(`${positional} is given twice.`, `Give it bare or as --${positional}.`);
    flags[positional] = bare;
  }
  const args = descriptor.cli?.toArguments?.(flags) ?? flags;
  const shared = { format, quiet, ...wanted };
  return { kind: "command", descriptor, args, shared: shared as Shared };
}

/** Throws a `Problem` for a command line that can't be read. It prints nothing and never exits. */
export function parseCommandLine(argv: readonly string[]): CommandLine {
  let text = "";
  let parsed: CommandLine | undefined;
  let named = "";
  const collect = (more: string): void => {
    text += more;
  };
  const program = new Command("buttonheist")
    .description("Drive an app through its accessibility interface, and get a receipt of what changed.")
    .version(VERSION)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ writeOut: collect, writeErr: collect })
    .addHelpText("after", AFTER_HELP)
    .hook("preSubcommand", (_, sub) => {
      named = `${sub.name()} `;
    });
  addFlags(program, [...outputFlags, ...connectionFlags]);

  for (const descriptor of catalog.filter(({ exposure }) => exposure !== "mcp")) {
    const { name, description, needs, cli } = descriptor;
    const sub = program.command(name).description(description).helpGroup(GROUPS[needs]);
    if (cli?.positional) sub.argument(`[${cli.positional}]`);
    // Most command lines name one command, and the flags of the others would only cost time.
    if (!argv.includes(name)) continue;
    if (cli?.moreHelp) sub.addHelpText("after", `\n${cli.moreHelp()}`);
    addFlags(sub, [...flagsOf(descriptor), ...outputFlags]);
    if (needs !== "nothing" && name !== "connect") addFlags(sub, connectionFlags, "Connection:");
    sub.action(() => {
      parsed = commandLine(descriptor, sub.optsWithGlobals(), sub.args[0]);
    });
  }

  const lines = program.command(jsonLines.name).description(jsonLines.description).helpGroup(GROUPS.connection);
  addFlags(lines, [...jsonLines.flags, ...outputFlags, ...connectionFlags]);
  lines.action(() => {
    const { timeout, ...shared } = lines.optsWithGlobals<Shared & { timeout?: number }>();
    parsed = { kind: "json_lines", shared: { connectTimeout: timeout, ...shared } };
  });

  try {
    program.parse(argv.length > 0 ? argv : ["--help"], { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode !== 0) throw invalid(usageFault(error, named), `Run \`buttonheist ${named}--help\`.`);
  }
  return parsed ?? { kind: "help", text };
}

function usageFault(error: CommanderError, named: string): string {
  if (error.code === "commander.help") return "No command was named.";
  // Bare text that starts with a dash reads as a flag, and may be a password.
  if (error.code === "commander.unknownOption" && named === "type_text " && !error.message.includes("Did you mean")) {
    return "There is an unknown flag. Text that starts with a dash goes after --text.";
  }
  // What follows a mistyped flag may be a password.
  return error.message
    .replace(/^error: /, "")
    .replace(/(unknown option '--[\w-]+)=.*'/, "$1'")
    .replaceAll("\n", " ");
}

/** The format asked for by a command line that could not be read as a whole. */
export function formatIn(argv: readonly string[]): Format | undefined {
  const words = argv.flatMap((word) => (word.startsWith("--format=") ? word.split("=") : word));
  return formats.find((format) => words.some((word, at) => /^(-f|--format)$/.test(word) && words[at + 1] === format));
}
