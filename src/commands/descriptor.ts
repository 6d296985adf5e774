import type * as z from "zod";
import type { Caller } from "../settings/environment.ts";
import type { Connection } from "./connection.ts";

export interface Context {
  readonly caller: Caller;
  /** Only `cli` may run the user's code. */
  readonly surface: "cli" | "json_lines" | "mcp";
  /** `await connection.device(caller)` gives the app, connecting if need be. */
  readonly connection: Connection;
  /** Fires when the caller has gone or given up. */
  readonly signal: AbortSignal;
  /** Fires when the MCP server stops. Only there does work outlive the call that began it. */
  readonly serverEnd?: AbortSignal;
  /** Says what a long command is doing now. */
  readonly progress: (text: string) => void;
}

/** The one model behind every form of a response. It is redacted before it is formatted. */
export interface Model {
  /** Exit codes 0, 2 and 1. Errors are usually thrown, as a `Problem`. */
  readonly status: "ok" | "failed" | "error";
  /** A PNG in base64: an image in MCP, and bytes on the command line. */
  readonly pngData?: string;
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

/** Each parameter is a flag of its own name. This adds to that. */
export interface CliShape {
  /** More flags. One with a parameter's name replaces that parameter's flag. */
  readonly flags?: readonly Flag[];
  /** Parameters that get no flag. */
  readonly without?: readonly string[];
  /** The parameter that may also be given bare, after the command's name. */
  readonly positional?: string;
  /** Turns the flags into arguments. It must take out those that aren't parameters. */
  toArguments?(flags: Flags): Flags;
  /** True if the command loads the user's code, which a shared session must not do. */
  ownProcess?(args: Flags): boolean;
  /** Ctrl-C only fires the signal: the command then ends in its own time, with its usual answer. */
  readonly endsAtCtrlC?: true;
}

export interface Descriptor<Parameters extends z.ZodObject = z.ZodObject, Result extends Model = Model> {
  readonly name: string;
  /** One or two sentences: the MCP tool list has a budget. */
  readonly description: string;
  /** `cli` includes JSON lines. */
  readonly exposure: "cli" | "mcp" | "both";
  /**
   * - `device`: drives the app, in turn with other commands.
   * - `connection`: is about the connection itself.
   * - `nothing`: works offline.
   */
  readonly needs: "device" | "connection" | "nothing";
  readonly readOnly?: true;
  /** A strict object. */
  readonly parameters: Parameters;
  /** Parameters that MCP doesn't offer. */
  readonly notInMcp?: readonly string[];
  readonly cli?: CliShape;
  run(args: z.output<Parameters>, context: Context): Promise<Result>;
  /** App text goes through `inert` or `quote`. */
  format(result: Result, style: Style): string;
  /** What MCP gets as `structuredContent`, where the whole model would be too long. With nothing, it gets only text. */
  brief?(result: Result): object | undefined;
}

export function command<Parameters extends z.ZodObject, Result extends Model>(
  descriptor: Descriptor<Parameters, Result>,
): Descriptor {
  return descriptor;
}

/** On the command line, these open a session that later commands use. */
export const startsSession = ({ name }: Descriptor): boolean => name === "connect" || name === "device_select";
