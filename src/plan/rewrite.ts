// Plans are plain JSON, so one walk serves every search and substitution in them.
import { attachmentOf, withAttachment } from "./attachments.ts";

export type Json = Readonly<Record<string, unknown>>;

export const isJson = (value: unknown): value is Json => typeof value === "object" && value !== null;

export const sameJson = (one: unknown, other: unknown): boolean => JSON.stringify(one) === JSON.stringify(other);

/**
 * Copies JSON, offering each object to `replace`, outermost first. A replacement is used as it is, and isn't
 * searched further.
 */
export function rewrite<Whole>(whole: Whole, replace: (part: Json) => object | undefined): Whole {
  if (!isJson(whole)) return whole;
  if (Array.isArray(whole)) return whole.map((item: unknown) => rewrite(item, replace)) as Whole;
  const entries = (): [string, unknown][] => Object.entries(whole).map(([key, item]) => [key, rewrite(item, replace)]);
  return (replace(whole) ?? withAttachment(Object.fromEntries(entries()), attachmentOf(whole))) as Whole;
}

const TEXT_KEYS = new Set(["value", "values", "text", "url"]);

/** The texts that a plan, or a part of one, types or looks for. */
export function textsIn(part: unknown, key = ""): string[] {
  if (typeof part === "string") return TEXT_KEYS.has(key) ? [part] : [];
  if (!isJson(part) || part["kind"] === "role" || part["kind"] === "traits") return [];
  return Object.entries(part).flatMap(([name, item]) => textsIn(item, Array.isArray(part) ? key : name));
}

/**
 * Drops expectations of an empty `all`. A CLI command uses one to give a bare action a timeout, but the language
 * can't write it.
 */
export function withoutBareDeadlines<Whole>(whole: Whole): Whole {
  return rewrite(whole, ({ expectation, ...rest }) =>
    isJson(expectation) && sameJson(expectation["predicate"], { type: "all", predicates: [] }) ? rest : undefined,
  );
}
