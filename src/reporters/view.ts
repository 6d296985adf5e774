import type { HistoryEvent, Receipt, SourceLocation, StepReceipt } from "../runtime/receipt.ts";
import type { NodeId } from "../protocol/node.ts";
import { isNoise, nameElement } from "./elements.ts";
import { excerpt } from "./excerpt.ts";
import { inert, plural, quote } from "./inert.ts";
import { withoutRepeats } from "./change-lines.ts";
import { describeStep, innerSteps } from "./lines.ts";
import type { TreeMark, TimelineEntry, RunView, StepView } from "./model.ts";
import { Playhead } from "./playhead.ts";

const TIMELINE_ENTRIES = 16;
const ROWS = { passed: 50, failed: 200 } as const;
/** A long loop would otherwise hold a tree for every turn. Failed steps always have theirs. */
const STEPS_WITH_TREES = 40;

function round(ms: number): number {
  return Math.round(ms * 10) / 10;
}

function describeEvent(event: HistoryEvent): (readonly [TimelineEntry[1], string])[] {
  switch (event.type) {
    case "begin":
      return [["action", "action sent"]];
    case "patch": {
      if (event.cause === "background") return [];
      const count = (event.put?.length ?? 0) + (event.remove?.length ?? 0);
      const parts = [
        event.reset
          ? "new document"
          : count > 0 && `${plural(count, "element")} ${event.cause ? "scrolled" : "changed"}`,
        !event.reset && event.overlay !== undefined && (event.overlay ? "overlay shown" : "overlay closed"),
        !event.reset && event.focus !== undefined && "focus moved",
      ].filter(Boolean);
      return [
        ...(parts.length > 0 ? [["change", parts.join(", ")] as const] : []),
        ...(event.announcements ?? []).map(({ text }) => ["announced", `announced ${quote(text)}`] as const),
      ];
    }
    case "settled":
      return [["settled", "settled"]];
    case "covered":
      return [["trouble", `covered by ${inert(event.by)}`]];
    case "error":
      return [["trouble", `page error: ${inert(event.message)}`]];
    case "pending":
      return [["trouble", "deadline reached"]];
    case "lost":
    case "abort":
    case "refused":
      return [["trouble", inert(event.reason)]];
    default:
      return [];
  }
}

function timelineOf({ events, startMs }: StepReceipt, { history }: Receipt): TimelineEntry[] {
  const all = history.events
    .slice(events.start, events.end)
    .flatMap((event) =>
      describeEvent(event).map(([kind, text]): TimelineEntry => [round(Math.max(0, event.at - startMs)), kind, text]),
    );
  const cut = all[TIMELINE_ENTRIES / 2];
  if (all.length <= TIMELINE_ENTRIES + 1 || !cut) return all;
  return [
    ...all.slice(0, TIMELINE_ENTRIES / 2),
    [cut[0], "change", `… ${all.length - TIMELINE_ENTRIES} more`],
    ...all.slice(-TIMELINE_ENTRIES / 2),
  ];
}

function countsOf(step: StepReceipt): StepView["counts"] {
  const counts = { added: 0, removed: 0, updated: 0, moved: 0 };
  for (const { kind, element } of withoutRepeats(step)) if (kind === "updated" || !isNoise(element)) counts[kind]++;
  return counts;
}

function marksOf({ subject, changes = [] }: StepReceipt, side: "before" | "after"): Map<NodeId, TreeMark> {
  const marks = new Map<NodeId, TreeMark>(subject ? [[subject.id, "subject"]] : []);
  for (const change of changes) {
    if (change.kind === (side === "before" ? "added" : "removed")) continue;
    marks.set(change.kind === "updated" && side === "before" ? change.before.id : change.element.id, change.kind);
  }
  return marks;
}

/** Condenses a receipt for reports. Its size follows what changed, not the size of the page. */
export function viewRun(
  receipt: Receipt,
  locate: (step: StepReceipt) => SourceLocation | undefined,
  playhead = new Playhead(receipt.history),
): RunView {
  const focusPath: string[] = [];
  let failedAt: SourceLocation | undefined;
  let treesLeft = STEPS_WITH_TREES;

  const view = (step: StepReceipt): StepView => {
    const { events, status, failure, focus } = step;
    const changed = Boolean(step.changes?.length ?? step.screen);
    const drawn = failure !== undefined || ((changed || step.subject !== undefined) && treesLeft-- > 0);
    const tree = (side: "before" | "after", at: number): StepView["after"] =>
      excerpt(
        playhead.seek(at),
        marksOf(step, side),
        ROWS[status],
        status === "failed" && playhead.mirror.size <= ROWS.failed,
      );

    const before = drawn && changed ? tree("before", events.begin) : undefined;
    const steps = innerSteps(step).map(view);
    const location = locate(step);
    if (failure) failedAt = location;
    for (const node of focus ? [focus.from, focus.to] : []) {
      const stop = node ? nameElement(node) : "nothing";
      if (stop !== (focusPath.at(-1) ?? "nothing")) focusPath.push(stop);
    }
    return {
      ...describeStep(step),
      expected: step.expected && inert(step.expected),
      location,
      startMs: round(step.startMs),
      durationMs: round(step.durationMs),
      counts: countsOf(step),
      moments: steps.length > 0 ? [] : timelineOf(step, receipt),
      before,
      after: drawn ? tree("after", events.end) : undefined,
      screenshot: step.command?.type === "takeScreenshot" ? step.result : undefined,
      steps,
    };
  };

  const { name, status, failure, durationMs } = receipt;
  const steps = receipt.steps.map(view);
  return {
    name,
    status,
    failure: failure && { kind: failure.kind, source: inert(failure.source), location: failedAt },
    durationMs: round(durationMs),
    focusPath,
    steps,
  };
}
