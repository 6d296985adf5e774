import type * as z from "zod";
import type { Caller } from "../settings/environment.ts";
import type { Connection } from "./connection.ts";

export interface Context {
  readonly caller: Caller;
  /** Where the command came from. Only a command from `cli` may load the user's code. */
  readonly surface: "cli" | "json_lines" | "mcp";
  /** The reply will be given in the compact form, as under MCP. */
  readonly compact?: boolean;
  /** `await connection.device(caller)` gives the app, connecting if need be. */
  readonly connection: Connection;
  /** Fires when the caller has gone or given up. */
  readonly signal: AbortSignal;
  /** Fires when the MCP server stops. It is set only under MCP, where a recording outlives the call that began it. */
  readonly serverEnd?: AbortSignal;
  /** Says what a long command is doing now. */
  readonly progress: (text: string) => void;
}

/** A command's result as data. Its text and JSON forms are both made from it, after its secrets are masked. */
export interface Model {
  /** Exit codes 0, 2 and 1. Errors are usually thrown, as a `Problem`. */
  readonly status: "ok" | "failed" | "error";
  /** A PNG in base64: an image in MCP, and bytes on the command line. */
  readonly pngData?: string;
  /** The interface as text, which a compact reply ends with. */
  readonly tree?: string;
}

export type Style = "human" | "compact";

/** The flags that were given, by their camel-case names. */
export type Flags = Readonly<Record<string, unknown>>;

export interface Flag {
  /** As commander spells it: `-l, --label <text>`. */
  readonly usage: string;
  readonly description: string;
  /** `json` takes JSON where the value starts with `{` or `[`, and text otherwise. Text is the default. */
  readonly kind?: "number" | "json";
  readonly choices?: readonly string[];
  /** Given more than once, its values make a list. Any other flag is then refused. */
  readonly repeats?: true;
}

/** How a command's flags differ from the default, which is one flag for each parameter, with the same name. */
export interface CliShape {
  /** More flags. One with a parameter's name replaces that parameter's flag. */
  readonly flags?: readonly Flag[];
  /** Parameters that get no flag. */
  readonly without?: readonly string[];
  /** The parameter that may also be given bare, after the command's name. */
  readonly positional?: string;
  /** Gives text that `--help` prints after the flags. */
  readonly moreHelp?: () => string;
  /** Turns the flags into arguments. It must take out those that aren't parameters. */
  toArguments?(flags: Flags): Flags;
  /** True if the command loads the user's code, which a shared session must not do. */
  ownProcess?(args: Flags): boolean;
  /** Ctrl-C is this command's normal way to finish: it fires `signal`, and the command still prints its result. */
  readonly endsAtCtrlC?: true;
}

export interface Descriptor<Parameters extends z.ZodObject = z.ZodObject, Result extends Model = Model> {
  readonly name: string;
  /** One or two sentences, since a model reads the whole MCP tool list in every conversation. */
  readonly description: string;
  /** Where the command is offered. `cli` includes JSON lines. */
  readonly exposure: "cli" | "mcp" | "both";
  /**
   * - `device`: drives the app, in turn with other commands.
   * - `connection`: is about the connection itself.
   * - `nothing`: works offline.
   */
  readonly needs: "device" | "connection" | "nothing";
  readonly readOnly?: true;
  /** A strict object schema, so that an unknown parameter is refused. */
  readonly parameters: Parameters;
  /** Parameters that MCP doesn't offer. */
  readonly notInMcp?: readonly string[];
  readonly cli?: CliShape;
  run(args: z.output<Parameters>, context: Context): Promise<Result>;
  /** The result as text. Any text from the app must go through `inert` or `quote`, so that it can't control a terminal. */
  format(result: Result, style: Style): string;
  /** What MCP gets as `structuredContent`, where the whole model would be too long. If this gives undefined, MCP gets only the text. */
  structured?(result: Result): object | undefined;
}

export function command<Parameters extends z.ZodObject, Result extends Model>(
  descriptor: Descriptor<Parameters, Result>,
): Descriptor {
  return descriptor;
}

/** On the command line, these open a session that later commands use. */
export const startsSession = ({ name }: Descriptor): boolean => name === "connect" || name === "device_select";
