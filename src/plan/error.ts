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

/** What is wrong with a plan, and where. */
export interface PlanFault {
  readonly code: RefusalCode;
  readonly reason: string;
  readonly hint: string;
  /** The place in the plan, such as `$.body[0].action`. */
  readonly path?: string;
  readonly position?: Position;
  readonly file?: string;
  /** The step at fault, to find where it was written. */
  readonly step?: object;
}

function placeOf({ position, file, path = "$" }: PlanFault): string {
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
  readonly #fault: PlanFault;

  constructor(fault: PlanFault) {
    super(`${placeOf(fault)}${fault.reason} ${fault.hint}`);
    this.code = fault.code;
    this.path = fault.path ?? "$";
    this.reason = fault.reason;
    this.hint = fault.hint;
    this.#fault = fault;
    if (fault.position) Object.assign(this, { line: fault.position.line, column: fault.position.column });
  }

  /** The same error, placed in source text. */
  at(position: Position): PlanError {
    return new PlanError({ ...this.#fault, position });
  }

  /** The same error, naming the JSON file that it is about. */
  inFile(file: string): PlanError {
    return new PlanError({ ...this.#fault, file });
  }

  get step(): object | undefined {
    return this.#fault.step;
  }
}

export function refuse(code: RefusalCode, reason: string, hint: string, path?: string): never {
  throw new PlanError({ code, reason, hint, path });
}
