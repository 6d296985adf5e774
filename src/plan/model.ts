// The HeistPlan IR in canonical form. Parts marked "Extension" go beyond version 3, and a plan
// that uses one carries `extensions: 1` at its root. Timeouts and durations are in seconds.
import type { Direction, Edge, EditAction, Point } from "../protocol/input.ts";
import type { NodeAction } from "../protocol/node.ts";
import type { Trait } from "../protocol/traits.ts";

export interface Ref {
  readonly ref: string;
}

/** Extension. Never written to a file or printed. */
export interface Secret {
  readonly secret: string;
}

export type Text = string | Ref | Secret;

export type Match =
  /** `exactly` is an extension: it folds nothing. */
  | { readonly mode: "exact" | "contains" | "prefix" | "suffix" | "exactly"; readonly value: Text }
  | { readonly mode: "isEmpty" };

export interface Content {
  readonly label?: Match;
  readonly value?: Match;
  readonly isImportant?: boolean;
}

export type ContainerType = "none" | "semanticGroup" | "list" | "landmark" | "dataTable" | "tabBar" | "series";

/**
 * Version 3 allows the kinds down to `exclude` on elements, and `identifier`, `actions` and
 * those from `type` on containers. Any other use is an extension.
 */
export type Check =
  | { readonly kind: "label" | "identifier" | "value" | "hint"; readonly match: Match }
  | { readonly kind: "traits"; readonly values: readonly Trait[] }
  | { readonly kind: "actions"; readonly values: readonly NodeAction[] }
  | { readonly kind: "rotors"; readonly values: readonly Match[] }
  | { readonly kind: "customContent"; readonly match: Content }
  | { readonly kind: "exclude"; readonly check: Check }
  | { readonly kind: "role"; readonly value: string }
  | { readonly kind: "having"; readonly target: Target }
  | { readonly kind: "type"; readonly type: ContainerType }
  | { readonly kind: "semantic"; readonly semantic: { readonly kind: "label" | "value"; readonly match: Match } }
  | { readonly kind: "rowCount" | "columnCount"; readonly value: number }
  | { readonly kind: "modalBoundary" | "scrollable"; readonly value: boolean };

export interface Checks {
  readonly checks: readonly Check[];
}

export type Target =
  | (Checks & { readonly ordinal?: number })
  | { readonly container: Checks; readonly ordinal?: number }
  | { readonly container: Checks; readonly target: Target }
  /** Extension: a scope that isn't a plain container. */
  | { readonly within: Target; readonly target: Target }
  | Ref;

export interface SetMatch<Item> {
  readonly include: readonly Item[];
  readonly exclude: readonly Item[];
}

interface Update<Property, Test> {
  readonly type: "updated";
  readonly target: Target;
  readonly property: Property;
  readonly before?: Test;
  readonly after?: Test;
}

export type Updated =
  /** `label` is an extension. */
  | Update<"value" | "hint" | "label", Match>
  | Update<"customContent", Content>
  | Update<"traits", SetMatch<Trait>>
  | Update<"actions", SetMatch<NodeAction>>
  | Update<"rotors", SetMatch<Match>>
  /** Extension: any other checks, such as `exclude(value("0"))` or two properties at once. */
  | Update<"checks", readonly Check[]>;

export type Assertion =
  | { readonly type: "exists" | "missing" | "appeared" | "disappeared"; readonly target: Target }
  | Updated;

export type StatePredicate =
  /** `focused` and `count` are extensions. */
  | { readonly type: "exists" | "missing" | "focused"; readonly target: Target }
  | { readonly type: "count"; readonly target: Target; readonly count: number };

export type Predicate =
  | StatePredicate
  | {
      readonly type: "notification";
      readonly text?: Match;
      readonly element?: Checks;
      /** Extension. */
      readonly priority?: "polite" | "assertive";
    }
  | { readonly type: "changed"; readonly scope: "screen"; readonly match?: Match }
  /** Every assertion must hold, in any order. With none, any change will do. */
  | { readonly type: "changed"; readonly scope: "elements"; readonly assertions: readonly Assertion[] }
  /** Extensions. */
  | { readonly type: "all" | "inOrder"; readonly predicates: readonly Predicate[] }
  | { readonly type: "never"; readonly predicate: Predicate; readonly for?: number };

export interface Expectation {
  readonly predicate: Predicate;
  readonly timeout?: number;
}

export type TapPayload = { readonly element: Target; readonly unitPoint?: Point } | { readonly point: Point };

export type SwipePayload =
  | { readonly elementDirection: { readonly element: Target; readonly direction: Direction } }
  | { readonly elementUnitPoints: { readonly element: Target; readonly start: Point; readonly end: Point } }
  | { readonly pointToPoint: { readonly start: Point; readonly end: Point } }
  | { readonly pointDirection: { readonly start: Point; readonly direction: Direction } };

export type DragPayload =
  | { readonly elementToPoint: { readonly element: Target; readonly start?: Point; readonly end: Point } }
  | { readonly pointToPoint: { readonly start: Point; readonly end: Point } }
  /** Extension. */
  | { readonly elementToElement: { readonly element: Target; readonly start?: Point; readonly end: Target } };

/** A secret as `text` is an extension. */
export type TypeTextPayload = { readonly mode: "append" | "replace"; readonly target?: Target } & (
  | { readonly text: string | Secret }
  | { readonly text_ref: string }
);

interface Does<Type, Payload> {
  readonly type: Type;
  readonly payload: Payload;
}

/** Only a live session may give a swipe or drag a duration. */
interface Timed {
  readonly duration?: number;
}

export type Command =
  /** `hover` and `reveal` are extensions. */
  | Does<"activate" | "increment" | "decrement" | "hover" | "reveal", { readonly target: Target }>
  | Does<"performCustomAction", { readonly actionName: string; readonly target: Target }>
  /** Only a live session may pick a rotor by index. */
  | Does<"rotor", { readonly rotor: string | number; readonly target: Target; readonly direction: "next" | "previous" }>
  | Does<"typeText", TypeTextPayload>
  | Does<"editAction", { readonly action: EditAction }>
  /** A ref or a secret as `text` is an extension. */
  | Does<"setPasteboard", { readonly text: Text }>
  | { readonly type: "dismiss" | "magicTap" | "takeScreenshot" | "dismissKeyboard" }
  | Does<"oneFingerTap", TapPayload>
  | Does<"longPress", TapPayload & { readonly duration: number }>
  | Does<"swipe", SwipePayload & Timed>
  | Does<"drag", DragPayload & Timed>
  /** Extensions. */
  | Does<"choose", { readonly option: Match; readonly target: Target }>
  | Does<"press", { readonly key: string; readonly target?: Target }>
  | Does<"upload", { readonly files: readonly Text[]; readonly target: Target }>
  | Does<"open", { readonly url: Text }>
  /** For a live session only: admission refuses these in a plan. */
  | Does<"scroll", { readonly direction: Direction; readonly target?: Target }>
  | Does<"scrollToEdge", { readonly edge: Edge; readonly target?: Target }>
  | { readonly type: "getPasteboard" };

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
  readonly wait: { readonly predicate: Predicate; readonly timeout: number; readonly else_body?: readonly Step[] };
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
  readonly extensions?: 1;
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
