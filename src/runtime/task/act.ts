import { explainMiss } from "../explain/miss.ts";
import { findAll, shapeOf } from "../resolve.ts";
import type { Command } from "../../plan/model.ts";
import { type Found, locate, type Miss } from "./locate.ts";
import { ask, fail, idle, type EventContext, type Progress, strictnessOf, type Task, terms } from "./task.ts";

/** A list that changes is searched again, but not without end. */
const MAX_SEARCHES = 3;

/** Lets open work finish first, for half of the time left: a page that never does still gets its action. */
export function prepare(task: Task, now: EventContext): Progress {
  const request = { type: "settle", ...terms(task, now, "outcome") } as const;
  return ask(task, now, "preparing", request, (now.at + task.deadline) / 2);
}

export function scanFor(task: Task, miss: Miss, now: EventContext): Progress {
  const [scope] = shapeOf(miss.target).scopes;
  const scopes = scope ? findAll(now.mirror, scope).map(({ id }) => id) : [];
  // A scope that isn't rendered may itself be a row.
  return ask(task, now, "searching", { type: "scan", ...(scopes.length > 0 && { scopes }) });
}

function wait(task: Task, command: Command, miss: Miss, now: EventContext): Progress {
  if (miss.kind === "ambiguousTarget") return fail(task, explainMiss(now.mirror, command, miss, []));
  // An ordinal counts rendered rows, so scrolling would change which one it means.
  const searchable = miss.kind === "elementNotFound" && shapeOf(miss.target).ordinal === undefined;
  if (searchable && task.searches < MAX_SEARCHES && task.phase !== "returning") {
    return scanFor({ ...task, searches: task.searches + 1 }, miss, now);
  }
  return idle(task, "seeking");
}

function send(task: Task, found: Found, now: EventContext, eager?: true): Progress {
  const { input, node, onto, subject } = found;
  const next = { ...task, subject: task.began ? task.subject : subject, offered: found.choice, acted: false };
  const request = { input, node: node?.id, onto: onto?.id, label: node?.label, ...(eager && { eager }) };
  return ask(next, now, "acting", { type: "act", ...request, ...terms(task, now, strictnessOf(task)) });
}

/** Sends the command's next input if its element is ready, and otherwise looks or waits for it. */
export function attempt(task: Task, command: Command, now: EventContext): Progress {
  const found = locate(now.mirror, command, task.choice);
  return found.kind === "found" ? send(task, found, now) : wait({ ...task, coveredBy: undefined }, command, found, now);
}

/** A run's first action. The mirror is usually current, and the agent can check that as it acts. */
export function open(task: Task, command: Command, now: EventContext): Progress {
  const found = now.job.eager && locate(now.mirror, command, undefined);
  const ready = found && found.kind === "found" && found.node && found.input.kind !== "takeScreenshot";
  return ready ? send(task, found, now, true) : prepare(task, now);
}

export function collapse(task: Task, now: EventContext): Progress {
  const offered = task.choice && { ...task.choice, closed: true };
  const request = {
    type: "act",
    input: { kind: "collapse" },
    node: offered?.from,
    ...terms(task, now, strictnessOf(task)),
  } as const;
  return ask({ ...task, offered, acted: false }, now, "acting", request);
}
