// From a command to its input: waiting for the element, searching for it, and sending the request.
import type { Command } from "../../plan/model.ts";
import { sendingAllowanceMs } from "../../protocol/input.ts";
import type { Ask } from "../../protocol/messages.ts";
import { explainMiss } from "../explain/miss.ts";
import { findAll, shapeOf } from "../resolve.ts";
import { whyUnsettable } from "./checked.ts";
import { type Found, locate, type Miss } from "./locate.ts";
import { ask, fail, idle, settlingTerms, withAction } from "./phases.ts";
import type { Choice, EventContext, Progress, Task } from "./task.ts";

/** A list that changes is searched again for the element, but only this many times in a step. */
const MAX_SEARCHES = 3;

/**
 * Lets open work finish before the action. It waits only half of the time that is left, so that a
 * page which is never quiet still gets its action.
 */
export function prepare(task: Task, now: EventContext): Progress {
  const phase = { name: "preparing", until: (now.at + task.deadline) / 2 } as const;
  return ask(task, now, phase, { type: "settle", ...settlingTerms(task, now, "outcome") });
}

export function scrollToElement(task: Task, miss: Miss, now: EventContext): Progress {
  const [scope] = shapeOf(miss.target).scopes;
  const scopes = scope ? findAll(now.mirror, scope).map(({ id }) => id) : [];
  // A scope with no match may itself be a row that isn't rendered, so every list is searched then.
  return ask(task, now, { name: "scrollingToElement" }, { type: "scan", ...(scopes.length > 0 && { scopes }) });
}

function awaitElement(task: Task, command: Command, miss: Miss, now: EventContext): Progress {
  if (miss.kind === "ambiguousTarget") return fail(task, explainMiss(now.mirror, command, miss, []));
  const { searches } = task.action;
  // An ordinal counts rendered rows, so scrolling would change which one it means.
  const searchable = miss.kind === "elementNotFound" && shapeOf(miss.target).ordinal === undefined;
  if (searchable && searches < MAX_SEARCHES && task.phase.name !== "endingScroll") {
    return scrollToElement(withAction(task, { searches: searches + 1 }), miss, now);
  }
  return idle(task, { name: "awaitingElement" });
}

type InputRequest = Omit<Extract<Ask, { type: "act" }>, "type" | "strictness" | "withinMs">;

function sendInput(task: Task, request: InputRequest, choice: Choice | undefined, now: EventContext): Progress {
  const next = withAction(task, {
    input: { request: now.index, choice, allowanceMs: sendingAllowanceMs(request.input) },
  });
  return ask(next, now, { name: "acting" }, { type: "act", ...request, ...settlingTerms(task, now) });
}

function send(task: Task, found: Found, now: EventContext, eager?: true): Progress {
  const { input, node, onto, subject, choice } = found;
  const { command } = task.goal;
  const unsettable = command?.type === "setChecked" && node && whyUnsettable(command, node);
  if (unsettable) return fail(task, unsettable);
  const request = { input, node: node?.id, onto: onto?.id, label: node?.label, ...(eager && { eager }) };
  return sendInput(task.baseline ? task : withAction(task, { subject }), request, choice, now);
}

/** Sends the command's next input if its element is ready, and otherwise searches or waits for it. */
export function attempt(task: Task, command: Command, now: EventContext): Progress {
  const found = locate(now.mirror, command, task.action.choice);
  if (found.kind === "found") return send(task, found, now);
  const wasCovered = task.action.obstacle?.kind === "covered";
  return awaitElement(wasCovered ? withAction(task, { obstacle: undefined }) : task, command, found, now);
}

/**
 * The first action of a run is sent with no `settle` before it where the link allows that. The
 * mirror is usually current, and the agent checks that it was before it acts.
 */
export function attemptFirst(task: Task, command: Command, now: EventContext): Progress {
  const found = now.job.eager && locate(now.mirror, command, undefined);
  const ready = found && found.kind === "found" && found.node && found.input.kind !== "takeScreenshot";
  return ready ? send(task, found, now, true) : prepare(task, now);
}

/** Closes the list that `choose` picked from. */
export function collapse(task: Task, choice: Choice, now: EventContext): Progress {
  return sendInput(task, { input: { kind: "collapse" }, node: choice.from }, { ...choice, closed: true }, now);
}
