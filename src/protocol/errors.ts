/** An error in words, to send or show. It may come from another realm, so `instanceof` can't tell. */
export function messageOf(error: unknown): string {
  const message = (error as Partial<Error> | null | undefined)?.message;
  return typeof message === "string" ? message : String(error);
}
