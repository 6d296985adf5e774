// What a step says, before any format: every reporter lays out these same lines.
import type { Candidate, Failure, StepReceipt } from "../runtime/receipt.ts";
import { changeLines, type Detail } from "./change-lines.ts";
import { describeElement, isNoise, nameElement } from "./elements.ts";
import { inert, quote } from "./inert.ts";
import { withoutLocalDetails, withoutUploadFolders } from "./local-details.ts";
import type { Line, LineKind, StepText } from "./model.ts";

/** The most lines of one kind, other than changes, that a step shows. */
const LONGEST_LIST = 12;
/** A loop of more steps than this shows only those at its start and its end. */
const LOOP = { longest: 60, start: 12, end: 3 } as const;
const LOOPS: ReadonlySet<StepReceipt["type"]> = new Set(["for_each_element", "for_each_string", "repeat_until"]);

function list(tone: LineKind, lead: string, texts: readonly string[] = []): Line[] {
  const kept = LONGEST_LIST - 2;
  const shown = texts.length > LONGEST_LIST ? [...texts.slice(0, kept), `… ${texts.length - kept} more`] : texts;
  return shown.map((text) => ({ tone, lead, text: inert(text) }));
}

function describeCandidate({ element, hiddenBy, target }: Candidate, withTarget: boolean): string {
  return `${describeElement(element)}${hiddenBy ? `, hidden by ${hiddenBy}` : ""}${withTarget && target ? `: ${target}` : ""}`;
}

function failureLines(failure: Failure): Line[] {
  const { expected, message, nearMisses = [], candidates = [], suggestion } = failure;
  // With one near miss, the suggestion already shows its target.
  const withTargets = nearMisses.length > 1 || !suggestion;
  return [
    ...list("failure", "expected", expected ? [expected] : []),
    ...list("failure", expected ? "but" : "reason", [message]),
    ...list(
      "help",
      "near miss",
      nearMisses.map((miss) => describeCandidate(miss, withTargets)),
    ),
    ...list(
      "help",
      "candidate",
      candidates.map((candidate) => describeCandidate(candidate, true)),
    ),
    ...list("help", "try", suggestion ? [suggestion] : []),
  ];
}

/** Whether the focus ended where anyone would expect: on the element that was acted on, or nowhere on a new screen. */
function isUsualFocus({ focus, subject, screen }: StepReceipt): boolean {
  return focus?.to ? focus.to.id === subject?.id : screen !== undefined;
}

function focusLines(step: StepReceipt, detail: Detail): Line[] {
  if (!step.focus || (detail !== "full" && isUsualFocus(step))) return [];
  const [from, to] = [step.focus.from, step.focus.to].map((node) => (node ? nameElement(node) : "nothing"));
  const isNowhere = [step.focus.from, step.focus.to].every((node) => !node || isNoise(node));
  return from === to || isNowhere ? [] : list("focus", "focus", [`${from} → ${to}`]);
}

/** The keys of keyboard mode, with their number and with repeats counted: `4: Tab ×3, Enter`. */
function keyLines({ keys }: StepReceipt): Line[] {
  if (!keys) return [];
  const starts = keys.flatMap((key, index) => (key === keys[index - 1] ? [] : index));
  const runs = starts.map((start, index) => {
    const count = (starts[index + 1] ?? keys.length) - start;
    return `${keys[start]}${count > 1 ? ` ×${count}` : ""}`;
  });
  return list("keys", "keys", [`${keys.length}: ${runs.join(", ")}`]);
}

/** A finding that a step made twice is given once, and its unnamed controls share a line. */
function findingLines({ findings = [] }: StepReceipt): Line[] {
  const unnamed = new Set(findings.flatMap(({ kind, message }) => (kind === "unnamedControl" ? message : [])));
  const texts = findings.map(
    ({ kind, message }) => `${kind}: ${kind === "unnamedControl" ? [...unnamed].join(" ") : message}`,
  );
  return list("finding", "finding", [...new Set(texts)]);
}

/** What the step did to the app, and what was noticed along the way. */
function effectLines(step: StepReceipt, detail: Detail): Line[] {
  const spoken = step.announcements?.map(
    ({ text, priority }) => quote(text) + (priority === "assertive" ? " (assertive)" : ""),
  );
  return [
    ...changeLines(step, detail),
    ...list("downloaded", "downloaded", step.downloads?.map(quote)),
    ...list("announced", "announced", spoken),
    ...focusLines(step, detail),
    ...keyLines(step),
    ...findingLines(step),
    ...list("warning", "warning", step.warnings),
    ...list("warning", "page error", step.errors),
    // Whether a step that passed was overtaken by its deadline depends on the machine, so a receipt file leaves it out.
    ...list("warning", "pending", detail === "full" || step.status !== "passed" ? step.pending : undefined),
  ];
}

/** Says which branch ran, unless it was the first. A bare tick beside `when(p)` or `waitFor(p)` would suggest that `p` held. */
function branchNote({ type, path, status, steps = [] }: StepReceipt): string | undefined {
  const taken = steps[0]?.path.slice(path.length) ?? "";
  if (type === "wait" && taken) return "timed out, so else ran";
  if (type !== "conditional") return undefined;
  if (!taken) return status === "passed" ? "nothing ran" : undefined;
  const place = /cases\[(\d+)\]/.exec(taken)?.[1];
  if (place === undefined) return "no case held, so else ran";
  return place === "0" ? undefined : `case ${Number(place) + 1} held`;
}

function screenNote({ screen }: StepReceipt): string | undefined {
  if (!screen) return undefined;
  const [from, to] = [screen.from, screen.to].map((title) => inert(title || "(untitled)"));
  return from === to ? "screen changed, same title" : `screen changed: ${from} → ${to}`;
}

/** A step's own words, without the steps inside it. A step that failed is always given in full. */
export function describeStep(step: StepReceipt, detail: Detail = "full"): Omit<StepText, "steps"> {
  const { status, source, failure, command } = step;
  const portable = (text: string): string => withoutLocalDetails(withoutUploadFolders(text, command));
  const lines = failure ? [...failureLines(failure), ...effectLines(step, "full")] : effectLines(step, detail);
  return {
    status,
    title: portable(inert(source)),
    note: portable([failure?.kind, branchNote(step), screenNote(step)].filter(Boolean).join(", ")),
    // A file that couldn't be read is named with its whole path, since the path may be the mistake.
    lines: lines.map((line) => (line.tone === "failure" ? line : { ...line, text: portable(line.text) })),
  };
}

/** The steps inside a step. The middle of a long loop becomes one step that counts it. */
export function innerSteps({ type, steps = [] }: StepReceipt): readonly StepReceipt[] {
  const skipped = LOOPS.has(type) && steps.length > LOOP.longest ? steps.slice(LOOP.start, -LOOP.end) : [];
  const [first] = skipped;
  if (!first) return steps;
  const { path, startMs, events } = first;
  const durationMs = skipped.reduce((sum, step) => sum + step.durationMs, 0);
  const source = `… ${skipped.length} more steps`;
  const gap: StepReceipt = {
    type,
    path,
    source,
    status: "passed",
    startMs,
    durationMs,
    events: { ...events, end: events.start },
  };
  return [...steps.slice(0, LOOP.start), gap, ...steps.slice(-LOOP.end)];
}

export function stepText(step: StepReceipt, detail: Detail): StepText {
  return { ...describeStep(step, detail), steps: innerSteps(step).map((inner) => stepText(inner, detail)) };
}
