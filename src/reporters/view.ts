// Condenses a receipt to what reports show of it.
import type { Mirror } from "../runtime/mirror.ts";
import type { Diagnostic, Receipt, Settling, SourceLocation, StepReceipt } from "../runtime/receipt.ts";
import { TooDeepError } from "../runtime/tree.ts";
import { NONE } from "../protocol/node.ts";
import { withoutRepeats } from "./change-lines.ts";
import { isNoise, nameElement } from "./elements.ts";
import { excerpt, marksOf } from "./excerpt.ts";
import { inert } from "./inert.ts";
import { describeStep, innerSteps } from "./lines.ts";
import type { RunView, StepView } from "./model.ts";
import { Playhead } from "./playhead.ts";
import { timelineOf } from "./timeline.ts";
import { tenths } from "../runtime/flow/record.ts";

const TREE_ROWS = { passed: 50, failed: 200 } as const;
/** A long loop would otherwise hold a tree for every iteration. Failed steps always have theirs. */
const STEPS_WITH_TREES = 40;

function countsOf(step: StepReceipt): StepView["counts"] {
  const counts = { added: 0, removed: 0, updated: 0, moved: 0 };
  for (const { kind, element } of withoutRepeats(step)) if (kind === "updated" || !isNoise(element)) counts[kind]++;
  return counts;
}

function printableSettling({ waited, skippedMs, left }: Settling): Settling {
  return { waited: waited.map((wait) => ({ ...wait, for: inert(wait.for) })), skippedMs, left: left?.map(inert) };
}

function describeDiagnostic({ source, origin, message, count }: Diagnostic): string {
  const when = { step: "", before: ", before the step", background: ", in the background" }[origin];
  return inert(`${source}${when}: ${message}${count ? ` ×${count}` : ""}`);
}

/** Gives a function to call with the mirror after each patch, and the list of stops that this fills. */
function focusRecorder(): { readonly stops: string[]; readonly record: (mirror: Mirror) => void } {
  const stops: string[] = [];
  let last = NONE;
  const record = (mirror: Mirror): void => {
    const node = mirror.get(mirror.active) ?? mirror.get(mirror.focus);
    if ((node?.id ?? NONE) !== last) stops.push(node ? nameElement(node) : "nothing");
    last = node?.id ?? NONE;
  };
  return { stops, record };
}

/** The view's size follows what changed, and not the size of the page. */
export function viewRun(
  receipt: Receipt,
  locate: (step: StepReceipt) => SourceLocation | undefined,
  playhead = new Playhead(receipt.history),
): RunView {
  const focus = focusRecorder();
  const seek = (at: number): Mirror => playhead.seek(at, () => focus.record(playhead.mirror));
  let failedAt: SourceLocation | undefined;
  let treesLeft = STEPS_WITH_TREES;
  focus.record(playhead.mirror);

  const view = (step: StepReceipt): StepView => {
    const { events, status, failure } = step;
    const changed = Boolean(step.changes?.length ?? step.screen);
    const hasTrees = failure !== undefined || ((changed || step.subject !== undefined) && treesLeft-- > 0);
    const tree = (side: "before" | "after", at: number): StepView["after"] => {
      const mirror = seek(at);
      try {
        const isWhole = status === "failed" && mirror.size <= TREE_ROWS.failed;
        return excerpt(mirror, marksOf(step, side, mirror), TREE_ROWS[status], isWhole);
      } catch (error) {
        // The step's failure already says that the tree is too deep, and must still reach the report.
        if (error instanceof TooDeepError) return undefined;
        throw error;
      }
    };

    const before = hasTrees && changed ? tree("before", events.begin) : undefined;
    const steps = innerSteps(step).map(view);
    const location = locate(step);
    if (failure) failedAt = location;
    return {
      ...describeStep(step),
      expected: step.expected && inert(step.expected),
      location,
      startMs: tenths(step.startMs),
      durationMs: tenths(step.durationMs),
      settling: step.settling && printableSettling(step.settling),
      diagnostics: step.diagnostics?.map(describeDiagnostic),
      counts: countsOf(step),
      moments: steps.length > 0 ? [] : timelineOf(step, receipt.history),
      before,
      after: hasTrees ? tree("after", events.end) : undefined,
      screenshot: step.command?.type === "takeScreenshot" ? step.result : undefined,
      steps,
    };
  };

  const { name, status, failure, durationMs } = receipt;
  const steps = receipt.steps.map(view);
  seek(receipt.history.events.length);
  return {
    name,
    status,
    failure: failure && { kind: failure.kind, source: inert(failure.source), location: failedAt },
    durationMs: tenths(durationMs),
    focusPath: focus.stops,
    steps,
  };
}
