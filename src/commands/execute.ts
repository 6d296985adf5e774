// Every surface runs a command through here, so that validation, queueing and the masking of secrets are written once.
import { describeIssues } from "../settings/config.ts";
import { PlanError } from "../plan/error.ts";
import { inert } from "../reporters/inert.ts";
import { Problem } from "../runtime/problem.ts";
import { messageOf } from "../protocol/errors.ts";
import { distinctErrors, errorLines } from "./app-errors.ts";
import { flagsOf, longName } from "./cli/flags.ts";
import type { Context, Descriptor, Model, Style } from "./descriptor.ts";

export interface Response {
  readonly model: Model;
  text(style: Style): string;
  /** For MCP's `structuredContent`. */
  structured(): object | undefined;
}

/**
 * The most characters of a tree that MCP sends twice, as text and as `structuredContent`. Some clients show a
 * model only `structuredContent` if there is any, so a reply with a longer tree has none.
 */
export const LONGEST_REPEATED_TREE = 2000;

export const exitCodes = { ok: 0, error: 1, failed: 2 } as const satisfies Record<Model["status"], number>;

export function invalid(reason: string, next: string): Problem {
  return new Problem("request.invalid", reason, next);
}

function plainIssue({ input }: { input?: unknown }): string | undefined {
  if (input === undefined) return "Required";
  return input === "" ? "It is empty" : undefined;
}

/** What a command takes, as the caller would spell it. */
function usageOf(descriptor: Descriptor, { surface }: Context): string {
  const names =
    surface === "cli"
      ? flagsOf(descriptor).map((flag) => `--${longName(flag)}`)
      : Object.keys(descriptor.parameters.shape);
  return `${descriptor.name} takes ${names.join(", ") || "no parameters"}.`;
}

export async function execute(descriptor: Descriptor, args: unknown, context: Context): Promise<Response> {
  const { connection, signal } = context;
  try {
    const parsed = descriptor.parameters.safeParse(args, { error: plainIssue });
    if (!parsed.success) throw invalid(`${describeIssues(parsed.error)}.`, usageOf(descriptor, context));
    const run = (): Promise<Model> => {
      if (signal.aborted) throw new Problem("request.cancelled", "The command was cancelled.", "Run it again.");
      return descriptor.run(parsed.data, context);
    };
    const isQueued = descriptor.needs === "device" || descriptor.name === "connect";
    const { pngData, ...result } = await connection.busy(() => (isQueued ? connection.enqueue(run) : run()));
    const model = { ...connection.redact(result), status: result.status, ...(pngData && { pngData }) };
    const structured = (): object | undefined => (descriptor.structured ? descriptor.structured(model) : model);
    return withNews({ model, text: (style) => descriptor.format(model, style), structured }, descriptor, context);
  } catch (error) {
    return withNews(
      errorResponse(error, (text) => connection.redact(text)),
      descriptor,
      context,
    );
  }
}

/** Adds what a reply about the app tells besides its own result: a reconnection, the app's errors, and a tree. */
function withNews(response: Response, { needs }: Descriptor, { connection }: Context): Response {
  if (needs === "nothing") return response;
  const notice = needs === "device" ? connection.takeNotice() : undefined;
  const appErrors = distinctErrors(connection.redact(connection.takeErrors()));
  const { tree } = response.model;
  // A failure's message may name an error already.
  const linesBeside = (text: string): string[] =>
    errorLines(appErrors.filter(({ message }) => !text.includes(inert(message))));
  return {
    model: { ...response.model, ...(notice && { notice }), ...(appErrors.length > 0 && { appErrors }) },
    text(style) {
      const own = response.text(style);
      return [notice, own, ...linesBeside(own), tree].filter(Boolean).join("\n");
    },
    structured() {
      const structured = response.structured();
      const errors = errorLines(appErrors);
      if (!structured || (tree?.length ?? 0) > LONGEST_REPEATED_TREE) return undefined;
      return {
        ...structured,
        ...(notice && { notice }),
        ...(errors.length > 0 && { appErrors: errors }),
        ...(tree && { tree }),
      };
    },
  };
}

export function errorResponse(error: unknown, redact = (text: string): string => text): Response {
  const { code, reason, next } = explain(error);
  const model = { status: "error", code, message: redact(reason), next: redact(next) } as const;
  const lines = [`error ${code}: ${model.message}`, `next: ${model.next}`].flatMap((text) => text.split("\n"));
  return { model, text: () => lines.map(inert).join("\n"), structured: () => model };
}

export function explain(error: unknown): Pick<Problem, "code" | "reason" | "next"> {
  if (error instanceof Problem) return error;
  const reason = messageOf(error);
  if (error instanceof PlanError) {
    return { code: `heist.${error.code}`, reason: reason.replace(` ${error.hint}`, ""), next: error.hint };
  }
  if (error instanceof Error && "syscall" in error) {
    return { code: "system.failed", reason, next: "Check the path or port, and its permissions." };
  }
  return { code: "client.unknown", reason, next: "If the message doesn't name the cause, please report it as a bug." };
}
