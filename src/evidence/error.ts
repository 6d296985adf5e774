/** Evidence that can't be used: a stable dotted code, the cause, and what to do next. */
export class EvidenceError extends Error {
  override readonly name = "EvidenceError";

  constructor(
    readonly code: string,
    readonly reason: string,
    readonly next: string,
    options?: ErrorOptions,
  ) {
    super(`${reason} ${next}`, options);
  }
}
