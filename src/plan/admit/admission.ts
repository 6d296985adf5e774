// The state of one admission: where in the plan it is, what it has counted, and which refs are in scope.
import { PlanError, type RefusalCode } from "../error.ts";
import { byteLength, limits } from "../limits.ts";
import { NAME_PATTERN, version3Keywords } from "../identifiers.ts";
import { printString } from "../print/syntax.ts";
import { refuseLongText, refuseParts } from "./size.ts";

/** The values of a plan's `extensions` mark. Each level includes those below it. */
export const extensionLevels = [1, 2] as const;
export type ExtensionLevel = (typeof extensionLevels)[number];

/** All that the rules need to know about the value of a text ref. */
export interface TextFacts {
  readonly empty: boolean;
}

export interface TargetFacts {
  readonly endsInContainer: boolean;
  /**
   * The target's size, which counts at each use of the ref. A target that is passed down could otherwise double at
   * every call.
   */
  readonly parts: number;
}

export interface Refs {
  readonly texts: ReadonlyMap<string, TextFacts>;
  readonly targets: ReadonlyMap<string, TargetFacts>;
}

export const noRefs: Refs = { texts: new Map(), targets: new Map() };

function suggestName(name: string): string {
  const joined = name.replace(/[^\p{L}\p{M}\p{Nd}_]+(.?)/gu, (_, next: string) => next.toUpperCase());
  return NAME_PATTERN.test(joined) ? ` Try ${printString(joined)}.` : "";
}

export class Admission {
  path = "$";
  step: object | undefined;
  refs = noRefs;
  steps = 0;
  parts = 0;
  #bytes = 0;
  /** The first part of the plan that needs the highest level of extensions so far. */
  extension: { readonly what: string; readonly level: ExtensionLevel; readonly path: string } | undefined;

  refuse(code: RefusalCode, reason: string, hint: string): never {
    throw new PlanError({ code, reason, hint, path: this.path, step: this.step });
  }

  /** Notes that the plan uses something that version 3 lacks. */
  extend(what: string, level: ExtensionLevel = 1): void {
    if (level > (this.extension?.level ?? 0)) this.extension = { what, level, path: this.path };
  }

  addParts(count: number): void {
    if ((this.parts += count) > limits.parts) refuseParts(this.path);
  }

  string(text: string): void {
    const bytes = byteLength(text);
    if (bytes > limits.stringBytes) refuseLongText(this.path);
    if ((this.#bytes += bytes) <= limits.totalStringBytes) return;
    const hint = "A definition's texts count once, and again at every call. Split the heist into several.";
    this.refuse("too_large", `The plan's texts take more than ${limits.totalStringBytes} bytes.`, hint);
  }

  nonBlank(text: string, what: string): void {
    if (text.trim() === "") this.refuse("empty_text", `${what} is blank.`, "Give it some text.");
    this.string(text);
  }

  name(name: string): void {
    if (byteLength(name) > limits.nameBytes) {
      this.refuse("invalid_name", `A name is longer than ${limits.nameBytes} bytes.`, "Shorten it.");
    }
    if (!NAME_PATTERN.test(name)) {
      const hint = `A name is a letter or _, then letters, digits or _.${suggestName(name)}`;
      this.refuse("invalid_name", `${printString(name)} is not a name.`, hint);
    }
    if (version3Keywords.has(name)) this.extend(`The reserved name "${name}"`);
    this.string(name);
  }

  /** Looks a ref up in one of the two scopes. */
  resolve<Facts>(name: string, scope: ReadonlyMap<string, Facts>, kind: "text" | "target"): Facts {
    this.name(name);
    const hint = "A definition sees only its own parameters and loop variables, and text and targets are kept apart.";
    return scope.get(name) ?? this.refuse("unresolved_ref", `No ${kind} named "${name}" is in scope.`, hint);
  }
}
