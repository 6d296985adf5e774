// A server remembers what a test typed, and may show it to a later test, on another page and another device.
// So the secrets that no page would show by chance stay masked for as long as this process runs.
import { WholeEchoes } from "./echoes.ts";

const SHORTEST_MIXED = 8;
const SHORTEST_PLAIN = 15;

/** A word such as "password" or a number such as 123456 may well be on a page that never heard of the secret. */
function isDistinctive(text: string): boolean {
  const isMixed = /\p{L}/u.test(text) && /[^\p{L}\s\p{Pd}]|\p{Ll}\p{Lu}/u.test(text);
  return text.length >= (isMixed ? SHORTEST_MIXED : SHORTEST_PLAIN);
}

export const lastingSecrets = new WholeEchoes();

export function keepIfDistinctive(secret: string): void {
  if (isDistinctive(secret)) lastingSecrets.add(secret);
}
