// Our inputs and predicates as version 3 commands and plans.
import { limits } from "../../../plan/limits.ts";
import type { Predicate, Target } from "../../../plan/model.ts";
import { predicatesIn } from "../../../runtime/task/input.ts";
import type { Input, Point, Spot } from "../../../protocol/input.ts";
import { centreOf, type Item } from "../capture.ts";
import { StepRefused } from "../errors.ts";
import type { Targeting } from "./targets.ts";
import type { Source } from "./schema.ts";

const NOTHING = { mode: "exact", value: "button-heist: no app says this" } as const;

/**
 * Never met, so the server observes until the timeout. A wait on any kind of element change would make it scroll
 * the app's lists in search of one; a wait on a notification doesn't.
 */
export const UNTIL_TIMEOUT: Predicate = { type: "notification", text: NOTHING };
/** Only for an action's expectation, which the server doesn't scroll for unless it has a target. */
const ANY_CHANGE: Predicate = { type: "changed", scope: "elements", assertions: [] };
/** Met at once, so the server answers as soon as two captures agree. */
export const AT_ONCE: Predicate = { type: "missing", target: { checks: [{ kind: "label", match: NOTHING }] } };

export interface Lowered {
  readonly command: { readonly type: string; readonly payload?: object };
  /** A plan can't hold it, so it goes as a `runtimeAction`. */
  readonly live?: boolean;
}

/** A container has no `target`, since the server can't act on one. */
export interface Aim extends Partial<Targeting> {
  readonly subject?: Item<Source>;
  readonly onto?: Item<Source>;
}

function pointOf(spot: Spot | undefined, item: Item | undefined): Point {
  if (spot && "point" in spot) return spot.point;
  if (!item?.frame) throw new StepRefused("The element has no place on the screen to aim at.");
  return centreOf(item.frame, spot?.unit);
}

function tap(at: Spot | undefined, { subject, target }: Aim): object {
  if (!target || (at && "point" in at)) return { point: pointOf(at, subject) };
  return { element: target, ...(at && { unitPoint: at.unit }) };
}

function swipe({ from, to }: Extract<Input, { kind: "swipe" }>, { subject, target }: Aim): object {
  if ("direction" in to) {
    return target && !from
      ? { elementDirection: { element: target, ...to } }
      : { pointDirection: { start: pointOf(from, subject), ...to } };
  }
  return target && from && "unit" in from && "unit" in to
    ? { elementUnitPoints: { element: target, start: from.unit, end: to.unit } }
    : { pointToPoint: { start: pointOf(from, subject), end: pointOf(to, subject) } };
}

function drag({ from, to }: Extract<Input, { kind: "drag" }>, { subject, target, onto }: Aim): object {
  const end = pointOf(to, onto ?? subject);
  return target && !(from && "point" in from)
    ? { elementToPoint: { element: target, start: from?.unit, end } }
    : { pointToPoint: { start: pointOf(from, subject), end } };
}

export function lowerInput(input: Input, aim: Aim): Lowered {
  const { subject, target } = aim;
  const does = (type: string, payload?: object, live?: boolean): Lowered => ({ command: { type, payload }, live });
  const on = (): { target?: Target } => {
    if (subject && !target) throw new StepRefused("TheInsideJob acts on elements, and this is a container.");
    return { target };
  };
  const scrolled = (): object => {
    const containerName = subject?.source.containerName;
    return containerName ? { containerName } : on();
  };
  switch (input.kind) {
    case "activate":
    case "increment":
    case "decrement":
      return does(input.kind, on());
    case "dismiss":
    case "dismissKeyboard":
    case "magicTap":
      return does(input.kind);
    case "typeText":
      return does("typeText", { mode: input.replace ? "replace" : "append", text: input.text, ...on() });
    case "customAction": {
      const own = subject?.semantics.actions?.find(
        (action) => typeof action === "object" && action.custom.toLowerCase() === input.name.toLowerCase(),
      );
      return does("performCustomAction", { actionName: typeof own === "object" ? own.custom : input.name, ...on() });
    }
    case "rotor": {
      const rotor = typeof input.rotor === "number" ? subject?.semantics.rotors?.[input.rotor] : input.rotor;
      if (rotor === undefined) throw new StepRefused(`The element has no rotor at index ${input.rotor}.`);
      return does("rotor", { rotor, direction: input.direction, ...on() });
    }
    case "edit":
      return does("editAction", { action: input.action });
    case "setPasteboard":
      return does("setPasteboard", { text: input.text });
    case "tap":
      return does("oneFingerTap", tap(input.at, aim));
    case "longPress":
      return does("longPress", { ...tap(input.at, aim), duration: input.durationMs / 1000 });
    case "swipe":
    case "drag": {
      const duration = input.durationMs && input.durationMs / 1000;
      const stroke = input.kind === "swipe" ? swipe(input, aim) : drag(input, aim);
      return does(input.kind, { ...stroke, duration }, duration !== undefined);
    }
    case "reveal":
      return does("scrollToVisible", on(), true);
    case "scroll":
      return does("scroll", { direction: input.direction, ...scrolled() }, true);
    case "scrollToEdge":
      return does("scrollToEdge", { edge: input.edge, ...scrolled() }, true);
    default:
      throw new StepRefused(`TheInsideJob doesn't support ${input.kind}.`);
  }
}

/**
 * An expectation that keeps the server observing, and that ours implies, so the server never
 * waits for longer than we would. It names no element, since the server would scroll to look
 * for one, and its scrolling would read as change.
 */
export function lowerPredicate(predicate: Predicate | undefined): Predicate | undefined {
  const types = new Set<string>(predicatesIn(predicate).map(({ type }) => type));
  if (types.has("never")) return UNTIL_TIMEOUT;
  if (types.has("notification")) return { type: "notification" };
  const changes = ["appeared", "disappeared", "updated"].some((type) => types.has(type));
  return changes ? ANY_CHANGE : undefined;
}

const secondsOf = (ms: number): number => Math.min(limits.timeout, Math.max(1, Math.round(ms)) / 1000);

function planOf(step: object, timeout: number): object {
  return {
    plan: { version: 3, body: [step] },
    argument: { type: "none" },
    // Above the step's own, which must be the one that runs out.
    timeout: timeout + 5,
    action_expectation_timeout_policy: { standard: timeout, screen_transition: timeout },
  };
}

const NO_OP = [{ type: "warn", warn: { message: "observed" } }];

/** The server checks `unless` on its own tree, with no round trip between that and the action. */
export function actionPlan(
  { command }: Lowered,
  { unless }: Aim,
  predicate: Predicate | undefined,
  ms: number,
): object {
  const timeout = secondsOf(ms);
  const step = { type: "action", action: { command, ...(predicate && { expectation: { predicate, timeout } }) } };
  const cases = unless?.map((shift) => ({ predicate: shift, body: NO_OP }));
  return planOf(cases ? { type: "conditional", conditional: { cases, else_body: [step] } } : step, timeout);
}

/** With an `else`, running out is no failure, and so the server takes no screenshot of it. */
export function waitPlan(predicate: Predicate, ms: number): object {
  const timeout = secondsOf(ms);
  return planOf({ type: "wait", wait: { predicate, timeout, else_body: NO_OP } }, timeout);
}
