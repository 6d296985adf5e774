/** The message of a thrown value. An error may come from another realm, where `instanceof Error` is false. */
export function messageOf(error: unknown): string {
  const message = (error as Partial<Error> | null | undefined)?.message;
  return typeof message === "string" ? message : String(error);
}

export const firstLine = (text: string): string => text.split("\n", 1).join("");

/** Test runners and Playwright colour their messages for a terminal. */
export function withoutColours(text: string): string {
  // oxlint-disable-next-line no-control-regex -- The escape character is what it looks for.
  return text.replace(/\u001b\[[\d;]*m/g, "");
}
