/** An error that a person can act on: a stable dotted code, the cause, and what to do next. */
export class Problem extends Error {
  override readonly name = "Problem";

  constructor(
    readonly code: string,
    readonly reason: string,
    readonly next: string,
    options?: ErrorOptions,
  ) {
    super(`${reason} ${next}`, options);
  }
}

/** The `code` of a system error, such as `ENOENT`. Under Jest, Node's errors are no instances of the global `Error`. */
export function codeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null | undefined)?.code;
  return typeof code === "string" ? code : undefined;
}
