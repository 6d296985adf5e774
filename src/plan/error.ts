import { distance } from "fastest-levenshtein";
import type { Step } from "./model.ts";
import { otherWords } from "./names.ts";

export const refusalCodes = [
  "invalid_shape",
  "unknown_key",
  "unknown_name",
  "unsupported_version",
  "extension_required",
  "invalid_name",
  "out_of_range",
  "empty_text",
  "empty_body",
  "container_target",
  "live_only",
  "unresolved_ref",
  "unresolved_path",
  "duplicate_name",
  "recursion",
  "nested_loop",
  "invalid_argument",
  "too_many_steps",
  "too_many_definitions",
  "too_deep",
  "too_large",
  "invalid_syntax",
  "invalid_package",
  "holds_secret",
] as const;

export type RefusalCode = (typeof refusalCodes)[number];

export interface Position {
  readonly file?: string;
  /** Both count from 1. */
  readonly line: number;
  readonly column: number;
}

export interface Refusal {
  readonly code: RefusalCode;
  readonly reason: string;
  readonly hint: string;
  /** The place in the plan, such as `$.body[0].action`. */
  readonly path?: string;
  readonly position?: Position;
  readonly file?: string;
  /** The step at fault, to find where it was written. */
  readonly step?: Step;
}

function placeOf({ position, file, path = "$" }: Refusal): string {
  if (!position) return `${file === undefined ? "" : `${file}: `}${path === "$" ? "" : `${path}: `}`;
  return `${position.file === undefined ? "" : `${position.file}, `}line ${position.line}, column ${position.column}: `;
}

/** A plan, source text, package or argument that was refused. Nothing has run. */
export class PlanError extends Error {
  override readonly name = "PlanError";
  readonly code: RefusalCode;
  readonly path: string;
  /** The message without its place and hint. */
  readonly reason: string;
  readonly hint: string;
  declare readonly line?: number;
  declare readonly column?: number;
  // Private, because runners print an error's fields, and a step may hold a secret.
  readonly #refusal: Refusal;

  constructor(refusal: Refusal) {
    super(`${placeOf(refusal)}${refusal.reason} ${refusal.hint}`);
    this.code = refusal.code;
    this.path = refusal.path ?? "$";
    this.reason = refusal.reason;
    this.hint = refusal.hint;
    this.#refusal = refusal;
    if (refusal.position) Object.assign(this, { line: refusal.position.line, column: refusal.position.column });
  }

  /** The same refusal, placed in source text. */
  at(position: Position): PlanError {
    return new PlanError({ ...this.#refusal, position });
  }

  /** The same refusal, naming the JSON file that it is about. */
  inFile(file: string): PlanError {
    return new PlanError({ ...this.#refusal, file });
  }

  get step(): Step | undefined {
    return this.#refusal.step;
  }
}

export function refuse(code: RefusalCode, reason: string, hint: string, path?: string): never {
  throw new PlanError({ code, reason, hint, path });
}

/** The known name that a misspelt one most likely meant. */
export function closestName(name: string, known: readonly string[]): string | undefined {
  const typed = name.slice(0, 64).toLowerCase();
  const usual = otherWords.get(typed)?.find((word) => known.includes(word));
  if (usual !== undefined) return usual;
  let best: string | undefined;
  let least = Math.max(2, Math.floor(typed.length / 3) + 1) + (typed.length > 3 ? 0.5 : 0);
  for (const candidate of known) {
    const apart = distance(typed, candidate.toLowerCase());
    if (apart < least) [best, least] = [candidate, apart];
  }
  return best;
}

/** A hint for an unknown name: the closest one, else the choices if they are few. */
export function didYouMean(name: string, known: readonly string[], otherwise = "See docs/language.md."): string {
  const closest = closestName(name, known);
  if (closest !== undefined) return `Did you mean "${closest}"?`;
  return known.length > 0 && known.length <= 12 ? `Use one of: ${known.join(", ")}.` : otherwise;
}
