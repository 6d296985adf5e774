/** The message of a thrown value. An error may come from another realm, where `instanceof Error` is false. */
export function messageOf(error: unknown): string {
  const message = (error as Partial<Error> | null | undefined)?.message;
  return typeof message === "string" ? message : String(error);
}
