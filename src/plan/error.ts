/** The manual prints these comments. Run `npm run docs` after you change one. */
export const refusalCodes = [
  /** A key is missing, has the wrong type, or conflicts with another. */
  "invalid_shape",
  /** A key or an option is unknown. */
  "unknown_key",
  /** A role, trait, keyboard key, type, function or method is unknown. */
  "unknown_name",
  /** The plan has a version that can't be read. */
  "unsupported_version",
  /** The plan uses an extension, and its `"extensions"` is too low for that. */
  "extension_required",
  /** A name is missing, malformed or too long. */
  "invalid_name",
  /** A timeout, count, ordinal or length is out of range. */
  "out_of_range",
  /** Empty text is matched or appended, also through a parameter, or a message is blank. */
  "empty_text",
  /** A heist, definition or loop has no steps. */
  "empty_body",
  /** The target of an action or of `updated` is a container. */
  "container_target",
  /** The plan has what can't be stored: a session's own command, such as `scroll`, a `step`, or a file's bytes. */
  "live_only",
  /** A parameter is used outside its body, or as text where it is a target, or the reverse. */
  "unresolved_ref",
  /** A call finds no definition. */
  "unresolved_path",
  /** Two definitions, parameters or options share a name. */
  "duplicate_name",
  /** A definition calls itself. */
  "recursion",
  /** A `forEach` runs inside another, also through a call. */
  "nested_loop",
  /** An argument is missing, extra or of the wrong kind. */
  "invalid_argument",
  /** The plan is over the limit on steps. */
  "too_many_steps",
  /** The plan is over the limit on definitions. */
  "too_many_definitions",
  /** The plan is over a limit on depth. */
  "too_deep",
  /** The plan is over a limit on size. */
  "too_large",
  /** Source text has something that isn't in the language. */
  "invalid_syntax",
  /** A path isn't that of a whole package. */
  "invalid_package",
  /** A secret would be written, or the mask of one was read. */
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
