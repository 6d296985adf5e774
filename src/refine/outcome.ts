// What one step did, read from its part of the history.
import type { Bindings, Command } from "../plan/model.ts";
import { effectsOf, sceneOf } from "../runtime/effects.ts";
import type { Delta, Mirror } from "../runtime/mirror.ts";
import type { Effects, History } from "../runtime/receipt.ts";
import { isNewScreen } from "../runtime/screen.ts";
import type { NodeId, TreeNode } from "../protocol/node.ts";

/** One run of a step: from its action to the last change that is credited to it. */
export interface HistorySlice {
  readonly begin: number;
  readonly end: number;
  /** When the step began to look for its element. */
  readonly startMs: number;
  /** The command as it was written, with its refs, and the values that those had. */
  readonly command?: Command;
  readonly bindings: Bindings;
  readonly subject?: NodeId;
  /** Input that is no step followed it, such as a person's Tab, so a replay may leave the focus elsewhere. */
  readonly hasStrayInput?: boolean;
}

export interface Outcome extends Effects {
  readonly downloads: readonly string[];
  /** The title of the screen that the step led to. Opening a dialog doesn't count as a new screen here. */
  readonly title?: string;
  /** The nodes that changed, and the texts that were spoken, after the step had first settled. */
  readonly late: ReadonlySet<NodeId | string>;
  /** The nodes that appeared during the step and were gone by its end. */
  readonly passing: readonly TreeNode[];
  /** The time from the start of the step to its last change. */
  readonly tookMs: number;
}

/** Moves `mirror` from the start of the slice to its end. */
export function outcomeOf({ begin, end, startMs }: HistorySlice, history: History, mirror: Mirror): Outcome {
  const before = sceneOf(mirror);
  const log: Delta[] = [];
  const late = new Set<NodeId | string>();
  let [settled, tookMs] = [false, 0];
  for (const event of history.events.slice(begin, end)) {
    if (event.type === "settled" || event.type === "begin") settled = event.type === "settled";
    if (event.type !== "patch") continue;
    const delta = mirror.apply(event);
    if (delta.cause) continue;
    log.push(delta);
    tookMs = event.at - startMs;
    if (!settled) continue;
    for (const { id } of delta.changes) late.add(id);
    for (const { text } of delta.announcements) late.add(text);
  }
  const { screen } = sceneOf(mirror);
  const moved = isNewScreen({ ...before.screen, dialogs: screen.dialogs }, screen);
  const passing = log
    .flatMap(({ changes }) => changes)
    .flatMap((change) =>
      change.after && change.after.label !== change.before?.label && mirror.get(change.id)?.label !== change.after.label
        ? [change.after]
        : [],
    );
  return {
    ...effectsOf(log, before, mirror, []).effects,
    downloads: log.flatMap(({ downloads = [] }) => downloads),
    title: moved ? screen.title : undefined,
    late,
    passing,
    tookMs,
  };
}

/** The nodes that change with no step behind it, such as a clock's. */
export function backgroundNodesIn({ events }: History): Set<NodeId> {
  const moved = events.flatMap((event) => (event.type === "patch" && event.cause === "background" && event.put) || []);
  return new Set(moved.map(({ id }) => id));
}
