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

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}
