// The runtime's half of skipping idle time. An agent never moves the app's clock unasked: it answers
// `settled` with `idle`, and is told here how far it may jump and whether the expectation is met. The
// reducer sees none of this exchange. It only sees that time has passed.
import type { Ask, Skip } from "../protocol/messages.ts";
import type { Mirror } from "./mirror.ts";
import type { Job } from "./receipt.ts";
import { isChoosing, isMet } from "./task/judge.ts";
import { locate } from "./task/locate.ts";
import { alarmOf, strictnessOf } from "./task/phases.ts";
import type { Task } from "./task/task.ts";
import { watchesVisibility } from "./tracked.ts";

type Settle = Extract<Ask, { type: "settle" }>;

function expectationOf(task: Task, mirror: Mirror, job: Job, at: number): Skip["expectation"] {
  const { command } = task.goal;
  if (command && (!task.baseline || isChoosing(task))) {
    return locate(mirror, command, task.action.choice).kind === "found" ? "met" : "unmet";
  }
  if (!task.watch) return undefined;
  return isMet(task, { at, index: 0, mirror, job }) ? "met" : "unmet";
}

/** Keeps the terms of the live request, so that it can be asked again with permission to skip. */
export class IdleTime {
  private readonly isEnabled: boolean;
  private live: { readonly settle: Settle; readonly at: number } | undefined;

  constructor(
    private readonly job: Job,
    private readonly mirror: Mirror,
  ) {
    this.isEnabled =
      job.capabilities.includes("skipping") && !job.realTime && !job.measure && !watchesVisibility(job.plan);
  }

  /** Call with each request as it is sent. The result lets the agent ask to skip. */
  sending(ask: Ask, at: number): Ask {
    this.live = undefined;
    if (!this.isEnabled || (ask.type !== "act" && ask.type !== "settle")) return ask;
    this.live = { at, settle: { type: "settle", strictness: ask.strictness, withinMs: ask.withinMs, skip: {} } };
    return { ...ask, skip: {} };
  }

  /** A task that only waits for a change has no request of its own. This one follows the timers that could bring it. */
  watch(task: Task, at: number): Settle | undefined {
    const isWatching = task.phase.name === "watching" || task.phase.name === "awaitingElement";
    if (!this.isEnabled || !isWatching || this.live?.settle.skip?.watching) return undefined;
    const withinMs = Math.max(0, alarmOf(task) - at);
    const settle: Settle = { type: "settle", strictness: strictnessOf(task), withinMs, skip: { watching: true } };
    this.live = { at, settle };
    return settle;
  }

  /** The answer to `idle`: the live request again, with permission to jump as far as the task's next alarm. */
  permit(task: Task, at: number): Settle | undefined {
    if (!this.live) return undefined;
    const { settle } = this.live;
    const expectation = settle.skip?.watching ? "unmet" : expectationOf(task, this.mirror, this.job, at);
    const skip = { ...settle.skip, upToMs: Math.max(0, alarmOf(task) - at), expectation };
    return { ...settle, withinMs: Math.max(0, settle.withinMs - (at - this.live.at)), skip };
  }
}
