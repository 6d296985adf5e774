// The types of a plan in canonical form. Those of its actions, predicates, checks and matchers come
// from their definitions in vocabulary/. Parts marked "Extension" go beyond version 3, and a plan
// that uses one carries `extensions` at its root. Timeouts and durations are in seconds.
import type { ExtensionLevel } from "./admit/admission.ts";
import type { Command } from "./vocabulary/commands.ts";
import type { Predicate } from "./vocabulary/predicates.ts";
import type { StatePredicate } from "./vocabulary/states.ts";
import type { Target } from "./vocabulary/targets.ts";
import type { Secret, Text } from "./vocabulary/text.ts";

export type { ContainerType, Content } from "./vocabulary/checks.ts";
export type { DragPayload, SwipePayload, TapPayload } from "./vocabulary/gestures.ts";
export type { Match } from "./vocabulary/matchers.ts";
export type { Assertion } from "./vocabulary/predicates.ts";
export type { Check, Checks } from "./vocabulary/targets.ts";
export type { Ref } from "./vocabulary/text.ts";
export type { Updated } from "./vocabulary/updates.ts";
export type { Command, Predicate, Secret, StatePredicate, Target, Text };

export interface Expectation {
  readonly predicate: Predicate;
  readonly timeout?: number;
  /** Extension. The step passes as soon as the predicate holds, without waiting for the app to settle. */
  readonly settle?: false;
}

export interface Parameter {
  readonly type: "string" | "accessibility_target";
  readonly name: string;
}

export type Argument =
  | { readonly type: "none" }
  /** A secret as `value` is an extension. */
  | { readonly type: "string"; readonly value: string | Secret }
  | { readonly type: "string"; readonly value_ref: string }
  | { readonly type: "accessibility_target"; readonly target: Target };

export interface Payloads {
  readonly action: {
    readonly command: Command;
    readonly expectation?: Expectation;
    readonly without_expectation?: string;
  };
  readonly wait: Expectation & { readonly timeout: number; readonly else_body?: readonly Step[] };
  readonly conditional: {
    readonly cases: readonly { readonly predicate: StatePredicate; readonly body: readonly Step[] }[];
    readonly else_body?: readonly Step[];
  };
  readonly for_each_element: {
    /** Anything but plain checks is an extension. */
    readonly matching: Target;
    readonly limit: number;
    readonly parameter: string;
    readonly body: readonly Step[];
  };
  readonly for_each_string: {
    /** A ref or a secret is an extension. */
    readonly values: readonly Text[];
    readonly parameter: string;
    readonly body: readonly Step[];
  };
  readonly repeat_until: {
    readonly predicate: Predicate;
    readonly timeout: number;
    readonly body: readonly Step[];
    /** Extension. It covers the whole loop. */
    readonly expectation?: Expectation;
  };
  readonly warn: { readonly message: string };
  readonly fail: { readonly message: string };
  readonly heist: Plan;
  /** `arguments`, for two or more, is an extension and replaces `argument`. */
  readonly invoke: {
    readonly path: string;
    readonly argument?: Argument;
    readonly arguments?: readonly Argument[];
    readonly expectation?: Expectation;
  };
}

export type StepType = keyof Payloads;

export type StepOf<Type extends StepType> = { readonly type: Type } & Pick<Payloads, Type>;

export type Step = { [Type in StepType]: StepOf<Type> }[StepType];

export interface Plan {
  readonly version: 3;
  readonly extensions?: ExtensionLevel;
  readonly name?: string;
  readonly parameter?: Parameter;
  /** Extension, for two or more. It replaces `parameter`. */
  readonly parameters?: readonly Parameter[];
  readonly definitions?: readonly Plan[];
  readonly body: readonly Step[];
}

/** Values for the refs in scope, by name. Text and target refs are separate scopes. */
export interface Bindings {
  readonly texts: Readonly<Record<string, string | Secret>>;
  readonly targets: Readonly<Record<string, Target>>;
}
